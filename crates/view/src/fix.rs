//! Changes that planwalk proposes or makes for the user.

use serde::{Deserialize, Serialize};

use crate::{Scenario, SharedText};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixes {
    pub offered: Vec<Fix>,
    /// Sentences on usual cures that would do harm here.
    pub rejected: Vec<String>,
}

/// A change that was planned again and seen to work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub kind: FixKind,
    pub title: String,
    pub explanation: String,
    /// What planning it again showed.
    pub checked: String,
    /// One run, or several of which all but the last must be applied first. To take the fix, add those to
    /// the history and make the last one's scenario the current one.
    pub runs: Vec<FixRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FixKind {
    CreateBeforeDestroy,
    Moved,
    ForEach,
    RenumberState,
    SplitApply,
    DestroyRun,
    DummyResource,
    AllowEmptyApply,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FixRun {
    pub title: String,
    /// Ready to plan: its state is what the run before leaves.
    pub scenario: Scenario,
    /// Against the run before, or against the current files for the first.
    pub diffs: Vec<FileDiff>,
    /// What to type for this run, quoted for a POSIX shell.
    pub commands: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: String,
    /// Whether the file is there before, and after.
    pub exists: [bool; 2],
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub kind: DiffKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DiffKind {
    /// A hunk's `@@` line, or the note on a missing line end.
    Header,
    Same,
    Removed,
    Added,
}

/// An edit of the prior state. `address` names an instance, and `resource` a block with `count`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StateOperation {
    Remove {
        address: String,
    },
    Move {
        from: String,
        to: String,
    },
    SetTainted {
        address: String,
        tainted: bool,
    },
    SetCreateBeforeDestroy {
        address: String,
        enabled: bool,
    },
    SetDependencies {
        address: String,
        dependencies: Vec<String>,
    },
    /// Renumbers the instances from 0, closing every hole.
    Compact {
        resource: String,
    },
    /// Moves the instances from `index` on up by one, which leaves a hole for a new one.
    Insert {
        resource: String,
        index: u32,
    },
    Swap {
        resource: String,
        first: u32,
        second: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedState {
    pub state: SharedText,
    /// The commands that do the same to a real state, quoted for a POSIX shell.
    pub commands: Vec<String>,
}
