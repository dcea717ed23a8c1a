//! A schema in words.

use planwalk_core::provider::{AttributeSchema, Edit, Effect, NestedBlock, OnChange, Schema};
use planwalk_lang::Type;

/// As in "string, required".
pub fn attribute(attribute: &AttributeSchema) -> String {
    let role = match (attribute.required, attribute.optional) {
        (true, _) => "required",
        (_, true) => "optional",
        _ => "set by the provider",
    };
    format!("{}, {role}{}", type_name(&attribute.ty), if attribute.sensitive { ", sensitive" } else { "" })
}

pub fn block(block: &NestedBlock) -> String {
    format!("block, {}", if block.min_items > 0 { "required" } else { "optional" })
}

pub fn type_name(ty: &Type) -> String {
    ty.describe().trim_start_matches("an ").trim_start_matches("a ").replace("value of any type", "any")
}

/// Which kinds of edit force replacement.
enum Replaces {
    Never,
    Sometimes,
    Always,
}

fn replaces(on_change: OnChange) -> Replaces {
    match Edit::ALL.iter().filter(|edit| on_change.effect(**edit) == Effect::Replace).count() {
        0 => Replaces::Never,
        count if count == Edit::ALL.len() => Replaces::Always,
        _ => Replaces::Sometimes,
    }
}

/// A tail for a one-line description.
pub fn replacement_note(on_change: OnChange) -> &'static str {
    match replaces(on_change) {
        Replaces::Never => "",
        Replaces::Sometimes => ", can force replacement",
        Replaces::Always => ", forces replacement",
    }
}

/// What changing an attribute does, in a sentence or two.
pub fn change(attribute: &AttributeSchema) -> String {
    let switch =
        attribute.replace_switch.as_ref().map(|name| format!(" With {name} = true, it forces replacement."));
    let edits = |edit| match (edit, &attribute.ty) {
        (Edit::Raise, Type::Bool) => Some("turning it on"),
        (Edit::Lower, Type::Bool) => Some("turning it off"),
        (Edit::Raise, Type::Number) => Some("raising it"),
        (Edit::Lower, Type::Number) => Some("lowering it"),
        (Edit::Raise | Edit::Lower, _) | (Edit::Alter, Type::Bool | Type::Number) => None,
        (Edit::Set | Edit::Unset, _) if attribute.required => None,
        (Edit::Alter, _) => Some("another value"),
        (Edit::Set, _) => Some("setting it"),
        (Edit::Unset, _) => Some("removing it"),
        (Edit::Unknown, _) => Some("a value known only after apply"),
    };
    effects("A change", attribute.on_change, &edits) + &switch.unwrap_or_default()
}

pub fn block_change(block: &NestedBlock) -> String {
    let edits = |edit| match edit {
        Edit::Set => Some("adding one"),
        Edit::Unset => Some("removing one"),
        _ => None,
    };
    effects("Adding or removing one", block.on_change, &edits)
        + &replacing(&block.schema).map(|list| format!(" {list}")).unwrap_or_default()
}

fn effects(subject: &str, on_change: OnChange, edits: &dyn Fn(Edit) -> Option<&'static str>) -> String {
    let outcomes = [
        (Effect::Replace, "forces replacement"),
        (Effect::Update, "updates in place"),
        (Effect::Ignore, "is ignored"),
        (Effect::Unknown, "may update or replace; planwalk will ask"),
    ];
    let causes = |effect| {
        Edit::ALL
            .into_iter()
            .filter(|edit| on_change.effect(*edit) == effect)
            .filter_map(edits)
            .collect::<Vec<_>>()
    };
    let found: Vec<_> = outcomes
        .iter()
        .map(|(effect, verb)| (causes(*effect), verb))
        .filter(|(causes, _)| !causes.is_empty())
        .collect();
    if let [(_, verb)] = found[..] {
        return format!("{subject} {verb}.");
    }
    let sentences = found.iter().map(|(causes, verb)| {
        let causes = causes.join(", or ");
        format!("{}{} {verb}.", causes[..1].to_uppercase(), &causes[1..])
    });
    sentences.collect::<Vec<_>>().join(" ")
}

/// A sentence that lists what forces replacement, if anything does.
pub fn replacing(schema: &Schema) -> Option<String> {
    let attributes =
        schema.attributes.iter().filter(|(_, it)| it.is_settable()).map(|(name, it)| (name, it.on_change));
    let all = attributes.chain(schema.blocks.iter().map(|(name, block)| (name, block.on_change)));
    let names: Vec<_> = all
        .filter_map(|(name, on_change)| match replaces(on_change) {
            Replaces::Never => None,
            Replaces::Sometimes => Some(format!("{name} (some changes)")),
            Replaces::Always => Some(name.to_string()),
        })
        .collect();
    (!names.is_empty()).then(|| format!("These force replacement: {}.", names.join(", ")))
}
