//! Warnings about what only a running provider could tell.

use planwalk_lang::Diagnostic;

use super::Plan;

pub(super) fn warnings(plan: &Plan) -> impl Iterator<Item = Diagnostic> {
    unchecked_condition(plan).into_iter().chain(action_trigger(plan))
}

fn unchecked_condition(plan: &Plan) -> Option<Diagnostic> {
    let span =
        plan.config.items.iter().flat_map(|item| item.kind.conditions()).find_map(|it| it.provider_call)?;
    let detail =
        "planwalk runs no provider. It takes each condition that calls a provider's function to hold.";
    Some(Diagnostic::warning("A condition cannot be checked here", detail).at(span))
}

fn action_trigger(plan: &Plan) -> Option<Diagnostic> {
    plan.config.resources().find(|(_, it)| !it.lifecycle.action_triggers.is_empty())?;
    plan.changes.iter().find_map(|change| {
        let resource = plan.config.resource(change.item?)?;
        let triggers = &resource.lifecycle.action_triggers;
        let detail = if !triggers.is_empty() && !plan.targets.is_empty() {
            "Terraform also targets what its actions use, so its plan may hold more."
        } else if change.action.is_replace() && triggers.iter().any(|it| it.runs_before) {
            "It is replaced after an action. If what the action uses is replaced too, Terraform reports a cycle."
        } else {
            return None;
        };
        let summary = format!("planwalk cannot know all that the actions of {} do", change.address);
        Some(Diagnostic::warning(summary, detail).at(resource.header()))
    })
}
