//! The format of a recording, and the parts of a JSON plan that it keeps.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::order::Waits;

pub type Entries = BTreeMap<String, Value>;

#[derive(Debug, Deserialize)]
pub struct Recording {
    /// The version of the binary.
    pub terraform: String,
    pub rounds: Vec<Round>,
}

/// What one `plan` or `apply` did. It has either `errors`, or `changes`, `outputs` and `order`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Round {
    /// Present where a command changed the state since the round before.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub prior: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<Error>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Entries>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outputs: Option<Entries>,
    /// `None` where Terraform's own order differs from run to run.
    pub order: Option<Waits>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply_errors: Option<Vec<Error>>,
    /// Present after an apply; null if that wrote no state.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub state: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Error {
    pub summary: String,
    /// `file:line`
    pub at: Option<String>,
}

/// Keeps an explicit null apart from a missing key.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(serde_json::from_str(&text)?)
    }

    /// One round to a line, which keeps diffs readable.
    pub fn write(&self, path: &Path) -> Result<()> {
        let rounds =
            self.rounds.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join(",\n");
        Ok(fs::write(path, format!("{{\"terraform\":\"{}\",\"rounds\":[\n{rounds}\n]}}\n", self.terraform))?)
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn errors_of<'a>(diagnostics: impl IntoIterator<Item = &'a Value>) -> Vec<Error> {
    let error = |diagnostic: &Value| {
        let summary = text(&diagnostic["summary"]);
        let range = &diagnostic["range"];
        Error {
            summary: if summary.starts_with("Cycle") { "Cycle" } else { summary }.to_owned(),
            at: range["filename"].as_str().map(|file| format!("{file}:{}", range["start"]["line"])),
        }
    };
    diagnostics.into_iter().filter(|diagnostic| diagnostic["severity"] == "error").map(error).collect()
}

pub fn changes_of(plan: &Value) -> Entries {
    let change_of = |entry: &Value| {
        let change = &entry["change"];
        let mut fields = pick(entry, &["action_reason", "previous_address"]);
        fields.extend(pick(change, &["actions", "replace_paths", "importing"]));
        if change["actions"][0] != "no-op" {
            fields.extend(pick(change, &["after", "after_unknown"]));
        }
        fields.retain(|_, value| !value.is_null());
        if let Some(Value::Object(after)) = fields.get_mut("after") {
            omit_key_material(after);
            if entry["type"] == "null_data_source" {
                after.remove("random");
            }
        }
        let address = text(&entry["address"]);
        let name = match entry["deposed"].as_str() {
            Some(key) => format!("{address} (deposed {key})"),
            None => address.to_owned(),
        };
        (name, Value::Object(fields))
    };
    items(&plan["resource_changes"]).iter().map(change_of).collect()
}

pub fn outputs_of(plan: &Value) -> Entries {
    let kept = ["actions", "after", "after_unknown", "after_sensitive"];
    let outputs = plan["output_changes"].as_object().into_iter().flatten();
    outputs.map(|(name, change)| (name.clone(), Value::Object(pick(change, &kept)))).collect()
}

pub fn steps_of(changes: &Entries) -> BTreeSet<String> {
    let mut steps = BTreeSet::new();
    for (name, change) in changes {
        let verbs = items(&change["actions"]).iter().map(text).filter(|&verb| verb != "no-op");
        steps.extend(verbs.map(|verb| format!("{verb} {name}")));
    }
    steps
}

/// The keys that `tls_private_key` generates are random, and have no place in a repository.
pub(crate) fn omit_key_material(attributes: &mut Map<String, Value>) {
    for (name, value) in attributes {
        if value.is_string() && (name.starts_with("private_key_") || name.starts_with("public_key_")) {
            *value = "omitted".into();
        }
    }
}

fn pick(object: &Value, keys: &[&str]) -> Map<String, Value> {
    keys.iter().map(|&key| (key.to_owned(), object[key].clone())).collect()
}
