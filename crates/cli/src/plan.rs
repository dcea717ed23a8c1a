//! `planwalk plan`

use anyhow::Result;
use planwalk_core::{Action, Plan, Sources, TERRAFORM_VERSION};
use planwalk_lang::{Diagnostic, Severity};
use planwalk_report::{Masking, json, text};
use serde::Serialize;

use crate::arguments::PlanArguments;
use crate::project::Project;
use crate::{FAILURE, SUCCESS, Shell};

/// With `--detailed-exitcode`.
const HAS_CHANGES: u8 = 2;

pub fn run(arguments: &PlanArguments, shell: &mut Shell) -> Result<u8> {
    let project = match Project::open(&arguments.project, shell) {
        Err(error) if arguments.json => {
            let diagnostic = Diagnostic::error(error.to_string(), error.root_cause().to_string());
            return refuse_in_json(&[diagnostic], &Sources::in_memory::<&str, &str>([]), shell);
        }
        project => project?,
    };
    let (sources, planned) = project.plan();
    let plan = match planned {
        Ok(plan) => plan,
        Err(failure) if arguments.json => return refuse_in_json(&failure.diagnostics, &sources, shell),
        Err(failure) => {
            return Ok(shell.err.diagnostics(&failure.diagnostics, &sources).map(|()| FAILURE)?);
        }
    };
    if arguments.json {
        print_json(&plan, arguments.masking(), shell)?;
    } else {
        shell.err.diagnostics(&plan.warnings, &sources)?;
        shell.out.lines(|emit| {
            _ = text::plan_lines(&plan, arguments.masking(), usize::MAX, &mut |_, tone, line| {
                emit(tone, line)
            })
        })?;
    }
    Ok(if arguments.detailed_exitcode && has_changes(&plan) { HAS_CHANGES } else { SUCCESS })
}

fn has_changes(plan: &Plan) -> bool {
    plan.changes.iter().any(text::is_shown) || plan.outputs.iter().any(|output| output.action != Action::NoOp)
}

fn print_json(plan: &Plan, masking: Masking, shell: &mut Shell) -> Result<()> {
    #[derive(Serialize)]
    struct Document<'a, R, C, O> {
        format_version: &'a str,
        terraform_version: &'a str,
        resource_changes: R,
        output_changes: C,
        order: O,
        diagnostics: json::Diagnostics<'a>,
    }
    let ids = json::node_ids(plan);
    Ok(shell.out.json(&Document {
        format_version: json::FORMAT_VERSION,
        terraform_version: TERRAFORM_VERSION,
        resource_changes: json::resource_changes(plan, masking),
        output_changes: json::output_changes(plan, masking),
        order: json::order(plan, &ids, |edge| format!("{:?}", plan.order.graph[edge].rule)),
        diagnostics: json::Diagnostics(&plan.warnings, &plan.config.sources),
    })?)
}

fn refuse_in_json(diagnostics: &[Diagnostic], sources: &Sources, shell: &mut Shell) -> Result<u8> {
    #[derive(Serialize)]
    struct Document<'a> {
        valid: bool,
        error_count: usize,
        warning_count: usize,
        diagnostics: json::Diagnostics<'a>,
    }
    let error_count = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let warning_count = diagnostics.len() - error_count;
    shell.out.json(&Document {
        valid: false,
        error_count,
        warning_count,
        diagnostics: json::Diagnostics(diagnostics, sources),
    })?;
    Ok(FAILURE)
}
