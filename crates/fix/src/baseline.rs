//! The plan as it is without a fix, which each proposal starts from.

use planwalk_core::{Change, Cycle, Failure, Plan};
use planwalk_view::{Files, HazardKind, RunOptions, Scenario, ScheduleOptions};

use crate::score::Score;
use crate::{Simulator, Trial, Warning};

pub struct Baseline<'a> {
    pub scenario: &'a Scenario,
    pub trial: &'a dyn Trial,
    pub plan: &'a Plan,
    pub simulator: &'a dyn Simulator,
    pub score: Score,
    warnings: Vec<Warning>,
}

impl<'a> Baseline<'a> {
    pub fn new(scenario: &'a Scenario, trial: &'a dyn Trial, simulator: &'a dyn Simulator) -> Option<Self> {
        let plan = trial.any_plan()?;
        let mut score = Score::default();
        score.has_cycle = trial.outcome().is_err();
        let warnings = trial.warnings();
        score.add(plan, &warnings);
        Some(Self { scenario, trial, plan, simulator, score, warnings })
    }

    /// For each hazard of a kind, the change whose step runs into it.
    pub fn at_risk(&self, kind: HazardKind) -> impl Iterator<Item = &'a Change> {
        self.warnings(kind).map(|warning| self.plan.change(warning.step))
    }

    /// For each hazard of a kind, the change whose step would have to come first.
    pub fn guards(&self, kind: HazardKind) -> impl Iterator<Item = &'a Change> {
        self.warnings(kind).filter_map(|warning| Some(self.plan.change(warning.guard?)))
    }

    fn warnings(&self, kind: HazardKind) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().filter(move |warning| warning.kind == kind)
    }

    /// The changes whose steps make the order's cycle.
    pub fn cycle(&self) -> Vec<&'a Change> {
        let Err(Failure { cycle: Some(Cycle::Order { edges, .. }), .. }) = self.trial.outcome() else {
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
}
