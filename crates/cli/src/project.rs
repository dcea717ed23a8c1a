//! Gathers what the arguments name: the configuration's folder, the prior state and the settings.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use petgraph::graph::NodeIndex;
use planwalk_core::order::Step;
use planwalk_core::provider::Catalog;
use planwalk_core::{FileSystem, Input, Plan};
use planwalk_explain::{Planned, Run, StateFile, Unknown};
use planwalk_lang::Diagnostic;
use planwalk_view::{Behaviour, RemoteApi, RunMode, Scenario, ScheduleOptions, Tone};

use crate::arguments::{ProjectArguments, Variable, WhatIf};
use crate::disk::{Disk, read_input};
use crate::reasons::Citer;
use crate::{FAILURE, Shell};

const STATE: &str = "terraform.tfstate";

pub struct Project {
    /// A scenario without its files and state, which stay on disk and in `state`.
    pub settings: Scenario,
    /// The variables of the environment and the command line.
    pub inputs: Vec<Input>,
    pub disk: Rc<Disk>,
    pub catalog: Rc<dyn Catalog>,
    pub state: Rc<StateFile>,
    /// Where the state is or would be.
    pub state_path: PathBuf,
}

impl Project {
    pub fn open(arguments: &ProjectArguments, shell: &mut Shell) -> Result<Self> {
        let dir = arguments.dir.clone().unwrap_or_default();
        let root = shell.folder.join(&dir);
        ensure!(
            !root.is_file(),
            "{} is a file. Name its folder, or give it with --state or --plan.",
            dir.display()
        );
        let root =
            root.canonicalize().with_context(|| format!("Cannot open the folder {}", dir.display()))?;

        let mut settings = Scenario { workspace: workspace(&root, shell), ..Scenario::default() };
        let local_state =
            settings.workspace.as_ref().map_or(STATE.into(), |name| format!("{STATE}.d/{name}/{STATE}"));
        let state_name = arguments.state.clone().unwrap_or_else(|| dir.join(local_state));
        let plan =
            arguments.plan.as_ref().map(|path| read(shell, path).map(|bytes| (path, bytes))).transpose()?;
        let is_saved = plan.as_ref().is_some_and(|(_, bytes)| planwalk_import::is_saved_plan(bytes));
        ensure!(
            !is_saved || arguments.state.is_none(),
            "A saved plan holds its own state, so leave out --state."
        );
        let mut state = match read_input(&shell.folder, &state_name) {
            _ if is_saved => Vec::new(),
            Err(error) if error.kind() == ErrorKind::NotFound && arguments.state.is_none() => Vec::new(),
            result => result.with_context(|| format!("Cannot read {}", state_name.display()))?,
        };

        let mut inputs = Vec::new();
        if let Some((path, bytes)) = &plan {
            settings.state =
                String::from_utf8(state).with_context(|| format!("{} is not UTF-8", state_name.display()))?;
            let notes = planwalk_import::add_plan(bytes, &mut settings)
                .map_err(|error| anyhow!("{}: {error}", path.display()))?;
            notes.iter().try_for_each(|note| shell.err.line(Tone::Comment, note))?;
            state = std::mem::take(&mut settings.state).into_bytes();
        } else {
            inputs = self::inputs(arguments, shell, &root)?;
            settings.run.targets = arguments.target.clone();
            settings.run.replace = arguments.replace.clone();
            settings.run.mode = match (arguments.destroy, arguments.refresh_only) {
                (true, _) => RunMode::Destroy,
                (_, true) => RunMode::RefreshOnly,
                _ => RunMode::Normal,
            };
        }
        add_behaviour(arguments, shell, &mut settings)?;
        let disk = Disk::new(root, std::mem::take(&mut settings.files).into_iter().collect(), is_saved);
        let shown_name = if is_saved { "tfstate in the plan".into() } else { state_name.to_string_lossy() };
        Ok(Self {
            settings,
            inputs,
            disk: Rc::new(disk),
            catalog: Rc::new(planwalk_catalog::Library::embedded()),
            state: StateFile::new(&shown_name, state),
            state_path: shell.folder.join(state_name),
        })
    }

