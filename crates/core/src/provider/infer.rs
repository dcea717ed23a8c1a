//! Pieces together a type that no catalogue describes, and adds to a catalogued type what another
//! release of its provider has.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_lang::{Block, Content, Diagnostic, Gather, PathStep, Span, Str, Type, Value, json, nearest};

use super::disputes;
use super::equivalent::is_zero;
use super::{
    AttributeSchema, Computed, Evidence, NestedBlock, Nesting, OnChange, Origin, ResourceType, Schema, Usage,
};
use crate::address::Mode;
use crate::config::{Resource, dynamic};

/// `near` is a catalogued type with a similar name.
pub(super) fn resource_type(usage: &Usage, evidence: &Evidence, near: Option<String>) -> ResourceType {
    let id = AttributeSchema { inferred: true, ..AttributeSchema::computed(Type::Any, Computed::Remote) };
    let bare = Schema::new(
        [("id".into(), AttributeSchema { optional: true, ..id })].into_iter().gather(),
        BTreeMap::new(),
    );
    let schema = with_missed(&with_usage(&bare, usage, false, &mut Vec::new()).unwrap_or(bare), evidence);
    let detail = "planwalk knows it only from this configuration and state. An argument that is left out is \
                  taken to be as the state has it, and a changed one may update or replace the object.";
    let hint = match &near {
        Some(near) => format!("Did you mean {near}? Terraform refuses a type that the provider lacks."),
        None => "Open a saved plan to get the provider's own decisions.".to_owned(),
    };
    let warning = |block: &Rc<Resource>| {
        Diagnostic::warning(format!("{} is not in the catalogue", usage.name), detail)
            .at(block.header())
            .hint(&hint)
    };
    let warnings = usage
        .blocks
        .first()
        .filter(|_| usage.mode == Mode::Managed || near.is_some())
        .map(warning)
        .into_iter()
        .collect();
    let schema = with_secrets(schema, usage);
    ResourceType { warnings, ..ResourceType::new(usage.name.clone(), Origin::Inferred, schema) }
}

