//! Holds the judgement of hazards against every schedule of small plans, played one by one.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{catalog, recorded_rounds};
use planwalk_core::address::Mode;
use planwalk_core::plan::Verb;
use planwalk_core::traversal::Reached;
use planwalk_core::{Action, Plan};
use planwalk_explain::hazards::Hazard;
use planwalk_explain::{Planned, Run};
use planwalk_lang::{Value, json};
use planwalk_view::{ApiRule, HazardKind, When};

const MAX_STEPS: usize = 7;

/// The objects that exist, by their change and by whether they are new.
type World = BTreeMap<(u32, bool), Value>;
/// The kind, the step, and the change of the other object.
type Strike = (HazardKind, String, u32);

/// Every order of the steps that keeps the waits.
fn schedules(plan: &Plan) -> Vec<Vec<usize>> {
    let steps: Vec<_> = plan.order.steps().map(|(node, _)| node).collect();
    let earlier: Vec<_> =
        steps.iter().map(|node| Reached::search(&plan.order.graph, [*node], petgraph::Incoming)).collect();
    (0..steps.len()).fold(vec![Vec::new()], |begun: Vec<Vec<usize>>, _| {
        let extend = |done: &Vec<usize>| {
            let open = || (0..steps.len()).filter(|at| !done.contains(at));
            let ready =
                open().filter(|&at| open().all(|other| other == at || !earlier[at].contains(steps[other])));
            ready.map(|at| [&done[..], &[at]].concat()).collect::<Vec<_>>()
        };
        begun.iter().flat_map(extend).collect()
    })
}

fn play(run: &Planned, schedule: &[usize]) -> BTreeSet<Strike> {
    let plan = &run.plan;
    let existing = (0..).zip(&plan.changes).filter(|(_, it)| !it.before.is_null());
    let mut world: World = existing.map(|(at, change)| ((at, false), change.before.clone())).collect();
    let steps: Vec<_> = plan.order.steps().map(|(_, step)| step).collect();
    let unique =
        |value: &Value| value.get("input").filter(|it| it.is_wholly_known() && !it.is_null()).cloned();
    let mut strikes = BTreeSet::new();
    for step in schedule.iter().map(|at| steps[*at]) {
        let (own, change) = (step.change.0, plan.change(step.change));
        let mut strike = |kind, other: &(u32, bool)| strikes.insert((kind, plan.step_id(step), other.0));
        match step.verb {
            Verb::Delete => {
                let id = json::to_plain(world.remove(&(own, false)).unwrap().get("id").unwrap());
                let holds = |value: &Value| {
                    value
                        .children()
                        .filter(|it| !it.is_null())
                        .any(|it| it.unmarked_deep().to_string().contains(id.trim_matches('"')))
                };
                let holders = world.iter().filter(|(other, value)| {
                    plan.changes[other.0 as usize].address != change.address && holds(value)
                });
                holders.for_each(|(other, _)| _ = strike(HazardKind::InUse, other));
            }
            Verb::Create | Verb::Update => {
                let key = (own, change.action != Action::Update);
                let old = world.insert(key, change.after.clone());
                let wanted = unique(&change.after)
                    .filter(|wanted| old.and_then(|it| unique(&it)).as_ref() != Some(wanted));
                let rivals = world
                    .iter()
                    .filter(|(other, value)| **other != key && wanted.is_some() && unique(value) == wanted);
                let was_there = |other: &(u32, bool)| {
                    !other.1 && unique(&plan.changes[other.0 as usize].before) == wanted
                };
                rivals
                    .filter(|(other, _)| was_there(other))
                    .for_each(|(other, _)| _ = strike(HazardKind::NameClash, other));
            }
            Verb::Read | Verb::Forget => {}
        }
    }
    strikes
}

#[test]
fn a_hazard_is_always_a_race_or_absent_as_the_schedules_show() {
    let catalog = catalog();
    let mut seen = BTreeSet::new();
    for (name, mut scenario) in recorded_rounds(&["core", "generated", "reports"]) {
        scenario
            .api
            .rules
            .push(ApiRule::Unique { resource: "terraform_data".into(), attribute: "input".into() });
        let Ok(run) = Run::new(&scenario, &catalog).outcome else { continue };
        let plan = &run.plan;
        let is_plain =
            |value: &Value| value.get("input").is_none_or(|input| input.children().next().is_none());
        let is_small = plan.order.steps().count() <= MAX_STEPS && plan.targets.is_empty();
        if !is_small
            || !plan
                .changes
                .iter()
                .all(|it| it.address.mode() == Mode::Data || (is_plain(&it.before) && is_plain(&it.after)))
        {
            continue;
        }
        let played: Vec<_> = schedules(plan).iter().map(|schedule| play(&run, schedule)).collect();
        let when = |strike: &Strike| {
            if played.iter().all(|it| it.contains(strike)) { When::Always } else { When::Race }
        };
        let expected: BTreeSet<_> = played
            .iter()
            .flatten()
            .map(|strike| (strike.0, strike.1.clone(), strike.2, when(strike)))
            .collect();

        let warnings = run.hazards().iter().filter(|hazard| hazard.kind != HazardKind::Gap);
        let with_existing = warnings.filter_map(|hazard| Some((hazard, hazard.existing_rival(&run)?)));
        // Two steps that both want one value clash in every schedule, whichever of them is blamed.
        let wanted =
            |hazard: &Hazard| plan.change(plan.order.step(hazard.step).unwrap().change).after.get("input");
        let with_existing = with_existing.filter(|(it, other)| {
            it.kind == HazardKind::InUse || plan.change(*other).before.get("input") == wanted(it)
        });
        let found: BTreeSet<_> =
            with_existing.map(|(it, other)| (it.kind, it.steps(plan).remove(0), other.0, it.when)).collect();
        assert_eq!(found, expected, "{name}");
        seen.extend(found.into_iter().map(|(kind, _, _, when)| (kind, when)));
    }
    assert_eq!(seen.len(), 4, "each kind should turn up both always and as a race: {seen:?}");
}
