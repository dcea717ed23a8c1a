//! What the engine sends for every keystroke.

use serde::{Deserialize, Serialize};

use crate::{
    AddressTable, Change, Cycle, Dependencies, Diagnostic, EditorHint, Frame, Group, Hazard, Location,
    Object, Order, Reason, StateRow, Use,
};

/// The result of planning a scenario, whether or not that worked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The root module's variables, if the configuration loads.
    pub variables: Vec<Variable>,
    pub variable_files: Vec<VariableFile>,
    pub questions: Vec<Question>,
    pub cycle: Option<Cycle>,
    /// `None` if there is an error.
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableFile {
    pub path: String,
    /// Whether it is read without being named.
    pub is_automatic: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Such as "Plan: 1 to add, 0 to change, 1 to destroy."
    pub summary: String,
    /// Never empty.
    pub frames: Vec<Frame>,
    pub groups: Vec<Group>,
    /// In address order, so those of one group are side by side.
    pub changes: Vec<Change>,
    /// In the order of their changes.
    pub objects: Vec<Object>,
    pub uses: Vec<Use>,
    pub order: Order,
    pub addresses: Vec<AddressTable>,
    pub plan_text: PlanText,
    pub state_rows: Vec<StateRow>,
    pub dependencies: Vec<Dependencies>,
    /// The serial of the prior state and of the next.
    pub serials: (u64, u64),
    /// Warnings first, then gaps.
    pub hazards: Vec<Hazard>,
    /// What else deserves attention: avoidable churn, an entry that stays in state.
    pub notes: Vec<Reason>,
    pub hints: Vec<EditorHint>,
    /// Whether [`crate::Query::Fixes`] has anything to work on.
    pub may_have_fixes: bool,
    /// Why Apply will do nothing, under HCP Terraform.
    pub apply_skipped: Option<String>,
    /// Under HCP Terraform: what "Delete workspace" answers on the prior state.
    pub workspace_deletion: Option<WorkspaceDeletion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkspaceDeletion {
    pub allowed: bool,
    pub message: String,
}

/// The plan as Terraform prints it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanText {
    pub lines: Vec<PlanLine>,
    /// Changes left out to keep the picture small. [`crate::Query::PlanText`] gives them all.
    pub omitted: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanLine {
    pub text: String,
    pub tone: Tone,
    pub change: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Heading,
    Comment,
    Create,
    Update,
    Delete,
    Read,
    ForcesReplacement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// The variable file that gives it a value.
    pub set_in: Option<String>,
    /// Its default as `-var` would take it, unless it has none or is sensitive.
    pub default: Option<String>,
    pub required: bool,
    pub sensitive: bool,
}

/// Something that planwalk cannot know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Answered in [`crate::Scenario::answers`]. Until then the plan shows an update.
    UpdateOrReplace { resource_type: String, attribute: String, location: Option<Location> },
    /// Answered in [`crate::Scenario::data_values`].
    DataValue { address: String, location: Option<Location> },
}

/// All that there is to say about one change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// Why it has its action, then the chain back to the change that began it.
    pub action: Vec<Reason>,
    /// Where its `create_before_destroy` comes from, link by link.
    pub cbd: Vec<Reason>,
    pub waits: Vec<WaitDetails>,
    /// Waits left out of a long list.
    pub more_waits: u32,
    pub diff: Vec<PlanLine>,
}

/// Why node `then`, a step of the change, waits for the step at node `first`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitDetails {
    pub first: u32,
    pub then: u32,
    pub reasons: Vec<Reason>,
}