    pub fn plan(&self) -> Run {
        Run::from_outside(&self.settings, self.disk.clone(), self.state.clone(), &self.inputs, &self.catalog)
    }

    /// Plans and goes on with `proceed`, or prints why there is no plan.
    pub fn with_plan(
        &self,
        shell: &mut Shell,
        proceed: impl FnOnce(&Planned, &Citer, &mut Shell) -> Result<u8>,
    ) -> Result<u8> {
        let run = self.plan();
        let citer = Citer(&run);
        let status = match &run.outcome {
            Ok(planned) => proceed(planned, &citer, shell)?,
            Err(failure) => citer.print_failure(&mut shell.err, failure).map(|()| FAILURE)?,
        };
        shell.dispose(run);
        Ok(status)
    }

    /// The plan's own warnings, and what planwalk could not know, with the flags that tell it.
    pub fn warnings(&self, planned: &Planned) -> Vec<Diagnostic> {
        let plan = &planned.plan;
        let backend =
            plan.config.root().declarations.settings.backend.as_ref().filter(|_| self.state.bytes.is_empty());
        let no_state = backend.map(|(kind, span)| {
            let detail = format!(
                "The state is kept by `{kind}`, which planwalk does not read, so everything looks new."
            );
            let hint = "Run `terraform state pull | planwalk plan --state -`.";
            Diagnostic::warning("There is no prior state here", detail).at(*span).hint(hint)
        });
        let unknown = |unknown| match unknown {
            Unknown::UpdateOrReplace { resource_type, attribute, span } => {
                let name = format!("{resource_type}.{attribute}");
                let detail = "planwalk does not know what the provider does when this changes. The plan shows an update.";
                let hint = format!(
                    "Pass --answer {name}=update or --answer {name}=replace, or a saved plan with --plan."
                );
                Some(Diagnostic {
                    span,
                    ..Diagnostic::warning(format!("Update or replace? {name}"), detail).hint(hint)
                })
            }
            // The plan warns of these itself.
            Unknown::DataValue { .. } => None,
        };
        no_state
            .into_iter()
            .chain(plan.warnings.iter().cloned())
            .chain(planned.unknowns().into_iter().filter_map(unknown))
            .collect()
    }

    pub fn has_configuration(&self) -> bool {
        self.disk.list("").into_iter().flatten().any(|entry| planwalk_import::is_configuration(&entry.name))
    }
}

pub fn find_step(plan: &Plan, id: &str) -> Result<(NodeIndex, Step)> {
    plan.order.steps().find(|(_, step)| plan.step_id(*step) == id).with_context(|| {
        let ids: Vec<_> = plan.order.steps().map(|(_, step)| plan.step_id(step)).collect();
        let example =
            planwalk_lang::nearest(id, ids.iter().map(String::as_str)).or(ids.first().map(String::as_str));
        format!(
            "The plan has no step `{id}`.{}",
            example.map(|it| format!(" It has, for one, `{it}`.")).unwrap_or_default()
        )
    })
}

fn read(shell: &Shell, path: &Path) -> Result<Vec<u8>> {
    read_input(&shell.folder, path).with_context(|| format!("Cannot read {}", path.display()))
}

/// The selected workspace, unless it is the default one.
fn workspace(root: &Path, shell: &Shell) -> Option<String> {
    let named = shell.variables.get("TF_WORKSPACE").filter(|name| !name.is_empty()).cloned();
    let name = named.or_else(|| fs::read_to_string(root.join(".terraform/environment")).ok())?;
    Some(name.trim().to_owned()).filter(|name| !name.is_empty() && name != "default")
}

fn inputs(arguments: &ProjectArguments, shell: &Shell, root: &Path) -> Result<Vec<Input>> {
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

fn add_behaviour(arguments: &ProjectArguments, shell: &Shell, settings: &mut Scenario) -> Result<()> {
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
        let bytes = read(shell, path)?;
        settings.api.rules = serde_json::from_slice(planwalk_import::without_bom(&bytes))
            .with_context(|| format!("{} is not a JSON list of rules", path.display()))?;
    }
    Ok(())
}
