//! Plans a proposed fix again, and compares the result with the plan that it is meant to mend.

use planwalk_core::{Plan, State};
use planwalk_view::{Fix, FixKind, FixRun, HazardKind, Scenario, When};

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run};
use crate::score::Score;
use crate::{Trial, Warning, diff, shell};

pub enum Rejection {
    /// It does not plan, or does not help.
    Useless,
    /// It would do this harm.
    Harmful(String),
}

struct Replay {
    runs: Vec<FixRun>,
    score: Score,
    /// The plan of the last run.
    last: Option<Box<dyn Trial>>,
}

impl Baseline<'_> {
    pub fn check(&self, candidate: Candidate) -> Result<Fix, Rejection> {
        let Candidate { kind, title, explanation, goal, runs } = candidate;
        let Replay { runs, score, last } = self.replay(runs, goal)?;
        let before = &self.score;
        // Where a shift rewrote objects and deleted the last one, the fix deletes the one whose item is gone.
        let destroys_no_more = match kind {
            FixKind::ForEach | FixKind::RenumberState => score.destroyed.len() <= before.destroyed.len(),
            _ => score.destroyed.is_subset(&before.destroyed),
        };
        let is_harmless = destroys_no_more && score.hazards <= before.hazards;
        let is_safer = before.has_cycle || score.hazards < before.hazards;
        let is_met = match goal {
            Goal::Safety => is_harmless && is_safer,
            Goal::LessChurn => is_harmless && (is_safer || score.steps < before.steps),
            Goal::CleanState => next_after(&runs, last).is_some_and(|next| self.has_no_dropped_data(&next)),
        };
        let checked = match goal {
            Goal::CleanState => "Simulated: the data source leaves the state.".to_owned(),
            _ => format!("Planned again: {}, and nothing new breaks.", score.gains_over(before)),
        };
        is_met.then_some(Fix { kind, title, explanation, checked, runs }).ok_or(Rejection::Useless)
    }

    /// Plans each run from the state that the one before it leaves.
    fn replay(&self, proposed: Vec<Run>, goal: Goal) -> Result<Replay, Rejection> {
        let (mut runs, mut score, count) = (Vec::<FixRun>::new(), Score::default(), proposed.len());
        let mut last = None;
        for Run { title, mut scenario, mut commands } in proposed {
            if !runs.is_empty() {
                let next = next_after(&runs, last).ok_or(Rejection::Useless)?;
                (scenario.state, scenario.applied_files, scenario.applied_variables) =
                    (next.state, next.applied_files, next.applied_variables);
            }
            let trial = self.simulator.plan(&scenario);
            let plan = trial.outcome().map_err(|_| Rejection::Useless)?;
            let warnings = trial.warnings();
            if goal != Goal::CleanState {
                self.admit(plan, &warnings, runs.len() + 1 == count)?;
            }
            score.add(plan, &warnings);
            let files = runs.last().map_or(&self.scenario.files, |last| &last.scenario.files);
            let diffs = diff::between(files, &scenario.files);
            commands.push(shell::apply_command(&scenario));
            runs.push(FixRun { title, scenario, diffs, commands });
            last = Some(trial);
        }
        Ok(Replay { runs, score, last })
    }

    fn admit(&self, plan: &Plan, warnings: &[Warning], is_last_run: bool) -> Result<(), Rejection> {
        if let Some(warning) = warnings.iter().find(|warning| self.score.is_worsened_by(plan, warning)) {
            return Err(Rejection::Harmful(harm(plan, warning)));
        }
        // A run that is certain to fail never leads to the next.
        let is_stuck = !is_last_run && warnings.iter().any(|warning| warning.when == When::Always);
        if is_stuck { Err(Rejection::Useless) } else { Ok(()) }
    }

    fn has_no_dropped_data(&self, scenario: &Scenario) -> bool {
        State::parse(scenario.state.as_bytes())
            .is_ok_and(|state| self.plan.dropped.iter().all(|address| state.instance(address).is_none()))
    }
}

fn next_after(runs: &[FixRun], last: Option<Box<dyn Trial>>) -> Option<Scenario> {
    last?.next_scenario(&runs.last()?.scenario)
}

fn harm(plan: &Plan, warning: &Warning) -> String {
    let change = plan.change(warning.step);
    let address = &change.address;
    if warning.kind == HazardKind::InUse {
        return format!("`{address}` would be deleted while it is in use.");
    }
    let has_prefix = change.resource_type.schema.attributes.contains_key("name_prefix");
    let how = if has_prefix { ", for example with `name_prefix`" } else { "" };
    format!(
        "The new `{address}` would clash with an object that has its name. Give it another name too{how}."
    )
}
