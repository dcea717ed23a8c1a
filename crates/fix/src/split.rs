//! Splits a change into two applies, so that the first takes a wait out of the second.

use std::collections::BTreeSet;

use planwalk_core::plan::Verb;
use planwalk_lang::Gather;
use planwalk_view::{FixKind, HazardKind, RunMode, RunOptions};

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run, listed};

/// Each way to split costs two plans and an apply.
const MAX_STEPS_TRIED: usize = 6;
/// More targets than this make no command that anyone would type.
const MAX_TARGETS: usize = 20;

pub fn propose(baseline: &Baseline) -> Vec<Candidate> {
    if baseline.scenario.run.mode != RunMode::Normal || !baseline.scenario.run.targets.is_empty() {
        return Vec::new();
    }
    let cycle = baseline.cycle();
    let looped = cycle.iter().take(MAX_STEPS_TRIED);
    let doomed = looped.clone().filter(|change| change.action.verbs().contains(&Verb::Delete));
    let second_steps = |kind| {
        let resources: BTreeSet<_> = baseline.guards(kind).map(|change| &change.address.resource).gather();
        resources.iter().map(ToString::to_string).collect()
    };
    let mut ways: Vec<(RunMode, Vec<String>)> = Vec::new();
    ways.extend(looped.map(|change| (RunMode::Normal, vec![change.address.resource.to_string()])));
    ways.extend(doomed.map(|change| (RunMode::Destroy, vec![change.address.to_string()])));
    // The step that lets go of an object, or that frees a name, goes into the first apply.
    ways.extend([HazardKind::InUse, HazardKind::NameClash].map(|kind| (RunMode::Normal, second_steps(kind))));
    ways.retain(|(_, targets)| (1..=MAX_TARGETS).contains(&targets.len()));
    ways.dedup();
    ways.into_iter().map(|(mode, targets)| candidate(baseline, mode, targets)).collect()
}

fn candidate(baseline: &Baseline, mode: RunMode, targets: Vec<String>) -> Candidate {
    let names = listed(&targets);
    let first = if mode == RunMode::Destroy {
        format!("Destroy {names} alone")
    } else {
        format!("Apply {names} alone")
    };
    let explanation =
        "One apply has one order for all its steps. This takes two runs: the first does a part of the \
                       change, and the second plans the rest from the state that the first has left."
            .to_owned();
    let run = RunOptions { mode, targets, ..RunOptions::default() };
    let runs = vec![
        Run::new(format!("1. {first}"), baseline.with_options(run)),
        Run::new("2. Apply the rest", baseline.with_options(baseline.scenario.run.clone())),
    ];
    Candidate {
        kind: FixKind::SplitApply,
        title: "Split the change into two applies".to_owned(),
        explanation,
        goal: Goal::Safety,
        runs,
    }
}
