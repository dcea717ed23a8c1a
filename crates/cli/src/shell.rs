//! What a command finds around it. Tests give it a folder and buffers of their own.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use planwalk_core::Sources;
use planwalk_core::plan::Verb;
use planwalk_lang::Diagnostic;
use planwalk_lang::json::{ToJson, to_text};
use planwalk_report::text;
use planwalk_view::Tone;

use crate::disk::read_input;

pub struct Shell<'a> {
    /// The current folder.
    pub folder: PathBuf,
    pub variables: BTreeMap<String, String>,
    pub out: Printer<'a>,
    pub err: Printer<'a>,
    /// Whether the process ends with the command.
    pub is_short_lived: bool,
}

pub struct Printer<'a> {
    pub writer: &'a mut dyn Write,
    pub colour: bool,
}

impl Shell<'_> {
    /// Freeing a large plan piece by piece is wasted on a process that is about to end.
    pub fn dispose(&self, result: impl Sized) {
        if self.is_short_lived {
            std::mem::forget(result);
        }
    }

    /// A file that a flag names. `-` is standard input.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_input(&self.folder, path).with_context(|| format!("Cannot read {}", path.display()))
    }

    /// Prints to standard error, after all that is waiting on standard output.
    pub fn warn(&mut self, diagnostics: &[Diagnostic], sources: &Sources) -> io::Result<()> {
        self.out.writer.flush()?;
        if !diagnostics.is_empty() {
            self.err.blank()?;
        }
        self.err.diagnostics(diagnostics, sources)
    }
}

impl Printer<'_> {
    pub fn line(&mut self, tone: Tone, line: &str) -> io::Result<()> {
        let style = if self.colour { style(tone) } else { Style::new() };
        writeln!(self.writer, "{style}{}{style:#}", text::printable(line))
    }

    pub fn blank(&mut self) -> io::Result<()> {
        writeln!(self.writer)
    }

    /// A heading, after a blank line.
    pub fn heading(&mut self, line: &str) -> io::Result<()> {
        self.blank()?;
        self.line(Tone::Heading, line)
    }

    /// Prints the lines that `produce` emits.
    pub fn lines(&mut self, produce: impl FnOnce(&mut dyn FnMut(Tone, &str))) -> io::Result<()> {
        let mut result = Ok(());
        produce(&mut |tone, line| {
            if result.is_ok() {
                result = self.line(tone, line);
            }
        });
        result
    }

    pub fn diagnostics(&mut self, diagnostics: &[Diagnostic], sources: &Sources) -> io::Result<()> {
        diagnostics.iter().try_for_each(|diagnostic| {
            self.lines(|emit| text::diagnostic_lines(diagnostic, sources, emit))?;
            self.blank()
        })
    }

    pub fn json(&mut self, document: &impl ToJson) -> io::Result<()> {
        writeln!(self.writer, "{}", to_text(document))
    }
}

pub fn tone_of(verb: Verb) -> Tone {
    match verb {
        Verb::Create => Tone::Create,
        Verb::Read => Tone::Read,
        Verb::Update => Tone::Update,
        Verb::Delete => Tone::Delete,
        Verb::Forget => Tone::Plain,
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Heading => Style::new().bold(),
        Tone::Comment => Style::new().dimmed(),
        Tone::Create => AnsiColor::Green.on_default(),
        Tone::Update => AnsiColor::Yellow.on_default(),
        Tone::Delete => AnsiColor::Red.on_default(),
        Tone::Read => AnsiColor::Cyan.on_default(),
        Tone::ForcesReplacement => AnsiColor::Magenta.on_default(),
    }
}
