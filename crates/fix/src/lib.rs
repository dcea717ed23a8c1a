//! Fixes for hazards, churn and cycles. Each is an edit of the user's own text, and is offered only
//! after planning it again has shown the trouble gone and nothing new broken.

mod baseline;
mod candidate;
mod cbd;
mod check;
mod diff;
mod empty_apply;
mod for_each;
mod moves;
mod renumber;
mod score;
mod shell;
mod split;
mod state;
mod text;

use baseline::Baseline;
use candidate::Candidate;
use check::Rejection;
pub use moves::{displaced_values, moved_blocks};
use planwalk_core::{ChangeId, Cycle, Failure, Plan};
use planwalk_view::{FixKind, Fixes, HazardKind, RunMode, Scenario, When};
pub use state::edit_state;

/// Plans scenarios, so that this crate need not know how hazards are judged or applies are scheduled.
pub trait Simulator {
    fn plan(&self, scenario: &Scenario) -> Box<dyn Trial>;

    /// The scenario of the next run, if the plan succeeds.
    fn apply(&self, scenario: &Scenario) -> Option<Scenario> {
        self.plan(scenario).next_scenario(scenario)
    }
}

/// One scenario, planned.
pub trait Trial {
    fn outcome(&self) -> Result<&Plan, &Failure>;
    fn warnings(&self) -> Vec<Warning>;
    /// Whether the plan would not be applied, and so leave the state as it is.
    fn is_apply_skipped(&self) -> bool;
    /// What follows `scenario`, which is the one that was planned, if the plan succeeds.
    fn next_scenario(&self, scenario: &Scenario) -> Option<Scenario>;

    /// The plan, also if its order has a cycle.
    fn any_plan(&self) -> Option<&Plan> {
        match self.outcome() {
            Ok(plan) => Some(plan),
            Err(Failure { cycle: Some(Cycle::Order { plan, .. }), .. }) => Some(plan),
            Err(_) => None,
        }
    }
}

/// A hazard other than a gap, with the changes of its steps.
#[derive(Clone, Copy)]
pub struct Warning {
    pub kind: HazardKind,
    pub when: When,
    /// The delete of what is in use, or the create that clashes.
    pub step: ChangeId,
    /// The step that would have to come first.
    pub guard: Option<ChangeId>,
}

/// Every fix that passes its check. Those that keep objects alive come first. `trial` is the scenario's.
pub fn fixes(scenario: &Scenario, trial: &dyn Trial, simulator: &dyn Simulator) -> Fixes {
    let baseline =
        Baseline::new(scenario, trial, simulator).filter(|_| scenario.run.mode != RunMode::Destroy);
    let Some(baseline) = baseline else { return Fixes::default() };
    let mut found = Fixes::default();
    let mut consider = |propose: Proposer| consider(&baseline, propose, &mut found);
    consider(moves::propose);
    consider(for_each::propose);
    consider(renumber::propose);
    if !consider(cbd::propose_for_all) {
        consider(cbd::propose_for_each);
    }
    consider(cbd::propose_removal);
    consider(moves::propose_for_near_match);
    consider(split::propose);
    consider(empty_apply::propose);
    found
}

/// Lists alternatives with the same title from the best down.
type Proposer = fn(&Baseline) -> Vec<Candidate>;

/// Whether any of the proposals passed.
fn consider(baseline: &Baseline, propose: Proposer, found: &mut Fixes) -> bool {
    let known = found.offered.len();
    for candidate in propose(baseline) {
        let (kind, title) = (candidate.kind, candidate.title.clone());
        if found.offered[known..].iter().any(|fix| fix.title == title) {
            continue;
        }
        match baseline.check(candidate) {
            Ok(fix) => found.offered.push(fix),
            // People reach for this flag first, so they should hear why it is no cure.
            Err(Rejection::Harmful(harm)) if kind == FixKind::CreateBeforeDestroy => {
                found.rejected.push(format!("Tried: {title}. {harm}"));
            }
            Err(_) => {}
        }
    }
    found.offered.len() > known
}
