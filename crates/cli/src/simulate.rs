//! `planwalk simulate`

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use planwalk_core::plan::Verb;
use planwalk_core::{Outcome, State};
use planwalk_explain::Planned;
use planwalk_view::Tone;

use crate::arguments::SimulateArguments;
use crate::project::Project;
use crate::reasons::Citer;
use crate::shell::tone_of;
use crate::steps::find_step;
use crate::{FAILURE, Printer, SUCCESS, Shell};

pub fn run(arguments: &SimulateArguments, shell: &mut Shell) -> Result<u8> {
    let project = Project::open_quietly(&arguments.project, shell)?;
    if let Some(path) = &arguments.state_out {
        check_writable(&shell.folder.join(path), &project)
            .with_context(|| format!("Will not write {}", path.display()))?;
    }
    project.with_plan(shell, |planned, citer, shell| {
        let schedule = &project.settings.schedule;
        schedule
            .failing
            .iter()
            .chain(&schedule.held_back)
            .try_for_each(|id| find_step(&planned.plan, id).map(drop))?;
        if let Some(path) = &arguments.state_out {
            let mut state = Cow::Borrowed(planned.next_state());
            // Even a state that no apply touched must not pass for the real one.
            if !state.is_simulated() {
                state.to_mut().advance();
            }
            write_state(&shell.folder.join(path), &state)
                .with_context(|| format!("Cannot write {}", path.display()))?;
        }
        if let Some(why) = planned.apply_skipped() {
            return Ok(shell.out.line(Tone::Heading, why).map(|()| SUCCESS)?);
        }
        let applied = &planned.simulation().applied;
        print_log(planned, citer, &mut shell.out)?;
        shell.warn(
            &[project.warnings(planned), applied.diagnostics.clone()].concat(),
            &planned.plan.config.sources,
        )?;
        Ok(if applied.succeeded() { SUCCESS } else { FAILURE })
    })
}

fn print_log(planned: &Planned, citer: &Citer, out: &mut Printer) -> io::Result<()> {
    let (plan, simulation) = (&planned.plan, planned.simulation());
    let results = &simulation.applied.steps;
    let mut outcomes = vec![Outcome::Skipped; plan.order.graph.node_count()];
    results.iter().for_each(|result| outcomes[result.node.index()] = result.outcome);
    for moment in &simulation.moments {
        let Some(step) = plan.order.step(moment.node) else { continue };
        let (tone, event) = match outcomes[moment.node.index()] {
            _ if !moment.is_end => (tone_of(step.verb), "started"),
            Outcome::Failed => (Tone::Delete, "FAILED"),
            Outcome::Unneeded => (Tone::Comment, "not needed after all"),
            _ => (Tone::Plain, "complete"),
        };
        out.line(tone, &format!("{}: {event}", plan.step_id(step)))?;
        for hazard in moment.strikes.iter().map(|&at| &planned.hazards()[at]) {
            if !moment.is_end {
                out.line(Tone::Delete, &format!("  ! {}", citer.sentence(hazard.describe(planned))))?;
            } else if moment.is_refused {
                out.line(Tone::Delete, &format!("  ! {}", hazard.refusal(planned)))?;
            }
        }
    }
    for skipped in results.iter().filter(|result| result.outcome == Outcome::Skipped) {
        out.line(Tone::Comment, &format!("{}: skipped", plan.step_id(skipped.step)))?;
    }
    plan.dropped
        .iter()
        .try_for_each(|address| out.line(Tone::Comment, &format!("{address}: dropped from the state")))?;

    let done = |verb| results.iter().filter(|it| it.step.verb == verb && it.outcome == Outcome::Done).count();
    let [added, changed, destroyed] = [Verb::Create, Verb::Update, Verb::Delete].map(done);
    let end = if simulation.applied.succeeded() { "complete!" } else { "failed." };
    out.heading(&format!(
        "Simulated apply {end} Resources: {added} added, {changed} changed, {destroyed} destroyed."
    ))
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
