use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_core::provider::Catalog;
use planwalk_explain::{Planned, Run};
use planwalk_view::{Redacted, Scenario};

fn catalog() -> Rc<dyn Catalog> {
    Rc::new(Library::embedded())
}

fn planned(scenario: &Scenario) -> Planned {
    Run::new(scenario, &catalog())
        .outcome
        .unwrap_or_else(|failure| panic!("{failure:?} in {:#?}", scenario.files))
}

pub fn applied(scenario: &Scenario) -> Scenario {
    scenario.after_apply(planned(scenario).next_state().to_json().into())
}

pub fn steps(scenario: &Scenario) -> Vec<String> {
    let plan = planned(scenario).plan;
    plan.order.steps().map(|(_, step)| plan.step_id(step)).collect()
}

pub fn try_redact(scenario: &Scenario) -> Result<Redacted, String> {
    planwalk_redact::redact(scenario, &catalog())
}

pub fn main(text: &str) -> Scenario {
    with(&Scenario::default(), "main.tf", text)
}

pub fn with(scenario: &Scenario, path: &str, text: &str) -> Scenario {
    let mut scenario = scenario.clone();
    scenario.files.insert(path.into(), text.into());
    scenario
}

pub fn redacted(scenario: &Scenario) -> Redacted {
    try_redact(scenario).unwrap()
}

/// The text around the first secret that is still there.
pub fn leak(scenario: &Scenario) -> Option<String> {
    let all = format!("{scenario:?}");
    let at = ["S3CR", "86753", "86754"].iter().find_map(|mark| all.find(mark))?;
    Some(all[all.floor_char_boundary(at.saturating_sub(80))..].chars().take(160).collect())
}

/// Redacts, and holds the result to both promises: no secret, and the same plan.
pub fn check(scenario: &Scenario) -> Scenario {
    let shared = redacted(scenario);
    assert_eq!(leak(&shared.scenario), None);
    assert_eq!(steps(&shared.scenario), steps(scenario));
    assert_eq!(shared.difference, None);
    shared.scenario
}
