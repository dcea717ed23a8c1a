//! Turns byte offsets into the lines and UTF-16 offsets that an editor counts.

use std::cell::RefCell;
use std::rc::Rc;

use planwalk_core::SourceFile;
use planwalk_lang::{Diagnostic, FileId, Severity, Span};
use planwalk_view::{self as view, Document, Location};
use rustc_hash::FxHashMap;

use crate::Run;
use crate::reasons::{Because, Place};
use crate::ruler::{Mark, Ruler};

pub struct Locator<'a> {
    run: &'a Run,
    files: RefCell<FxHashMap<FileId, Option<RuledFile>>>,
}

type RuledFile = (Rc<SourceFile>, Ruler);

impl<'a> Locator<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, files: RefCell::default() }
    }

    pub fn span(&self, span: Span) -> Option<Location> {
        let mut files = self.files.borrow_mut();
        let load = || self.run.sources.file(span.file).map(|it| (it.clone(), Ruler::new(it.text.as_bytes())));
        let (file, ruler) = files.entry(span.file).or_insert_with(load).as_ref()?;
        let document = match &file.path {
            path if *path == self.run.state_file.name => Document::State,
            path if path.starts_with('<') => return None,
            path => Document::File(path.to_string()),
        };
        let mark = |byte| ruler.mark(file.text.as_bytes(), byte as usize);
        Some(location(document, mark(span.start), mark(span.end)))
    }

    pub fn place(&self, place: &Place) -> Option<Location> {
        let state = &self.run.state_file;
        match place {
            Place::Config(span) => self.span(*span),
            Place::State(range) => {
                Some(location(Document::State, state.mark(range.start), state.mark(range.end)))
            }
        }
    }

    pub fn reason(&self, because: Because) -> view::Reason {
        view::Reason { location: because.place.and_then(|place| self.place(&place)), text: because.text }
    }

    pub fn reasons(&self, all: Vec<Because>) -> Vec<view::Reason> {
        all.into_iter().map(|because| self.reason(because)).collect()
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> view::Diagnostic {
        let Diagnostic { severity, summary, detail, hint, span } = diagnostic.clone();
        let severity =
            if severity == Severity::Error { view::Severity::Error } else { view::Severity::Warning };
        view::Diagnostic { severity, summary, detail, hint, location: span.and_then(|span| self.span(span)) }
    }
}

fn location(document: Document, start: Mark, end: Mark) -> Location {
    Location { document, line: start.line, from: start.offset, to: end.offset }
}
