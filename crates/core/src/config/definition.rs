//! A declaration as override files leave it.

use planwalk_lang::{Block, Body, Content, Diagnostic, Str};
use rustc_hash::FxHashSet;

use super::dynamic::produced_type;
use super::escape;
use super::reader::{BlockTypes, labels_of};

/// A block, and the blocks of override files that amend it.
#[derive(Clone, Debug)]
pub struct Definition {
    pub block: Block,
    pub overrides: Vec<Block>,
}

impl From<Block> for Definition {
    fn from(block: Block) -> Self {
        Self { block, overrides: Vec::new() }
    }
}

impl Definition {
    /// The merged body. An override replaces arguments by name and nested blocks by type, but amends `lifecycle`.
    pub fn content(&self, block_labels: &dyn Fn(&str) -> Option<usize>) -> Content {
        self.merged(&|body| body.content(block_labels))
    }

    /// What it says to a provider or a module: all but Terraform's own arguments and blocks.
    pub(super) fn arguments(
        &self,
        own_arguments: &[&str],
        own_blocks: BlockTypes,
        block_labels: &dyn Fn(&str) -> Option<usize>,
    ) -> Content {
        self.merged(&|body| {
            let own_labels = |name: &str| labels_of(own_blocks, name);
            let escape_labels = |name: &str| labels_of(&[escape::BLOCK], name);
            let mut content =
                body.content(|name| own_labels(name).or(escape_labels(name)).or_else(|| block_labels(name)));
            content.attributes.retain(|attribute| !own_arguments.contains(&&*attribute.name));
            content.blocks.retain(|block| own_labels(&block.kind).is_none());
            escape::unescape(&mut content, block_labels);
            content
        })
    }

    /// Each file may give it one `_` block.
    pub(super) fn second_escapes(&self) -> impl Iterator<Item = Diagnostic> {
        let blocks = |layer: &Block| layer.body.content(|name| labels_of(&[escape::BLOCK], name)).blocks;
        [&self.block]
            .into_iter()
            .chain(&self.overrides)
            .filter_map(move |layer| escape::second_block(&blocks(layer)))
    }

    fn merged(&self, read: &dyn Fn(&Body) -> Content) -> Content {
        let mut merged = read(&self.block.body);
        for layer in &self.overrides {
            let top = read(&layer.body);
            let names: FxHashSet<&str> = top.attributes.iter().map(|new| &*new.name).collect();
            let types: FxHashSet<&Str> = top.blocks.iter().map(produced_type).collect();
            merged.attributes.retain(|old| !names.contains(&*old.name));
            merged.blocks.retain(|old| &*old.kind == "lifecycle" || !types.contains(produced_type(old)));
            merged.attributes.extend(top.attributes);
            merged.blocks.extend(top.blocks);
            merged.errors.extend(top.errors);
        }
        merged
    }

    pub(super) fn label(&self, at: usize) -> Str {
        self.block.labels[at].0.clone()
    }
}
