//! The side that the user writes: configuration, prior state and options, and the runs so far.

mod api_rules;
mod configuration;
mod editor;
mod file_tabs;
mod options;
mod prior_state;
mod problems;
mod runs;
mod state_operations;
mod state_table;

use planwalk_view::Location;
pub use state_table::entry_flags;
use yew::prelude::*;

use self::configuration::Configuration;
use self::options::Options;
use self::prior_state::PriorState;
use self::problems::Problems;
use self::runs::Runs;
use crate::app::ModelProps;
use crate::model::{Keeping, Msg, Pane, Planned, Work};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{button, tabs};

const PANES: [(Pane, &str); 3] =
    [(Pane::Configuration, "Configuration"), (Pane::PriorState, "Prior state"), (Pane::Options, "Options")];

/// What the panes with an editor show. They do not follow the timeline.
#[derive(Clone, PartialEq, Properties)]
pub struct PaneProps {
    pub work: Shared<Work>,
    pub planned: Planned,
    pub revision: u32,
    pub file: String,
    pub lit: Option<Location>,
}

#[component]
pub fn Source(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let chosen = PANES.iter().position(|(pane, _)| *pane == model.pane).unwrap_or(0);
    let (work, planned) = (&model.work, &model.planned);
    let props = PaneProps {
        work: work.clone(),
        planned: planned.clone(),
        revision: model.revision,
        file: model.file.clone(),
        lit: model.lit.clone(),
    };
    let state_props = props.clone();
    html! {
        <section class="source panel" aria-label="Source">
            <div class="toolbar">
                {tabs("Source", &PANES.map(|(_, name)| name), chosen, session.on(|index: usize| Msg::ShowPane(PANES[index].0)))}
            </div>
            if session.config.keep_draft && work.keeping == Keeping::IfAsked {
                <p class="banner">
                    <span>{"A reload forgets these files."}</span>
                    {button("Keep in this browser", session.click(|| Msg::KeepAsDraft))}
                </p>
            }
            // Hidden and not removed, so that it keeps its undo history.
            <div class="pane" hidden={model.pane != Pane::Configuration}>
                if model.revision > 0 {
                    <Configuration ..props />
                }
            </div>
            if model.pane == Pane::PriorState {
                <PriorState ..state_props />
            }
            if model.pane == Pane::Options {
                <Options scenario={work.scenario().clone()} outcome={planned.outcome.clone()} />
            }
            <Problems outcome={planned.outcome.clone()} />
            <Runs work={work.clone()} stale={model.planned.failed()} can_undo={!model.undo.is_empty()} can_redo={!model.redo.is_empty()} />
        </section>
    }
}
