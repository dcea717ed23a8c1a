//! Records actions and order with Terraform 0.12.
//!
//! That release has no `terraform_data`, and its null provider cannot update in place. So `time_sleep` stands in:
//! it updates when its duration changes, and is replaced when its triggers do.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::case;
use crate::recording::{self, Entries, Error, Recording, Round};
use crate::terraform::{Terraform, printed, succeed};
use crate::{dot, order};

const REAL: &str = "terraform_data";
const STAND_IN: &str = "time_sleep";

/// Every command of the case must be an `apply`, and each argument of a `terraform_data` must fit on a line.
pub fn record(terraform: &Terraform, case: &str) -> Result<Recording> {
    let scratch = tempfile::tempdir()?;
    let mut rounds = Vec::new();
    for mut command in case::parse(case)? {
        ensure!(command.verb == "apply", "only `apply` can be recorded with Terraform 0.12");
        command.files.values_mut().for_each(|text| *text = with_stand_ins(text));
        case::lay_out(&command.files, scratch.path())?;
        rounds.push(round(terraform, scratch.path(), &command.flags)?);
    }
    Ok(Recording { terraform: terraform.version.clone(), rounds })
}

fn round(terraform: &Terraform, folder: &Path, flags: &[String]) -> Result<Round> {
    let run = |words: &[&str]| {
        Ok::<_, anyhow::Error>(String::from_utf8(succeed(&mut terraform.command(folder, words))?.stdout)?)
    };
    run(&["init", &terraform.plugin_flag()])?;
    succeed(terraform.command(folder, &["plan", "-out=saved.tfplan"]).args(flags))?;
    let plan: Value =
        serde_json::from_str(&run(&["show", "-json", "saved.tfplan"])?.replace(STAND_IN, REAL))?;
    let actions = |(name, change): (String, Value)| (name, json!({"actions": change["actions"]}));
    let changes: Entries = recording::changes_of(&plan).into_iter().map(actions).collect();

    let drawn = terraform.command(folder, &["graph", "-type=apply", "saved.tfplan"]).output()?;
    let graph = String::from_utf8(drawn.stdout)?.replace(STAND_IN, REAL);
    // This release finds a cycle between steps only when it applies.
    let applied = terraform.command(folder, &["apply", "-no-color", "saved.tfplan"]).output()?;
    if !applied.status.success() {
        ensure!(printed(&applied).contains("Error: Cycle"), "{}", printed(&applied));
        return Ok(Round {
            errors: Some(vec![Error { summary: "Cycle".into(), at: None }]),
            ..Round::default()
        });
    }
    let steps = recording::steps_of(&changes);
    let graph = dot::waits(&graph, &steps);
    ensure!(steps.iter().all(|step| graph.contains_key(step)), "a step has no node in {graph:?}");
    let order = order::reduction(&order::closure(&graph, &steps));
    Ok(Round {
        changes: Some(changes),
        outputs: Some(Entries::new()),
        order: Some(order),
        ..Round::default()
    })
}

fn with_stand_ins(text: &str) -> String {
    let line = |line: &str| {
        let code = line.split(" #").next().unwrap_or(line);
        match code.split_once('=').map(|(name, value)| (name.trim(), value)) {
            Some(("input", value)) => format!(
                "destroy_duration = \"0.${{parseint(substr(md5(jsonencode({value})), 0, 6), 16)}}ms\"\n"
            ),
            Some(("triggers_replace", value)) => format!("triggers = {{ value = jsonencode({value}) }}\n"),
            _ if code.starts_with(&format!("resource \"{REAL}\"")) => {
                let (head, rest) = code.split_once('{').unwrap_or((code, ""));
                format!("{head}{{\ncreate_duration = \"1ms\"\n{rest}\n")
            }
            _ => format!("{code}\n"),
        }
    };
    text.lines().map(line).collect::<String>().replace(REAL, STAND_IN)
}
