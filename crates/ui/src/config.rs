use planwalk_view::{Position, Scenario, ViewKind};
use serde::Deserialize;

use crate::start::Opening;

/// How the host starts one playground.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// A link, a file or runs to open. It comes before all that follows.
    pub opening: Option<Opening>,
    /// The lesson to start on, where that is a course.
    pub lesson: Option<String>,
    /// What to open. Without it: the example, else the draft, else the first example.
    pub scenario: Option<Scenario>,
    /// The name of a built-in example.
    pub example: Option<String>,
    pub view: Option<ViewKind>,
    pub step: Option<Position>,
    pub autoplay: bool,
    pub theme: Theme,
    pub read_only: bool,
    /// Files that are planned but get no tab.
    pub hidden_files: Vec<String>,
    /// A part of someone else's page: it has no header, and takes keys only while it has the focus.
    pub embedded: bool,
    /// Whether this playground reads and writes the draft in the browser's storage.
    pub keep_draft: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Auto,
    Light,
    Dark,
}

impl Theme {
    pub fn class(self) -> &'static str {
        match self {
            Self::Auto => "theme-auto",
            Self::Light => "theme-light",
            Self::Dark => "theme-dark",
        }
    }
}
