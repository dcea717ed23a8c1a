//! Runs a case through a real binary and records what it did in each round.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{self, Output};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::case::{self, Command, Files};
use crate::dot;
use crate::order::{self, Waits};
use crate::recording::{self, Error, Recording, Round, text};
use crate::terraform::{Terraform, events, printed, succeed};

/// These make runs of a fraction of a second cheaper, and change no result.
const THRIFT: [(&str, &str); 3] = [("GOGC", "800"), ("GOMAXPROCS", "1"), ("TF_DISABLE_PLUGIN_TLS", "1")];

pub fn record(terraform: &Terraform, case: &str) -> Result<Recording> {
    let scratch = tempfile::tempdir()?;
    let mut workspace = Workspace { terraform, folder: scratch.path(), files: Files::new(), installed: None };
    let mut rounds = Vec::new();
    let mut last_state = Value::Null;
    for command in case::parse(case)? {
        workspace.write(&command.files)?;
        if !command.is_round() {
            succeed(workspace.command(&[&command.verb]).args(&command.flags))?;
            continue;
        }
        let prior = workspace.state()?;
        let mut round = workspace.round(&command)?;
        round.prior = (prior != last_state).then(|| prior.clone());
        last_state = round.state.clone().unwrap_or(prior);
        rounds.push(round);
    }
    Ok(Recording { terraform: terraform.version.clone(), rounds })
}

struct Workspace<'a> {
    terraform: &'a Terraform,
    folder: &'a Path,
    files: Files,
    /// The lines on modules and requirements as they stood at the last `init`.
    installed: Option<Vec<String>>,
}

impl Workspace<'_> {
    fn command(&self, words: &[&str]) -> process::Command {
        let mut command = self.terraform.command(self.folder, words);
        command.envs(THRIFT);
        command
    }

    fn write(&mut self, files: &Files) -> Result<()> {
        for path in self.files.keys().filter(|&path| !files.contains_key(path)) {
            fs::remove_file(self.folder.join(path))?;
        }
        self.files = files.clone();
        case::lay_out(files, self.folder)
    }

    fn state(&self) -> Result<Value> {
        let bytes = fs::read(self.folder.join("terraform.tfstate")).unwrap_or_default();
        let mut state = if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes)? };
        for resource in state.get_mut("resources").and_then(Value::as_array_mut).into_iter().flatten() {
            let objects = resource["instances"].as_array_mut().into_iter().flatten();
            objects
                .filter_map(|object| object["attributes"].as_object_mut())
                .for_each(recording::omit_key_material);
        }
        Ok(state)
    }

    /// The output of `plan`, or of `init` if that fails. `init` runs only when modules or requirements have changed, or to
    /// make sure that a failure is not for want of it.
    fn plan(&mut self, flags: &[String]) -> Result<Output> {
        let lines = self.files.values().flat_map(|file| file.lines().map(str::trim));
        let calls = lines.filter(|line| {
            ["module", "source", "version"].iter().any(|word| line.contains(word))
                && !line.contains("module.")
        });
        let calls = Some(calls.map(str::to_owned).collect());
        let mut plan = self.command(&["plan", "-json", "-out=saved.tfplan"]);
        plan.args(flags);
        if self.installed == calls {
            let planned = plan.output()?;
            if !has_failed(&planned) {
                return Ok(planned);
            }
        }
        let ready = self.terraform.init(self.folder).envs(THRIFT).output()?;
        if !ready.status.success() {
            return Ok(ready);
        }
        self.installed = calls;
        Ok(plan.output()?)
    }

    fn round(&mut self, command: &Command) -> Result<Round> {
        let planned = self.plan(&command.flags)?;
        if has_failed(&planned) {
            return Ok(Round { errors: Some(logged_errors(&planned)?), ..Round::default() });
        }
        let plan: Value =
            serde_json::from_slice(&succeed(&mut self.command(&["show", "-json", "saved.tfplan"]))?.stdout)?;
        let changes = recording::changes_of(&plan);
        let targeted = command.flags.iter().any(|flag| flag.trim_start_matches('-').starts_with("target"));
        let closed = self.steady_order(&recording::steps_of(&changes), targeted)?;
        let mut round = Round {
            changes: Some(changes),
            outputs: Some(recording::outputs_of(&plan)),
            order: closed.as_ref().map(order::reduction),
            ..Round::default()
        };
        if command.verb == "apply" {
            let applied = self.command(&["apply", "-json", "saved.tfplan"]).output()?;
            let log = events(&applied);
            if let Some(closed) = &closed {
                confirm_by_apply(closed, &log)?;
            }
            if !applied.status.success() {
                round.failed =
                    log.iter().filter(|event| event["type"] == "apply_errored").map(logged_step).collect();
                round.failed.sort();
                round.apply_errors = Some(logged_errors(&applied)?);
            }
            round.state = Some(self.state()?);
        }
        Ok(round)
    }

    /// `None` where the order differs from run to run. Only the waits of deletes can, so other plans are read once.
    fn steady_order(&self, steps: &BTreeSet<String>, targeted: bool) -> Result<Option<Waits>> {
        if steps.is_empty() || (steps.len() == 1 && !targeted) {
            return Ok(Some(order::closure(&Waits::new(), steps)));
        }
        let first = self.read_order(steps, targeted)?;
        let may_vary = first.is_some() && steps.iter().any(|step| step.starts_with("delete"));
        Ok(if may_vary && first != self.read_order(steps, targeted)? { None } else { first })
    }

    /// `None` where Terraform breaks a cycle between providers, since it drops an arbitrary edge.
    fn read_order(&self, steps: &BTreeSet<String>, targeted: bool) -> Result<Option<Waits>> {
        let drawn = succeed(self.command(&["graph", "-plan=saved.tfplan"]).env("TF_LOG_CORE", "debug"))?;
        if String::from_utf8_lossy(&drawn.stderr).contains("skipping inter-provider edge") {
            return Ok(None);
        }
        let graph = dot::waits(&String::from_utf8(drawn.stdout)?, steps);
        let (present, missing): (BTreeSet<_>, _) =
            steps.iter().cloned().partition(|step| graph.contains_key(step));
        ensure!(targeted || missing.is_empty(), "steps without a node in Terraform's graph: {missing:?}");
        Ok(Some(order::closure(&graph, &present)))
    }
}

