//! The blocks of code that describe one run: its files, its state and its options.

use planwalk_view::{Files, Scenario, ViewKind};
use serde_json::{Map, Value};

pub const OPTIONS: &str = "options";
pub const STATE: &str = "terraform.tfstate";
/// In place of a block's language, this says that the file is gone.
pub const REMOVED: &str = "removed";

/// The run after `previous`, before any block changes it. Its state is not known until that one is applied.
pub fn next(previous: &Scenario) -> Scenario {
    let applied = previous.after_apply(String::new().into());
    Scenario { applied_files: Default::default(), applied_variables: Default::default(), ..applied }
}

pub fn fields(scenario: &Scenario) -> Map<String, Value> {
    serde_json::to_value(scenario).and_then(serde_json::from_value).expect("a scenario is a JSON object")
}

/// A run while its blocks are read. It stays JSON, so that a block costs no more than its own length.
pub struct Draft {
    files: Files,
    fields: Map<String, Value>,
}

impl Draft {
    pub fn new(mut run: Scenario) -> Self {
        let files = std::mem::take(&mut run.files);
        Self { files, fields: fields(&run) }
    }

    /// Takes in a block that is headed `language name`.
    pub fn add_block(
        &mut self,
        view: &mut ViewKind,
        (language, name): (&str, &str),
        text: String,
    ) -> Result<(), String> {
        match (language, name) {
            (REMOVED, _) => {
                drop(self.files.remove(name).ok_or(format!("there is no file {name} to remove"))?)
            }
            (_, OPTIONS) => self.add_options(view, &text)?,
            (_, STATE) => drop(self.fields.insert("state".to_owned(), text.into())),
            _ => drop(self.files.insert(name.to_owned(), text)),
        }
        Ok(())
    }

    /// Options are the lesson's `view`, and fields of a scenario. Each replaces the run's own, but files add up.
    fn add_options(&mut self, view: &mut ViewKind, text: &str) -> Result<(), String> {
        let invalid = |error| format!("the options are not valid: {error}");
        let mut options: Map<String, Value> = serde_json::from_str(text).map_err(invalid)?;
        if let Some(chosen) = options.remove("view") {
            *view = serde_json::from_value(chosen).map_err(invalid)?;
        }
        if let Some(name) = options.keys().find(|name| !self.fields.contains_key(*name)) {
            return Err(format!("there is no option {name:?}"));
        }
        let alone: Scenario = serde_json::from_value(options.clone().into()).map_err(invalid)?;
        self.files.extend(alone.files);
        self.fields.extend(options);
        Ok(())
    }

    pub fn finish(self) -> Scenario {
        let run = serde_json::from_value(self.fields.into()).expect("each field was checked as it came");
        Scenario { files: self.files, ..run }
    }
}
