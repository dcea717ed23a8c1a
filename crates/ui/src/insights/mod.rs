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
    let introduction = model.untouched_example().map(|example| example.summary.clone());
    html! {
        <div class={classes!("insights", model.comparison.is_some().then_some("is-comparing"))}>
            if let Some((selection, picture)) = model.selection.zip(planned.playable()) {
                <Why {selection} picture={picture.clone()} scenario={planned.pictured.clone()} />
            } else {
                <Findings planned={planned.clone()} {introduction} />
            }
            if let Some(picture) = planned.playable() {
                <StatePanel picture={picture.clone()} position={model.position} lens={model.lens.clone()} />
            }
        </div>
    }
}
