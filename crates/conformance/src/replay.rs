//! Replays a recorded case through planwalk, and lists where it differs.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::case::{self, Command};
use crate::compare;
use crate::recording::{self, Entries, Recording, Round};
use crate::sandbox::Sandbox;

/// Of all but the first, only actions and order are compared.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Product {
    Terraform,
    #[value(name = "opentofu")]
    OpenTofu,
    #[value(name = "terraform-0.12")]
    Terraform012,
}

impl Product {
    /// What a recording has in place of `case` at the end of its name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Terraform => "json",
            Self::OpenTofu => "opentofu.json",
            Self::Terraform012 => "terraform-0.12.json",
        }
    }

    /// As `--behaves-like` takes it.
    pub fn name(self) -> &'static str {
        self.extension().strip_suffix(".json").unwrap_or("terraform")
    }
}

pub fn replay_file(case: &Path, recorded_by: Product, behave_like: Product) -> Result<Vec<String>> {
    let recording = Recording::read(&case.with_extension(recorded_by.extension()))?;
    replay(&fs::read_to_string(case)?, &recording, behave_like)
}

/// Each round starts from the state that the real binary wrote, so one fault does not spread. The states of 0.12
/// hold stand-ins, so there each round starts from the state that planwalk simulated.
fn replay(case: &str, recording: &Recording, product: Product) -> Result<Vec<String>> {
    let commands: Vec<_> = case::parse(case)?.into_iter().filter(Command::is_round).collect();
    ensure!(
        commands.len() == recording.rounds.len(),
        "the recording has another number of rounds than the case"
    );
    let mut differences = Vec::new();
    let mut prior = Value::Null;
    for ((number, mut command), expected) in (1..).zip(commands).zip(&recording.rounds) {
        command.flags.push(format!("--behaves-like={}", product.name()));
        prior = expected.prior.clone().unwrap_or(prior);
        let found = round(command.clone(), &prior, expected, product)
            .unwrap_or_else(|error| vec![format!("{error:#}")]);
        differences.extend(found.into_iter().map(|difference| format!("round {number}: {difference}")));
        prior = expected.state.clone().unwrap_or(prior);
        if product == Product::Terraform012
            && let (_, Some(next)) = sandbox(&command, &prior)?.simulate(&command.flags)?
        {
            prior = serde_json::from_str(&next)?;
        }
    }
    Ok(differences)
}

fn round(mut command: Command, prior: &Value, expected: &Round, product: Product) -> Result<Vec<String>> {
    let sandbox = sandbox(&command, prior)?;
    let (status, plan) = sandbox.plan(&command.flags)?;
    let (Some(changes), Some(outputs)) = (&expected.changes, &expected.outputs) else {
        return Ok(compare::refusal(expected, status, &plan));
    };
    ensure!(status == 0, "unexpected errors: {}", plan["diagnostics"]);

    let mut differences = match product {
        Product::Terraform => compare::entries("change", changes, &recording::changes_of(&plan)),
        _ => compare::entries("change", &actions(changes), &actions(&recording::changes_of(&plan))),
    };
    if let Some(order) = expected.order.as_ref().filter(|_| differences.is_empty()) {
        differences = compare::order(order, &compare::waits_of(&plan));
    }
    if product != Product::Terraform {
        return Ok(differences);
    }
    differences.extend(compare::entries("output", outputs, &recording::outputs_of(&plan)));

    if let Some(state) = expected.state.as_ref().filter(|_| differences.is_empty()) {
        command.flags.extend(expected.failed.iter().map(|step| format!("--fail={step}")));
        match sandbox.simulate(&command.flags)? {
            (answer, Some(next)) if answer.status == u8::from(expected.apply_errors.is_some()) => {
                differences = compare::states(state, &serde_json::from_str(&next)?, prior);
            }
            (answer, _) => bail!(
                "simulate: exit {}, expected {:?}: {}",
                answer.status,
                expected.apply_errors,
                answer.err
            ),
        }
    }
    Ok(differences)
}

fn sandbox(command: &Command, prior: &Value) -> Result<Sandbox> {
    Sandbox::new(&command.files, &if prior.is_null() { String::new() } else { format!("{prior:#}") })
}

fn actions(changes: &Entries) -> Entries {
    changes.iter().map(|(name, change)| (name.clone(), change["actions"].clone())).collect()
}
