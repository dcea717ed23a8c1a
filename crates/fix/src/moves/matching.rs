//! Finds which old objects the new ones are, by their attributes.

use std::collections::{BTreeMap, BTreeSet};

use planwalk_core::provider::Origin;
use planwalk_core::{Action, Change};
use planwalk_lang::{Kind, Sort, Value, json};
use rustc_hash::FxHashMap;

/// The paths, without indexes, that a planned object says nothing about.
type Blanks = BTreeSet<String>;

/// Pairs of an old object and a new one of its type that agree on all that is known of the new one.
/// An object that agrees with two others is left out, with both of them.
pub fn pairs<'a>(old: &[&'a Change], new: &[&'a Change]) -> Vec<(&'a Change, &'a Change)> {
    let mut groups: BTreeMap<(&str, Blanks), Vec<&Change>> = BTreeMap::new();
    for change in new {
        groups.entry((&change.address.resource.name.kind, blanks(change))).or_default().push(change);
    }
    let mut old_by_type: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    old.iter()
        .enumerate()
        .for_each(|(at, change)| old_by_type.entry(&change.address.resource.name.kind).or_default().push(at));

    let mut suitors = vec![0; old.len()];
    let mut found = Vec::new();
    for ((kind, blanks), members) in &groups {
        let mut by_signature: BTreeMap<String, (Vec<usize>, Vec<&Change>)> = BTreeMap::new();
        for &at in old_by_type.get(kind).into_iter().flatten() {
            by_signature.entry(signature(&old[at].before, "", blanks)).or_default().0.push(at);
        }
        members.iter().for_each(|change| {
            by_signature.entry(signature(&change.after, "", blanks)).or_default().1.push(change)
        });
        for (olds, news) in by_signature.values() {
            olds.iter().for_each(|&at| suitors[at] += news.len());
            if let ([at], [new]) = (&olds[..], &news[..]) {
                found.push((*at, *new));
            }
        }
    }
    found.order_by_key(|(at, _)| *at);
    found.into_iter().filter(|(at, _)| suitors[*at] == 1).map(|(at, new)| (old[at], new)).collect()
}

/// Whether the plan knows any argument of the new object, so that a match rests on something.
pub fn is_telling(change: &Change) -> bool {
    !signature(&change.after, "", &blanks(change)).is_empty()
}

/// How many of the new object's known arguments the old one shares, and how many there are.
pub fn likeness(old: &Change, new: &Change) -> (usize, usize) {
    let blanks = blanks(new);
    let of = |object: &Value, name: &str| {
        object.get(name).map(|it| signature(it, &format!(".{name}"), &blanks)).unwrap_or_default()
    };
    let names = new
        .after
        .fields()
        .into_iter()
        .flat_map(|fields| fields.keys())
        .filter(|name| !of(&new.after, name).is_empty());
    names.fold((0, 0), |(same, all), name| {
        (same + usize::from(of(&old.before, name) == of(&new.after, name)), all + 1)
    })
}

fn blanks(change: &Change) -> Blanks {
    let described = &change.resource_type;
    let mut blanks = Blanks::new();
    // A real provider may store anything for an argument that is not set.
    collect_blanks(&change.after, "", described.origin != Origin::BuiltIn, &mut blanks);
    for (name, attribute) in described.schema.attributes.iter().filter(|(_, it)| it.computed.is_some()) {
        let is_inherited =
            change.action == Action::Update && change.before.get(name) == change.after.get(name);
        blanks.extend((is_inherited || !attribute.is_settable()).then(|| format!(".{name}")));
    }
    blanks
}

fn collect_blanks(value: &Value, path: &str, with_nulls: bool, blanks: &mut Blanks) {
    match value.fields() {
        _ if !value.is_known() || (with_nulls && value.is_null()) => drop(blanks.insert(path.to_owned())),
        Some(fields) => fields
            .iter()
            .for_each(|(name, it)| collect_blanks(it, &format!("{path}.{name}"), with_nulls, blanks)),
        None => {
            value.children().for_each(|item| collect_blanks(item, &format!("{path}[]"), with_nulls, blanks))
        }
    }
}

/// Equal for values that differ only at the blanks, or in being null rather than empty.
fn signature(value: &Value, path: &str, blanks: &Blanks) -> String {
    let mut parts: Vec<String> = match (value.fields(), value.items()) {
        _ if blanks.contains(path) || value.is_null() => return String::new(),
        (Some(fields), _) => (fields.iter())
            .map(|(name, field)| (name, signature(field, &format!("{path}.{name}"), blanks)))
            .filter(|(_, inner)| !inner.is_empty())
            .map(|(name, inner)| format!("{name:?}={inner}"))
            .collect(),
        (_, Some(items)) => items.iter().map(|item| signature(item, &format!("{path}[]"), blanks)).collect(),
        _ => return json::to_plain(value),
    };
    if matches!(value.kind, Kind::Set(..)) {
        parts.order();
    }
    if parts.iter().all(String::is_empty) { String::new() } else { format!("({})", parts.join(",")) }
}
