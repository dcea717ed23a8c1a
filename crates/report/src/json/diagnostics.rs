//! Diagnostics in the shape of `terraform validate -json`.

use planwalk_core::Sources;
use planwalk_lang::{Diagnostic, Severity, Span};
use serde::{Serialize, Serializer};

pub struct Diagnostics<'a>(pub &'a [Diagnostic], pub &'a Sources);

#[derive(Serialize)]
struct Entry<'a> {
    severity: &'static str,
    summary: &'a str,
    detail: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
}

#[derive(Serialize)]
struct Range {
    filename: String,
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: u32,
    column: u32,
    byte: u32,
}

impl Serialize for Diagnostics<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_seq(self.0.iter().map(|diagnostic| Entry {
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            summary: &diagnostic.summary,
            detail: &diagnostic.detail,
            hint: diagnostic.hint.as_deref(),
            range: diagnostic.span.and_then(|span| range(span, self.1)),
        }))
    }
}

fn range(span: Span, sources: &Sources) -> Option<Range> {
    let file = sources.file(span.file)?;
    let position = |byte| {
        let at = file.position(byte);
        Position { line: at.line, column: at.column, byte }
    };
    Some(Range { filename: file.path.to_string(), start: position(span.start), end: position(span.end) })
}
