//! What the page asks the engine.

use serde::{Deserialize, Serialize};

use crate::{Chain, Details, EditedState, Fixes, Outcome, PlanText, Scenario, SharedText, StateOperation};

/// Each request stands alone. The engine remembers its last plan, so asking more about it is cheap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub scenario: Scenario,
    pub query: Query,
}

impl Request {
    /// As it crosses to the engine, which is handed the state apart and only when it changes.
    pub fn without_state(scenario: &Scenario, query: Query) -> Self {
        Self { scenario: Scenario { state: SharedText::default(), ..scenario.clone() }, query }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Gives [`Response::Outcome`].
    Picture,
    /// Gives [`Response::Applied`].
    Apply,
    /// Gives [`Response::PlanText`], with nothing left out.
    PlanText,
    /// Gives [`Response::Details`] for the change with this index.
    Details(u32),
    /// Gives [`Response::Chain`] for two nodes of the order, in either order, or the ends of a wait.
    Between(u32, u32),
    /// Gives [`Response::Fixes`].
    Fixes,
    /// Gives [`Response::Blocks`] for the object at this address in the prior state.
    StoredDependencies(String),
    /// Gives [`Response::EditedState`].
    EditState(StateOperation),
    /// Gives [`Response::StateText`]: the prior state with sensitive values masked.
    MaskState,
    /// Gives [`Response::StateText`]: this edited copy of the masked state, with the values put back.
    UnmaskState(String),
    /// Gives [`Response::Examples`]. The scenario is ignored.
    Examples,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Outcome(Box<Outcome>),
    /// The scenario of the next run.
    Applied(Box<Scenario>),
    PlanText(PlanText),
    Details(Details),
    Chain(Chain),
    Fixes(Fixes),
    Blocks(Vec<String>),
    EditedState(EditedState),
    StateText(String),
    Examples(Vec<Example>),
    /// Why the query has no answer, in words for the user.
    Refused(String),
}

/// A built-in scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub name: String,
    pub title: String,
    pub summary: String,
    /// The view that shows its point best.
    pub view: ViewKind,
    /// The runs that led to the prior state, oldest first.
    pub history: Vec<Scenario>,
    pub scenario: Scenario,
    /// The name of the example that is worth playing beside it.
    pub compare_with: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ViewKind {
    #[default]
    Objects,
    Order,
    Addresses,
    Plan,
}
