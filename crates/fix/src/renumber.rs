//! Renumbers the state so that the objects of a counted list stand where their items now are.

use std::collections::{BTreeMap, BTreeSet};

use planwalk_core::address::{Key, Mode};
use planwalk_core::config::Repetition;
use planwalk_core::{Action, Change, Plan};
use planwalk_lang::Gather;
use planwalk_view::{FixKind, Scenario};

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run, listed};
use crate::moves::matching;
use crate::state::{Editor, renumber};

pub fn propose(baseline: &Baseline) -> Vec<Candidate> {
    let resources = baseline.plan.changes.chunk_by(|a, b| a.address.resource == b.address.resource);
    let shifted: Vec<_> = resources
        .map(|own| (&own[0].address.resource, shifts(baseline.plan, own)))
        .filter(|(_, it)| !it.is_empty())
        .collect();
    let Some(mut editor) =
        Some(&shifted).filter(|it| !it.is_empty()).and_then(|_| Editor::new(&baseline.scenario.state).ok())
    else {
        return Vec::new();
    };
    if shifted.iter().any(|(resource, wanted)| renumber(&mut editor, resource, wanted.clone()).is_err()) {
        return Vec::new();
    }
    let edited = editor.finish();
    let scenario = Scenario { state: edited.state, ..baseline.with_files(baseline.scenario.files.clone()) };
    let title = "Renumber the state".to_owned();
    let explanation = format!(
        "The items of {} have shifted, and Terraform matches objects by index alone. Moving each object to its \
         item's new index keeps `count`, and has to be done again whenever the list shifts. An object whose item \
         is gone moves to the end, where the plan deletes it.",
        listed(shifted.iter().map(|(resource, _)| resource))
    );
    let runs = vec![Run { commands: edited.commands, ..Run::new(&title, scenario) }];
    vec![Candidate { kind: FixKind::RenumberState, title, explanation, goal: Goal::LessChurn, runs }]
}

fn index(change: &Change) -> Option<u64> {
    if let Key::Index(index) = change.address.key { Some(index) } else { None }
}

/// Among one resource's changes, each pair of an object and the other instance that now has its arguments.
pub fn shifted<'a>(plan: &Plan, own: &'a [Change]) -> Vec<(&'a Change, &'a Change)> {
    let block = own[0].item.and_then(|item| plan.config.resource(item)).filter(|_| own.len() > 1);
    if !block.is_some_and(|it| matches!(it.repetition, Repetition::Count(_)) && it.name.mode == Mode::Managed)
    {
        return Vec::new();
    }
    let changed =
        || own.iter().filter(|it| it.action != Action::NoOp && it.deposed.is_none() && index(it).is_some());
    let old: Vec<&Change> = changed().filter(|change| !change.before.is_null()).collect();
    let new: Vec<&Change> =
        changed().filter(|change| !change.after.is_null() && matching::is_telling(change)).collect();
    matching::pairs(&old, &new).into_iter().filter(|(old, new)| old.address != new.address).collect()
}

/// For one resource, the new index of each object that should move. Empty if none has shifted.
fn shifts(plan: &Plan, own: &[Change]) -> BTreeMap<u64, u64> {
    let mut wanted: BTreeMap<u64, u64> =
        shifted(plan, own).into_iter().filter_map(|(a, b)| index(a).zip(index(b))).gather();
    let taken: BTreeSet<u64> = wanted.values().copied().gather();
    let existing =
        own.iter().filter(|change| !change.before.is_null() && change.deposed.is_none()).filter_map(index);
    let (displaced, staying): (Vec<u64>, Vec<u64>) =
        existing.filter(|it| !wanted.contains_key(it)).partition(|it| taken.contains(it));
    let count = own.iter().filter(|change| !change.after.is_null()).count() as u64;
    wanted.extend(displaced.into_iter().zip((count..).filter(|index| staying.binary_search(index).is_err())));
    wanted
}
