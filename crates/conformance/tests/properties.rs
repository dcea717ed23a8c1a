//! Seeded properties of planwalk alone, over generated histories and the recorded cases.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use planwalk_conformance::compare::waits_of;
use planwalk_conformance::hand_over::settled_rounds;
use planwalk_conformance::recording::{Recording, changes_of, steps_of};
use planwalk_conformance::sandbox::Sandbox;
use planwalk_conformance::{case, generate, order};
use planwalk_core::State;
use serde_json::Value;

/// `SEEDS=5000 cargo test` searches further.
fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(default, |count| count.parse().unwrap())
}

fn recorded_cases() -> Vec<PathBuf> {
    case::find(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/cases")]).unwrap()
}

fn recorded_states(case: &Path) -> Vec<Value> {
    let rounds = Recording::read(&case.with_extension("json")).unwrap().rounds;
    rounds.into_iter().filter_map(|round| round.state).filter(|state| !state.is_null()).collect()
}

#[test]
fn a_plan_after_a_clean_apply_is_empty() {
    let mut checked = 0;
    for seed in seeds(40) {
        for settled in settled_rounds(&generate::case(seed)).unwrap() {
            let (status, plan) = settled.sandbox.plan(&settled.flags).unwrap();
            let steps = steps_of(&changes_of(&plan));
            assert!(
                status == 0 && steps.is_empty(),
                "seed {seed}, round {}: {steps:?} {}",
                settled.round,
                plan["diagnostics"]
            );
            checked += 1;
        }
    }
    assert!(checked > seeds(40).end);
}

#[test]
fn a_state_survives_a_round_trip() {
    for case in recorded_cases() {
        for mut state in recorded_states(&case) {
            let written = State::parse(state.to_string().as_bytes()).unwrap().to_json();
            assert_eq!(State::parse(written.as_bytes()).unwrap().to_json(), written, "{}", case.display());
            let mut read_back: Value = serde_json::from_str(&written).unwrap();
            // Terraform sorts by the address as text, and planwalk by its parts.
            let sorted =
                |state: &mut Value| state["resources"].as_array_mut().unwrap().sort_by_key(Value::to_string);
            sorted(&mut state);
            sorted(&mut read_back);
            assert_eq!(read_back, state, "{}", case.display());
        }
    }
}

#[test]
fn damaged_files_get_an_answer_or_an_error() {
    let cases = recorded_cases();
    for seed in seeds(400) {
        let mut dice = Rng::with_seed(seed);
        let case = dice.choice(&cases).unwrap();
        let mut command = dice.choice(case::parse(&fs::read_to_string(case).unwrap()).unwrap()).unwrap();
        let mut state =
            dice.choice(recorded_states(case)).map(|state| format!("{state:#}")).unwrap_or_default();
        let mut texts: Vec<_> = command.files.values_mut().chain([&mut state]).collect();
        for _ in 0..dice.usize(1..=2) {
            let at = dice.usize(..texts.len());
            damage(texts[at], &mut dice);
        }
        let flags = if command.is_round() { command.flags } else { Vec::new() };
        let sandbox = Sandbox::new(&command.files, &state).unwrap();
        for words in [["plan"], ["simulate"], ["fixes"]] {
            let answer = sandbox
                .run(&words, &flags)
                .unwrap_or_else(|error| panic!("seed {seed}, {}: {error}", case.display()));
            assert!(
                answer.status == 0 || answer.err.contains("Error: "),
                "seed {seed} fails with no message"
            );
        }
    }
}

/// Most edits keep the syntax whole, so that they reach the planner.
fn damage(text: &mut String, dice: &mut Rng) {
    const VALUES: [&str; 14] = [
        "null",
        "0",
        "-1",
        "1.5",
        "1e400",
        "true",
        "\"\"",
        "\"é\\n\"",
        "[]",
        "{}",
        "[null]",
        "[[1], \"a\"]",
        "sensitive([\"a\"])",
        "timestamp()",
    ];
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    if lines.is_empty() {
        return;
    }
    let (at, other) = (dice.usize(..lines.len()), lines[dice.usize(..lines.len())].clone());
    let value_of = |line: &str| line.find(['=', ':']).map(|at| at + 1);
    let comma = if lines[at].ends_with(',') { "," } else { "" };
    match (dice.u8(..10), value_of(&lines[at]), value_of(&other)) {
        (0..4, Some(start), _) => {
            lines[at].replace_range(start.., &format!(" {}{comma}", VALUES[dice.usize(..VALUES.len())]))
        }
        (4..7, Some(start), Some(from)) => {
            lines[at].replace_range(start.., &format!("{}{comma}", other[from..].trim_end_matches(',')))
        }
        (7, ..) => lines.insert(at, other),
        (8, ..) => {
            let cut = lines[at].floor_char_boundary(dice.usize(..=lines[at].len()));
            lines[at].insert(cut, dice.choice("\"${}[](\\#é\u{feff}\0".chars().collect::<Vec<_>>()).unwrap());
        }
        _ => drop(lines.remove(at)),
    }
    *text = lines.join("\n");
}

#[test]
fn any_schedule_respects_the_order_and_leaves_the_same_state() {
    for seed in seeds(15) {
        let mut dice = Rng::with_seed(seed);
        let mut state = String::new();
        for command in case::parse(&generate::case(seed)).unwrap().into_iter().filter(|it| it.is_round()) {
            let sandbox = Sandbox::new(&command.files, &state).unwrap();
            let (_, plan) = sandbox.plan(&command.flags).unwrap();
            let waits = waits_of(&plan);
            let steps = waits.keys().filter(|id| !id.starts_with('#')).cloned().collect();
            let earlier = order::closure(&waits, &steps);
            let states = [(); 3].map(|()| {
                let parallelism = dice.usize(1..=5);
                let flags = [format!("--seed={}", dice.u32(..)), format!("--parallelism={parallelism}")];
                let (answer, next) = sandbox.simulate(&[&command.flags[..], &flags].concat()).unwrap();
                let (mut running, mut ended) = (BTreeSet::new(), BTreeSet::new());
                for (step, event) in answer.out.lines().filter_map(|line| line.rsplit_once(": ")) {
                    if event == "started" {
                        assert!(
                            earlier[step].is_subset(&ended),
                            "seed {seed}: {step} starts early with {flags:?}"
                        );
                        assert!(running.insert(step) && running.len() <= parallelism, "seed {seed}");
                    } else if running.remove(step) {
                        ended.insert(step.to_owned());
                    }
                }
                assert!(answer.status != 0 || ended == steps, "seed {seed}: not every step ran");
                next
            });
            assert!(states.iter().all(|next| *next == states[0]), "seed {seed}");
            state = states[0].clone().unwrap_or(state);
        }
    }
}
