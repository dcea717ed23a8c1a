//! The runs so far, and Apply, which makes this run's result the next prior state.

use planwalk_view::{Query, Response};
use yew::prelude::*;

use crate::model::{Msg, Work};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Icon, flag, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub work: Shared<Work>,
    pub stale: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn Runs(Props { work, stale, can_undo, can_redo }: &Props) -> Html {
    let session = use_session();
    let run = |index: usize| {
        let label = if index + 1 == work.runs.len() { "now".to_owned() } else { (index + 1).to_string() };
        html! {
            <button class="chip" aria-label={format!("Run {label}")} aria-pressed={flag(index == work.current)} onclick={session.click(move || Msg::VisitRun(index))}>
                {label}
            </button>
        }
    };
    let (applier, applied, number) = (session.clone(), work.scenario().clone(), work.current + 1);
    let apply = move |_| {
        let from = applied.clone();
        applier.request(applied.clone(), Query::Apply, move |response| {
            let Response::Applied(next) = response else { return None };
            let news = format!("Run {number} is over. Its result is now the prior state.");
            Some(Msg::Change(
                news,
                Box::new(move |work| {
                    // What was typed while the engine worked belongs to the next run.
                    let next = planwalk_view::Scenario { files: work.scenario().files.clone(), ..*next };
                    if work.current + 1 == number && work.scenario().state == from.state {
                        work.continue_with([from, Shared::new(next)]);
                    }
                }),
            ))
        });
    };
    html! {
        <div class="runs">
            <span class="muted">{"Runs"}</span>
            <div class="run-strip"><div>{for (0..work.runs.len()).map(run)}</div></div>
            {can_undo.then(|| icon_button(Icon::Undo, "Undo", session.click(|| Msg::Undo)))}
            {can_redo.then(|| icon_button(Icon::Redo, "Redo", session.click(|| Msg::Redo)))}
            <button class="button is-primary" disabled={*stale} title="Make this run's result the prior state of the next" onclick={apply}>
                {"Apply"}
            </button>
        </div>
    }
}
