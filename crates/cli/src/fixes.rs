//! `planwalk fixes` and `planwalk moves`. They print, and change no file.

use std::io;
use std::rc::Rc;

use anyhow::Result;
use planwalk_explain::Run;
use planwalk_fix::{Simulator, Trial};
use planwalk_view::{DiffKind, FileDiff, Fix, Fixes, Scenario, Tone};
use serde::Serialize;

use crate::arguments::{FixesArguments, ProjectArguments};
use crate::project::Project;
use crate::{Printer, SUCCESS, Shell};

pub fn moves(arguments: &ProjectArguments, shell: &mut Shell) -> Result<u8> {
    let project = Project::open(arguments, shell)?;
    let trial = project.plan();
    match planwalk_fix::moved_blocks(&project.snapshot()?, &trial, &project) {
        Some(blocks) => Ok(shell.out.writer.write_all(blocks.as_bytes()).map(|()| SUCCESS)?),
        None => print_errors(&project, shell),
    }
}

pub fn fixes(arguments: &FixesArguments, shell: &mut Shell) -> Result<u8> {
    let project = Project::open(&arguments.project, shell)?;
    let trial = project.plan();
    let fixes = planwalk_fix::fixes(&project.snapshot()?, &trial, &project);
    if fixes.offered.is_empty() && trial.outcome.is_err() {
        return print_errors(&project, shell);
    }
    if arguments.json { print_json(&fixes, &mut shell.out) } else { print(&fixes, &mut shell.out) }?;
    shell.dispose((trial, project));
    Ok(SUCCESS)
}

fn print_errors(project: &Project, shell: &mut Shell) -> Result<u8> {
    project.with_plan(shell, |_, _, _| Ok(SUCCESS))
}

/// A fix is checked over the real folder, since a scenario holds only text, and `filemd5()` may read a zip.
impl Simulator for Project {
    fn plan(&self, scenario: &Scenario) -> Box<dyn Trial> {
        let files = Rc::new(self.disk.under(scenario.files.iter().collect()));
        Box::new(Run::from_outside(
            scenario,
            files,
            self.state.with_text(&scenario.state),
            &[],
            &self.catalog,
        ))
    }
}

fn print(fixes: &Fixes, out: &mut Printer) -> io::Result<()> {
    if fixes.offered.is_empty() {
        out.line(Tone::Plain, "planwalk has no fix to offer for this plan.")?;
    }
    for (number, fix) in (1..).zip(&fixes.offered) {
        out.line(Tone::Heading, &format!("Fix {number}: {}", fix.title))?;
        out.line(Tone::Plain, &fix.explanation)?;
        out.line(Tone::Comment, &fix.checked)?;
        for run in &fix.runs {
            out.blank()?;
            if fix.runs.len() > 1 {
                out.line(Tone::Heading, &run.title)?;
            }
            run.diffs
                .iter()
                .flat_map(diff_lines)
                .try_for_each(|(tone, line)| out.line(tone, line.trim_end_matches('\r')))?;
            run.commands.iter().try_for_each(|command| out.line(Tone::Read, &format!("$ {command}")))?;
        }
        out.blank()?;
    }
    fixes.rejected.iter().try_for_each(|note| out.line(Tone::Comment, note))
}

fn diff_lines(diff: &FileDiff) -> impl Iterator<Item = (Tone, String)> {
    let name =
        |side: &str, exists: bool| if exists { format!("{side}/{}", diff.path) } else { "/dev/null".into() };
    let head = [format!("--- {}", name("a", diff.exists[0])), format!("+++ {}", name("b", diff.exists[1]))];
    let head = head.map(|line| (Tone::Heading, line));
    head.into_iter().chain(diff.lines.iter().map(|line| {
        let (tone, sign) = match line.kind {
            DiffKind::Header => (Tone::Comment, ""),
            DiffKind::Same => (Tone::Plain, " "),
            DiffKind::Removed => (Tone::Delete, "-"),
            DiffKind::Added => (Tone::Create, "+"),
        };
        (tone, format!("{sign}{}", line.text))
    }))
}

/// Each run's scenario is left out, since it holds the state.
fn print_json(fixes: &Fixes, out: &mut Printer) -> io::Result<()> {
    #[derive(Serialize)]
    struct Run<'a> {
        title: &'a str,
        diff: String,
        commands: &'a [String],
    }
    let entry = |fix: &Fix| {
        let runs = fix.runs.iter().map(|run| Run {
            title: &run.title,
            diff: run.diffs.iter().flat_map(diff_lines).map(|(_, line)| line + "\n").collect(),
            commands: &run.commands,
        });
        let Fix { kind, title, explanation, checked, .. } = fix;
        serde_json::json!({"kind": kind, "title": title, "explanation": explanation, "checked": checked, "runs": runs.collect::<Vec<_>>()})
    };
    out.json(&serde_json::json!({"fixes": fixes.offered.iter().map(entry).collect::<Vec<_>>(), "rejected": fixes.rejected}))
}
