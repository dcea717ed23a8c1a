//! Reads what `terraform plan -out` writes: a zip of the configuration, the refreshed state and the actions.

use std::collections::BTreeMap;

use planwalk_core::address::InstanceAddr;
use planwalk_core::config::layout::{InstalledModule, MANIFEST, Manifest, local_folder};
use planwalk_core::{Action, Reason, normalize_path};
use planwalk_lang::json::{indented, to_text};
use planwalk_lang::{Gather, Marks, PathStep, Type, Value};
use planwalk_report::json::{Known, Paths, Sensitive, Unknown};
use planwalk_view::{Files, RunMode, RunOptions, SavedChange, Scenario};
use prost::Message;

use crate::archive::Archive;
use crate::{ERRORED_PLAN, Notes, folder, parse_state, text, values, wire};

const ACTIONS: &str = "tfplan";
const STATE: &str = "tfstate";
const MODULES: &str = "tfconfig/modules.json";
const FORMAT_VERSION: u64 = 3;

/// One name is not enough, since a zipped project may hold a saved plan that is called `tfplan`.
pub fn is_one(archive: &Archive) -> bool {
    [ACTIONS, STATE, MODULES].iter().filter(|path| archive.has(path)).count() > 1
}

pub fn add(bytes: &[u8], scenario: &mut Scenario) -> Result<Notes, String> {
    let wanted = |path: &str| path == ACTIONS || path == STATE || path.starts_with("tfconfig/");
    let mut entries: BTreeMap<_, _> = Archive::open(bytes)?.unpack(wanted)?.into_iter().gather();
    let mut take =
        |path| entries.remove(path).ok_or(format!("This archive is not a saved plan: it has no `{path}`."));
    let plan = wire::Plan::decode(&*take(ACTIONS)?).map_err(|_| "The actions in this plan are damaged.")?;
    if plan.version != FORMAT_VERSION {
        return Err(format!(
            "This plan has format version {}, and planwalk reads {FORMAT_VERSION}.",
            plan.version
        ));
    }
    if plan.errored {
        return Err(ERRORED_PLAN.into());
    }
    let state = state_before_moves(&take(STATE)?, &plan)?;
    let modules: Vec<InstalledModule> = serde_json::from_slice(&take(MODULES)?)
        .map_err(|_| "The list of modules in this plan is damaged.")?;

    let mut files = std::mem::take(&mut scenario.files);
    files.retain(|path, _| !folder::comes_from_plan(path));
    files.append(&mut configuration(entries, modules)?);

    let changes = plan.changes.iter().filter(|change| change.deposed.is_empty());
    let saved_changes: Vec<_> = changes.map(saved_change).collect::<Result<_, _>>()?;
    let mode = [RunMode::Normal, RunMode::Destroy, RunMode::RefreshOnly].get(plan.mode as usize).copied();
    *scenario = Scenario {
        files,
        state: state.into(),
        run: RunOptions {
            mode: mode.ok_or("This plan was made in a mode that planwalk does not know.")?,
            targets: plan.targets,
            replace: values::requested_replacements(&saved_changes),
            ..RunOptions::default()
        },
        workspace: plan.backend.map(|backend| backend.workspace).filter(|name| name != "default"),
        saved_changes,
        ..Scenario::default()
    };
    values::note_opentofu(plan.changes.iter().map(|change| change.provider.as_str()), scenario);
    let variables =
        plan.variables.iter().map(|(name, value)| Ok((name.as_str(), values::from_msgpack(&value.msgpack)?)));
    values::set_variables(variables.collect::<Result<Vec<_>, String>>()?.into_iter().gather(), scenario);
    Ok(Notes::new())
}

