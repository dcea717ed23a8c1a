//! An object takes a unique value that another still has.

use planwalk_core::Plan;
use planwalk_core::provider::Computed;
use planwalk_lang::{Value, json};
use planwalk_view::{ApiRule, HazardKind};
use rustc_hash::FxHashMap;

use super::{Hazard, covers, values_at};
use crate::cast::{Cast, Entry};

/// A constraint, by its scope and attributes, and a value under it.
type Claim = (String, String, String);

pub fn suspects(plan: &Plan, cast: &Cast, rules: &[ApiRule]) -> Vec<Hazard> {
    let claims = |thing: usize, value: &Option<Value>| {
        value.iter().flat_map(|value| claims(plan, cast.entry_of(thing), value, rules)).collect::<Vec<_>>()
    };
    let writes =
        cast.managed().filter_map(|(at, thing)| Some((at, thing.write?, claims(at, &thing.planned))));
    let wanted: Vec<_> = writes.filter(|(.., claims)| !claims.is_empty()).collect();
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut holders: FxHashMap<Claim, Vec<usize>> = FxHashMap::default();
    for (at, thing) in cast.managed() {
        claims(at, &thing.before).into_iter().for_each(|claim| holders.entry(claim).or_default().push(at));
    }
    let mut first_claimant: FxHashMap<&Claim, usize> = FxHashMap::default();
    let mut found = Vec::new();
    for (claimant, write, claim) in
        wanted.iter().flat_map(|(at, write, claims)| claims.iter().map(move |claim| (*at, *write, claim)))
    {
        let present = holders.get(claim).map_or(&[][..], Vec::as_slice);
        if present.contains(&claimant) {
            continue;
        }
        for &holder in present {
            let thing = &cast.things[holder];
            let update = thing.write.filter(|_| !claims(holder, &thing.planned).contains(claim));
            found.push(Hazard::suspect(
                HazardKind::NameClash,
                write,
                cast.delete_of(plan, holder).or(update),
                holder,
                claim.1.clone(),
            ));
        }
        let first = *first_claimant.entry(claim).or_insert(claimant);
        found.extend(
            (first != claimant)
                .then(|| Hazard::suspect(HazardKind::NameClash, write, None, first, claim.1.clone())),
        );
    }
    found.dedup_by_key(|hazard| (hazard.step, hazard.other));
    found
}

fn claims(plan: &Plan, entry: &Entry, value: &Value, rules: &[ApiRule]) -> Vec<Claim> {
    let declared = rules.iter().filter_map(|rule| match rule {
        ApiRule::Unique { resource, attribute } if covers(resource, &entry.address) => {
            Some((resource.clone(), vec![&**attribute]))
        }
        _ => None,
    });
    // Two configurations of a provider may be two accounts, each with names of its own.
    let scope = || {
        let provider = entry
            .change
            .map(|id| &plan.change(id).provider)
            .or_else(|| Some(&plan.prior.resources.get(&entry.address.resource)?.provider));
        format!(
            "{} {:?}",
            entry.address.resource.name.kind,
            provider.map(|it| (it.module.to_string(), &it.alias))
        )
    };
    let catalogued = entry
        .resource_type
        .iter()
        .flat_map(|it| &it.unique)
        .map(|paths| (scope(), paths.iter().map(|path| &**path).collect()));
    let claim = |(scope, paths): (String, Vec<&str>)| {
        let own: Vec<&str> =
            paths.iter().copied().filter(|path| !is_unset_setting(entry, path, plan)).collect();
        let values: Vec<&Value> = own.iter().flat_map(|path| values_at(value, path)).collect();
        let is_set = |value: &&Value| !value.is_null() && value.as_str() != Some("");
        let is_claim =
            values.iter().all(|value| value.is_wholly_known()) && values.last().is_some_and(is_set);
        is_claim.then(|| {
            (
                scope,
                own.join("` and `"),
                values.into_iter().filter(is_set).map(json::to_plain).collect::<Vec<_>>().join(","),
            )
        })
    };
    declared.chain(catalogued).filter_map(claim).collect()
}

/// A region or project that the block leaves to its provider is the same for all of the provider's objects.
fn is_unset_setting(entry: &Entry, path: &str, plan: &Plan) -> bool {
    let attribute = entry.resource_type.as_ref().and_then(|it| it.schema.attributes.get(path));
    let is_written = || {
        entry
            .item
            .and_then(|item| plan.config.resource(item))
            .is_some_and(|it| it.arguments(&|_| None).attributes.iter().any(|it| *it.name == *path))
    };
    attribute.is_some_and(|it| matches!(it.computed, Some(Computed::Setting(_)))) && !is_written()
}
