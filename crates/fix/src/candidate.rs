//! A fix as it is proposed, before its check.

use planwalk_view::{FixKind, Scenario};

pub struct Candidate {
    pub kind: FixKind,
    pub title: String,
    pub explanation: String,
    pub goal: Goal,
    /// Each takes its state from the run before it, and the first keeps its own.
    pub runs: Vec<Run>,
}

pub struct Run {
    pub title: String,
    pub scenario: Scenario,
    /// What to type before the apply.
    pub commands: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// A cycle is gone, or there are fewer hazards.
    Safety,
    /// That, or fewer steps.
    LessChurn,
    /// The data sources that have left the configuration leave the state.
    CleanState,
}

impl Run {
    pub fn new(title: impl Into<String>, scenario: Scenario) -> Self {
        Self { title: title.into(), scenario, commands: Vec::new() }
    }
}

/// `a`, `a and b`, or `a, b and 3 more`, each in backticks.
pub fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.to_string())).collect();
    match &names[..] {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, second, rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
    }
}