/// Puts each module's files back in its folder.
fn configuration(entries: BTreeMap<String, Vec<u8>>, modules: Vec<InstalledModule>) -> Result<Files, String> {
    let folders: BTreeMap<&str, &str> = modules.iter().map(|module| (&*module.key, &*module.dir)).gather();
    let mut files = Files::new();
    for (path, bytes) in entries {
        if let Some((key, name)) = path.strip_prefix("tfconfig/m-").and_then(|rest| rest.rsplit_once('/'))
            && let Some(folder) = folders.get(key)
        {
            files.insert(normalize_path(&format!("{folder}/{name}")), text(&path, bytes)?);
        }
    }
    let is_installed =
        |module: &InstalledModule| !module.source.is_empty() && local_folder("", &module.source).is_none();
    if modules.iter().any(is_installed) {
        files.insert(MANIFEST.into(), indented(&to_text(&Manifest { modules })));
    }
    Ok(files)
}

/// The stored state has the moves applied already. Undoing them lets the plan show them.
fn state_before_moves(bytes: &[u8], plan: &wire::Plan) -> Result<String, String> {
    let mut state = parse_state(bytes)?;
    let mut moved = Vec::new();
    for (from, to) in plan.changes.iter().filter_map(reversible_move) {
        let provider = state.resources.get(&to.resource).map(|resource| resource.provider.clone());
        if let Some((provider, instance)) = provider.zip(state.remove_instance(&to)) {
            moved.push((from, provider, instance));
        }
    }
    for (from, provider, instance) in moved {
        *state.ensure_instance(&from, &provider) = instance;
    }
    Ok(state.to_json())
}

/// An object that moved to another type has been converted to it, and no longer fits its old address.
fn reversible_move(change: &wire::ResourceChange) -> Option<(InstanceAddr, InstanceAddr)> {
    let from: InstanceAddr = change.previous_address.parse().ok()?;
    let to: InstanceAddr = change.address.parse().ok()?;
    (from != to && from.resource.name.kind == to.resource.name.kind).then_some((from, to))
}

fn action(number: u32) -> Option<Action> {
    Some(match number {
        0 => Action::NoOp,
        1 => Action::Create,
        2 => Action::Read,
        3 => Action::Update,
        5 => Action::Delete,
        6 => Action::DeleteThenCreate,
        7 => Action::CreateThenDelete,
        8 => Action::Forget,
        _ => return None,
    })
}

/// planwalk works out the other reasons itself.
fn replace_reason(number: u32) -> Option<Reason> {
    Some(match number {
        1 => Reason::Tainted,
        2 => Reason::Requested,
        3 => Reason::CannotUpdate,
        9 => Reason::Triggered,
        _ => return None,
    })
}

fn saved_change(entry: &wire::ResourceChange) -> Result<SavedChange, String> {
    let change = entry.change.clone().unwrap_or_default();
    let action = action(change.action)
        .ok_or_else(|| format!("{} has an action that planwalk does not know.", entry.address))?;
    let after = match change.values.last().filter(|_| !matches!(action, Action::Delete | Action::Forget)) {
        Some(value) => values::from_msgpack(&value.msgpack)?,
        None => Value::null(Type::Any),
    };
    let sensitive: Vec<_> = change.after_sensitive.iter().map(steps).collect::<Result<_, _>>()?;
    let after = after.mark_paths(&sensitive, Marks::SENSITIVE);
    let replace_paths: Vec<_> = entry.replace_paths.iter().map(steps).collect::<Result<_, _>>()?;
    Ok(SavedChange {
        address: entry.address.clone(),
        deposed: None,
        actions: action.words().map(String::from).collect(),
        importing: change.importing.is_some(),
        reason: replace_reason(entry.reason).map(|reason| reason.as_str().into()),
        replace_paths: to_text(&Paths(&replace_paths)),
        after: to_text(&Known::revealed(&after)),
        after_unknown: to_text(&Unknown(&after)),
        after_sensitive: to_text(&Sensitive(&after)),
    })
}

fn steps(path: &wire::Path) -> Result<Vec<PathStep>, String> {
    let step = |step: &wire::Step| match &step.key {
        Some(key) => values::from_msgpack(&key.msgpack).map(PathStep::Index),
        None => Ok(PathStep::Attr(step.attribute.as_str().into())),
    };
    path.steps.iter().map(step).collect()
}
