//! Why a file cannot be read as a state, and what it is when it is something else.

use planwalk_lang::json::{self, ErrorKind};
use planwalk_lang::{Diagnostic, Span};

use super::{FORMAT_VERSION, offset_in};
use crate::Sources;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateError {
    pub summary: &'static str,
    pub detail: String,
    /// A byte offset into the file.
    pub offset: usize,
}

impl StateError {
    pub(super) fn new(summary: &'static str, detail: impl Into<String>, offset: usize) -> Self {
        Self { summary, detail: detail.into(), offset }
    }

    /// The error as a diagnostic that points into the file, which joins `sources` for that.
    pub fn into_diagnostic(self, sources: &Sources, path: &str, bytes: &[u8]) -> Diagnostic {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(self.offset + 200)]);
        let start = text.floor_char_boundary(self.offset);
        let end = text.ceil_char_boundary(start + 1);
        let file = sources.add(path, text.into());
        Diagnostic::error(self.summary, self.detail).at(Span { file, start: start as u32, end: end as u32 })
    }
}

impl From<json::Error> for StateError {
    fn from(json::Error { kind, message, offset }: json::Error) -> Self {
        let summary =
            if kind == ErrorKind::Content { "Invalid state" } else { "The state is not valid JSON" };
        Self::new(summary, format!("The JSON reader says: {message}."), offset)
    }
}

pub(super) fn wrong_version(version: u64) -> StateError {
    let advice =
        if version < FORMAT_VERSION { " An apply with Terraform 0.12 or 0.13 upgrades it." } else { "" };
    let detail = format!("This state has format version {version}, and planwalk reads version 4.{advice}");
    StateError::new("Unsupported state format", detail, 0)
}

/// What pasting from a chat, a ticket or a log leaves around a state, or in it.
pub(super) fn wrapped(text: &str) -> Option<StateError> {
    text.lines().find_map(|line| {
        // No line of JSON starts like these, since its strings hold no line break.
        let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        let (summary, detail) = if starts(&["```", "~~~"]) {
            ("The state is in a Markdown code fence", "Remove the fence's lines, and leave only the JSON.")
        } else if starts(&["#", "//", "/*"]) {
            ("The state has a comment in it", "JSON has no comments. Remove the line.")
        } else {
            return None;
        };
        Some(StateError::new(summary, detail, offset_in(text, line)))
    })
}

pub(super) fn other_document(text: &str) -> Option<StateError> {
    let members = json::members(text);
    let get =
        |name: &str| members.iter().find(|(key, raw)| key == name && *raw != "null").map(|(_, raw)| *raw);
    if let Some(version) = get("version").and_then(|raw| raw.parse().ok()).filter(|it| *it != FORMAT_VERSION)
    {
        return Some(wrong_version(version));
    }
    let signs = [
        ("planned_values", "This is a plan in JSON, not a state"),
        ("resource_changes", "This is a plan in JSON, not a state"),
        ("format_version", "This is the output of `terraform show -json`, not a state file"),
        ("encrypted_data", "This state is encrypted"),
    ];
    let (_, summary) = signs.into_iter().find(|(name, _)| get(name).is_some())?;
    Some(StateError::new(summary, "Give terraform.tfstate, or what `terraform state pull` prints.", 0))
}
