//! The blocks of code that describe one run: its files, its state and its options.

use planwalk_view::{Scenario, ViewKind};
use serde_json::{Map, Value};

pub const OPTIONS: &str = "options";
pub const STATE: &str = "terraform.tfstate";
/// In place of a block's language, this says that the file is gone.
pub const REMOVED: &str = "removed";

/// The run after `previous`, before any block changes it. Its state is not known until that one is applied.
pub fn next(previous: &Scenario) -> Scenario {
    let applied = previous.after_apply(String::new());
    Scenario { applied_files: Default::default(), applied_variables: Default::default(), ..applied }
}

/// Takes in a block that is headed `language name`.
pub fn add_block(
    run: &mut Scenario,
    view: &mut ViewKind,
    (language, name): (&str, &str),
    text: String,
) -> Result<(), String> {
    match (language, name) {
        (REMOVED, _) => drop(run.files.remove(name).ok_or(format!("there is no file {name} to remove"))?),
        (_, OPTIONS) => add_options(run, view, &text)?,
        (_, STATE) => run.state = text,
        _ => drop(run.files.insert(name.to_owned(), text)),
    }
    Ok(())
}

pub fn fields(scenario: &Scenario) -> Map<String, Value> {
    serde_json::to_value(scenario).and_then(serde_json::from_value).expect("a scenario is a JSON object")
}

/// Options are fields of a scenario, each of which replaces the run's own, and the lesson's `view`.
fn add_options(run: &mut Scenario, view: &mut ViewKind, text: &str) -> Result<(), String> {
    let invalid = |error| format!("the options are not valid: {error}");
    let mut files = std::mem::take(&mut run.files);
    let mut all = fields(run);
    for (name, value) in serde_json::from_str::<Map<_, _>>(text).map_err(invalid)? {
        match all.get_mut(&name) {
            Some(field) => *field = value,
            None if name == "view" => *view = serde_json::from_value(value).map_err(invalid)?,
            None => return Err(format!("there is no option {name:?}")),
        }
    }
    *run = serde_json::from_value(all.into()).map_err(invalid)?;
    files.append(&mut run.files);
    run.files = files;
    Ok(())
}
