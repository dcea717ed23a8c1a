//! What probing found out about one type. A log keeps one line for each, so that a run can resume.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// Why the provider would not plan the type at all.
    pub failure: Option<String>,
    pub calls: usize,
    /// Built on the older SDK, which does not tell null from empty.
    pub legacy: bool,
    pub defaults: BTreeMap<String, Value>,
    pub outcomes: BTreeMap<String, BTreeMap<Edit, Outcome>>,
    /// Arguments and blocks that a create leaves unknown if they are not given.
    pub filled_in: BTreeSet<String>,
    /// Blocks that stay when they are removed, with their arguments unset.
    pub emptied: BTreeSet<String>,
    /// Paths whose outcome depended on what else was set.
    pub conditional: BTreeSet<String>,
    /// Blocks that the provider names as the cause, in place of the attribute inside.
    pub whole: BTreeSet<String>,
    /// Computed attributes that any update makes unknown.
    pub volatile: BTreeSet<String>,
    /// For a computed attribute, the arguments whose update makes it unknown.
    pub follows: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edit {
    /// From the first sample to the second; upwards, for numbers and booleans.
    Raise,
    Lower,
    /// From nothing to a value, or one block more.
    Set,
    Unset,
    Unknown,
    /// The same JSON with other spacing.
    Respace,
    /// The same policy with lists in place of single strings.
    Rephrase,
    Recase,
    /// From the first sample to a further legal value.
    #[serde(skip)]
    Choose(usize),
}

impl Edit {
    /// Those that give an argument another value, and not just another spelling.
    pub const OF_VALUE: [Self; 5] = [Self::Raise, Self::Lower, Self::Set, Self::Unset, Self::Unknown];
    pub const OF_SPELLING: [Self; 3] = [Self::Respace, Self::Rephrase, Self::Recase];
}

impl Findings {
    pub fn outcome(&self, path: &str, edit: Edit) -> Option<Outcome> {
        self.outcomes.get(path)?.get(&edit).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Ignored,
    Update,
    Replace,
}

/// Reads a log. A later line for a type replaces an earlier one.
pub fn read(log: &Path) -> Result<BTreeMap<String, Findings>> {
    fs::read_to_string(log)?.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}
