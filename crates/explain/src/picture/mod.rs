//! Turns a planned run into the plain data that the page draws.

mod addresses;
mod captions;
mod frames;
mod groups;
mod objects;
mod order;
mod state_rows;

use frames::Timeline;
pub use order::Drawn;
use planwalk_core::plan::Verb;
use planwalk_report::{Masking, text};
use planwalk_view::{self as view, HazardKind, Picture, PlanLine, PlanText, SlideKind, StepKind, When};

use crate::locate::Locator;
use crate::{Planned, hcp};

/// More changes than this are left out of the plan's text until they are asked for.
const MAX_CHANGES_IN_TEXT: usize = 100;
/// As many as there can be instances. Only objects that each hold many doomed ones get past it.
const MAX_HAZARDS: usize = planwalk_core::limits::MAX_INSTANCES;

pub fn picture(run: &Planned, drawn: &Drawn, locator: &Locator) -> Picture {
    let grouped = groups::group(run, locator);
    let timeline = frames::timeline(run, &grouped, drawn, locator);
    let captions = captions::Captions::new(run);
    let (objects, uses) = objects::objects_and_uses(run, &timeline, &captions);
    let addresses = addresses::tables(run, &timeline, &captions);
    let (state_rows, dependencies) = state_rows::rows(run, &timeline);
    let has_churn =
        addresses.iter().flat_map(|table| &table.slides).any(|slide| slide.kind == SlideKind::Churn);
    let has_warning = run.hazards().iter().any(|hazard| hazard.kind != HazardKind::Gap);
    let is_stuck = run.apply_skipped().is_some() && !run.plan.dropped.is_empty();
    let churn_note =
        "Values change their address, so Terraform rebuilds or rewrites objects that already exist.";
    Picture {
        summary: text::summary(&run.plan),
        changes: groups::changes(run, &grouped, &timeline),
        hints: groups::hints(run, locator),
        groups: groups::ranked(grouped, run, &uses),
        objects,
        uses,
        order: drawn.to_view(run, Some(&timeline)),
        addresses,
        plan_text: plan_text(run, MAX_CHANGES_IN_TEXT),
        state_rows,
        dependencies,
        serials: (run.state.serial, run.next_state().serial),
        hazards: hazards(run, &timeline, locator),
        notes: has_churn
            .then(|| view::Reason { text: churn_note.to_owned(), location: None })
            .into_iter()
            .collect(),
        may_have_fixes: has_churn || has_warning || is_stuck,
        apply_skipped: run.apply_skipped().map(str::to_owned),
        workspace_deletion: hcp::workspace_deletion(run),
        frames: timeline.frames,
    }
}

pub fn plan_text(run: &Planned, max_changes: usize) -> PlanText {
    let mut entry_of = vec![None; run.plan.changes.len()];
    for (at, change) in (0..).zip(&run.cast().entries).filter_map(|(at, entry)| Some((at, entry.change?))) {
        entry_of[change.0 as usize] = Some(at);
    }
    let mut lines = Vec::new();
    let omitted = text::plan_lines(&run.plan, Masking::Masked, max_changes, &mut |change, tone, text| {
        lines.push(PlanLine {
            text: text.to_owned(),
            tone,
            change: change.and_then(|id| entry_of[id.0 as usize]),
        });
    });
    PlanText { lines, omitted: omitted as u32 }
}

fn hazards(run: &Planned, timeline: &Timeline, locator: &Locator) -> Vec<view::Hazard> {
    let shown = run.hazards().iter().take(MAX_HAZARDS).enumerate();
    shown
        .map(|(at, hazard)| {
            let steps = hazard.steps(&run.plan);
            view::Hazard {
                kind: hazard.kind,
                when: hazard.when,
                lose_by_holding_back: steps
                    .get(1)
                    .filter(|_| hazard.when == When::Race)
                    .cloned()
                    .into_iter()
                    .collect(),
                steps,
                reason: locator.reason(hazard.describe(run)),
                strikes_at: timeline.strikes.get(&at).copied(),
            }
        })
        .collect()
}

pub fn step_kind(verb: Verb) -> StepKind {
    match verb {
        Verb::Create => StepKind::Create,
        Verb::Read => StepKind::Read,
        Verb::Update => StepKind::Update,
        Verb::Delete => StepKind::Delete,
        Verb::Forget => StepKind::Forget,
    }
}
