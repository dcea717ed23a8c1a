//! The workspace, the variables and the behaviour that the flags and the environment ask for.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use planwalk_core::Input;
use planwalk_view::{Behaviour, RemoteApi, Scenario, ScheduleOptions};

use crate::Shell;
use crate::arguments::{ProjectArguments, Variable, WhatIf};

/// The selected workspace, unless it is the default one.
pub fn workspace(root: &Path, shell: &Shell) -> Option<String> {
    let named = shell.variables.get("TF_WORKSPACE").filter(|name| !name.is_empty()).cloned();
    let name = named.or_else(|| fs::read_to_string(root.join(".terraform/environment")).ok())?;
    Some(name.trim().to_owned()).filter(|name| !name.is_empty() && name != "default")
}

pub fn inputs(arguments: &ProjectArguments, shell: &Shell, root: &Path) -> Result<Vec<Input>> {
    let from_environment = shell.variables.iter().filter_map(|(name, text)| {
        Some(Ok(Input::Environment { name: name.strip_prefix("TF_VAR_")?.into(), text: text.clone() }))
    });
    let from_flag = |variable: &Variable| match variable.clone() {
        Variable::Value { name, text } => Ok(Input::Flag { name, text }),
        Variable::File(path) => {
            // Only the folder is resolved: the file's own name says which syntax it has, even if it is a link.
            let full = shell.folder.join(&path);
            let folder =
                full.parent().and_then(|folder| folder.canonicalize().ok()).filter(|_| full.is_file());
            let folder = folder.with_context(|| format!("There is no variable file {}.", path.display()))?;
            let relative = pathdiff::diff_paths(&folder, root)
                .unwrap_or(folder)
                .join(full.file_name().unwrap_or_default());
            Ok(Input::File { path: planwalk_core::normalize_path(&relative.to_string_lossy()) })
        }
    };
    from_environment.chain(arguments.variables.0.iter().map(from_flag)).collect()
}

pub fn add_behaviour(arguments: &ProjectArguments, shell: &Shell, settings: &mut Scenario) -> Result<()> {
    let given = &arguments.behaviour;
    settings.answers = arguments.answer.clone();
    settings.data_values.extend(arguments.data.iter().cloned());
    settings.run.allow_empty_apply = given.allow_empty_apply;
    settings.behaviour = Behaviour {
        like: given.behaves_like.unwrap_or(settings.behaviour.like),
        cbd_does_not_spread: given.what_if.contains(&WhatIf::CbdDoesNotSpread),
        updates_before_lone_deletes: given.what_if.contains(&WhatIf::UpdatesBeforeLoneDeletes),
    };
    settings.schedule = ScheduleOptions {
        parallelism: given.parallelism,
        seed: given.seed,
        failing: given.fail.clone(),
        held_back: given.hold_back.clone(),
    };
    settings.api = RemoteApi { enforced: given.enforce_api, rules: Vec::new() };
    if let Some(path) = &given.api_rules {
        let bytes = shell.read(path)?;
        settings.api.rules = serde_json::from_slice(planwalk_import::without_bom(&bytes))
            .with_context(|| format!("{} is not a JSON list of rules", path.display()))?;
    }
    Ok(())
}
