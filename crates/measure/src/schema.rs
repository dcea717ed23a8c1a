//! A provider's schemas, as `terraform providers schema -json` prints them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Schemas {
    pub provider: Schema,
    #[serde(default, rename = "resource_schemas")]
    pub resources: BTreeMap<String, Schema>,
    #[serde(default, rename = "data_source_schemas")]
    pub data_sources: BTreeMap<String, Schema>,
    #[serde(default, rename = "ephemeral_resource_schemas")]
    pub ephemerals: BTreeMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    attributes: BTreeMap<String, Field>,
    block_types: BTreeMap<String, Field>,
}

/// An attribute or a nested block.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "type")]
    pub ty: Value,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    sensitive: bool,
    pub write_only: bool,
    pub min_items: usize,
    pub max_items: usize,
    nesting_mode: String,
    block: Option<Block>,
    nested_type: Option<NestedType>,
}

#[derive(Deserialize)]
struct NestedType {
    nesting_mode: String,
    #[serde(flatten)]
    block: Block,
}

impl Field {
    /// The nesting mode and content of a nested block or nested attribute.
    pub fn nested(&self) -> Option<(&str, &Block)> {
        let attribute = self.nested_type.as_ref().map(|nested| (nested.nesting_mode.as_str(), &nested.block));
        attribute.or(self.block.as_ref().map(|block| (self.nesting_mode.as_str(), block)))
    }

    pub fn is_block(&self) -> bool {
        self.block.is_some()
    }

    pub fn is_set_of_blocks(&self) -> bool {
        matches!(self.nested(), Some(("set", _)))
    }

    pub fn is_settable(&self) -> bool {
        self.is_block() || self.required || self.optional
    }

    /// Whether a change of it can say anything about its type.
    pub fn matters(&self, path: &str) -> bool {
        let is_bookkeeping = ["id", "timeouts", "tags_all"].contains(&path.split('.').next().unwrap_or(path));
        !self.write_only && !is_bookkeeping
    }

    pub fn is_probed(&self, path: &str) -> bool {
        self.is_settable() && self.matters(path)
    }

    /// A nested attribute is described as a whole, so it hides all of itself if any part is secret.
    pub fn is_sensitive(&self) -> bool {
        let inner = self.nested_type.iter().flat_map(|nested| nested.block.fields());
        self.sensitive || inner.map(|(_, field)| field).any(Self::is_sensitive)
    }

    pub fn is_needed(&self) -> bool {
        self.required || self.min_items > 0
    }
}

impl Block {
    pub fn fields(&self) -> impl Iterator<Item = (&String, &Field)> {
        self.attributes.iter().chain(&self.block_types)
    }

    /// The number of fields at all levels.
    pub fn size(&self) -> usize {
        self.fields().map(|(_, field)| 1 + field.nested().map_or(0, |(_, inner)| inner.size())).sum()
    }

    /// The field at a dotted path.
    pub fn field(&self, path: &str) -> Option<&Field> {
        match path.split_once('.') {
            Some((name, rest)) => self.field(name)?.nested()?.1.field(rest),
            None => self.attributes.get(path).or_else(|| self.block_types.get(path)),
        }
    }
}

pub fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

pub fn is_inside(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}

/// The paths of the blocks around a path, outermost first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').map(|(dot, _)| &path[..dot])
}
