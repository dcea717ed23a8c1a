//! `planwalk simulate`

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use planwalk_core::{Fault, State};
use planwalk_view::Tone;

use crate::arguments::SimulateArguments;
use crate::project::Project;
use crate::{FAILURE, SUCCESS, Shell};

pub fn run(arguments: &SimulateArguments, shell: &mut Shell) -> Result<u8> {
    let project = Project::open(&arguments.project, shell)?;
    if let Some(path) = &arguments.state_out {
        check_writable(&shell.folder.join(path), &project)
            .with_context(|| format!("Will not write {}", path.display()))?;
    }
    let (sources, planned) = project.plan();
    let plan = match planned {
        Ok(plan) => plan,
        Err(failure) => {
            return Ok(shell.err.diagnostics(&failure.diagnostics, &sources).map(|()| FAILURE)?);
        }
    };
    let fault = |id: &String| {
        Ok((plan.find_step(id).with_context(|| format!("The plan has no step `{id}`."))?, Fault::Failed))
    };
    let faults: Vec<_> = project.settings.schedule.failing.iter().map(fault).collect::<Result<_>>()?;
    let applied = planwalk_core::apply(&plan, &faults);
    if let Some(path) = &arguments.state_out {
        write_state(&shell.folder.join(path), &applied.state)
            .with_context(|| format!("Cannot write {}", path.display()))?;
    }
    for result in &applied.steps {
        shell.out.line(Tone::Plain, &format!("{}: {:?}", plan.step_id(result.step), result.outcome))?;
    }
    shell.err.diagnostics(&applied.diagnostics, &sources)?;
    Ok(if applied.succeeded() { SUCCESS } else { FAILURE })
}

fn check_writable(path: &Path, project: &Project) -> Result<()> {
    let place = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let is_prior = same_file::is_same_file(path, &project.state_path)
        .unwrap_or_else(|_| place(path).is_some_and(|it| Some(it) == place(&project.state_path)));
    ensure!(!is_prior, "it is the prior state, which planwalk never writes. Name another file.");
    if path.is_file() {
        let is_replaceable = State::parse(&fs::read(path)?)
            .is_ok_and(|state| state.lineage.is_empty() || state.is_simulated());
        ensure!(
            is_replaceable,
            "it holds something other than a simulated state. Name another file, or remove it."
        );
    }
    Ok(())
}

fn write_state(path: &Path, state: &State) -> Result<()> {
    let mut options = OpenOptions::new();
    // A state holds secrets.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    Ok(options.write(true).create(true).truncate(true).open(path)?.write_all(state.to_json().as_bytes())?)
}
