//! Answers the page's requests.

use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_fix::{Simulator, Trial};
use planwalk_view::{self as view, Query, Reason, Request, Response, Scenario};

use crate::locate::Locator;
use crate::picture::{Drawn, plan_text};
use crate::{Run, details, examples, masking, outcome};

/// Compare shows two scenarios at once, and asks about both.
const REMEMBERED_RUNS: usize = 2;
const NO_PLAN: &str = "There is no plan while the configuration or the state has an error.";

pub struct Engine {
    replanner: Replanner,
    /// The latest last.
    remembered: Vec<Remembered>,
}

struct Remembered {
    scenario: Scenario,
    run: Run,
    drawn: Option<Drawn>,
}

impl Engine {
    pub fn new(catalog: Rc<impl Catalog + 'static>) -> Self {
        Self { replanner: Replanner(catalog), remembered: Vec::new() }
    }

    pub fn answer(&mut self, request: &Request) -> Response {
        let Request { scenario, query } = request;
        let answer = match query {
            Query::Examples => Ok(Response::Examples(examples::all(&self.replanner))),
            Query::Fixes => Ok(Response::Fixes(planwalk_fix::fixes(scenario, &self.replanner))),
            Query::EditState(operation) => {
                planwalk_fix::edit_state(&scenario.state, operation).map(Response::EditedState)
            }
            Query::MaskState => masking::mask(&scenario.state, &self.replanner.0).map(Response::StateText),
            Query::UnmaskState(edited) => {
                Ok(Response::StateText(masking::unmask(edited, &scenario.state, &self.replanner.0)))
            }
            _ => self.recall(scenario).answer(query).ok_or_else(|| NO_PLAN.to_owned()),
        };
        answer.unwrap_or_else(Response::Refused)
    }

    fn recall(&mut self, scenario: &Scenario) -> &Remembered {
        let known = self
            .remembered
            .iter()
            .position(|it| it.scenario == *scenario)
            .map(|at| self.remembered.remove(at));
        self.remembered.drain(..self.remembered.len().saturating_sub(REMEMBERED_RUNS - 1));
        self.remembered.push(known.unwrap_or_else(|| {
            let run = Run::new(scenario, &self.replanner.0);
            Remembered {
                scenario: scenario.clone(),
                drawn: run.outcome.as_ref().ok().map(|it| Drawn::new(&it.plan)),
                run,
            }
        }));
        &self.remembered[self.remembered.len() - 1]
    }
}

impl Remembered {
    fn answer(&self, query: &Query) -> Option<Response> {
        let locator = Locator::new(&self.run, &self.scenario);
        if *query == Query::Picture {
            return Some(Response::Outcome(Box::new(outcome::outcome(
                &self.run,
                self.drawn.as_ref(),
                &locator,
            ))));
        }
        let (planned, drawn) = (self.run.outcome.as_ref().ok()?, self.drawn.as_ref()?);
        match *query {
            Query::Apply => self.run.next_scenario(&self.scenario).map(Box::new).map(Response::Applied),
            Query::PlanText => Some(Response::PlanText(plan_text(planned, usize::MAX))),
            Query::Details(change) => {
                details::details(planned, drawn, &locator, change).map(Response::Details)
            }
            Query::Between(a, b) => {
                details::between(&planned.plan, drawn, &locator, a, b).map(Response::Chain)
            }
            _ => None,
        }
    }
}

impl Run {
    /// `scenario` has the settings and the text of the state that the run was made from.
    pub fn picture(&self, scenario: &Scenario) -> Option<view::Picture> {
        let drawn = Drawn::new(&self.outcome.as_ref().ok()?.plan);
        outcome::outcome(self, Some(&drawn), &Locator::new(self, scenario)).picture
    }
}

/// Plans and applies scenarios for the fixes to be checked against.
pub struct Replanner(pub Rc<dyn Catalog>);

impl Simulator for Replanner {
    fn plan(&self, scenario: &Scenario) -> Trial {
        Run::new(scenario, &self.0).into_trial()
    }

    fn apply(&self, scenario: &Scenario) -> Option<Scenario> {
        Run::new(scenario, &self.0).next_scenario(scenario)
    }
}

impl Run {
    pub fn into_trial(self) -> Trial {
        let outcome = self.outcome;
        let warnings =
            outcome.iter().flat_map(|planned| planned.hazards().iter().map(move |hazard| (planned, hazard)));
        let hazard = |(planned, hazard): (&crate::Planned, &crate::hazards::Hazard)| view::Hazard {
            kind: hazard.kind,
            when: hazard.when,
            steps: hazard.steps(&planned.plan),
            reason: Reason { text: String::new(), location: None },
            strikes_at: None,
            lose_by_holding_back: Vec::new(),
        };
        let hazards =
            warnings.filter(|(_, hazard)| hazard.kind != view::HazardKind::Gap).map(hazard).collect();
        Trial { hazards, outcome: outcome.map(|planned| planned.plan) }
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