fn logged_step(event: &Value) -> String {
    format!("{} {}", text(&event["hook"]["action"]), text(&event["hook"]["resource"]["addr"]))
}

/// With a faulty variable file, `plan` reports the error, goes on without the file, and exits with 0.
fn has_failed(output: &Output) -> bool {
    !output.status.success() || events(output).iter().any(|event| event["diagnostic"]["severity"] == "error")
}

fn logged_errors(output: &Output) -> Result<Vec<Error>> {
    let mut errors = recording::errors_of(events(output).iter().map(|event| &event["diagnostic"]));
    ensure!(!errors.is_empty(), "Terraform failed without a diagnostic: {}", printed(output));
    if errors.iter().any(|error| error.at.is_some()) {
        errors.retain(|error| error.at.is_some());
    }
    Ok(errors)
}

/// Fails if the real apply started a step before the end of one that the graph puts first.
fn confirm_by_apply(closed: &Waits, log: &[Value]) -> Result<()> {
    // The log names deposed objects by address alone, so those addresses prove nothing.
    let blurred: BTreeSet<_> =
        closed.keys().filter_map(|step| Some(step.split_once(" (deposed ")?.0)).collect();
    let timeline: Vec<_> = log
        .iter()
        .filter(|event| event["type"] == "apply_start" || event["type"] == "apply_complete")
        .map(|event| (event["type"] == "apply_complete", logged_step(event)))
        .filter(|(_, step)| !blurred.contains(step.as_str()))
        .collect();
    let mut unfinished: BTreeSet<_> = timeline.iter().map(|(_, step)| step).collect();
    for (ended, step) in &timeline {
        if *ended {
            unfinished.remove(step);
        } else if let Some(late) =
            closed.get(step).into_iter().flatten().find(|&other| unfinished.contains(other))
        {
            bail!("{step} started before {late} ended");
        }
    }
    Ok(())
}
