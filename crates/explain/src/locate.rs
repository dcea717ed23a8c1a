//! Turns byte offsets into the lines and UTF-16 offsets that an editor counts.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use planwalk_core::{SourceFile, Sources};
use planwalk_lang::{Diagnostic, FileId, Severity, Span};
use planwalk_view::{self as view, Document, Location, Scenario};
use rustc_hash::FxHashMap;

use crate::Run;
use crate::reasons::{Because, Place};

/// Between two of these, offsets are counted out.
const CHECKPOINT_BYTES: usize = 256;

pub struct Locator<'a> {
    sources: &'a Sources,
    state_name: &'a str,
    scenario: &'a Scenario,
    state: OnceCell<Ruler>,
    files: RefCell<FxHashMap<FileId, Option<RuledFile>>>,
}

type RuledFile = (Rc<SourceFile>, Ruler);

/// The line and the editor's offset at every checkpoint.
struct Ruler(Vec<(u32, u32)>);

impl<'a> Locator<'a> {
    pub fn new(run: &'a Run, scenario: &'a Scenario) -> Self {
        Self {
            sources: &run.sources,
            state_name: &run.state_name,
            scenario,
            state: OnceCell::new(),
            files: RefCell::default(),
        }
    }

    pub fn span(&self, span: Span) -> Option<Location> {
        let mut files = self.files.borrow_mut();
        let load = || self.sources.file(span.file).map(|file| (file.clone(), Ruler::new(&file.text)));
        let (file, ruler) = files.entry(span.file).or_insert_with(load).as_ref()?;
        let document = match &*file.path {
            path if path == self.state_name => Document::State,
            path if path.starts_with('<') => return None,
            path => Document::File(path.to_owned()),
        };
        Some(ruler.locate(&file.text, document, span.range()))
    }

    pub fn place(&self, place: &Place) -> Option<Location> {
        let text = &self.scenario.state;
        match place {
            Place::Config(span) => self.span(*span),
            Place::State(range) => Some(self.state.get_or_init(|| Ruler::new(text)).locate(
                text,
                Document::State,
                range.start as usize..range.end as usize,
            )),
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

impl Ruler {
    fn new(text: &str) -> Self {
        let mut at = (1, 0);
        let starts = (0..=text.len()).step_by(CHECKPOINT_BYTES);
        Self(
            starts
                .map(|start| {
                    let here = at;
                    at = advance(text, at, start..start + CHECKPOINT_BYTES);
                    here
                })
                .collect(),
        )
    }

    fn locate(&self, text: &str, document: Document, range: Range<usize>) -> Location {
        let [(line, from), (_, to)] = [range.start, range.end].map(|offset| {
            let checkpoint = offset.min(text.len()) / CHECKPOINT_BYTES;
            advance(text, self.0[checkpoint], checkpoint * CHECKPOINT_BYTES..offset)
        });
        Location { document, line, from, to }
    }
}

fn advance(text: &str, (mut line, mut units): (u32, u32), range: Range<usize>) -> (u32, u32) {
    let bytes = text.as_bytes();
    for at in range.start..range.end.min(bytes.len()) {
        line += u32::from(bytes[at] == b'\n');
        units += match bytes[at] {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => 0,
            0x80..=0xbf => 0,
            0xf0.. => 2,
            _ => 1,
        };
    }
    (line, units)
}
