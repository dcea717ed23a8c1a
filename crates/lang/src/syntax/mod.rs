//! From text to syntax trees.
//!
//! HCL goes through three steps: [`repair`] makes a copy of the text that hcl-rs reads as Terraform would,
//! hcl-rs parses the copy, and [`lower`] builds our own tree, taking literals from the original.

mod body;
mod errors;
mod json;
mod json_errors;
mod literal;
mod lower;
mod references;
mod repair;
mod template;
mod tree;

pub use body::{Attribute, Block, Body, Content};
pub use errors::repeated_argument;
pub use json::parse_json_file;
pub use tree::{BinaryOp, Call, Expr, ExprKind, For, Step, Traversal, UnaryOp};

use hcl::edit::parser;

use crate::limits::MAX_SOURCE_BYTES;
use crate::{Diagnostic, FileId, Span};
use lower::Lowering;
use repair::{Form, Repaired, repair};

/// Parses a `.tf` or `.tfvars` file.
pub fn parse_file(file: FileId, text: &str) -> Result<Body, Vec<Diagnostic>> {
    let source = Source { text, origin: Origin::At(file, 0) }.without_bom();
    let repaired = repair(source, Form::Body)?;
    // Whether an error is there does not depend on the parts, but its explanation may.
    in_parts(source, &repaired).map_or_else(|| body(source, repaired), Ok)
}

/// hcl-rs's tree is many times the size of its text. Each part's tree uses the memory of the last again.
fn in_parts(source: Source, repaired: &Repaired) -> Option<Body> {
    const PART_BYTES: usize = 8 << 10;
    let length = source.text.len();
    let ends = repaired.block_ends.as_ref().filter(|_| repaired.fault.is_none() && length > PART_BYTES)?;
    let (mut blocks, mut start) = (Vec::new(), 0);
    while start < length {
        let end = *ends.get(ends.partition_point(|end| *end < start + PART_BYTES)).unwrap_or(&length);
        let part = Source { text: &source.text[start..end], ..source.after(start) };
        blocks.extend(body(part, repaired.part(start..end)).ok()?.content(|_| None).blocks);
        start = end;
    }
    Some(Body::new(Vec::new(), blocks))
}

fn body(source: Source, repaired: Repaired) -> Result<Body, Vec<Diagnostic>> {
    parse(source, repaired, parser::parse_body, |lowering, body| lowering.body(body))
}

/// Parses a file in the syntax that its name says.
pub fn parse_by_name(file: FileId, name: &str, text: &str) -> Result<Body, Vec<Diagnostic>> {
    if name.ends_with(".json") { parse_json_file(file, text) } else { parse_file(file, text) }
}

/// Parses one expression, such as the value of `--var` or an address.
pub fn parse_expression(file: FileId, text: &str) -> Result<Expr, Vec<Diagnostic>> {
    expression(Source { text, origin: Origin::At(file, 0) })
}

/// Parses the text of a template. The spans are offsets into that text, and name no file.
pub(crate) fn parse_template(text: &str) -> Result<Expr, Vec<Diagnostic>> {
    template(Source { text, origin: Origin::At(FileId::default(), 0) }.without_bom())
}

fn expression(source: Source) -> Result<Expr, Vec<Diagnostic>> {
    let parse_padded = |text: &str| parser::parse_expr(text.trim_end());
    // hcl-rs allows no space before an expression, so the source is cut to its first token.
    let source = source.after(repair::first_token(source.text));
    parse(source, repair(source, Form::Expression)?, parse_padded, |lowering, expr| lowering.expr(expr))
}

fn template(source: Source) -> Result<Expr, Vec<Diagnostic>> {
    parse(source, repair(source, Form::Template)?, parser::parse_template, |lowering, template| {
        lowering.bare_template(template)
    })
}

fn parse<Parsed, Lowered>(
    source: Source,
    repaired: Repaired,
    parse: impl Fn(&str) -> Result<Parsed, parser::Error>,
    lower: impl Fn(&Lowering, &Parsed) -> Result<Lowered, Diagnostic>,
) -> Result<Lowered, Vec<Diagnostic>> {
    match (parse(&repaired.text), &repaired.fault) {
        (Ok(parsed), None) => {
            lower(&Lowering { source, repaired: &repaired }, &parsed).map_err(|error| vec![error])
        }
        (parsed, _) => Err(errors::explain(source, repaired, parsed.err())),
    }
}

/// Text, and where it stands in a file.
#[derive(Clone, Copy)]
struct Source<'a> {
    text: &'a str,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    /// Byte for byte from this offset.
    At(FileId, usize),
    /// Somewhere in this span: the text was decoded.
    Within(Span),
}

impl Source<'_> {
    fn span(&self, range: std::ops::Range<usize>) -> Span {
        match self.origin {
            Origin::At(file, offset) => Span::new(file, range.start + offset..range.end + offset),
            Origin::Within(span) => span,
        }
    }

    /// The character at `offset`. At the end of a line or of the text, the span is empty.
    fn span_at(&self, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let next = self.text[start..].chars().next().filter(|c| !matches!(c, '\r' | '\n'));
        self.span(start..start + next.map_or(0, char::len_utf8))
    }

    fn after(self, start: usize) -> Self {
        let origin = match self.origin {
            Origin::At(file, offset) => Origin::At(file, offset + start),
            within => within,
        };
        Self { text: &self.text[start..], origin }
    }

    fn without_bom(self) -> Self {
        self.after(if self.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 })
    }

    fn check_size(&self) -> Result<(), Vec<Diagnostic>> {
        if self.text.len() <= MAX_SOURCE_BYTES {
            return Ok(());
        }
        let detail = format!("planwalk reads files of up to {} MiB.", MAX_SOURCE_BYTES >> 20);
        Err(vec![Diagnostic::error("File too large", detail).at(self.span(0..0))])
    }
}
