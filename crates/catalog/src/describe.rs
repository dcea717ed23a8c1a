//! Turns a line of a catalogue into the engine's description of a type. `None` means a broken line.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_core::provider::{
    AttributeSchema, Computed, Effect, Merge, Moot, NestedBlock, Nesting, OnChange, Origin, Recomputed,
    ResourceType, Schema, Spelling,
};
use planwalk_lang::{Gather, Str, Type, Value, json};
use serde_json::Value as Json;

use crate::format::{Details, Entry, Field, Fields, flag};
use crate::shelf::Shelf;

pub(crate) fn resource_type(name: &str, entry: Entry, shelf: &mut Shelf) -> Option<ResourceType> {
    Some(ResourceType {
        release: shelf.release(),
        schema_version: entry.version,
        legacy: entry.legacy,
        unique: entry.unique.into_iter().map(names).collect(),
        identifying: names(entry.identifying),
        ..ResourceType::new(name.into(), Origin::Catalog, schema(entry.fields, shelf)?)
    })
}

pub(crate) fn schema(fields: Fields, shelf: &mut Shelf) -> Option<Schema> {
    let (mut attributes, mut blocks) = (BTreeMap::new(), BTreeMap::new());
    for (name, Field(flags, content, details)) in fields {
        match content.as_u64() {
            Some(number) => drop(blocks.insert(name.into(), block(&flags, shelf.block(number)?, &details)?)),
            None => drop(attributes.insert(name.into(), attribute(&flags, &content, details)?)),
        }
    }
    Some(Schema::new(attributes, blocks))
}

fn block(flags: &str, schema: Rc<Schema>, details: &Details) -> Option<NestedBlock> {
    let nestings = [(flag::SINGLE, Nesting::Single), (flag::SET, Nesting::Set), (flag::MAP, Nesting::Map)];
    let nesting = nestings.into_iter().find(|(letter, _)| flags.contains(*letter));
    Some(NestedBlock {
        min_items: details.min,
        max_items: details.max,
        computed: flags.contains(flag::COMPUTED),
        moot_if: moot(details),
        emptied: flags.contains(flag::EMPTIED),
        named_whole: flags.contains(flag::WHOLE),
        ..NestedBlock::new(nesting.map_or(Nesting::List, |(_, it)| it), schema, on_change(flags, details)?)
    })
}

fn attribute(flags: &str, ty: &Json, details: Details) -> Option<AttributeSchema> {
    let ty = json::type_from_json(&ty.to_string()).ok()?;
    let is_settable = flags.contains([flag::REQUIRED, flag::OPTIONAL]);
    Some(AttributeSchema {
        required: flags.contains(flag::REQUIRED),
        optional: flags.contains(flag::OPTIONAL),
        sensitive: flags.contains(flag::SENSITIVE),
        write_only: flags.contains(flag::WRITE_ONLY),
        inferred: flags.contains(flag::OPAQUE),
        on_change: on_change(flags, &details)?,
        moot_if: moot(&details),
        default: details.default.as_ref().and_then(|default| value(default, &ty)),
        computed: computed(&details, &ty).or(flags.contains(flag::COMPUTED).then_some(Computed::Remote)),
        recomputed: match details.after {
            _ if flags.contains(flag::VOLATILE) => Recomputed::Always,
            causes if causes.is_empty() => Recomputed::Never,
            causes => Recomputed::After(names(causes).into()),
        },
        replace_switch: details.switch.map(Str::from),
        spelling: details.spelling.unwrap_or(Spelling::Exact),
        as_blocks: is_settable.then(|| as_blocks(&ty)).flatten(),
        ty,
    })
}

fn computed(details: &Details, ty: &Type) -> Option<Computed> {
    let name = |text: &Option<String>| text.as_deref().map(Str::from);
    let merged = details.merge.as_ref().map(|merge| Merge {
        own: merge.own.as_str().into(),
        defaults: name(&merge.defaults),
        on_create: merge.on_create.as_ref().and_then(|entries| value(entries, ty)),
        keeps_all_but: name(&merge.keeps_all_but),
    });
    (merged.map(|merge| Computed::Merged(Rc::new(merge))))
        .or(name(&details.setting).map(Computed::Setting))
        .or(name(&details.mirror).map(Computed::Mirror))
        .or(name(&details.form).map(Computed::Form))
}

fn moot(details: &Details) -> Option<Moot> {
    details
        .moot
        .clone()
        .map(|(attribute, values)| Moot { attribute: attribute.into(), values: names(values).into() })
}

fn on_change(flags: &str, details: &Details) -> Option<OnChange> {
    let effect = |letter| match letter {
        flag::REPLACES => Effect::Replace,
        flag::UNDECIDED => Effect::Unknown,
        flag::IGNORED => Effect::Ignore,
        _ => Effect::Update,
    };
    Some(match &details.edits {
        Some(letters) => OnChange::ByEdit(letters.chars().map(effect).collect::<Vec<_>>().try_into().ok()?),
        None if flags.contains(flag::REPLACES) => OnChange::Replace,
        None if flags.contains(flag::KEEPERS) => OnChange::Keepers,
        None if flags.contains(flag::UNDECIDED) => OnChange::Unknown,
        None => OnChange::Update,
    })
}

/// Terraform lets a list or set of objects be written as blocks, in which every argument is optional.
fn as_blocks(ty: &Type) -> Option<NestedBlock> {
    let (nesting, element) = match ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let Type::Object(parts) = &**element else { return None };
    let attribute = |ty: &Type| AttributeSchema {
        as_blocks: as_blocks(ty),
        ..AttributeSchema::optional(ty.clone(), OnChange::Update)
    };
    let attributes = parts.iter().map(|(name, ty)| (name.clone(), attribute(ty))).gather();
    Some(NestedBlock::new(nesting, Rc::new(Schema::new(attributes, BTreeMap::new())), OnChange::Update))
}

fn value(given: &Json, ty: &Type) -> Option<Value> {
    json::from_typed(&given.to_string(), ty).ok()
}

fn names(names: Vec<String>) -> Vec<Str> {
    names.into_iter().map(Str::from).collect()
}
