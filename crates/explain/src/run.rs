//! One scenario, planned.

use std::cell::OnceCell;
use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_core::{Config, Failure, FileSystem, Input, Plan, Sources, State};
use planwalk_view::Scenario;

use crate::cast::Cast;
use crate::hazards::{self, Hazard};
use crate::options::{options, providers};
use crate::schedule::{self, Simulation};
use crate::{Replanner, StateFile};

pub struct Run {
    pub sources: Rc<Sources>,
    /// There if the files load, even if planning then fails.
    pub config: Option<Rc<Config>>,
    pub outcome: Result<Planned, Failure>,
    pub state_file: Rc<StateFile>,
}

pub struct Planned {
    pub plan: Plan,
    /// The state as it was given.
    pub state: Rc<State>,
    pub(crate) settings: Settings,
    cast: OnceCell<Cast>,
    hazards: OnceCell<Vec<Hazard>>,
    simulation: OnceCell<Simulation>,
}

/// The parts of a scenario that still matter once it is planned.
pub(crate) struct Settings {
    pub api: planwalk_view::RemoteApi,
    pub schedule: planwalk_view::ScheduleOptions,
    pub is_hcp: bool,
    apply_skipped: Option<&'static str>,
}

impl Run {
    pub fn new(scenario: &Scenario, catalog: &Rc<dyn Catalog>) -> Self {
        Replanner::new(catalog.clone()).run(scenario)
    }

    /// Takes only the settings from `scenario`.
    pub fn from_outside(
        scenario: &Scenario,
        files: Rc<dyn FileSystem>,
        state_file: Rc<StateFile>,
        inputs: &[Input],
        catalog: &Rc<dyn Catalog>,
    ) -> Self {
        let (sources, options) = (Sources::new(files), options(scenario, inputs));
        let loaded = Config::load_with_inputs(&sources, &options.inputs);
        let config = loaded.as_ref().ok().cloned();
        let outcome = loaded.and_then(|config| {
            let state = state_file.state(&sources)?;
            let plan = planwalk_core::plan(&config, &state, &options, &providers(scenario, catalog)?)?;
            let settings = Settings {
                api: scenario.api.clone(),
                schedule: scenario.schedule.clone(),
                is_hcp: scenario.behaviour.like == planwalk_view::BehavesLike::Hcp,
                apply_skipped: crate::hcp::why_skipped(&plan, scenario),
            };
            Ok(Planned {
                plan,
                state,
                settings,
                cast: OnceCell::new(),
                hazards: OnceCell::new(),
                simulation: OnceCell::new(),
            })
        });
        Self { sources, config, outcome, state_file }
    }
}

impl Planned {
    pub(crate) fn cast(&self) -> &Cast {
        self.cast.get_or_init(|| Cast::new(&self.plan, &self.state))
    }

    /// Warnings first, then gaps.
    pub fn hazards(&self) -> &[Hazard] {
        self.hazards.get_or_init(|| hazards::find(&self.plan, self.cast(), &self.settings.api.rules))
    }

    /// The apply, on the schedule that the scenario picks.
    pub fn simulation(&self) -> &Simulation {
        self.simulation.get_or_init(|| schedule::simulate(self))
    }

    /// Why HCP Terraform would not apply this plan, if the scenario behaves like it.
    pub fn apply_skipped(&self) -> Option<&'static str> {
        self.settings.apply_skipped
    }

    /// The state that the run leaves.
    pub fn next_state(&self) -> &State {
        if self.apply_skipped().is_some() { &self.state } else { &self.simulation().applied.state }
    }
}
