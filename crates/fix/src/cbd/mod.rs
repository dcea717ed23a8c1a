//! Sets `create_before_destroy`, so that a delete waits for what lets go of the object.

mod edit;
mod stand_in;

use std::collections::BTreeMap;

use edit::set_flag;
use planwalk_core::address::BlockAddr;
use planwalk_core::{Action, Change, Config};
use planwalk_lang::Gather;
use planwalk_view::{Files, FixKind, HazardKind, RunMode, RunOptions, Scenario};

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run, listed};
use crate::text::Edits;

/// Each costs several plans to check.
const MAX_BLOCKS_TRIED_ALONE: usize = 3;

/// The deletes to reorder, by block.
type Deletes<'a> = BTreeMap<BlockAddr, Vec<&'a Change>>;

pub fn propose_for_all(baseline: &Baseline) -> Vec<Candidate> {
    add(baseline, &early_deletes(baseline)).into_iter().collect()
}

/// Where the flag on all of them together would do harm, it may still help on one.
pub fn propose_for_each(baseline: &Baseline) -> Vec<Candidate> {
    let early = Some(early_deletes(baseline)).filter(|blocks| blocks.len() > 1).unwrap_or_default();
    let alone = early.into_iter().take(MAX_BLOCKS_TRIED_ALONE);
    alone.filter_map(|block| add(baseline, &[block].into_iter().gather())).collect()
}

pub fn propose_removal(baseline: &Baseline) -> Vec<Candidate> {
    let clashing = baseline.at_risk(HazardKind::NameClash).filter(|it| it.action == Action::CreateThenDelete);
    remove(baseline, &by_block(clashing)).into_iter().collect()
}

fn early_deletes<'a>(baseline: &Baseline<'a>) -> Deletes<'a> {
    let looped = baseline.cycle().into_iter().filter(|change| change.action.is_replace());
    let comes_first =
        |it: &&Change| matches!(it.action, Action::Delete | Action::DeleteThenCreate) && it.deposed.is_none();
    by_block(baseline.at_risk(HazardKind::InUse).chain(looped).filter(comes_first))
}

fn by_block<'a>(changes: impl Iterator<Item = &'a Change>) -> Deletes<'a> {
    let mut grouped = Deletes::new();
    changes.for_each(|change| grouped.entry(change.address.block()).or_default().push(change));
    grouped
}

/// The files with the flag set on each of these blocks that they have.
fn flagged<'a>(
    config: &Config,
    files: &Files,
    blocks: impl Iterator<Item = &'a BlockAddr>,
    value: bool,
) -> Option<Files> {
    let mut edits = Edits::default();
    for resource in blocks.filter_map(|block| config.resource(config.find_block(block)?)) {
        set_flag(config, resource, value, &mut edits)?;
    }
    edits.apply(files)
}

fn add(baseline: &Baseline, deletes: &Deletes) -> Option<Candidate> {
    deletes.first_key_value()?;
    let title = format!("Add create_before_destroy to {}", listed(deletes.keys()));
    let fixed =
        baseline.with_files(flagged(&baseline.plan.config, &baseline.scenario.files, deletes.keys(), true)?);
    let mut explanation =
        "With the flag, the delete waits until everything that used the object has been updated.".to_owned();
    let mut runs = vec![Run::new(&title, fixed)];
    if deletes.values().flatten().any(|change| change.action == Action::Delete) {
        explanation += " This takes two runs: an object that has left the configuration is ordered by the flag in \
                        its state entry, so the flag has to reach the state before the change is made.";
        runs[0].title = "2. Make the change".to_owned();
        runs.insert(0, store_flag(baseline, deletes)?);
    }
    Some(Candidate { kind: FixKind::CreateBeforeDestroy, title, explanation, goal: Goal::Safety, runs })
}

/// A run that changes no object, and in which the doomed instances are still configured.
fn store_flag(baseline: &Baseline, deletes: &Deletes) -> Option<Run> {
    let refresh = baseline.with_options(RunOptions { mode: RunMode::RefreshOnly, ..RunOptions::default() });
    let Scenario { applied_files, applied_variables, .. } = baseline.scenario;
    let last =
        Scenario { files: applied_files.clone(), variables: applied_variables.clone(), ..refresh.clone() };
    let trial = (!last.files.is_empty()).then(|| baseline.simulator.plan(&last));
    let config = trial.as_ref().and_then(|trial| trial.outcome().ok()).map(|plan| &plan.config);
    if let Some(config) =
        config.filter(|config| deletes.keys().all(|block| config.find_block(block).is_some()))
    {
        let files = flagged(config, &last.files, deletes.keys(), true)?;
        return Some(Run::new(
            "1. Go back to before the change, and store the flag",
            Scenario { files, ..last },
        ));
    }
    let files = stand_in::with_stand_ins(baseline, deletes)?;
    Some(Run::new(
        "1. Store the flag, with a file that is there for this run only",
        Scenario { files, ..refresh },
    ))
}

fn remove(baseline: &Baseline, clashing: &Deletes) -> Option<Candidate> {
    clashing.first_key_value()?;
    let title = format!("Turn create_before_destroy off for {}", listed(clashing.keys()));
    let fixed = baseline.with_files(flagged(
        &baseline.plan.config,
        &baseline.scenario.files,
        clashing.keys(),
        false,
    )?);
    let explanation =
        "The old object then goes first and frees its name. The price is a gap with no object; to avoid \
                       both, give the new object another name."
            .to_owned();
    Some(Candidate {
        kind: FixKind::CreateBeforeDestroy,
        runs: vec![Run::new(&title, fixed)],
        title,
        explanation,
        goal: Goal::Safety,
    })
}
