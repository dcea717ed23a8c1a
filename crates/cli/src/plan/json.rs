//! `planwalk plan --json`

use std::io;

use planwalk_core::{Change, Failure, Sources, TERRAFORM_VERSION};
use planwalk_explain::Planned;
use planwalk_explain::reasons::{action_reason, cbd_chain, explain_cycle, wait_reason};
use planwalk_lang::json::{Each, Object};
use planwalk_lang::{Diagnostic, Severity};
use planwalk_report::Masking;
use planwalk_report::json::{self, Diagnostics};
use serde::Serialize;

use crate::Printer;
use crate::json_stream::JsonStream;
use crate::reasons::{Cited, Citer};

#[derive(Serialize)]
struct Why {
    action: Cited,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    create_before_destroy: Vec<Cited>,
}

#[derive(Serialize)]
struct Refusal<'a> {
    valid: bool,
    error_count: usize,
    warning_count: usize,
    diagnostics: Diagnostics<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cycle: Option<Cycle>,
}

/// Each link waits for the next, and the last for the first.
#[derive(Serialize)]
struct Cycle {
    links: Vec<Link>,
    ways_out: Vec<Cited>,
}

#[derive(Serialize)]
struct Link {
    id: String,
    why: Vec<Cited>,
}

pub fn print(
    planned: &Planned,
    warnings: &[Diagnostic],
    masking: Masking,
    citer: &Citer,
    out: &mut Printer,
) -> io::Result<()> {
    let plan = &planned.plan;
    let ids = json::node_ids(plan);
    let why = |change: &Change| Why {
        action: citer.cite(action_reason(plan, change)),
        create_before_destroy: citer.cite_all(cbd_chain(plan, change)),
    };
    let hazards = planned.hazards().iter().map(|hazard| {
        Object(|json| {
            json.entry("kind", &hazard.kind);
            json.entry("when", &hazard.when);
            json.entry(
                "steps",
                &Each([hazard.step].into_iter().chain(hazard.guard).map(|node| &ids[node.index()])),
            );
            json.entry("why", &citer.cite(hazard.describe(planned)));
        })
    });
    let mut document = JsonStream::new(out);
    document.entry("format_version", &json::FORMAT_VERSION)?;
    document.entry("terraform_version", &TERRAFORM_VERSION)?;
    document.list("resource_changes", json::resource_changes(plan, masking, why))?;
    document.entry("output_changes", &json::output_changes(plan, masking))?;
    document.list("order", json::order(plan, &ids, |edge| citer.cite(wait_reason(plan, edge))))?;
    document.list("hazards", hazards)?;
    if let Some(why) = planned.apply_skipped() {
        document.entry("apply_skipped", &why)?;
    }
    document.entry("diagnostics", &Diagnostics(warnings, &plan.config.sources))?;
    document.finish()
}

pub fn print_failure(
    failure: &Failure,
    sources: &Sources,
    citer: &Citer,
    out: &mut Printer,
) -> io::Result<()> {
    let cycle = failure.cycle.as_ref().map(explain_cycle).map(|cycle| Cycle {
        links: cycle
            .links
            .into_iter()
            .map(|it| Link { id: it.label, why: citer.cite_all(it.reasons) })
            .collect(),
        ways_out: citer.cite_all(cycle.ways_out),
    });
    refuse(Diagnostics(&failure.diagnostics, sources), cycle, out)
}

/// For what goes wrong before any planning.
pub fn print_error(error: &anyhow::Error, out: &mut Printer) -> io::Result<()> {
    let diagnostic =
        Diagnostic::error(error.to_string(), error.source().map(ToString::to_string).unwrap_or_default());
    refuse(Diagnostics(&[diagnostic], &Sources::in_memory::<&str, &str>([])), None, out)
}

fn refuse(diagnostics: Diagnostics, cycle: Option<Cycle>, out: &mut Printer) -> io::Result<()> {
    let error_count =
        diagnostics.0.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    out.json(&Refusal {
        valid: false,
        error_count,
        warning_count: diagnostics.0.len() - error_count,
        diagnostics,
        cycle,
    })
}
