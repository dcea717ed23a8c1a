//! Every repair of hcl-rs is made here, in a copy of the source that keeps each byte at its offset.
//!
//! | in the source | in the copy | since hcl-rs |
//! | --- | --- | --- |
//! | a BOM | left out, before this pass | rejects it |
//! | a newline inside brackets, or a comment | spaces | rejects some of them |
//! | the text of a string | dots | skips escapes inside directives |
//! | a heredoc | a quoted string | finds its end and indentation wrongly |
//! | a number | zeros | rounds it to 64 bits |
//! | `{ a = 1 }` | `[ a , 1 ]` | rejects a repeated key, in quadratic time |
//!
//! Knowing the brackets, this pass also finds what was left open, which hcl-rs reports far from the cause.

mod code;
mod text;

use std::ops::Range;

use super::Source;
use crate::limits::MAX_SYNTAX_DEPTH;
use crate::{Diagnostic, Sort};
use code::Place;

#[derive(Clone, Copy)]
pub(super) enum Form {
    Body,
    Expression,
    Template,
}

pub(super) struct Repaired {
    /// After a fault, it is cut off there.
    pub text: String,
    /// In source order.
    pub heredocs: Vec<Heredoc>,
    pub fault: Option<Fault>,
    /// Where the lines end that close a file's blocks. `None` if the file has arguments too.
    pub block_ends: Option<Vec<usize>>,
}

impl Repaired {
    /// A run of whole blocks, as if it were a file.
    pub fn part(&self, Range { start, end }: Range<usize>) -> Self {
        let [first, last] = [start, end].map(|offset| self.heredocs.partition_point(|it| it.start < offset));
        let shifted = |it: &Heredoc| Heredoc {
            start: it.start - start,
            lines: it.lines.start - start..it.lines.end - start,
            ..*it
        };
        let heredocs = self.heredocs[first..last].iter().map(shifted).collect();
        Self { text: self.text[start..end].into(), heredocs, fault: None, block_ends: None }
    }
}

pub(super) struct Heredoc {
    /// The offset of `<<`.
    pub start: usize,
    /// The lines between the markers.
    pub lines: Range<usize>,
    pub is_indented: bool,
}

/// The first thing that is wrong with the tokens or brackets.
pub(super) struct Fault {
    /// Where it came to light.
    pub offset: usize,
    /// The cause first. Where Terraform points elsewhere, a second error points there.
    pub errors: Vec<Diagnostic>,
}

pub(super) fn repair(source: Source, form: Form) -> Result<Repaired, Vec<Diagnostic>> {
    source.check_size()?;
    let bytes = source.text.as_bytes();
    let mut scanner = Scanner {
        source,
        bytes,
        copy: bytes.to_vec(),
        at: 0,
        depth: 0,
        heredocs: Vec::new(),
        block_ends: Some(Vec::new()),
    };
    let scanned = match form {
        Form::Body => scanner.code(Place::File, 0),
        Form::Expression => scanner.code(Place::Expression, 0),
        Form::Template => scanner.bare_template(),
    };
    let Scanner { mut copy, mut heredocs, block_ends, .. } = scanner;
    let fault = scanned.err();
    if let Some(fault) = &fault {
        // Makes hcl-rs stop here at the latest, in a string too.
        copy.truncate(fault.offset);
        copy.extend(b"${@@");
    }
    heredocs.order_by_key(|heredoc| heredoc.start);
    Ok(Repaired { text: String::from_utf8(copy).unwrap_or_default(), heredocs, fault, block_ends })
}

/// The offset after leading space and comments.
pub(super) fn first_token(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        match comment_length(rest) {
            Some(length) => rest = &rest[length..],
            None => return text.len() - rest.len(),
        }
    }
}

/// The length of the comment that `text` starts with, without its line end.
fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'#', ..] | [b'/', b'/', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => text[2..].find("*/").map(|end| end + 4),
        _ => None,
    }
}

/// The length of the name that `text` starts with.
pub(super) fn name_length(text: &str) -> usize {
    let continues = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => true,
        _ => !c.is_ascii() && crate::is_identifier(&format!("a{c}")),
    };
    let ascii =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text.find(|c| !continues(c)).unwrap_or(text.len()),
        _ => ascii,
    }
}

type Scanned = Result<(), Fault>;

struct Scanner<'a> {
    source: Source<'a>,
    bytes: &'a [u8],
    copy: Vec<u8>,
    at: usize,
    depth: usize,
    heredocs: Vec<Heredoc>,
    block_ends: Option<Vec<usize>>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    /// Moves on by `length`, writing `filler` over it.
    fn fill(&mut self, length: usize, filler: u8) {
        self.copy[self.at..self.at + length].fill(filler);
        self.at += length;
    }

    fn blank(&mut self, length: usize) {
        self.fill(length, b' ');
    }

    fn nested(&mut self, scan: impl FnOnce(&mut Self) -> Scanned) -> Scanned {
        if self.depth == MAX_SYNTAX_DEPTH {
            return Err(self.fault(super::errors::too_deep(self.source.span_at(self.at))));
        }
        self.depth += 1;
        scan(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn error_at(&self, offset: usize, summary: &str, detail: &str) -> Diagnostic {
        Diagnostic::error(summary, detail).at(self.source.span_at(offset))
    }

    fn fault(&self, error: Diagnostic) -> Fault {
        Fault { offset: self.at, errors: vec![error] }
    }

    fn fault_here(&self, summary: &str, detail: &str) -> Fault {
        self.fault(self.error_at(self.at, summary, detail))
    }

    /// Something that opened at `open` should have been closed by now.
    fn unclosed(&self, open: usize, what: &str, closer: &str) -> Fault {
        let summary = format!("Unclosed {what}");
        let mut fault =
            self.fault(self.error_at(open, &summary, &format!("This {what} has no closing {closer}.")));
        if self.source.text[open..self.at].contains('\n') {
            let detail = format!("The {what} that opened above is still open here.");
            fault.errors.push(self.error_at(self.at, &format!("Missing {closer}"), &detail));
        }
        fault
    }
}
