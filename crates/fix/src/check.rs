//! Plans a proposed fix again, and compares the result with the plan that it is meant to mend.

use std::collections::BTreeMap;

use planwalk_core::address::Mode;
use planwalk_core::plan::Verb;
use planwalk_core::{Action, Change, ChangeId, Plan, State};
use planwalk_view::When;
use planwalk_view::{Files, Fix, FixKind, FixRun, Hazard, HazardKind, RunOptions, Scenario, ScheduleOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Simulator, Trial, diff, shell};

/// The plan as it is without a fix.
pub struct Baseline<'a> {
    pub scenario: &'a Scenario,
    pub trial: &'a Trial,
    pub plan: &'a Plan,
    pub simulator: &'a dyn Simulator,
    changes_by_step: FxHashMap<String, ChangeId>,
    score: Score,
}

#[derive(Clone)]
pub struct Candidate {
    pub kind: FixKind,
    pub title: String,
    pub explanation: String,
    pub goal: Goal,
    /// Each takes its state from the run before it, and the first keeps its own.
    pub runs: Vec<Run>,
}

#[derive(Clone)]
pub struct Run {
    pub title: String,
    pub scenario: Scenario,
    /// What to type before the apply.
    pub commands: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// A cycle is gone, or there are fewer hazards.
    Safety,
    /// That, or fewer steps.
    LessChurn,
    /// The data sources that have left the configuration leave the state.
    CleanState,
}

/// What a plan costs, added up over the runs of a fix.
#[derive(Default)]
struct Score {
    has_cycle: bool,
    /// The worst of each kind on each object that a hazard's first step acts on.
    hazards: BTreeMap<(HazardKind, String), When>,
    destroyed: FxHashSet<String>,
    steps: usize,
}

impl<'a> Baseline<'a> {
    pub fn new(scenario: &'a Scenario, trial: &'a Trial, simulator: &'a dyn Simulator) -> Option<Self> {
        let plan = trial.any_plan()?;
        let mut score = Score { has_cycle: trial.outcome.is_err(), ..Score::default() };
        score.add(plan, &trial.hazards);
        Some(Self {
            scenario,
            trial,
            plan,
            simulator,
            changes_by_step: changes_by_step(plan, &trial.hazards),
            score,
        })
    }

    /// For each hazard of a kind, the changes of its steps.
    pub fn hazards(&self, kind: HazardKind) -> impl Iterator<Item = Vec<&'a Change>> {
        let of_kind = self.trial.hazards.iter().filter(move |hazard| hazard.kind == kind);
        of_kind.map(|it| {
            it.steps.iter().filter_map(|id| Some(self.plan.change(*self.changes_by_step.get(id)?))).collect()
        })
    }

    /// The changes whose steps make the order's cycle.
    pub fn cycle(&self) -> Vec<&'a Change> {
        let Err(planwalk_core::Failure { cycle: Some(planwalk_core::Cycle::Order { edges, .. }), .. }) =
            &self.trial.outcome
        else {
            return Vec::new();
        };
        let graph = &self.plan.order.graph;
        let steps = edges.iter().filter_map(|&edge| graph[graph.edge_endpoints(edge)?.0].step());
        steps.map(|step| self.plan.change(step.change)).collect()
    }

    /// The scenario with other files. Failures that were set by hand belong to the unfixed run.
    pub fn with_files(&self, files: Files) -> Scenario {
        let schedule =
            ScheduleOptions { failing: Vec::new(), held_back: Vec::new(), ..self.scenario.schedule };
        Scenario { files, schedule, ..self.scenario.clone() }
    }

    pub fn with_options(&self, run: RunOptions) -> Scenario {
        Scenario { run, ..self.with_files(self.scenario.files.clone()) }
    }

    pub fn check(&self, candidate: Candidate) -> Option<Fix> {
        let mut score = Score::default();
        let mut runs: Vec<FixRun> = Vec::new();
        for Run { title, mut scenario, mut commands } in candidate.runs {
            if let Some(last) = runs.last() {
                let next = self.simulator.apply(&last.scenario)?;
                (scenario.state, scenario.applied_files, scenario.applied_variables) =
                    (next.state, next.applied_files, next.applied_variables);
            }
            let trial = self.simulator.plan(&scenario);
            score.add(trial.outcome.as_ref().ok()?, &trial.hazards);
            let diffs = diff::between(
                runs.last().map_or(&self.scenario.files, |last| &last.scenario.files),
                &scenario.files,
            );
            commands.push(shell::apply_command(&scenario));
            runs.push(FixRun { title, scenario, diffs, commands });
        }
        let before = &self.score;
        // Where a shift rewrote objects and deleted the last one, the fix deletes the one whose item is gone.
        let destroys_no_more = match candidate.kind {
            FixKind::ForEach | FixKind::RenumberState => score.destroyed.len() <= before.destroyed.len(),
            _ => score.destroyed.is_subset(&before.destroyed),
        };
        let is_harmless = destroys_no_more
            && score.hazards.iter().all(|(key, when)| {
                before.hazards.get(key).is_some_and(|was| was == when || *when == When::Race)
            });
        let is_safer = before.has_cycle || score.hazards.len() < before.hazards.len();
        let is_met = match candidate.goal {
            Goal::Safety => is_safer,
            Goal::LessChurn => is_safer || score.steps < before.steps,
            Goal::CleanState => self.leaves_no_dropped_data(&runs.last()?.scenario),
        };
        let may_destroy = candidate.goal == Goal::CleanState;
        let Candidate { kind, title, explanation, goal, .. } = candidate;
        (is_met && (is_harmless || may_destroy)).then(|| Fix {
            kind,
            title,
            explanation,
            checked: verdict(goal, before, &score),
            runs,
        })
    }

    fn leaves_no_dropped_data(&self, last: &Scenario) -> bool {
        let state = self.simulator.apply(last).and_then(|next| State::parse(next.state.as_bytes()).ok());
        state.is_some_and(|state| self.plan.dropped.iter().all(|address| state.instance(address).is_none()))
    }
}

