use yew::prelude::*;

use super::layout::Route;
use crate::model::{Msg, Selection};
use crate::session::use_session;
use crate::shared::Shared;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub route: Shared<Route>,
    pub state: &'static str,
    #[prop_or_default]
    pub kind: &'static str,
    /// What a click selects. The keyboard reaches the same through the cards at both ends.
    #[prop_or_default]
    pub selects: Option<Selection>,
}

#[component]
pub fn Arrow(Props { route, state, kind, selects }: &Props) -> Html {
    let session = use_session();
    html! {
        <g class={classes!("arrow", *kind, *state)}>
            <path class="arrow-line" d={route.line.clone()} pathLength={kind.is_empty().then_some("1")} />
            <path class="arrow-head" d={route.head.clone()} />
            if let Some(selection) = *selects {
                <path class="arrow-target" d={route.line.clone()} onclick={session.click(move || Msg::Select(Some(selection)))} />
            }
        </g>
    }
}
