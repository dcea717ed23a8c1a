//! Checks that real Terraform, given a state that planwalk simulated, plans no change.

use anyhow::Result;
use serde_json::Value;

use crate::case::{self, Command};
use crate::recording::{changes_of, steps_of};
use crate::sandbox::Sandbox;
use crate::terraform::{Terraform, succeed};

/// A configuration just after planwalk applied all of it without a failure.
pub struct Settled {
    pub round: usize,
    pub sandbox: Sandbox,
    /// The flags that set variables.
    pub flags: Vec<String>,
}

/// Plays a case in planwalk alone, each round on the state that the one before simulated.
pub fn settled_rounds(case: &str) -> Result<Vec<Settled>> {
    let mut settled = Vec::new();
    let mut state = String::new();
    for (round, command) in (1..).zip(case::parse(case)?.into_iter().filter(Command::is_round)) {
        let (answer, next) = Sandbox::new(&command.files, &state)?.simulate(&command.flags)?;
        state = next.unwrap_or(state);
        let is_whole = command.flags.iter().step_by(2).all(|flag| flag == "--var" || flag == "--replace");
        if answer.status == 0 && is_whole {
            let flags =
                command.flags.chunks(2).filter(|pair| pair[0] == "--var").flatten().cloned().collect();
            settled.push(Settled { round, sandbox: Sandbox::new(&command.files, &state)?, flags });
        }
    }
    Ok(settled)
}

/// The steps that Terraform still plans, for each round that planwalk settled.
pub fn hand_over(terraform: &Terraform, case: &str) -> Result<Vec<String>> {
    let mut differences = Vec::new();
    for Settled { round, sandbox, flags } in settled_rounds(case)? {
        succeed(&mut terraform.init(sandbox.path()))?;
        succeed(terraform.command(sandbox.path(), &["plan", "-out=saved.tfplan"]).args(flags))?;
        let shown = succeed(&mut terraform.command(sandbox.path(), &["show", "-json", "saved.tfplan"]))?;
        let steps = steps_of(&changes_of(&serde_json::from_slice::<Value>(&shown.stdout)?));
        differences
            .extend(steps.iter().map(|step| format!("after round {round}, Terraform still plans: {step}")));
    }
    Ok(differences)
}
