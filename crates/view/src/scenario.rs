//! The stored format. Links, drafts and lessons hold a [`Scenario`] as JSON, so a field is never renamed or
//! removed, and every field has a default.

use std::collections::BTreeMap;
use std::hash::Hasher;

use serde::{Deserialize, Serialize};

use crate::SharedText;

/// The version of the format that this release writes.
pub const SCENARIO_VERSION: u32 = 1;

/// Terraform's own default for `-parallelism`.
pub const DEFAULT_PARALLELISM: u32 = 10;

/// Text by path, with `/` between folders.
pub type Files = BTreeMap<String, String>;

/// Everything that decides a picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scenario {
    pub version: u32,
    pub files: Files,
    /// The text of `terraform.tfstate`, or empty before the first apply.
    pub state: SharedText,
    /// The files of the run that wrote `state`, or empty if unknown. Fixes in two runs start from them.
    pub applied_files: Files,
    /// The variables of that run.
    pub applied_variables: BTreeMap<String, String>,
    /// Values as `-var` takes them.
    pub variables: BTreeMap<String, String>,
    /// Paths in `files`, as `-var-file` takes them.
    pub variable_files: Vec<String>,
    /// `terraform.workspace`, where it is not `default`.
    pub workspace: Option<String>,
    pub run: RunOptions,
    pub behaviour: Behaviour,
    pub api: RemoteApi,
    pub answers: Vec<Answer>,
    /// Results for data sources that cannot be read here: a JSON object by address.
    pub data_values: BTreeMap<String, String>,
    /// The provider's own decisions, from a saved plan.
    pub saved_changes: Vec<SavedChange>,
    /// The [`Self::fingerprint`] at the time when `saved_changes` were made.
    pub saved_for: String,
    pub schedule: ScheduleOptions,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: SCENARIO_VERSION,
            files: Files::new(),
            state: SharedText::default(),
            applied_files: Files::new(),
            applied_variables: BTreeMap::new(),
            variables: BTreeMap::new(),
            variable_files: Vec::new(),
            workspace: None,
            run: RunOptions::default(),
            behaviour: Behaviour::default(),
            api: RemoteApi::default(),
            answers: Vec::new(),
            data_values: BTreeMap::new(),
            saved_changes: Vec::new(),
            saved_for: String::new(),
            schedule: ScheduleOptions::default(),
        }
    }
}

impl Scenario {
    /// A short text that changes with the files, the variables and the state.
    pub fn fingerprint(&self) -> String {
        let mut hasher = fnv::FnvHasher::default();
        let entries = self.files.iter().chain(&self.variables).flat_map(|(name, text)| [name, text]);
        for text in entries.chain(&self.variable_files).map(String::as_str).chain([self.state.as_str()]) {
            hasher.write(text.as_bytes());
            hasher.write_u8(0xff);
        }
        format!("{:016x}", hasher.finish())
    }

    /// Whether `saved_changes` were made for something other than what the scenario holds now.
    pub fn is_edited_since_saved(&self) -> bool {
        !self.saved_changes.is_empty() && self.saved_for != self.fingerprint()
    }

    /// The scenario of the next run, once this one has left `state`. What held for one run only is dropped.
    pub fn after_apply(&self, state: SharedText) -> Self {
        Self {
            state,
            applied_files: self.files.clone(),
            applied_variables: self.variables.clone(),
            run: RunOptions::default(),
            saved_changes: Vec::new(),
            schedule: ScheduleOptions { failing: Vec::new(), held_back: Vec::new(), ..self.schedule },
            ..self.clone()
        }
    }

    /// This run as the next after an apply that gave `applied`. A state of its own is kept.
    pub fn following(self, applied: Self) -> Self {
        let Self { state, applied_files, applied_variables, .. } = applied;
        if self.state.is_empty() { Self { state, applied_files, applied_variables, ..self } } else { self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
    pub mode: RunMode,
    /// Addresses, as `-target` takes them.
    pub targets: Vec<String>,
    /// Addresses, as `-replace` takes them.
    pub replace: Vec<String>,
    /// HCP Terraform's `allow-empty-apply`.
    pub allow_empty_apply: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunMode {
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Behaviour {
    pub like: BehavesLike,
    /// What if `create_before_destroy` did not spread to dependencies?
    pub cbd_does_not_spread: bool,
    /// What if updates went before deletes that are not part of a replacement?
    pub updates_before_lone_deletes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BehavesLike {
    #[default]
    #[serde(rename = "terraform")]
    Terraform,
    #[serde(rename = "terraform-0.12")]
    Terraform012,
    #[serde(rename = "opentofu")]
    OpenTofu,
    #[serde(rename = "hcp")]
    Hcp,
}

impl BehavesLike {
    pub const ALL: [Self; 4] = [Self::Terraform, Self::Terraform012, Self::OpenTofu, Self::Hcp];

    pub fn label(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform 1.15",
            Self::Terraform012 => "Terraform 0.12",
            Self::OpenTofu => "OpenTofu 1.11",
            Self::Hcp => "HCP Terraform",
        }
    }

    /// How far the imitation goes, to show beside the choice.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Terraform | Self::OpenTofu => None,
            Self::Terraform012 => Some(
                "Only one rule changes: create_before_destroy is not stored in state, as in Terraform 0.12.",
            ),
            Self::Hcp => Some(
                "A plan without actions is not applied. This follows public reports and docs, since HCP \
                 Terraform cannot be recorded.",
            ),
        }
    }
}

/// What only the remote API knows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RemoteApi {
    /// Whether the simulated API refuses a step that runs into a hazard.
    pub enforced: bool,
    pub rules: Vec<ApiRule>,
}

/// In each rule, `resource` and `holder` name a resource type or a block (`terraform_data.web`), and an
/// attribute is a dotted path without indexes (`rule.target.id`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApiRule {
    /// No two objects may have the same value of `attribute`.
    Unique { resource: String, attribute: String },
    /// An object cannot be deleted while `holder_attribute` of a holder has the value of its `attribute`:
    /// a user cannot leave a team while a schedule lists them.
    Uses { holder: String, holder_attribute: String, resource: String, attribute: String },
    /// The provider detaches an object from its holders before it deletes it. With `unless_last`, that
    /// fails if the holder would be left with nothing in that place.
    Detaches { resource: String, holder: String, unless_last: bool },
}

/// The user's answer to a [`crate::Question::UpdateOrReplace`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub resource_type: String,
    pub attribute: String,
    pub replaces: bool,
}

/// One entry of a saved plan, in the terms of Terraform's JSON plan format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedChange {
    pub address: String,
    pub deposed: Option<String>,
    /// Such as `["delete", "create"]`.
    pub actions: Vec<String>,
    /// The `action_reason` of a replacement.
    pub reason: Option<String>,
    pub importing: bool,
    /// This field and those below hold JSON text, or are empty.
    pub replace_paths: String,
    pub after: String,
    pub after_unknown: String,
    pub after_sensitive: String,
}

/// Picks one of the schedules that the order allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ScheduleOptions {
    pub parallelism: u32,
    /// 0 runs steps wave by wave in address order. Any other value shuffles them.
    pub seed: u32,
    /// Ids of steps that are made to fail.
    pub failing: Vec<String>,
    /// Ids of steps that start only when nothing else can run, which is how a race is lost.
    pub held_back: Vec<String>,
}

impl Default for ScheduleOptions {
    fn default() -> Self {
        Self { parallelism: DEFAULT_PARALLELISM, seed: 0, failing: Vec::new(), held_back: Vec::new() }
    }
}
