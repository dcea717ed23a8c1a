//! HCP Terraform, as public reports and its docs describe it. None of this can be recorded.

use planwalk_core::{Plan, PlanMode};
use planwalk_view::{BehavesLike, Scenario, WorkspaceDeletion};

use crate::Planned;

pub fn why_skipped(plan: &Plan, scenario: &Scenario) -> Option<&'static str> {
    let is_applied =
        || plan.has_changes() || plan.mode == PlanMode::Destroy || scenario.run.allow_empty_apply;
    (scenario.behaviour.like == BehavesLike::Hcp && !is_applied()).then_some(
        "HCP Terraform does not apply a plan that has no actions, so the state stays as it is. \
         This follows public reports and docs, since HCP Terraform cannot be recorded.",
    )
}

pub fn workspace_deletion(run: &Planned) -> Option<WorkspaceDeletion> {
    let first = run.state.objects().next().map(|(address, ..)| address);
    let message = match &first {
        Some(address) => format!(
            "Refused, since the state still holds `{address}`. A forced delete goes through, and drops the state with whatever it tracks."
        ),
        None => "Allowed, since the state is empty.".to_owned(),
    };
    run.settings.is_hcp.then_some(WorkspaceDeletion { allowed: first.is_none(), message })
}
