//! Reads what `terraform plan -out` writes: a zip of the configuration, the refreshed state and the actions.

use std::collections::BTreeMap;

use planwalk_core::address::InstanceAddr;
use planwalk_core::{State, normalize_path};
use planwalk_lang::{Marks, PathStep, Type, Value};
use planwalk_report::json::{Known, Paths, Sensitive, Unknown};
use planwalk_view::{RunMode, RunOptions, SavedChange, Scenario};
use prost::Message;

use crate::archive::Archive;
use crate::folder::{self, InstalledModule, Manifest};
use crate::{Notes, text, values};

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
    let mut entries: BTreeMap<_, _> = Archive::open(bytes)?.unpack(wanted)?.into_iter().collect();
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
        return Err("Terraform stopped with an error while it made this plan, so it lacks actions.".into());
    }
    let state = state_before_moves(&take(STATE)?, &plan)?;
    let modules: Vec<InstalledModule> = serde_json::from_slice(&take(MODULES)?)
        .map_err(|_| "The list of modules in this plan is damaged.")?;

    let mut files = std::mem::take(&mut scenario.files);
    files.retain(|path, _| !folder::comes_from_plan(path));
    for (path, bytes) in entries {
        let (key, name) =
            path.strip_prefix("tfconfig/m-").and_then(|rest| rest.rsplit_once('/')).unwrap_or_default();
        if let Some(module) = modules.iter().find(|module| module.key == key && !name.is_empty()) {
            files.insert(normalize_path(&format!("{}/{name}", module.dir)), text(&path, bytes)?);
        }
    }
    if modules.iter().any(|module| !module.source.is_empty() && !module.source.starts_with('.')) {
        files.insert(folder::MANIFEST.into(), values::pretty(&Manifest { modules }));
    }

    let changes = plan.changes.iter().filter(|change| change.deposed.is_empty());
    let saved_changes: Vec<_> = changes.map(saved_change).collect::<Result<_, _>>()?;
    let mode = [RunMode::Normal, RunMode::Destroy, RunMode::RefreshOnly].get(plan.mode as usize).copied();
    *scenario = Scenario {
        files,
        state,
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
    values::set_variables(variables.collect::<Result<_, String>>()?, scenario);
    Ok(Notes::new())
}

/// The stored state has the moves applied already. Undoing them lets the plan show them.
fn state_before_moves(bytes: &[u8], plan: &wire::Plan) -> Result<String, String> {
    let mut state = State::parse(bytes).map_err(|error| format!("{}. {}", error.summary, error.detail))?;
    let mut moved = Vec::new();
    for change in plan.changes.iter().filter(|change| !change.previous_address.is_empty()) {
        if let (Some(to), Some(from)) = (
            change.address.parse::<InstanceAddr>().ok(),
            change.previous_address.parse::<InstanceAddr>().ok(),
        ) && let Some(provider) =
            state.resources.get(&to.resource).map(|resource| resource.provider.clone())
        {
            moved.extend(state.remove_instance(&to).map(|instance| (from, provider, instance)));
        }
    }
    for (from, provider, instance) in moved {
        *state.ensure_instance(&from, &provider) = instance;
    }
    Ok(state.to_json())
}

/// By their numbers on the wire.
const ACTION_NAMES: [&[&str]; 9] = [
    &["no-op"],
    &["create"],
    &["read"],
    &["update"],
    &[],
    &["delete"],
    &["delete", "create"],
    &["create", "delete"],
    &["forget"],
];

/// By their numbers on the wire. planwalk works out the other reasons itself.
const REPLACE_REASONS: [(u32, &str); 4] = [
    (1, "replace_because_tainted"),
    (2, values::REQUESTED),
    (3, "replace_because_cannot_update"),
    (9, "replace_by_triggers"),
];

