//! Answers the page's requests.

use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_fix::Trial;
use planwalk_view::{self as view, Query, Request, Response, Scenario};

use crate::locate::Locator;
use crate::picture::{Drawn, picture, plan_text};
use crate::{Replanner, Run, details, examples, masking, outcome};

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
        Self { replanner: Replanner::new(catalog), remembered: Vec::new() }
    }

    pub fn answer(&mut self, request: &Request) -> Response {
        let Request { scenario, query } = request;
        self.replanner.expect_state(&scenario.state);
        let answer = match query {
            Query::Examples => Ok(Response::Examples(examples::all(&self.replanner))),
            Query::Fixes => {
                let run = &recall(&mut self.remembered, scenario, &self.replanner).run;
                Ok(Response::Fixes(planwalk_fix::fixes(scenario, run, &self.replanner)))
            }
            Query::StoredDependencies(address) => {
                self.replanner.state.dependencies_of(address).map(Response::Blocks)
            }
            Query::EditState(operation) => {
                planwalk_fix::edit_state(&scenario.state, operation).map(Response::EditedState)
            }
            Query::MaskState => {
                masking::mask(&scenario.state, &self.replanner.catalog).map(Response::StateText)
            }
            Query::UnmaskState(edited) => {
                Ok(Response::StateText(masking::unmask(edited, &scenario.state, &self.replanner.catalog)))
            }
            _ => recall(&mut self.remembered, scenario, &self.replanner)
                .answer(query)
                .ok_or_else(|| NO_PLAN.to_owned()),
        };
        answer.unwrap_or_else(Response::Refused)
    }
}

fn recall<'a>(
    remembered: &'a mut Vec<Remembered>,
    scenario: &Scenario,
    replanner: &Replanner,
) -> &'a Remembered {
    let known = remembered.iter().position(|it| it.scenario == *scenario).map(|at| remembered.remove(at));
    remembered.drain(..remembered.len().saturating_sub(REMEMBERED_RUNS - 1));
    remembered.push_mut(known.unwrap_or_else(|| {
        let run = replanner.run(scenario);
        let drawn = run.outcome.as_ref().ok().map(|it| Drawn::new(&it.plan));
        Remembered { scenario: scenario.clone(), run, drawn }
    }))
}

impl Remembered {
    fn answer(&self, query: &Query) -> Option<Response> {
        let locator = Locator::new(&self.run);
        if *query == Query::Picture {
            let outcome = outcome::outcome(&self.scenario, &self.run, self.drawn.as_ref(), &locator);
            return Some(Response::Outcome(Box::new(outcome)));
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
    pub fn picture(&self) -> Option<view::Picture> {
        let planned = self.outcome.as_ref().ok()?;
        Some(picture(planned, &Drawn::new(&planned.plan), &Locator::new(self)))
    }
}
