//! An object is deleted while another still holds its id.

use std::collections::BTreeMap;

use planwalk_core::Plan;
use planwalk_lang::Value;
use planwalk_view::{ApiRule, HazardKind};
use rustc_hash::FxHashMap;

use super::holding::Directory;
use super::{Hazard, covers, values_at};
use crate::cast::Cast;

/// By thing that is held, the first attribute that holds it.
pub type Held = BTreeMap<usize, String>;

/// The things that can be held, by their ids and by what the API's rules add.
pub struct Targets<'a> {
    cast: &'a Cast,
    pub directory: Directory<'a>,
    /// For each rule of use: the holder, its attribute, and the things by the value that it would hold.
    by_rule: Vec<(&'a str, &'a str, ByValue<'a>)>,
}

type ByValue<'a> = FxHashMap<&'a str, Vec<usize>>;

impl<'a> Targets<'a> {
    pub fn new(cast: &'a Cast, rules: &'a [ApiRule], things: &[(usize, &'a Value)]) -> Self {
        let mut directory = Directory::default();
        things.iter().for_each(|(thing, value)| directory.add(cast, *thing, value));
        let index = |rule: &'a ApiRule| {
            let ApiRule::Uses { holder, holder_attribute, resource, attribute } = rule else { return None };
            let mut by_value = ByValue::default();
            for (thing, value) in
                things.iter().filter(|(thing, _)| covers(resource, &cast.entry_of(*thing).address))
            {
                values_at(value, attribute)
                    .into_iter()
                    .filter_map(Value::as_str)
                    .for_each(|text| by_value.entry(text).or_default().push(*thing));
            }
            Some((&**holder, &**holder_attribute, by_value))
        };
        Self { cast, directory, by_rule: rules.iter().filter_map(index).collect() }
    }

    pub fn held_by(
        &self,
        holder: usize,
        dependencies: &[planwalk_core::address::BlockAddr],
        value: &Value,
    ) -> Held {
        let mut held = Held::new();
        self.directory.search(self.cast, holder, dependencies, value, &mut |thing, path| {
            held.entry(thing).or_insert_with(|| path.join("."));
        });
        for (_, path, by_value) in
            self.by_rule.iter().filter(|(name, ..)| covers(name, &self.cast.entry_of(holder).address))
        {
            let things =
                values_at(value, path).into_iter().filter_map(|it| by_value.get(it.as_str()?)).flatten();
            things.filter(|thing| **thing != holder).for_each(|thing| {
                held.entry(*thing).or_insert_with(|| (*path).to_owned());
            });
        }
        held
    }
}

pub fn suspects(plan: &Plan, cast: &Cast, rules: &[ApiRule]) -> Vec<Hazard> {
    if cast.things.iter().all(|thing| thing.removal.is_none()) {
        return Vec::new();
    }
    let existing: Vec<(usize, &Value)> =
        cast.managed().filter_map(|(at, thing)| Some((at, thing.before.as_ref()?))).collect();
    let targets = Targets::new(cast, rules, &existing);
    let mut found = Vec::new();
    for &(holder, before) in &existing {
        let thing = &cast.things[holder];
        let mut held = targets.held_by(holder, &thing.dependencies, before);
        held.retain(|target, _| cast.delete_of(plan, *target).is_some());
        let still_held = thing
            .planned
            .as_ref()
            .filter(|_| !held.is_empty())
            .map(|it| targets.held_by(holder, &thing.dependencies, it));
        for (&target, attribute) in &held {
            let is_last = || {
                values_at(before, attribute).len()
                    <= held.values().filter(|other| *other == attribute).count()
            };
            let detaches = |rule: &ApiRule| {
                matches!(rule, ApiRule::Detaches { resource, holder: by, unless_last }
                    if covers(resource, &cast.entry_of(target).address) && covers(by, &cast.entry_of(holder).address) && !(*unless_last && is_last()))
            };
            let update =
                thing.write.filter(|_| still_held.as_ref().is_some_and(|still| !still.contains_key(&target)));
            if let Some(delete) = cast.delete_of(plan, target).filter(|_| !rules.iter().any(detaches)) {
                found.push(Hazard::suspect(
                    HazardKind::InUse,
                    delete,
                    cast.delete_of(plan, holder).or(update),
                    holder,
                    attribute.clone(),
                ));
            }
        }
    }
    found
}
