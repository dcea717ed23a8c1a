//! Below the view: what deserves attention or why the selection happens, and the state as the steps change it.

mod findings;
mod fixes;
mod questions;
mod state_panel;
mod why;

use yew::prelude::*;

use self::findings::Findings;
use self::state_panel::StatePanel;
use self::why::Why;
use crate::app::ModelProps;

#[component]
pub fn Insights(ModelProps { model }: &ModelProps) -> Html {
    let planned = &model.planned;
    let example = model.examples.iter().find(|example| Some(&example.name) == model.work.example.as_ref());
    let untouched = model.work.keeping == crate::model::Keeping::OnceEdited
        && model.work.current + 1 == model.work.runs.len();
    let introduction = example.filter(|_| untouched).map(|example| example.summary.clone());
    html! {
        <div class={classes!("insights", model.comparison.is_some().then_some("is-comparing"))}>
            if let Some((selection, picture)) = model.selection.zip(planned.playable()) {
                <Why {selection} picture={picture.clone()} scenario={planned.pictured.clone()} />
            } else {
                <Findings planned={planned.clone()} {introduction} />
            }
            <StatePanel picture={planned.playable().cloned()} position={model.position} lens={model.lens.clone()} />
        </div>
    }
}
