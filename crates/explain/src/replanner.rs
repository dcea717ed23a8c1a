//! Plans and applies scenarios for the fixes to be checked against.

use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_core::{Failure, MemoryFiles, Plan};
use planwalk_fix::{Simulator, Trial, Warning};
use planwalk_view::{HazardKind, Scenario, SharedText};

use crate::hazards::Hazard;
use crate::{Planned, Run, StateFile};

pub struct Replanner {
    pub(crate) catalog: Rc<dyn Catalog>,
    /// The state that most scenarios are expected to have.
    pub(crate) state: Rc<StateFile>,
}

impl Replanner {
    pub fn new(catalog: Rc<dyn Catalog>) -> Self {
        Self { catalog, state: StateFile::from_text(SharedText::default()) }
    }

    pub(crate) fn expect_state(&mut self, text: &SharedText) {
        self.state = self.state.with_text(text);
    }

    pub(crate) fn run(&self, scenario: &Scenario) -> Run {
        let files = Rc::new(scenario.files.iter().collect::<MemoryFiles>());
        Run::from_outside(scenario, files, self.state.with_text(&scenario.state), &[], &self.catalog)
    }
}

impl Simulator for Replanner {
    fn plan(&self, scenario: &Scenario) -> Box<dyn Trial> {
        Box::new(self.run(scenario))
    }
}

impl Trial for Run {
    fn outcome(&self) -> Result<&Plan, &Failure> {
        self.outcome.as_ref().map(|planned| &planned.plan)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.outcome.iter().flat_map(warnings).collect()
    }

    fn is_apply_skipped(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|planned| planned.apply_skipped().is_some())
    }

    fn next_scenario(&self, scenario: &Scenario) -> Option<Scenario> {
        let planned = self.outcome.as_ref().ok()?;
        Some(scenario.after_apply(if self.is_apply_skipped() {
            scenario.state.clone()
        } else {
            planned.next_state().to_json().into()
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