/// The catalogued type, with whatever else the configuration and the state give it.
pub(super) fn extended(known: Rc<ResourceType>, usage: &Usage, evidence: &Evidence) -> Rc<ResourceType> {
    let mut warnings = Vec::from_iter(disputes::other_release(&known, usage));
    let is_accepted = evidence.is_accepted || !warnings.is_empty();
    let schema = match with_usage(&known.schema, usage, is_accepted, &mut warnings) {
        Some(schema) => with_secrets(schema, usage),
        None if warnings.is_empty() => return known,
        None => known.schema.clone(),
    };
    Rc::new(ResourceType { schema, warnings, ..(*known).clone() })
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
fn with_usage(
    known: &Schema,
    usage: &Usage,
    is_accepted: bool,
    unlisted: &mut Vec<Diagnostic>,
) -> Option<Schema> {
    let bodies =
        usage.blocks.iter().map(|block| block.arguments(&|name| known.written_labels(name))).collect();
    let written = with_written(known, bodies, is_accepted, unlisted);
    let schema = written.as_ref().unwrap_or(known);
    let stored = usage.stored.iter().flat_map(|text| json::members(text));
    let stored: BTreeMap<_, _> = stored.filter(|(name, _)| !schema.has(name)).gather();
    let is_missing = |name: &str| schema.attributes.get(name).map_or(!schema.has(name), |it| it.inferred);
    let read: Vec<_> = usage.read_attributes.iter().filter(|(name, ..)| is_missing(name)).collect();
    if stored.is_empty() && read.is_empty() {
        return written;
    }
    let mut attributes = schema.attributes.clone();
    for (name, text) in stored {
        let example = json::from_plain(text).ok().filter(|value| !is_zero(value));
        let plain = unlisted_attribute();
        let computed = example.map(|value| Computed::Shaped(value.ty())).or(plain.computed.clone());
        attributes.insert(name.into(), AttributeSchema { computed, ..plain });
    }
    for (name, rest, span) in read {
        let attribute = attributes.entry(name.clone()).or_insert_with(|| {
            unlisted.push(not_listed(name, *span, known));
            unlisted_attribute()
        });
        let so_far =
            if let Some(Computed::Shaped(ty)) = &attribute.computed { ty.clone() } else { likely_type(name) };
        attribute.computed = Some(Computed::Shaped(shape(&so_far, rest)));
    }
    Some(Schema::new(attributes, schema.blocks.clone()))
}

/// What the state hides in one object must not show in its successor.
fn with_secrets(schema: Schema, usage: &Usage) -> Schema {
    fn hide(schema: Schema, path: &[Str]) -> Schema {
        let Some((name, rest)) = path.split_first().filter(|(name, _)| schema.is_inferred(name)) else {
            return schema;
        };
        let Schema { mut attributes, mut blocks, .. } = schema;
        attributes.entry(name.clone()).and_modify(|it| it.sensitive = true);
        blocks.entry(name.clone()).and_modify(|block| {
            let inner = (*block.schema).clone();
            let all: Vec<Str> = inner.attributes.keys().chain(inner.blocks.keys()).cloned().collect();
            block.schema = Rc::new(match rest {
                [] => all.chunks(1).fold(inner, hide),
                _ => hide(inner, rest),
            });
        });
        Schema::new(attributes, blocks)
    }
    usage.secrets.iter().fold(schema, |schema, path| hide(schema, path))
}

fn with_missed(schema: &Schema, evidence: &Evidence) -> Schema {
    let missed = evidence.missed_in(schema).into_iter().map(|name| {
        let computed = Some(Computed::Shaped(likely_type(&name)));
        (name, AttributeSchema { computed, ..unlisted_attribute() })
    });
    let blocks = schema.blocks.iter().map(|(name, block)| {
        (name.clone(), NestedBlock { schema: Rc::new(with_missed(&block.schema, evidence)), ..block.clone() })
    });
    Schema::new(schema.attributes.clone().into_iter().chain(missed).gather(), blocks.gather())
}

/// Only made-up values go by this: a plural holds a list.
fn likely_type(name: &str) -> Type {
    let is_plural =
        name.ends_with('s') && !["ss", "us", "dns", "alias"].iter().any(|end| name.ends_with(end));
    if is_plural { Type::list(Type::String) } else { Type::String }
}

/// The type, widened so that these steps can be taken in a value of it.
fn shape(ty: &Type, steps: &[PathStep]) -> Type {
    let Some((step, rest)) = steps.split_first() else { return ty.clone() };
    let Some(name) = step.name() else {
        return Type::list(shape(ty.element().unwrap_or(&Type::String), rest));
    };
    let inner = shape(ty.attribute(name).unwrap_or(&likely_type(name)), rest);
    let others = if let Type::Object(parts) = ty { &parts[..] } else { &[] };
    Type::object(others.iter().filter(|(other, _)| &**other != name).cloned().chain([(name.into(), inner)]))
}

/// Nothing is made up for it unless something reads it, or the state shows an example.
fn unlisted_attribute() -> AttributeSchema {
    let computed = Some(Computed::Constant(Value::null(Type::Any)));
    AttributeSchema { computed, inferred: true, ..AttributeSchema::optional(Type::Any, OnChange::Unknown) }
}

/// The schema with the arguments and blocks that these bodies add to it, if they add any.
fn with_written(
    known: &Schema,
    bodies: Vec<Content>,
    is_accepted: bool,
    unlisted: &mut Vec<Diagnostic>,
) -> Option<Schema> {
    let mut nested: BTreeMap<Str, (Span, Vec<Block>)> = BTreeMap::new();
    let mut arguments = BTreeMap::new();
    let yielded = is_accepted.then(|| disputes::yielding(known, &bodies)).flatten();
    let known = yielded.as_ref().unwrap_or(known);
    for body in bodies {
        arguments.extend(
            body.attributes.into_iter().filter(|it| !known.has(&it.name)).map(|it| (it.name, it.name_span)),
        );
        for block in body.blocks {
            let (_, blocks) =
                nested.entry(dynamic::produced_type(&block).clone()).or_insert((block.header, Vec::new()));
            blocks.extend(dynamic::produced_blocks(&block));
        }
    }
    arguments.retain(|name, _| !nested.contains_key(name));

    let mut blocks = BTreeMap::new();
    for (name, (header, written)) in
        nested.into_iter().filter(|(name, _)| !known.attributes.contains_key(name))
    {
        let bodies = |schema: &Schema| {
            written.iter().map(|it| it.body.content(|name| schema.written_labels(name))).collect()
        };
        if let Some(block) = known.blocks.get(&name) {
            let schema = with_written(&block.schema, bodies(&block.schema), is_accepted, unlisted);
            blocks.extend(
                schema.map(|schema| (name, NestedBlock { schema: Rc::new(schema), ..block.clone() })),
            );
        } else {
            let empty = Schema::new(BTreeMap::new(), BTreeMap::new());
            let schema = with_written(&empty, bodies(&empty), false, &mut Vec::new()).unwrap_or(empty);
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
        return yielded;
    }
    unlisted.extend(arguments.iter().map(|(name, span)| not_listed(name, *span, known)));
    let mut attributes = known.attributes.clone();
    if !arguments.is_empty() {
        // The other release may take these in place of what this one requires.
        attributes.values_mut().for_each(|it| (it.optional, it.required) = (it.is_settable(), false));
    }
    attributes.extend(arguments.into_keys().map(|name| (name, unlisted_attribute())));
    Some(Schema::new(attributes, known.blocks.clone().into_iter().chain(blocks).gather()))
}
