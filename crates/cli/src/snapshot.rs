//! A project as a scenario that stands alone, for the page.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use planwalk_core::config::layout::automatic_rank;
use planwalk_core::{Config, FileSystem, Input, Sources};
use planwalk_view::Scenario;

use crate::project::Project;

impl Project {
    /// It holds the files that planning reads, and no others.
    pub fn scenario(&self) -> Result<Scenario> {
        drop(self.plan());
        self.snapshot()
    }

    /// The same, for a project that has been planned already.
    pub fn snapshot(&self) -> Result<Scenario> {
        // A plan that fails early has not read these, and the user needs them once the fault is mended.
        let in_root = self.disk.list("").into_iter().flatten().map(|entry| entry.name);
        let named = self
            .inputs
            .iter()
            .filter_map(|input| if let Input::File { path } = input { Some(path.clone()) } else { None });
        in_root.filter(|path| is_automatic(path)).chain(named).for_each(|path| drop(self.disk.read(&path)));
        let mut scenario = self.settings.clone();
        scenario.state = str::from_utf8(self.state.bytes())
            .with_context(|| format!("{} is not UTF-8", self.state.name))?
            .into();
        for (path, bytes) in self.disk.files_read() {
            if planwalk_import::comes_from_plan(&path) || str::from_utf8(&bytes).is_ok() {
                let text = str::from_utf8(&bytes).with_context(|| format!("{path} is not UTF-8"))?;
                scenario.files.insert(path, text.into());
            }
        }
        self.add_variables(&mut scenario);
        if !scenario.saved_changes.is_empty() {
            scenario.saved_for = scenario.fingerprint();
        }
        Ok(scenario)
    }

    /// In a scenario, values beat files. So a value is left out where a file beats it on the command line.
    fn add_variables(&self, scenario: &mut Scenario) {
        let config = Config::load(&Sources::new(self.disk.clone())).ok();
        let declared = |name: &str| {
            config.iter().flat_map(|it| it.root().declarations.variables()).any(|it| &*it.name == name)
        };
        let automatic: BTreeSet<_> = scenario
            .files
            .keys()
            .filter(|path| is_automatic(path))
            .flat_map(|path| names_set(scenario, path))
            .collect();
        for input in &self.inputs {
            match input {
                Input::Environment { name, .. } if !declared(name) || automatic.contains(name) => {}
                Input::Environment { name, text } | Input::Flag { name, text } => {
                    scenario.variables.insert(name.clone(), text.clone());
                }
                Input::File { path } => {
                    for name in names_set(scenario, path) {
                        scenario.variables.remove(&name);
                    }
                    scenario.variable_files.push(path.clone());
                }
            }
        }
    }
}

fn is_automatic(path: &str) -> bool {
    automatic_rank(path).is_some()
}

fn names_set(scenario: &Scenario, path: &str) -> Vec<String> {
    let names = scenario.files.get(path).map(|text| planwalk_explain::names_set(path, text));
    names.iter().flatten().map(ToString::to_string).collect()
}
