//! Checked fixes, each as a diff that one click takes.

use planwalk_view::{DiffKind, FileDiff, Fix, FixRun, Query, Response, Scenario};
use yew::prelude::*;

use crate::model::{Msg, Variant};
use crate::session::{Session, use_answer, use_session, use_settled};
use crate::shared::Shared;
use crate::widgets::{Icon, button, commands, icon, notice, prose};

/// Checking fixes takes several plans, so it waits for a pause in typing.
const PAUSE_MS: u32 = 250;
const MAX_DIFF_LINES: usize = 400;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scenario: Shared<Scenario>,
}

#[component]
pub fn Fixes(Props { scenario }: &Props) -> Html {
    let session = use_session();
    let settled = use_settled(scenario.clone(), PAUSE_MS);
    let answer = use_answer(settled.then(|| (scenario.clone(), Query::Fixes)));
    let quiet = |text: &str| notice("is-quiet", Icon::Wrench, prose(text), Html::default());
    match answer.as_deref() {
        Some(Response::Fixes(fixes)) if *fixes == Default::default() => {
            quiet("No fix that planwalk knows passed its check.")
        }
        Some(Response::Fixes(fixes)) => {
            let offers = fixes.offered.iter().map(|offer| fix(&session, offer));
            offers.chain(fixes.rejected.iter().map(|note| quiet(note))).collect()
        }
        Some(Response::Refused(why)) => quiet(why),
        _ => quiet("Checking fixes…"),
    }
}

fn fix(session: &Session, fix: &Fix) -> Html {
    let runs: Vec<_> = fix.runs.iter().map(|run| Shared::new(run.scenario.clone())).collect();
    let Some(result) = runs.last().cloned() else { return Html::default() };
    let title = fix.title.clone();
    let take = session.click(move || {
        let runs = runs.clone();
        Msg::Change(format!("Fixed: {title}"), Box::new(|work| work.continue_with(runs)))
    });
    let compare =
        session.click(move || Msg::Compare(Some(("With the fix".into(), Variant::Fixed(result.clone())))));
    let run = |run: &FixRun| {
        html! {
            <>
                if fix.runs.len() > 1 {
                    <h3>{prose(&run.title)}</h3>
                }
                {for run.diffs.iter().map(diff)}
                {commands(&run.commands)}
            </>
        }
    };
    let body = html! {
        <details class="fix">
            <summary><b>{"Fix: "}{prose(&fix.title)}</b><span>{"diff"}{icon(Icon::Down)}</span></summary>
            <p>{prose(&fix.explanation)}</p>
            {for fix.runs.iter().map(run)}
            <p class="checked">{icon(Icon::Check)}{prose(&fix.checked)}</p>
        </details>
    };
    let actions = html! {
        <>
            if !session.config.read_only {
                <button class="button is-primary" onclick={take}>{"Use this fix"}</button>
            }
            {button("Before and after", compare)}
        </>
    };
    notice("tone-create", Icon::Wrench, body, actions)
}

fn diff(diff: &FileDiff) -> Html {
    let lines = diff.lines.iter().take(MAX_DIFF_LINES).map(|line| {
        let (class, sign) = match line.kind {
            DiffKind::Header => ("line is-comment", ""),
            DiffKind::Same => ("line", "  "),
            DiffKind::Removed => ("line is-changed tone-delete", "- "),
            DiffKind::Added => ("line is-changed tone-create", "+ "),
        };
        html! { <div {class}>{sign}{&line.text}</div> }
    });
    html! {
        <div class="listing diff" tabindex="0">
            <div class="line is-heading">{&diff.path}</div>
            {lines.collect::<Html>()}
            if diff.lines.len() > MAX_DIFF_LINES {
                <div class="line is-comment">{format!("… and {} more lines", diff.lines.len() - MAX_DIFF_LINES)}</div>
            }
        </div>
    }
}
