//! Pieces together a type that no catalogue describes, and adds to a catalogued type what another
//! release of its provider has.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planwalk_lang::{Block, Content, Diagnostic, Span, Str, Type, Value, nearest};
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
    pub read_attributes: Vec<(Str, Span)>,
    /// The attributes of one stored object for each resource.
    pub stored: Vec<Json>,
}

pub(super) fn resource_type(usage: &Usage) -> ResourceType {
    let id = AttributeSchema { inferred: true, ..AttributeSchema::computed(Type::Any, Computed::Remote) };
    let bare = Schema::new([("id".into(), AttributeSchema { optional: true, ..id })].into(), BTreeMap::new());
    let schema = with_usage(&bare, usage, &mut Vec::new()).unwrap_or(bare);
    let detail = "planwalk knows it only from this configuration and state. An argument that is left out is \
                  taken to be as the state has it, and a changed one may update or replace the object.";
    let warning = |block: &Rc<Resource>| {
        Diagnostic::warning(format!("{} is not in the catalogue", usage.name), detail)
            .at(block.header())
            .hint("Open a saved plan to get the provider's own decisions.")
    };
    let warnings =
        usage.blocks.first().filter(|_| usage.mode == Mode::Managed).map(warning).into_iter().collect();
    ResourceType { warnings, ..ResourceType::new(usage.name.clone(), Origin::Inferred, schema) }
}

/// The catalogued type, with whatever else the configuration and the state give it.
pub(super) fn extended(known: Rc<ResourceType>, usage: &Usage) -> Rc<ResourceType> {
    let mut unlisted = Vec::new();
    let Some(schema) = with_usage(&known.schema, usage, &mut unlisted) else { return known };
    Rc::new(ResourceType { schema, warnings: unlisted, ..(*known).clone() })
}

fn not_listed(name: &str, span: Span, known: &Schema) -> Diagnostic {
    let detail = format!(
        "The provider's release in the catalogue has no \"{name}\" here. It is planned as if your release had it."
    );
    let names = known.attributes.keys().chain(known.blocks.keys()).map(|name| &**name);
    let hint = match nearest(name, names) {
        Some(near) => format!("Did you mean \"{near}\"? Terraform refuses a name that the provider lacks."),
        None => "Check the spelling: Terraform refuses a name that the provider lacks.".to_owned(),
    };
    Diagnostic::warning(format!("\"{name}\" is not in the catalogue"), detail).at(span).hint(hint)
}

/// `None` if the schema has it all.
fn with_usage(known: &Schema, usage: &Usage, unlisted: &mut Vec<Diagnostic>) -> Option<Schema> {
    let bodies = usage.blocks.iter().map(|block| block.arguments(&|name| labels(known, name))).collect();
    let written = with_written(known, bodies, unlisted);
    let schema = written.as_ref().unwrap_or(known);
    let stored =
        usage.stored.iter().flat_map(|json| serde_json::from_str::<BTreeMap<&str, IgnoredAny>>(json.get()));
    let stored: BTreeSet<&str> =
        stored.flat_map(BTreeMap::into_keys).filter(|name| !schema.has(name)).collect();
    let is_missing = |name: &str| schema.attributes.get(name).map_or(!schema.has(name), |it| it.inferred);
    let read: BTreeMap<Str, Span> =
        usage.read_attributes.iter().filter(|(name, _)| is_missing(name)).cloned().collect();
    if stored.is_empty() && read.is_empty() {
        return written;
    }
    let mut attributes = schema.attributes.clone();
    attributes.extend(stored.iter().map(|name| ((*name).into(), unlisted_attribute())));
    for (name, span) in read {
        if !attributes.contains_key(&name) {
            unlisted.push(not_listed(&name, span, known));
        }
        attributes.insert(name, AttributeSchema { computed: Some(Computed::Remote), ..unlisted_attribute() });
    }
    Some(Schema::new(attributes, schema.blocks.clone()))
}

/// Nothing is made up for it unless something reads it.
fn unlisted_attribute() -> AttributeSchema {
    let computed = Some(Computed::Constant(Value::null(Type::Any)));
    AttributeSchema { computed, inferred: true, ..AttributeSchema::optional(Type::Any, OnChange::Unknown) }
}

fn labels(schema: &Schema, name: &str) -> Option<usize> {
    if name == "dynamic" { Some(1) } else { schema.block_labels(name) }
}

/// The schema with the arguments and blocks that these bodies add to it, if they add any.
fn with_written(known: &Schema, bodies: Vec<Content>, unlisted: &mut Vec<Diagnostic>) -> Option<Schema> {
    let mut nested: BTreeMap<Str, (Span, Vec<Block>)> = BTreeMap::new();
    let mut arguments = BTreeMap::new();
    for body in bodies {
        arguments.extend(
            body.attributes.into_iter().filter(|it| !known.has(&it.name)).map(|it| (it.name, it.name_span)),
        );
        for block in body.blocks {
            let header = block.header;
            let (kind, blocks) = match block.labels.first().filter(|_| &*block.kind == "dynamic") {
                Some((kind, _)) => {
                    (kind.clone(), block.body.content(|name| (name == "content").then_some(0)).blocks)
                }
                None => (block.kind.clone(), vec![block]),
            };
            nested.entry(kind).or_insert((header, Vec::new())).1.extend(blocks);
        }
    }
    arguments.retain(|name, _| !nested.contains_key(name));

    let mut blocks = BTreeMap::new();
    for (name, (header, written)) in
        nested.into_iter().filter(|(name, _)| !known.attributes.contains_key(name))
    {
        let bodies =
            |schema: &Schema| written.iter().map(|it| it.body.content(|name| labels(schema, name))).collect();
        if let Some(block) = known.blocks.get(&name) {
            let schema = with_written(&block.schema, bodies(&block.schema), unlisted);
            blocks.extend(
                schema.map(|schema| (name, NestedBlock { schema: Rc::new(schema), ..block.clone() })),
            );
        } else {
            let empty = Schema::new(BTreeMap::new(), BTreeMap::new());
            let schema = with_written(&empty, bodies(&empty), &mut Vec::new()).unwrap_or(empty);
            unlisted.push(not_listed(&name, header, known));
            blocks.insert(
                name,
                NestedBlock {
                    inferred: true,
                    ..NestedBlock::new(Nesting::List, Rc::new(schema), OnChange::Unknown)
                },
            );
        }
    }
    if arguments.is_empty() && blocks.is_empty() {
        return None;
    }
    unlisted.extend(arguments.iter().map(|(name, span)| not_listed(name, *span, known)));
    let mut attributes = known.attributes.clone();
    if !arguments.is_empty() {
        // The other release may take these in place of what this one requires.
        attributes.values_mut().for_each(|it| (it.optional, it.required) = (it.is_settable(), false));
    }
    attributes.extend(arguments.into_keys().map(|name| (name, unlisted_attribute())));
    Some(Schema::new(attributes, known.blocks.clone().into_iter().chain(blocks).collect()))
}
