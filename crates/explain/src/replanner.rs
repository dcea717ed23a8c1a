//! Plans and applies scenarios for the fixes to be checked against.

use std::rc::Rc;

use planwalk_core::MemoryFiles;
use planwalk_core::provider::Catalog;
use planwalk_fix::{Simulator, Trial, Warning};
use planwalk_view::{Fixes, HazardKind, Scenario};

use crate::hazards::Hazard;
use crate::{Planned, Run, StateFile};

pub struct Replanner {
    pub(crate) catalog: Rc<dyn Catalog>,
    /// The state that most scenarios are expected to have.
    state: Rc<StateFile>,
}

impl Replanner {
    pub fn new(catalog: Rc<dyn Catalog>) -> Self {
        Self { catalog, state: StateFile::from_text("") }
    }

    pub fn fixes(&self, scenario: &Scenario) -> Fixes {
        planwalk_fix::fixes(scenario, &self.plan(scenario), self)
    }

    pub(crate) fn expect_state(&mut self, text: &str) {
        self.state = self.state.with_text(text);
    }

    pub(crate) fn run(&self, scenario: &Scenario) -> Run {
        let files = Rc::new(scenario.files.iter().collect::<MemoryFiles>());
        Run::from_outside(scenario, files, self.state.with_text(&scenario.state), &[], &self.catalog)
    }
}

impl Simulator for Replanner {
    fn plan(&self, scenario: &Scenario) -> Trial {
        self.run(scenario).into_trial()
    }

    fn apply(&self, scenario: &Scenario) -> Option<Scenario> {
        self.run(scenario).next_scenario(scenario)
    }
}

impl Run {
    pub fn into_trial(self) -> Trial {
        Trial {
            warnings: self.outcome.iter().flat_map(warnings).collect(),
            outcome: self.outcome.map(|it| it.plan),
        }
    }

    /// What follows `scenario`, which is the one that was run.
    pub fn next_scenario(&self, scenario: &Scenario) -> Option<Scenario> {
        let planned = self.outcome.as_ref().ok()?;
        let is_unwritten = planned.apply_skipped().is_some();
        Some(scenario.after_apply(if is_unwritten {
            scenario.state.clone()
        } else {
            planned.next_state().to_json()
        }))
    }
}

fn warnings(planned: &Planned) -> impl Iterator<Item = Warning> {
    let change_at = |node| Some(planned.plan.order.step(node)?.change);
    let warning = move |hazard: &Hazard| {
        Some(Warning {
            kind: hazard.kind,
            when: hazard.when,
            step: change_at(hazard.step)?,
            guard: hazard.guard.and_then(change_at),
        })
    };
    planned.hazards().iter().filter(|hazard| hazard.kind != HazardKind::Gap).filter_map(warning)
}
