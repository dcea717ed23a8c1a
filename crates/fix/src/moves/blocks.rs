//! Writes moves as `moved` blocks, one for a whole module or resource where that says the same.

use std::collections::BTreeSet;

use planwalk_core::Plan;
use planwalk_core::address::{InstanceAddr, Key, ModulePath, Pattern};
use planwalk_lang::Gather;
use rustc_hash::FxHashMap;

/// A part of the state that one block can name. Without a key, the flag tells one instance from all.
type Place = (Pattern, bool);

pub fn write(plan: &Plan, moves: &[(InstanceAddr, InstanceAddr)]) -> String {
    let mut stored: FxHashMap<Place, usize> = FxHashMap::default();
    for (address, ..) in
        plan.prior.objects().filter(|(address, deposed, _)| deposed.is_none() && is_managed(address))
    {
        places_around(&address).for_each(|place| *stored.entry(place).or_default() += 1);
    }
    let mut covered: FxHashMap<(Place, Place), usize> = FxHashMap::default();
    moves
        .iter()
        .flat_map(|(from, to)| wider_moves(from, to))
        .for_each(|wider| *covered.entry(wider).or_default() += 1);

    let is_exact = |wider: &(Place, Place)| {
        let (from, to) = wider;
        stored.get(from) == covered.get(wider) && !stored.contains_key(to) && !is_declared(plan, from)
    };
    let widest = |(from, to): &(InstanceAddr, InstanceAddr)| {
        wider_moves(from, to)
            .into_iter()
            .find(is_exact)
            .map_or((instance(from), instance(to)), |(from, to)| (from.0, to.0))
    };
    let blocks: BTreeSet<(Pattern, Pattern)> = moves.iter().map(widest).gather();
    let texts: Vec<String> =
        blocks.iter().map(|(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")).collect();
    texts.join("\n")
}

fn is_managed(address: &InstanceAddr) -> bool {
    address.mode() == planwalk_core::address::Mode::Managed
}

/// One instance of a call can go while the call stays.
fn is_declared(plan: &Plan, (place, keyed): &Place) -> bool {
    let module = plan.config.find_module(&place.module).map(|id| plan.config.module(id));
    match &place.resource {
        Some((name, _)) => {
            module.is_some_and(|it| it.find(&planwalk_core::config::Name::Resource(name.clone())).is_some())
        }
        None if *keyed => plan.has_module_instance(&place.module),
        None => module.is_some(),
    }
}

fn instance(address: &InstanceAddr) -> Pattern {
    Pattern {
        module: address.module().clone(),
        resource: Some((address.resource.name.clone(), address.key.clone())),
    }
}

fn resource(address: &InstanceAddr) -> Place {
    (instance(&address.resource.instance(Key::None)), false)
}

/// The module instance, or the whole call, that the first `depth` steps lead to.
fn module(address: &InstanceAddr, depth: usize, keyed: bool) -> Place {
    let mut steps = address.module().0[..depth].to_vec();
    if let Some(last) = steps.last_mut().filter(|_| !keyed) {
        last.key = Key::None;
    }
    (Pattern { module: ModulePath(steps.into()), resource: None }, keyed)
}

fn places_around(address: &InstanceAddr) -> impl Iterator<Item = Place> {
    let modules = (1..=address.module().0.len())
        .flat_map(|depth| [false, true].map(|keyed| module(address, depth, keyed)));
    modules.chain([resource(address)])
}

/// The moves of larger things that would bring this one about, the largest first.
fn wider_moves(from: &InstanceAddr, to: &InstanceAddr) -> Vec<(Place, Place)> {
    let (old, new) = (&from.module().0, &to.module().0);
    let mut wider = Vec::new();
    if from.key != to.key {
        return wider;
    }
    if from.resource.name == to.resource.name && !old.is_empty() && !new.is_empty() {
        let shared = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(|(a, b)| a == b)
            .count()
            .min(old.len().min(new.len()) - 1);
        let (old_depth, new_depth) = (old.len() - shared, new.len() - shared);
        let keyed = old[old_depth - 1].key != new[new_depth - 1].key;
        wider.push((module(from, old_depth, keyed), module(to, new_depth, keyed)));
    }
    wider.push((resource(from), resource(to)));
    wider
}
