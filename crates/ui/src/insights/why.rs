//! Why the selected change happens and waits, or what orders two steps.

use planwalk_view::{Details, Location, Picture, Query, Response, Scenario, Step};
use yew::prelude::*;

use crate::model::{Msg, Selection};
use crate::session::{Session, use_answer, use_session};
use crate::shared::Shared;
use crate::stage::{selected_change, step};
use crate::widgets::{Icon, button, icon_button, plan_lines, prose, reasons, switch};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub selection: Selection,
    pub picture: Shared<Picture>,
    pub scenario: Shared<Scenario>,
}

#[component]
pub fn Why(Props { selection, picture, scenario }: &Props) -> Html {
    let session = use_session();
    let change = selected_change(picture, Some(*selection));
    let query = match *selection {
        Selection::Steps(first, second) => Some(Query::Between(first, second)),
        _ => change.map(Query::Details),
    };
    let node = if let Selection::Step(node) = *selection { Some(node) } else { None };
    let answer = use_answer(query.map(|query| (scenario.clone(), query)));
    let revealer = session.clone();
    use_effect_with(answer.as_deref().and_then(|answer| cause(answer, node)).cloned(), move |location| {
        if let Some(location) = location {
            revealer.send(Msg::Reveal(location.clone()));
        }
    });

    let address = change.map(|change| picture.changes[change as usize].address.as_str());
    let title = node.and_then(|node| step(picture, node)).map(|step| step.id.as_str()).or(address);
    let body = match answer.as_deref() {
        Some(Response::Chain(chain)) => {
            html! { <><p><b>{prose(&chain.verdict)}</b></p>{reasons(&session, &chain.reasons)}</> }
        }
        Some(Response::Details(details)) => explanation(&session, picture, details, node),
        Some(Response::Refused(why)) => html! { <p>{why}</p> },
        _ => Html::default(),
    };
    let steps = picture
        .order
        .nodes
        .iter()
        .filter_map(|node| node.step.as_ref())
        .filter(|step| Some(step.change) == change);
    html! {
        <section class="panel why" aria-label="Why">
            <header>
                <h2>{"Why "}{title.map_or(html! { "this order" }, |title| html! { <code>{title}</code> })}</h2>
                {address.map(|address| focus_button(&session, address.to_owned()))}
                {icon_button(Icon::Close, "Close", session.click(|| Msg::Select(None)))}
            </header>
            <div class="panel-body" tabindex="0">
                {body}
                <div class="actions">{for steps.map(|step| fail_switch(&session, scenario, step))}</div>
            </div>
        </section>
    }
}

/// The line that a selection lights up: a step's first wait, else the cause of its action.
fn cause(answer: &Response, node: Option<u32>) -> Option<&Location> {
    match answer {
        Response::Chain(chain) => chain.reasons.iter().find_map(|reason| reason.location.as_ref()),
        Response::Details(details) => {
            let waits =
                details.waits.iter().filter(|wait| Some(wait.then) == node).flat_map(|wait| &wait.reasons);
            waits.chain(&details.action).find_map(|reason| reason.location.as_ref())
        }
        _ => None,
    }
}

fn explanation(session: &Session, picture: &Picture, details: &Details, node: Option<u32>) -> Html {
    let id = |node| step(picture, node).map(|step| step.id.as_str()).unwrap_or_default();
    let waits: Vec<_> =
        details.waits.iter().filter(|wait| node.is_none_or(|node| wait.then == node)).collect();
    // Of a step one asks why it waits, and of an object why it changes.
    let waits_first = node.is_some() && !waits.is_empty();
    html! {
        <>
            if !waits_first {
                {reasons(session, &details.action)}
            }
            for wait in &waits {
                <h3>{prose(&if node.is_some() { format!("Waits for {}", id(wait.first)) } else { format!("{} waits for {}", id(wait.then), id(wait.first)) })}</h3>
                {reasons(session, &wait.reasons)}
            }
            if details.more_waits > 0 {
                <p class="muted">{format!("And {} more waits.", details.more_waits)}</p>
            }
            if waits_first {
                <h3>{"The action"}</h3>
                {reasons(session, &details.action)}
            }
            if !details.cbd.is_empty() {
                <h3>{prose("create_before_destroy")}</h3>
                {reasons(session, &details.cbd)}
            }
            if node.is_some() {
                <p class="muted">{if waits.is_empty() && details.more_waits == 0 { "It waits for nothing. " } else { "" }}{"Pick a second step to see what orders the two."}</p>
            }
            if !details.diff.is_empty() {
                <div class="listing diff" tabindex="0">{plan_lines(&details.diff)}</div>
            }
        </>
    }
}

fn focus_button(session: &Session, address: String) -> Html {
    let focus = session.click(move || {
        let address = address.clone();
        Msg::Lens(Box::new(|lens| lens.focus = Some(address)))
    });
    button("Focus", focus)
}

fn fail_switch(session: &Session, scenario: &Scenario, step: &Step) -> Html {
    let id = step.id.clone();
    let toggle = session.on(move |fails: bool| {
        let id = id.clone();
        Msg::EditAndPlay(Box::new(move |scenario| {
            scenario.schedule.failing.retain(|other| *other != id);
            scenario.schedule.failing.extend(fails.then_some(id));
        }))
    });
    let verb = crate::widgets::Look::from(step.kind).verb;
    switch(&format!("Make the {verb} fail"), scenario.schedule.failing.contains(&step.id), toggle)
}