impl Score {
    fn add(&mut self, plan: &Plan, hazards: &[Hazard]) {
        let changes = changes_by_step(plan, hazards);
        let subject = |hazard: &Hazard| {
            Some((hazard.kind, identity(plan.change(*changes.get(hazard.steps.first()?)?))))
        };
        for hazard in hazards.iter().filter(|hazard| hazard.kind != HazardKind::Gap) {
            if let Some(key) = subject(hazard) {
                self.hazards
                    .entry(key)
                    .and_modify(|worst| *worst = hazard.when.min(*worst))
                    .or_insert(hazard.when);
            }
        }
        for change in plan.changes.iter().filter(|change| change.address.mode() == Mode::Managed) {
            self.steps += change.action.verbs().len();
            self.destroyed.extend(change.action.verbs().contains(&Verb::Delete).then(|| identity(change)));
        }
    }
}

fn changes_by_step(plan: &Plan, hazards: &[Hazard]) -> FxHashMap<String, ChangeId> {
    let is_needed = hazards.iter().any(|hazard| hazard.kind != HazardKind::Gap);
    let steps = plan.order.steps().take_while(|_| is_needed);
    steps.map(|(_, step)| (plan.step_id(step), step.change)).collect()
}

/// Names an object across plans in which it has different addresses.
fn identity(change: &Change) -> String {
    match change.before.get("id").and_then(|id| id.as_str()).filter(|_| change.action != Action::Create) {
        Some(id) => format!("{} {id}", change.address.resource.name.kind),
        None => change.previous_address.as_ref().unwrap_or(&change.address).to_string(),
    }
}

fn verdict(goal: Goal, before: &Score, after: &Score) -> String {
    if goal == Goal::CleanState {
        return "Simulated: the data source leaves the state.".to_owned();
    }
    let fewer = |now: usize, then: usize, noun: &str| {
        let plural = if now == 1 { "" } else { "s" };
        (now < then).then(|| match now {
            0 => format!("no {noun}"),
            _ => format!("{now} {noun}{plural} instead of {then}"),
        })
    };
    let gains = [
        before.has_cycle.then(|| "no cycle".to_owned()),
        fewer(after.hazards.len(), before.hazards.len(), "hazard"),
        fewer(after.destroyed.len(), before.destroyed.len(), "delete"),
        fewer(after.steps, before.steps, "step"),
    ];
    format!(
        "Planned again: {}, and nothing new breaks.",
        gains.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}

impl Run {
    pub fn new(title: impl Into<String>, scenario: Scenario) -> Self {
        Self { title: title.into(), scenario, commands: Vec::new() }
    }
}

/// `a`, `a and b`, or `a, b and 3 more`, each in backticks.
pub fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.to_string())).collect();
    match &names[..] {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, second, rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
    }
}
