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
        let is_error = problem.severity == Severity::Error;
        // A warning stays while the user works on, so it takes one line until it is opened.
        html! {
            <li class={tone}>
                {icon(Icon::Warning)}
                <details open={is_error}>
                    <summary><b>{kind}{prose(&problem.summary)}</b></summary>
                    <p>{prose(&problem.detail)}</p>
                    {problem.hint.as_ref().map(|hint| html! { <p class="muted">{"Hint: "}{prose(hint)}</p> })}
                </details>
                {place(&session, problem.location.as_ref())}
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
