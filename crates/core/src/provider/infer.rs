//! Pieces together a type that no catalogue describes.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_lang::{Content, Str, Type};
use serde::de::IgnoredAny;

use super::{AttributeSchema, Computed, NestedBlock, Nesting, OnChange, Origin, ResourceType, Schema};
use crate::address::Mode;
use crate::config::Resource;
use crate::state::Json;

/// Everything that a configuration and a state say about one type.
pub(crate) struct Usage {
    pub mode: Mode,
    pub name: Str,
    pub blocks: Vec<Rc<Resource>>,
    /// The attributes that references name directly.
    pub read_attributes: Vec<Str>,
    /// The attributes of one stored object for each resource.
    pub stored: Vec<Json>,
}

pub(super) fn resource_type(usage: &Usage) -> ResourceType {
    let bodies = usage.blocks.iter().map(|block| block.arguments(&|_| None)).collect();
    let Schema { mut attributes, blocks, .. } = schema_of(bodies);
    let stored =
        usage.stored.iter().flat_map(|json| serde_json::from_str::<BTreeMap<Str, IgnoredAny>>(json.get()));
    let others = stored
        .flat_map(BTreeMap::into_keys)
        .chain(usage.read_attributes.iter().cloned())
        .chain(["id".into()]);
    for name in others.filter(|name| !blocks.contains_key(name)) {
        attributes.entry(name).or_insert_with(|| AttributeSchema::computed(Type::Any, Computed::Remote));
    }
    ResourceType {
        name: usage.name.clone(),
        origin: Origin::Inferred,
        schema: Schema::new(attributes, blocks),
        schema_version: 0,
        importable: true,
        unique: Vec::new(),
        identifying: Vec::new(),
    }
}

fn schema_of(bodies: Vec<Content>) -> Schema {
    let mut attributes = BTreeMap::new();
    let mut nested: BTreeMap<Str, Vec<Content>> = BTreeMap::new();
    let content = |block: &planwalk_lang::Block| block.body.content(|_| None);
    for body in bodies {
        for attribute in body.attributes {
            attributes.insert(attribute.name, AttributeSchema::optional(Type::Any, OnChange::Unknown));
        }
        for block in &body.blocks {
            match block.labels.first().filter(|_| &*block.kind == "dynamic") {
                Some((kind, _)) => {
                    nested.entry(kind.clone()).or_default().extend(content(block).blocks.iter().map(content))
                }
                None => nested.entry(block.kind.clone()).or_default().push(content(block)),
            }
        }
    }
    attributes.retain(|name, _| !nested.contains_key(name));
    let block = |bodies| NestedBlock {
        nesting: Nesting::List,
        schema: schema_of(bodies),
        min_items: 0,
        max_items: None,
        on_change: OnChange::Unknown,
    };
    Schema::new(attributes, nested.into_iter().map(|(name, bodies)| (name, block(bodies))).collect())
}
