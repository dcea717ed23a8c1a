//! What a run is asked to do, besides its files and state.

use planwalk_lang::{PathStep, Severity, Value};

use crate::plan::{Action, Reason};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub mode: PlanMode,
    /// A later input wins, but `Environment` ones lose to the automatic variable files.
    pub inputs: Vec<Input>,
    pub targets: Vec<String>,
    pub replace: Vec<String>,
    /// `terraform.workspace`, where it is not `default`.
    pub workspace: Option<String>,
    pub rules: Rules,
    /// What the real providers decided, from a saved plan. It overrides the catalogue's answer.
    pub given: Vec<GivenChange>,
    /// Whether the files or the state differ from the saved plan's. A given change then holds only
    /// while the instance's arguments still agree with it.
    pub edited_since_given: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlanMode {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}

impl PlanMode {
    /// How much a failed precondition or postcondition counts.
    pub(crate) fn condition_severity(self) -> Severity {
        if self == Self::Normal { Severity::Error } else { Severity::Warning }
    }
}

/// A source of values for the root module's variables.
#[derive(Clone, Debug)]
pub enum Input {
    /// `TF_VAR_name`
    Environment { name: String, text: String },
    /// `--var name=text`
    Flag { name: String, text: String },
    /// `--var-file path`
    File { path: String },
}

/// The ordering rules that differ between releases, or that can be switched off to see why they exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Off in Terraform 0.12, where only the delete of a replacement is ordered as `create_before_destroy`.
    pub cbd_in_state: bool,
    /// What if `create_before_destroy` did not spread to dependencies?
    pub cbd_spreads: bool,
    /// What if a delete that is not part of a replacement went after creates and updates?
    pub updates_before_lone_deletes: bool,
    pub opentofu: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { cbd_in_state: true, cbd_spreads: true, updates_before_lone_deletes: false, opentofu: false }
    }
}

/// A change to an instance's current object, as its provider planned it.
#[derive(Clone, Debug)]
pub struct GivenChange {
    pub address: String,
    pub action: Action,
    pub reason: Option<Reason>,
    pub importing: bool,
    /// The planned object. It may lack a schema: lists as tuples, maps as objects.
    pub after: Option<Value>,
    pub replace_paths: Vec<Vec<PathStep>>,
}
