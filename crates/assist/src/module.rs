//! What the files of one folder declare.

use std::rc::Rc;

use planwalk_core::Providers;
use planwalk_core::config::layout::{folder_of, local_folder};
use planwalk_core::config::{ProviderName, resource_mode};
use planwalk_core::provider::{ProviderSource, ResourceType, Schema};
use planwalk_lang::{Expr, FileId, parse_expression};

use crate::Cursor;
use crate::outline::{Node, Outline};

pub struct Module<'a> {
    pub cursor: &'a Cursor<'a>,
    folder: String,
    files: Vec<Outline<'a>>,
}

/// A block at the top of a file.
#[derive(Clone, Copy)]
pub struct Declared<'m> {
    pub node: &'m Node<'m>,
    text: &'m str,
}

impl<'a> Module<'a> {
    pub fn around(cursor: &'a Cursor) -> Self {
        Self::in_folder(cursor, folder_of(cursor.path).into())
    }

    fn in_folder(cursor: &'a Cursor, folder: String) -> Self {
        let files =
            cursor.files.iter().filter(|(path, _)| path.ends_with(".tf") && folder_of(path) == folder);
        Self { files: files.map(|(_, text)| Outline::of(text)).collect(), cursor, folder }
    }

    pub fn blocks<'m>(&'m self, kind: &str) -> impl Iterator<Item = Declared<'m>> {
        let all = self
            .files
            .iter()
            .flat_map(|file| file.items.iter().map(|node| Declared { node, text: file.text }));
        all.filter(move |block| block.node.kind() == kind && block.node.body.is_some())
    }

    pub fn named(&self, kind: &str, labels: &[&str]) -> Option<Declared<'_>> {
        self.blocks(kind)
            .find(|block| labels.iter().enumerate().all(|(index, label)| block.node.label(index) == *label))
    }

    /// The module that a `module` block calls, if it is a local one.
    pub fn called(&self, name: &str) -> Option<Module<'a>> {
        let source = self.named("module", &[name])?.argument("source")?;
        Some(Self::in_folder(self.cursor, local_folder(&self.folder, source.as_quoted()?)?))
    }

    /// The local names in `required_providers`.
    pub fn required_providers(&self) -> impl Iterator<Item = Declared<'_>> {
        let lists = self.blocks("terraform").flat_map(Declared::children);
        lists.filter(|list| list.node.kind() == "required_providers").flat_map(Declared::children)
    }

    pub fn provider(&self, local: &str) -> ProviderSource {
        let stated = self.required_providers().find(|entry| entry.node.kind() == local).and_then(|entry| {
            let value = entry.value()?;
            let (_, source) =
                value.as_map()?.iter().find(|(key, _)| key.as_keyword().as_deref() == Some("source"))?;
            source.as_quoted()?.parse().ok()
        });
        stated.unwrap_or_else(|| ProviderSource::implied(local))
    }

    /// `kind` is `resource`, `data` or `ephemeral`.
    pub fn resource_type(&self, kind: &str, name: &str) -> Option<Rc<ResourceType>> {
        let providers = Providers { catalog: Some(self.cursor.library.clone()), ..Providers::default() };
        providers.known_type(
            &self.provider(&ProviderName::implied_by(name).local),
            resource_mode(kind)?,
            name,
        )
    }

    /// The schema of the innermost of `blocks`, which lead from a resource through its nested blocks.
    pub fn schema(&self, blocks: &[&Node]) -> Option<Rc<Schema>> {
        let (resource, mut nested) = blocks.split_first()?;
        let mut schema = Rc::new(self.resource_type(resource.kind(), resource.label(0))?.schema.clone());
        while let Some(block) = nested.split_off_first() {
            let name = match block.kind() {
                "dynamic" => nested.split_off_first().map(|_| block.label(0))?,
                name => name,
            };
            schema = schema.block(name)?.schema.clone();
        }
        Some(schema)
    }
}

impl<'m> Declared<'m> {
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    pub fn argument(self, name: &str) -> Option<Expr> {
        self.children().find(|child| child.node.kind() == name)?.value()
    }

    pub fn description(self) -> String {
        self.argument("description").and_then(|text| text.as_quoted().map(String::from)).unwrap_or_default()
    }

    fn value(self) -> Option<Expr> {
        parse_expression(FileId::default(), &self.text[self.node.value.clone()?]).ok()
    }
}