fn saved_change(entry: &wire::ResourceChange) -> Result<SavedChange, String> {
    let change = entry.change.clone().unwrap_or_default();
    let actions = (ACTION_NAMES.get(change.action as usize).filter(|names| !names.is_empty()))
        .ok_or_else(|| format!("{} has an action that planwalk does not know.", entry.address))?;
    let mut after = match change.values.last().filter(|_| !matches!(*actions, ["delete" | "forget"])) {
        Some(value) => values::from_msgpack(&value.msgpack)?,
        None => Value::null(Type::Any),
    };
    for path in &change.after_sensitive {
        after = after.mark_path(&steps(path)?, Marks::SENSITIVE);
    }
    let replace_paths: Vec<_> = entry.replace_paths.iter().map(steps).collect::<Result<_, _>>()?;
    Ok(SavedChange {
        address: entry.address.clone(),
        deposed: None,
        actions: actions.iter().map(|&name| name.into()).collect(),
        reason: REPLACE_REASONS
            .iter()
            .find(|(number, _)| *number == entry.reason)
            .map(|&(_, name)| name.into()),
        replace_paths: values::compact(&Paths(&replace_paths)),
        after: values::compact(&Known::revealed(&after)),
        after_unknown: values::compact(&Unknown(&after)),
        after_sensitive: values::compact(&Sensitive(&after)),
    })
}

fn steps(path: &wire::Path) -> Result<Vec<PathStep>, String> {
    let step = |step: &wire::Step| match &step.key {
        Some(key) => values::from_msgpack(&key.msgpack).map(PathStep::Index),
        None => Ok(PathStep::Attr(step.attribute.as_str().into())),
    };
    path.steps.iter().map(step).collect()
}

/// The protobuf fields that planwalk reads, as seen in plans of Terraform 1.5 to 1.15 and OpenTofu 1.11.
mod wire {
    use std::collections::BTreeMap;

    use prost::Message;

    #[derive(Message)]
    pub struct Plan {
        #[prost(uint64, tag = "1")]
        pub version: u64,
        #[prost(btree_map = "string, message", tag = "2")]
        pub variables: BTreeMap<String, Packed>,
        #[prost(message, repeated, tag = "3")]
        pub changes: Vec<ResourceChange>,
        #[prost(string, repeated, tag = "5")]
        pub targets: Vec<String>,
        #[prost(message, tag = "13")]
        pub backend: Option<Backend>,
        #[prost(uint32, tag = "17")]
        pub mode: u32,
        #[prost(bool, tag = "20")]
        pub errored: bool,
    }

    #[derive(Message)]
    pub struct Backend {
        #[prost(string, tag = "3")]
        pub workspace: String,
    }

    #[derive(Message)]
    pub struct ResourceChange {
        #[prost(string, tag = "7")]
        pub deposed: String,
        #[prost(string, tag = "8")]
        pub provider: String,
        #[prost(message, tag = "9")]
        pub change: Option<Change>,
        #[prost(message, repeated, tag = "11")]
        pub replace_paths: Vec<Path>,
        #[prost(uint32, tag = "12")]
        pub reason: u32,
        #[prost(string, tag = "13")]
        pub address: String,
        #[prost(string, tag = "14")]
        pub previous_address: String,
    }

    #[derive(Clone, Message)]
    pub struct Change {
        #[prost(uint32, tag = "1")]
        pub action: u32,
        /// The object before and after, leaving out one that is absent or the same.
        #[prost(message, repeated, tag = "2")]
        pub values: Vec<Packed>,
        #[prost(message, repeated, tag = "4")]
        pub after_sensitive: Vec<Path>,
    }

    #[derive(Clone, Message)]
    pub struct Path {
        #[prost(message, repeated, tag = "1")]
        pub steps: Vec<Step>,
    }

    #[derive(Clone, Message)]
    pub struct Step {
        #[prost(string, tag = "1")]
        pub attribute: String,
        #[prost(message, tag = "2")]
        pub key: Option<Packed>,
    }

    #[derive(Clone, PartialEq, Message)]
    pub struct Packed {
        #[prost(bytes = "vec", tag = "1")]
        pub msgpack: Vec<u8>,
    }
}
