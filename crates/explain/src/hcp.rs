//! HCP Terraform, as public reports and its docs describe it. None of this can be recorded.

use planwalk_core::{Action, PlanMode};
use planwalk_report::text::is_shown;
use planwalk_view::WorkspaceDeletion;

use crate::Planned;

pub fn why_skipped(run: &Planned) -> Option<&'static str> {
    let plan = &run.plan;
    let has_actions =
        plan.changes.iter().any(is_shown) || plan.outputs.iter().any(|output| output.action != Action::NoOp);
    let is_applied = has_actions || plan.mode == PlanMode::Destroy || run.settings.allow_empty_apply;
    (run.settings.is_hcp && !is_applied).then_some(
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
