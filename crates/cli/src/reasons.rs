//! Sentences with their sources, as text and as JSON.

use std::io;

use planwalk_core::Failure;
use planwalk_explain::Run;
use planwalk_explain::reasons::{Because, Place, explain_cycle};
use planwalk_lang::Str;
use planwalk_view::Tone;
use serde::Serialize;

use crate::Printer;

/// Turns places into files and lines.
pub struct Citer<'a>(pub &'a Run);

#[derive(Serialize)]
pub struct Cited {
    text: String,
    #[serde(flatten)]
    source: Option<Source>,
}

#[derive(Serialize)]
struct Source {
    /// `configuration` or `state`
    source: &'static str,
    file: Str,
    line: usize,
}

impl Citer<'_> {
    pub fn cite(&self, because: Because) -> Cited {
        let source = because.place.and_then(|place| match place {
            Place::Config(span) => self.0.sources.file(span.file).map(|file| Source {
                source: "configuration",
                file: file.path.clone(),
                line: file.line_starts().partition_point(|&start| start <= span.start),
            }),
            Place::State(range) => {
                let file = &self.0.state_file;
                Some(Source {
                    source: "state",
                    file: file.name.clone(),
                    line: file.mark(range.start).line as usize,
                })
            }
        });
        Cited { text: because.text, source }
    }

    pub fn cite_all(&self, reasons: Vec<Because>) -> Vec<Cited> {
        reasons.into_iter().map(|because| self.cite(because)).collect()
    }

    /// The sentence, and then its place in brackets.
    pub fn sentence(&self, because: Because) -> String {
        match self.cite(because) {
            Cited { text, source: Some(Source { file, line, .. }) } => format!("{text} ({file}:{line})"),
            Cited { text, source: None } => text,
        }
    }

    pub fn print(&self, printer: &mut Printer, indent: usize, reasons: Vec<Because>) -> io::Result<()> {
        reasons
            .into_iter()
            .try_for_each(|it| printer.line(Tone::Comment, &format!("{:indent$}{}", "", self.sentence(it))))
    }

    pub fn print_failure(&self, printer: &mut Printer, failure: &Failure) -> io::Result<()> {
        printer.diagnostics(&failure.diagnostics, &self.0.sources)?;
        let Some(cycle) = failure.cycle.as_ref().map(explain_cycle) else { return Ok(()) };
        let names: Vec<_> = cycle.links.iter().map(|link| link.label.clone()).collect();
        printer.line(Tone::Heading, "The cycle:")?;
        for ((link, name), next) in cycle.links.into_iter().zip(&names).zip(names.iter().cycle().skip(1)) {
            printer.line(Tone::Plain, &format!("  {name} waits for {next}"))?;
            self.print(printer, 6, link.reasons)?;
        }
        printer.heading("Ways to break it:")?;
        cycle
            .ways_out
            .into_iter()
            .try_for_each(|way| printer.line(Tone::Plain, &format!("  {}", self.sentence(way))))
    }
}
