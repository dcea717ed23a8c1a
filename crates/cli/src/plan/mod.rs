//! `planwalk plan`

mod json;
mod text;

use anyhow::Result;

use crate::arguments::PlanArguments;
use crate::project::Project;
use crate::reasons::Citer;
use crate::{FAILURE, SUCCESS, Shell};

/// With `--detailed-exitcode`.
const HAS_CHANGES: u8 = 2;

pub fn run(arguments: &PlanArguments, shell: &mut Shell) -> Result<u8> {
    let project = match Project::open_quietly(&arguments.project, shell) {
        Err(error) if arguments.json => {
            return Ok(json::print_error(&error, &mut shell.out).map(|()| FAILURE)?);
        }
        project => project?,
    };
    let run = project.plan();
    let citer = Citer(&run);
    let planned = match &run.outcome {
        Ok(planned) => planned,
        Err(failure) if arguments.json => {
            return Ok(json::print_failure(failure, &run.sources, &citer, &mut shell.out).map(|()| FAILURE)?);
        }
        Err(failure) => return Ok(citer.print_failure(&mut shell.err, failure).map(|()| FAILURE)?),
    };
    let warnings = project.warnings(planned);
    if arguments.json {
        json::print(planned, &warnings, arguments.masking(), &citer, &mut shell.out)?;
    } else {
        text::print(planned, arguments.masking(), &citer, &mut shell.out)?;
        shell.warn(&warnings, &run.sources)?;
    }
    let status =
        if arguments.detailed_exitcode && planned.plan.has_changes() { HAS_CHANGES } else { SUCCESS };
    shell.dispose((run, project));
    Ok(status)
}
