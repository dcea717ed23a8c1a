//! Fixes for hazards, churn and cycles. Each is an edit of the user's own text, and is offered only
//! after planning it again has shown the trouble gone and nothing new broken.

mod cbd;
mod check;
mod diff;
mod empty_apply;
mod for_each;
mod moves;
mod renumber;
mod shell;
mod split;
mod state;
mod text;

use check::{Baseline, Candidate};
pub use moves::{displaced_values, moved_blocks};
use planwalk_core::{Cycle, Failure, Plan};
use planwalk_view::{Fix, Hazard, RunMode, Scenario};
pub use state::edit_state;

/// Plans and applies scenarios, so that this crate need not know how hazards are judged.
pub trait Simulator {
    fn plan(&self, scenario: &Scenario) -> Trial;
    /// The scenario of the next run, if the plan succeeds.
    fn apply(&self, scenario: &Scenario) -> Option<Scenario>;
}

pub struct Trial {
    pub outcome: Result<Plan, Failure>,
    pub hazards: Vec<Hazard>,
}

impl Trial {
    /// The plan, also if its order has a cycle.
    fn any_plan(&self) -> Option<&Plan> {
        match &self.outcome {
            Ok(plan) => Some(plan),
            Err(Failure { cycle: Some(Cycle::Order { plan, .. }), .. }) => Some(plan),
            Err(_) => None,
        }
    }
}

type Proposer = fn(&Baseline) -> Vec<Candidate>;

/// Those that keep objects alive come first.
const PROPOSERS: [Proposer; 7] = [
    moves::propose,
    for_each::propose,
    renumber::propose,
    cbd::propose,
    moves::propose_for_near_match,
    split::propose,
    empty_apply::propose,
];

/// Every fix that passes its check.
pub fn fixes(scenario: &Scenario, simulator: &dyn Simulator) -> Vec<Fix> {
    let trial = simulator.plan(scenario);
    let baseline =
        Baseline::new(scenario, &trial, simulator).filter(|_| scenario.run.mode != RunMode::Destroy);
    let Some(baseline) = baseline else { return Vec::new() };
    let mut found: Vec<Fix> = Vec::new();
    for propose in PROPOSERS {
        // A proposer lists alternatives of one kind from the best down.
        let first_of_kind = found.len();
        for candidate in propose(&baseline) {
            if found[first_of_kind..].iter().all(|fix| fix.title != candidate.title) {
                found.extend(baseline.check(candidate));
            }
        }
    }
    found
}
