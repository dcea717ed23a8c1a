//! All that the page shows for a keystroke: errors, controls, questions and the picture.

use std::collections::BTreeMap;

use planwalk_core::Plan;
use planwalk_core::address::InstanceAddr;
use planwalk_core::config::ItemId;
use planwalk_core::provider::attribute_name;
use planwalk_lang::Span;
use planwalk_view::{self as view, CycleLink, Outcome, Question, Scenario};

use crate::locate::Locator;
use crate::picture::{Drawn, picture, step_kind};
use crate::reasons::{Loop, LoopLink, explain_cycle};
use crate::{Planned, Run, variables};

const MAX_DIAGNOSTICS: usize = 100;

/// Something that planwalk cannot know, and that the user can say.
pub enum Unknown {
    /// Whether a change to this attribute of this type replaces the object.
    UpdateOrReplace {
        resource_type: String,
        attribute: String,
        span: Option<Span>,
    },
    DataValue {
        address: String,
        span: Span,
    },
}

impl Planned {
    pub fn unknowns(&self) -> Vec<Unknown> {
        let plan: &Plan = &self.plan;
        let span = |item: ItemId| plan.config.item(item).kind.span();
        let mut undecided = BTreeMap::new();
        for (change, path) in plan
            .changes
            .iter()
            .flat_map(|change| change.undecided_paths.iter().map(move |path| (change, path)))
        {
            undecided
                .entry((change.resource_type.name.to_string(), attribute_name(path)))
                .or_insert(change.item.map(span));
        }
        let attributes = undecided.into_iter().map(|((resource_type, attribute), span)| {
            Unknown::UpdateOrReplace { resource_type, attribute, span }
        });
        let unread = plan.reads.iter().filter(|read| !read.is_known);
        attributes
            .chain(
                unread.map(|read| Unknown::DataValue {
                    address: read.address.to_string(),
                    span: span(read.item),
                }),
            )
            .collect()
    }
}

pub fn outcome(scenario: &Scenario, run: &Run, drawn: Option<&Drawn>, locator: &Locator) -> Outcome {
    let diagnostics =
        run.outcome.as_ref().map_or_else(|failure| &failure.diagnostics, |planned| &planned.plan.warnings);
    let unread = |(address, span): &(InstanceAddr, Span)| Unknown::DataValue {
        address: address.to_string(),
        span: *span,
    };
    let unknowns = run
        .outcome
        .as_ref()
        .map_or_else(|failure| failure.unread.iter().map(unread).collect(), Planned::unknowns);
    let question = |unknown| match unknown {
        Unknown::UpdateOrReplace { resource_type, attribute, span } => Question::UpdateOrReplace {
            resource_type,
            attribute,
            location: span.and_then(|span| locator.span(span)),
        },
        Unknown::DataValue { address, span } => Question::DataValue { address, location: locator.span(span) },
    };
    Outcome {
        diagnostics: diagnostics
            .iter()
            .take(MAX_DIAGNOSTICS)
            .map(|diagnostic| locator.diagnostic(diagnostic))
            .collect(),
        variables: variables::controls(run),
        variable_files: variables::files(scenario),
        questions: unknowns.into_iter().take(MAX_DIAGNOSTICS).map(question).collect(),
        cycle: run
            .outcome
            .as_ref()
            .err()
            .and_then(|failure| failure.cycle.as_ref())
            .map(|it| cycle(explain_cycle(it), locator)),
        picture: run
            .outcome
            .as_ref()
            .ok()
            .zip(drawn)
            .map(|(planned, drawn)| picture(planned, drawn, locator)),
    }
}

fn cycle(found: Loop, locator: &Locator) -> view::Cycle {
    let link = |LoopLink { label, verb, reasons, is_turned }| CycleLink {
        label,
        kind: verb.map(step_kind),
        reasons: locator.reasons(reasons),
        reversed: is_turned,
    };
    view::Cycle {
        links: found.links.into_iter().map(link).collect(),
        ways_out: locator.reasons(found.ways_out),
    }
}
