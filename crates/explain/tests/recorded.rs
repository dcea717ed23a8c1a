//! What must hold for every round that real Terraform was recorded on.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{catalog, outcome, recorded_rounds};
use planwalk_core::plan::Verb;
use planwalk_explain::reasons::{action_chain, cbd_chain, explain_cycle, wait_reason};
use planwalk_explain::{Replanner, Run};
use planwalk_fix::Simulator;
use planwalk_view::{HazardKind, Scenario, StepStatus};

const GROUPS: [&str; 4] = ["core", "engine", "generated", "reports"];

#[test]
fn every_wait_action_and_inherited_flag_has_a_reason_and_a_source() {
    let catalog = catalog();
    for (name, scenario) in recorded_rounds(&GROUPS) {
        let reasons: Vec<_> = match Run::new(&scenario, &catalog).outcome {
            Ok(run) => {
                let plan = &run.plan;
                let of_changes = plan
                    .changes
                    .iter()
                    .flat_map(|it| [action_chain(plan, it), cbd_chain(plan, it)])
                    .flatten();
                plan.order
                    .graph
                    .edge_indices()
                    .map(|edge| wait_reason(plan, edge))
                    .chain(of_changes)
                    .collect()
            }
            Err(failure) => {
                let links = failure.cycle.iter().flat_map(|cycle| explain_cycle(cycle).links);
                links
                    .inspect(|link| assert!(!link.reasons.is_empty(), "{name}"))
                    .flat_map(|link| link.reasons)
                    .collect()
            }
        };
        for reason in reasons {
            assert!(reason.text.ends_with('.') && reason.place.is_some(), "{name}: {reason:?}");
        }
    }
}

#[test]
fn every_shuffled_timeline_keeps_the_drawn_waits_and_the_parallelism() {
    for (seed, (name, mut scenario)) in (0..).zip(recorded_rounds(&GROUPS)) {
        (scenario.schedule.seed, scenario.schedule.parallelism) = (seed % 5, 1 + seed % 3);
        let Some(picture) = outcome(&scenario).picture else { continue };
        let nodes = &picture.order.nodes;
        let span = |at: usize| nodes[at].step.as_ref().map(|step| &step.status.changes[..]);
        let mut ready_at = vec![0; nodes.len()];
        for wait in &picture.order.waits {
            let (first, then) = (wait.first as usize, wait.then as usize);
            let ended = span(first).map_or(ready_at[first], |changes| changes.last().unwrap().0);
            assert!(first < then && span(then).is_none_or(|changes| changes[0].0 >= ended), "{name}");
            ready_at[then] = ready_at[then].max(ended);
        }
        for position in 0..picture.frames.len() as u32 {
            let running = nodes
                .iter()
                .flat_map(|node| &node.step)
                .filter(|step| *step.status.at(position) == StepStatus::Running);
            assert!(running.count() <= scenario.schedule.parallelism as usize, "{name}");
        }
    }
}

/// The hazards and the deletes of a scenario, or `None` if it does not plan.
fn trouble(scenario: &Scenario) -> Option<(usize, usize)> {
    let run = Run::new(scenario, &catalog()).outcome.ok()?;
    let hazards = run.hazards().iter().filter(|hazard| hazard.kind != HazardKind::Gap).count();
    Some((
        hazards,
        run.plan.changes.iter().filter(|change| change.action.verbs().contains(&Verb::Delete)).count(),
    ))
}

#[test]
fn every_fix_that_is_offered_passes_a_plan_of_its_own() {
    let simulator = Replanner::new(catalog());
    let mut offered = 0;
    for (name, scenario) in recorded_rounds(&GROUPS) {
        for fix in planwalk_fix::fixes(&scenario, &*simulator.plan(&scenario), &simulator).offered {
            let mut state = fix.runs[0].scenario.state.clone();
            let (mut hazards, mut deletes) = (0, 0);
            for run in fix.runs {
                let run = Scenario { state, ..run.scenario };
                let found = trouble(&run).unwrap_or_else(|| panic!("{name}: {} does not plan", fix.title));
                (hazards, deletes) = (hazards + found.0, deletes + found.1);
                state = simulator.apply(&run).unwrap().state;
            }
            let before = trouble(&scenario).unwrap_or((0, usize::MAX));
            assert!(hazards <= before.0 && deletes <= before.1, "{name}: {}", fix.title);
            offered += 1;
        }
    }
    assert!(offered > 50, "only {offered} fixes were offered");
}

/// For each step, all the steps before it. `waits` has each node after all that it waits for.
fn steps_before(ids: &[Option<String>], waits: &[(usize, usize)]) -> BTreeMap<String, BTreeSet<String>> {
    let mut before = vec![BTreeSet::new(); ids.len()];
    for &(first, then) in waits {
        let earlier: Vec<String> = before[first].iter().chain(&ids[first]).cloned().collect();
        before[then].extend(earlier);
    }
    ids.iter().zip(before).filter_map(|(id, before)| Some((id.clone()?, before))).collect()
}

#[test]
fn the_drawn_order_implies_just_what_the_plans_does() {
    for (name, scenario) in recorded_rounds(&GROUPS) {
        let run = Run::new(&scenario, &catalog());
        let (Ok(planned), Some(picture)) = (&run.outcome, run.picture()) else { continue };
        let (plan, graph) = (&planned.plan, &planned.plan.order.graph);
        let ids: Vec<_> = graph.node_weights().map(|node| Some(plan.step_id(node.step()?))).collect();
        let waits = plan
            .order
            .sorted
            .iter()
            .flat_map(|&first| graph.neighbors(first).map(move |then| (first.index(), then.index())));
        let drawn_ids: Vec<_> =
            picture.order.nodes.iter().map(|node| Some(node.step.as_ref()?.id.clone())).collect();
        let drawn = picture.order.waits.iter().map(|wait| (wait.first as usize, wait.then as usize));
        assert_eq!(
            steps_before(&drawn_ids, &drawn.collect::<Vec<_>>()),
            steps_before(&ids, &waits.collect::<Vec<_>>()),
            "{name}"
        );
    }
}
