//! A cycle, drawn as a loop with the reason for each wait.

use planwalk_view::Cycle;
use yew::prelude::*;

use crate::session::use_session;
use crate::widgets::{Look, reason};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub cycle: Cycle,
}

#[component]
pub fn CycleView(Props { cycle }: &Props) -> Html {
    let session = use_session();
    let links = cycle.links.iter().enumerate().map(|(index, link)| {
        let look = link.kind.map_or(Look::NONE, Look::from);
        let closes = index + 1 == cycle.links.len();
        html! {
            <li class={classes!(look.tone, link.reversed.then_some("by-cbd"))}>
                <div class="cycle-step"><span class="symbol">{look.symbol}</span><b>{&link.label}</b></div>
                <p class="cycle-wait">
                    <b>{if closes { "waits for the first. " } else { "waits for the next. " }}</b>
                    {for link.reasons.iter().map(|why| html! { <>{reason(&session, why)}{" "}</> })}
                </p>
            </li>
        }
    });
    html! {
        <div class="cycle" tabindex="0" role="group" aria-label="Cycle">
            <ol>{links.collect::<Html>()}</ol>
        </div>
    }
}
