//! Replays the recordings of real providers under tests/conformance/providers. The values that an API
//! fills in cannot be known here, so these compare decisions and order rather than whole objects.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};
use planwalk_conformance::case::{self, Command};
use planwalk_conformance::compare;
use planwalk_conformance::recording::{self, Entries, Recording, Round, items};
use planwalk_conformance::sandbox::Sandbox;
use serde_json::{Value, json};

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/providers");
    let trial = |path: std::path::PathBuf| {
        Trial::test(path.file_stem().unwrap().to_string_lossy().into_owned(), move || {
            let differences = replay(&path)?;
            if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
        })
    };
    libtest_mimic::run(
        &Arguments::from_args(),
        case::find(&[folder]).unwrap().into_iter().map(trial).collect(),
    )
    .exit();
}

fn replay(path: &Path) -> Result<Vec<String>> {
    let recording = Recording::read(&path.with_extension("json"))?;
    let commands = case::parse(&fs::read_to_string(path)?)?;
    ensure!(commands.len() == recording.rounds.len(), "the case has changed since it was recorded");
    let mut state = String::new();
    let mut differences = Vec::new();
    for ((number, command), expected) in (1..).zip(&commands).zip(&recording.rounds) {
        let found = round(command, &state, expected).unwrap_or_else(|error| vec![format!("{error:#}")]);
        differences.extend(found.into_iter().map(|difference| format!("round {number}: {difference}")));
        state = expected.state.as_ref().map_or(state, Value::to_string);
    }
    Ok(differences)
}

fn round(command: &Command, state: &str, expected: &Round) -> Result<Vec<String>> {
    let sandbox = Sandbox::new(&command.files, state)?;
    let (status, plan) = sandbox.plan(&command.flags)?;
    let Some(changes) = &expected.changes else { return Ok(compare::refusal(expected, status, &plan)) };
    ensure!(status == 0, "unexpected errors: {}", plan["diagnostics"]);
    let mut differences =
        compare::entries("change", &decisions(changes), &decisions(&recording::changes_of(&plan)));
    differences.extend(compare::entries(
        "output",
        &expected.outputs.clone().unwrap_or_default(),
        &recording::outputs_of(&plan),
    ));
    if differences.is_empty() {
        differences = compare::order(expected.order.as_ref().context("no order")?, &compare::waits_of(&plan));
    }
    let undecided = items(&plan["resource_changes"])
        .iter()
        .filter(|it| !items(&it["change"]["undecided_paths"]).is_empty());
    differences.extend(undecided.map(|change| format!("{} is undecided", change["address"])));

    let next = sandbox.simulate(&command.flags)?.1.context("simulate wrote no state")?;
    let (status, again) = Sandbox::new(&command.files, &next)?.plan(&command.flags)?;
    ensure!(status == 0, "errors after the simulated apply: {}", again["diagnostics"]);
    let left = recording::steps_of(&recording::changes_of(&again));
    differences.extend(left.iter().map(|step| format!("the simulated apply leaves {step} to do")));
    Ok(differences)
}

/// Terraform lists the causes of a replacement in no fixed order.
fn decisions(changes: &Entries) -> Entries {
    let decision = |change: &Value| {
        let mut causes: Vec<String> = items(&change["replace_paths"]).iter().map(Value::to_string).collect();
        causes.sort();
        json!([change["actions"], change["action_reason"], causes])
    };
    changes.iter().map(|(name, change)| (name.clone(), decision(change))).collect()
}
