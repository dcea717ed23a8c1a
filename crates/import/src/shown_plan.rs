//! Reads what `terraform show -json` prints for a plan. It lacks locals and stored flags, so it only adds the
//! providers' actions to a configuration and state that are given with it.

use std::collections::BTreeMap;

use planwalk_core::address::InstanceAddr;
use planwalk_lang::Gather;
use planwalk_lang::json::from_plain;
use planwalk_view::{RunMode, RunOptions, SavedChange, Scenario};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::{ERRORED_PLAN, Notes, parse_state, values, without_bom};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Plan<'a> {
    #[serde(borrow)]
    variables: BTreeMap<String, Variable<'a>>,
    resource_changes: Vec<Entry<'a>>,
    resource_drift: Vec<Entry<'a>>,
    prior_state: Prior<'a>,
    complete: Option<bool>,
    errored: bool,
}

#[derive(Deserialize)]
struct Variable<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    address: String,
    deposed: Option<String>,
    #[serde(default)]
    provider_name: String,
    action_reason: Option<String>,
    #[serde(borrow)]
    change: Change<'a>,
}

#[derive(Deserialize)]
struct Change<'a> {
    actions: Vec<String>,
    importing: Option<IgnoredAny>,
    #[serde(borrow)]
    replace_paths: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    after_unknown: Option<&'a RawValue>,
    after_sensitive: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prior<'a> {
    #[serde(borrow)]
    values: PriorValues<'a>,
}

#[derive(Default, Deserialize)]
struct PriorValues<'a> {
    #[serde(borrow)]
    root_module: Option<Module<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module<'a> {
    #[serde(borrow)]
    resources: Vec<Resource<'a>>,
    child_modules: Vec<Module<'a>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    address: String,
    mode: String,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
}

pub fn is_shown_plan(bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Outline {
        planned_values: Option<IgnoredAny>,
        resource_changes: Option<IgnoredAny>,
    }
    serde_json::from_slice(without_bom(bytes))
        .is_ok_and(|it: Outline| it.planned_values.or(it.resource_changes).is_some())
}

pub fn add(bytes: &[u8], scenario: &mut Scenario) -> Result<Notes, String> {
    if !is_shown_plan(bytes) {
        return Err(
            "This is neither a saved plan nor what `terraform show -json` prints for one, in UTF-8.".into()
        );
    }
    let plan: Plan =
        serde_json::from_slice(without_bom(bytes)).map_err(|error| format!("Unreadable plan: {error}."))?;
    if plan.errored {
        return Err(ERRORED_PLAN.into());
    }
    let resources = plan.prior_resources();
    let has_objects = resources.iter().any(|resource| resource.mode == "managed");
    let mut state = parse_state(scenario.state.as_bytes())?;
    if has_objects
        && state.resources.is_empty()
        && plan.resource_changes.iter().any(Entry::needs_stored_object)
    {
        return Err(
            "A JSON plan does not hold the whole prior state. Open it with its configuration and state."
                .into(),
        );
    }
    let vanished = plan.resource_drift.iter().filter(|entry| entry.change.actions == ["delete"]);
    let removed =
        vanished.filter_map(|entry| state.remove_object(&entry.address.parse::<InstanceAddr>().ok()?, None));
    if removed.count() > 0 {
        scenario.state = state.to_json().into();
    }

    let data = resources.iter().filter(|resource| resource.mode == "data");
    scenario.data_values = data.map(|resource| (resource.address.clone(), raw(resource.values))).gather();
    let current = plan.resource_changes.iter().filter(|entry| entry.deposed.is_none());
    scenario.saved_changes = current.map(saved_change).collect();
    let replace = values::requested_replacements(&scenario.saved_changes);
    scenario.run = RunOptions { mode: plan.mode(has_objects), replace, ..RunOptions::default() };
    values::note_opentofu(plan.resource_changes.iter().map(|entry| entry.provider_name.as_str()), scenario);
    let variables = plan.variables.iter().filter_map(|(name, it)| Some((name.as_str(), it.value?)));
    let variables = variables.map(|(name, value)| Ok((name, from_plain(value.get())?)));
    values::set_variables(variables.collect::<Result<Vec<_>, String>>()?.into_iter().gather(), scenario);

    if plan.complete != Some(false) {
        return Ok(Notes::new());
    }
    scenario.run.targets = plan.resource_changes.iter().map(|entry| entry.address.clone()).collect();
    Ok(vec![
        "This plan is partial, and its JSON does not name the targets. Each instance in it is taken as one."
            .into(),
    ])
}

impl Plan<'_> {
    /// The JSON does not name the mode. But a normal plan lists every object, and gives a reason for each delete.
    fn mode(&self, has_objects: bool) -> RunMode {
        let bare_delete = |it: &Entry| {
            it.change.actions == ["delete"] && it.action_reason.is_none() && it.deposed.is_none()
        };
        if self.resource_changes.iter().any(bare_delete) {
            RunMode::Destroy
        } else if has_objects && self.resource_changes.is_empty() {
            RunMode::RefreshOnly
        } else {
            RunMode::Normal
        }
    }

    fn prior_resources(&self) -> Vec<&Resource<'_>> {
        let mut resources = Vec::new();
        let mut modules: Vec<_> = self.prior_state.values.root_module.iter().collect();
        while let Some(module) = modules.pop() {
            resources.extend(&module.resources);
            modules.extend(&module.child_modules);
        }
        resources
    }
}

impl Entry<'_> {
    fn needs_stored_object(&self) -> bool {
        let Change { actions, importing, .. } = &self.change;
        importing.is_none() && actions != &["create"] && actions != &["read"]
    }
}

fn saved_change(entry: &Entry) -> SavedChange {
    SavedChange {
        address: entry.address.clone(),
        deposed: None,
        actions: entry.change.actions.clone(),
        importing: entry.change.importing.is_some(),
        reason: entry.action_reason.clone().filter(|reason| reason.starts_with("replace")),
        replace_paths: raw(entry.change.replace_paths),
        after: raw(entry.change.after),
        after_unknown: raw(entry.change.after_unknown),
        after_sensitive: raw(entry.change.after_sensitive),
    }
}

fn raw(json: Option<&RawValue>) -> String {
    json.map_or("", RawValue::get).to_owned()
}
