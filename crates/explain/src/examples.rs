//! The built-in examples. Each is a configuration that has been applied, and an edit of it.

use planwalk_fix::Simulator;
use planwalk_lang::Gather;
use planwalk_view::{Example, Scenario, ViewKind};
use serde::Deserialize;

/// What `www/examples/examples.json` says about one.
#[derive(Deserialize)]
struct Listed {
    name: String,
    title: String,
    summary: String,
    view: ViewKind,
    compare_with: Option<String>,
    /// Settings for the second run.
    #[serde(default)]
    scenario: Scenario,
}

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        &[$((
            $name,
            include_str!(concat!("../../../www/examples/", $name, "/before.tf")),
            include_str!(concat!("../../../www/examples/", $name, "/after.tf")),
        )),*]
    };
}

const SOURCES: &[(&str, &str, &str)] = sources![
    "cbd-remembered",
    "cbd-spreads",
    "count-churn",
    "cycle",
    "data-only",
    "delete-first",
    "delete-last",
    "for-each-steady",
    "name-clash",
    "on-call",
    "rename-race",
    "what-if-no-spread",
    "what-if-updates-first",
];

pub fn all(simulator: &dyn Simulator) -> Vec<Example> {
    let listed: Vec<Listed> =
        serde_json::from_str(include_str!("../../../www/examples/examples.json")).unwrap_or_default();
    let build = |Listed { name, title, summary, view, compare_with, scenario }| {
        let (_, before, after) = SOURCES.iter().find(|(known, ..)| *known == name)?;
        let files = |text: &str| [("main.tf".to_owned(), text.to_owned())].into_iter().gather();
        let first = Scenario { files: files(before), ..scenario };
        let scenario = Scenario { files: files(after), ..simulator.apply(&first)? };
        Some(Example { name, title, summary, view, history: vec![first], scenario, compare_with })
    };
    listed.into_iter().filter_map(build).collect()
}
