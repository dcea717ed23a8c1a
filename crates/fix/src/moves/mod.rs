//! `moved` blocks for objects that a plan would delete at one address and create at another.

mod blocks;
pub(crate) mod matching;

use std::collections::BTreeMap;

use planwalk_core::address::InstanceAddr;
use planwalk_core::{Action, Change, Plan};
use planwalk_view::{FixKind, HazardKind, Scenario};
use rustc_hash::FxHashSet;

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run};
use crate::{Simulator, Trial, text};

const FILE: &str = "moved.tf";
/// Each round can settle what depends on the objects that the round before has matched.
const MAX_ROUNDS: usize = 8;

type Moves = Vec<(InstanceAddr, InstanceAddr)>;

/// The blocks that end avoidable churn, or nothing. `None` if `trial`, which is the scenario's, has no plan.
pub fn moved_blocks(scenario: &Scenario, trial: &dyn Trial, simulator: &dyn Simulator) -> Option<String> {
    let plan = trial.any_plan()?;
    Some(blocks::write(plan, &find(scenario, plan, simulator)))
}

/// Pairs of changes in which the second is to get the arguments that the first has now:
/// an object under a new name, or an item that has shifted in a counted list.
pub fn displaced_values(plan: &Plan) -> Vec<(&Change, &Change)> {
    let [old, new] = sides(plan);
    let mut pairs = matching::pairs(&old, &new);
    let counted = plan.changes.chunk_by(|a, b| a.address.resource == b.address.resource);
    pairs.extend(counted.flat_map(|own| crate::renumber::shifted(plan, own)));
    pairs
}

pub fn propose(baseline: &Baseline) -> Vec<Candidate> {
    let moves = find(baseline.scenario, baseline.plan, baseline.simulator);
    let Some((from, to)) = moves.first() else { return Vec::new() };
    let others = if moves.len() > 1 {
        format!(", and {} more match in the same way", moves.len() - 1)
    } else {
        String::new()
    };
    let explanation = format!(
        "`{to}` has the same arguments as `{from}`{others}. A `moved` block tells Terraform that it is the same \
         object, so that nothing is deleted or created for it."
    );
    vec![candidate(
        baseline,
        "Keep the objects with moved blocks".to_owned(),
        explanation,
        Goal::LessChurn,
        &moves,
    )]
}

/// A rename that also changes an argument. That could be another object, so only a hazard justifies it.
pub fn propose_for_near_match(baseline: &Baseline) -> Vec<Candidate> {
    let at_risk: FxHashSet<&InstanceAddr> =
        baseline.at_risk(HazardKind::InUse).map(|change| &change.address).collect();
    let mut by_type: BTreeMap<&str, [Vec<&Change>; 2]> = BTreeMap::new();
    for (side, changes) in sides(baseline.plan).into_iter().enumerate() {
        changes
            .into_iter()
            .for_each(|it| by_type.entry(&it.address.resource.name.kind).or_default()[side].push(it));
    }
    let near = by_type.values().filter_map(|[old, new]| {
        let ([old], [new]) = (&old[..], &new[..]) else { return None };
        let (same, all) = matching::likeness(old, new);
        (at_risk.contains(&old.address) && same < all && 2 * same > all).then_some((
            &old.address,
            &new.address,
            same,
            all,
        ))
    });
    let offer = |(from, to, same, all): (&InstanceAddr, &InstanceAddr, usize, usize)| {
        let explanation = format!(
            "`{to}` shares {same} of its {all} arguments with `{from}`, and is the only new object of its type. If it \
             is the same object under a new name, a `moved` block makes this an update, and nothing that uses it is disturbed."
        );
        candidate(
            baseline,
            format!("Treat `{to}` as a rename"),
            explanation,
            Goal::Safety,
            &[(from.clone(), to.clone())],
        )
    };
    near.map(offer).collect()
}

fn candidate(
    baseline: &Baseline,
    title: String,
    explanation: String,
    goal: Goal,
    moves: &[(InstanceAddr, InstanceAddr)],
) -> Candidate {
    let scenario = with_moves(&baseline.with_files(baseline.scenario.files.clone()), baseline.plan, moves);
    Candidate { kind: FixKind::Moved, runs: vec![Run::new(&title, scenario)], title, explanation, goal }
}

/// `plan` is that of `scenario`.
pub fn with_moves(scenario: &Scenario, plan: &Plan, moves: &[(InstanceAddr, InstanceAddr)]) -> Scenario {
    let mut moved = scenario.clone();
    if !moves.is_empty() {
        text::append(&mut moved.files, FILE, &blocks::write(plan, moves));
    }
    moved
}

/// The objects that go for good, and those that are new.
fn sides(plan: &Plan) -> [Vec<&Change>; 2] {
    let is_sound = |change: &Change| change.stored.as_ref().is_none_or(|object| !object.tainted);
    [Action::Delete, Action::Create].map(|action| {
        plan.changes
            .iter()
            .filter(|change| change.action == action && change.deposed.is_none() && is_sound(change))
            .collect()
    })
}

/// Matches objects, plans again with the moves, and keeps those that hold up.
pub fn find(scenario: &Scenario, plan: &Plan, simulator: &dyn Simulator) -> Moves {
    let mut kept = Moves::new();
    let mut tried: FxHashSet<(InstanceAddr, InstanceAddr)> = FxHashSet::default();
    let mut latest: Option<Box<dyn Trial>> = None;
    for _ in 0..MAX_ROUNDS {
        let [old, new] = sides(latest.as_deref().and_then(Trial::any_plan).unwrap_or(plan));
        let mut fresh = matching::pairs(&old, &new);
        fresh.retain(|(old, new)| tried.insert((old.address.clone(), new.address.clone())));
        if fresh.is_empty() {
            break;
        }
        let is_telling: Vec<bool> = fresh.iter().map(|(_, new)| matching::is_telling(new)).collect();
        let fresh: Moves =
            fresh.into_iter().map(|(old, new)| (old.address.clone(), new.address.clone())).collect();
        let mut trial = simulator.plan(&with_moves(scenario, plan, &[&kept[..], &fresh].concat()));
        let Some(moved) = trial.any_plan() else { break };
        // An unknown argument matches anything, so the plan with the move has the last word.
        let holds = |(_, to): &(_, InstanceAddr), is_telling: bool| match moved
            .find_change(to)
            .map(|id| moved.change(id))
        {
            Some(change) if change.action == Action::Update => is_telling,
            change => change.is_some_and(|change| change.action == Action::NoOp),
        };
        let expected = kept.len() + fresh.len();
        kept.extend(
            fresh
                .into_iter()
                .zip(is_telling)
                .filter(|(pair, is_telling)| holds(pair, *is_telling))
                .map(|(pair, _)| pair),
        );
        if kept.len() < expected {
            trial = simulator.plan(&with_moves(scenario, plan, &kept));
        }
        latest = Some(trial);
    }
    kept
}
