use planwalk_view::{Diagnostic, Outcome, Severity};
use yew::prelude::*;

use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Icon, icon, place, prose};

const MAX_PROBLEMS: usize = 50;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub outcome: Shared<Outcome>,
}

#[component]
pub fn Problems(Props { outcome }: &Props) -> Html {
    let session = use_session();
    let problem = |problem: &Diagnostic| {
        let (tone, kind) = if problem.severity == Severity::Error {
            ("tone-delete", "Error: ")
        } else {
            ("tone-update", "Warning: ")
        };
        html! {
            <li class={tone}>
                {icon(Icon::Warning)}
                <div>
                    <b>{kind}{prose(&problem.summary)}</b>{" "}{place(&session, problem.location.as_ref())}
                    <p>{prose(&problem.detail)}</p>
                    {problem.hint.as_ref().map(|hint| html! { <p class="muted">{"Hint: "}{prose(hint)}</p> })}
                </div>
            </li>
        }
    };
    let of = |severity| outcome.diagnostics.iter().filter(move |problem| problem.severity == severity);
    html! {
        if !outcome.diagnostics.is_empty() {
            <ul class="problems" aria-label="Problems" tabindex="0">
                {for of(Severity::Error).chain(of(Severity::Warning)).take(MAX_PROBLEMS).map(problem)}
            </ul>
        }
    }
}
