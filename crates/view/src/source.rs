//! Places in the user's text, and sentences that point at them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Document {
    File(String),
    State,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub document: Document,
    /// From 1. Masking a state keeps its lines, but not its offsets.
    pub line: u32,
    /// UTF-16 offsets into the text, as an editor counts: a line break is one unit, also CRLF.
    pub from: u32,
    pub to: u32,
}

/// A plain sentence, and the line of configuration or entry of state that makes it true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub text: String,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    pub hint: Option<String>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// A note for the end of a block's first line, such as "1 to destroy".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditorHint {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub action: crate::Action,
}
