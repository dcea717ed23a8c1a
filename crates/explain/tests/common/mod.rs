#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_conformance::case::{self, Command};
use planwalk_conformance::recording::Recording;
use planwalk_core::provider::Catalog;
use planwalk_explain::{Engine, Replanner};
use planwalk_fix::Simulator;
use planwalk_view::{Outcome, Query, Request, Response, RunMode, Scenario};

pub fn catalog() -> Rc<dyn Catalog> {
    Rc::new(Library::embedded())
}

pub fn ask(scenario: &Scenario, query: Query) -> Response {
    Engine::new(Rc::new(Library::embedded())).answer(&Request { scenario: scenario.clone(), query })
}

pub fn outcome(scenario: &Scenario) -> Outcome {
    let Response::Outcome(outcome) = ask(scenario, Query::Picture) else { panic!("no outcome") };
    *outcome
}

pub fn example(name: &str) -> Scenario {
    let Response::Examples(all) = ask(&Scenario::default(), Query::Examples) else { panic!("no examples") };
    all.into_iter().find(|example| example.name == name).unwrap().scenario
}

/// `before` applied to an empty state, and then edited into `after`.
pub fn edited(before: &str, after: &str) -> Scenario {
    let files =
        |text: &str| case::parse(&format!("-- main.tf --\n{text}\n$ plan\n")).unwrap().remove(0).files;
    let applied = Replanner::new(catalog()).apply(&Scenario { files: files(before), ..Scenario::default() });
    Scenario { files: files(after), ..applied.expect("the first configuration plans") }
}

pub fn cases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/cases")
}

/// Every round of the recorded cases in these groups, with the state that Terraform wrote before it.
pub fn recorded_rounds(groups: &[&str]) -> Vec<(String, Scenario)> {
    let mut found = Vec::new();
    for path in
        case::find(&groups.iter().map(|group| cases_folder().join(group)).collect::<Vec<_>>()).unwrap()
    {
        let commands = case::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let rounds = Recording::read(&path.with_extension("json")).unwrap().rounds;
        let mut last = Scenario::default();
        for (number, (command, round)) in commands.iter().filter(|it| it.is_round()).zip(rounds).enumerate() {
            let text = |state: serde_json::Value| {
                if state.is_null() { String::new() } else { format!("{state:#}") }.into()
            };
            last.state = round.prior.map_or(last.state, text);
            let scenario = with_command(&last, command);
            if let Some(state) = round.state {
                last = scenario.after_apply(text(state));
            }
            found.push((format!("{}, round {}", path.display(), number + 1), scenario));
        }
    }
    found
}

fn with_command(last: &Scenario, command: &Command) -> Scenario {
    let mut scenario = Scenario {
        files: command.files.clone(),
        variables: Default::default(),
        variable_files: Vec::new(),
        ..last.clone()
    };
    let mut flags = command.flags.iter().map(|flag| flag.trim_start_matches('-'));
    while let Some(flag) = flags.next() {
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let mut value = || attached.or_else(|| flags.next()).unwrap().to_owned();
        match name {
            "destroy" => scenario.run.mode = RunMode::Destroy,
            "refresh-only" => scenario.run.mode = RunMode::RefreshOnly,
            "target" => scenario.run.targets.push(value()),
            "replace" => scenario.run.replace.push(value()),
            "var-file" => scenario.variable_files.push(value()),
            _ => scenario
                .variables
                .extend(value().split_once('=').map(|(name, text)| (name.into(), text.into()))),
        }
    }
    scenario
}

pub fn fixes_of(scenario: &Scenario) -> planwalk_view::Fixes {
    let replanner = Replanner::new(catalog());
    planwalk_fix::fixes(scenario, &*replanner.plan(scenario), &replanner)
}
