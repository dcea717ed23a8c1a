//! What deserves attention in this plan: hazards, notes, fixes and questions.

use planwalk_view::{Event, Frame, Hazard, HazardKind, Picture, Position, Scenario, When};
use yew::prelude::*;

use super::fixes::Fixes;
use super::questions::questions;
use crate::model::{Msg, Planned};
use crate::session::{Session, use_session};
use crate::widgets::{Icon, button, counted, notice, prose, reason, reasons};

/// How many hazards or notes show at first, so that the fixes below them are in sight.
const PAGE: usize = 2;
const MAX_GAPS: usize = 10;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub planned: Planned,
    pub introduction: Option<String>,
}

#[component]
pub fn Findings(Props { planned, introduction }: &Props) -> Html {
    let session = use_session();
    let pages = use_state(|| 1_usize);
    let Some(scenario) = &planned.scenario else { return html! { <section class="panel findings" /> } };
    let picture = planned.playable();
    let hazards = picture.map_or(&[][..], |picture| &picture.hazards);
    let notes = picture.map_or(&[][..], |picture| &picture.notes);
    let (warnings, gaps) = hazards.split_at(hazards.partition_point(|hazard| hazard.kind != HazardKind::Gap));
    let shown = *pages * PAGE;
    let hidden: usize = [warnings.len(), notes.len()].iter().map(|count| count.saturating_sub(shown)).sum();
    let (cycle, asked) = (planned.outcome.cycle.as_ref(), &planned.outcome.questions);
    let fixable =
        cycle.is_some() || (!planned.failed() && picture.is_some_and(|picture| picture.may_have_fixes));
    let (more, next) = (pages.setter(), *pages * 4);
    html! {
        <section class="panel findings" aria-label="Findings">
            <header>
                <h2>{picture.map_or(if cycle.is_some() { "Cycle: there is no order" } else { "No plan" }, |picture| &picture.summary)}</h2>
                if !asked.is_empty() {
                    <span class="badge tone-update">{counted(asked.len(), "question")}</span>
                }
                if !warnings.is_empty() {
                    <span class="badge tone-delete">{counted(warnings.len(), "hazard")}</span>
                } else if picture.is_some() && !planned.failed() {
                    <span class="badge tone-create">{"no hazard"}</span>
                }
            </header>
            <div class="panel-body" tabindex="0">
                {cycle.map(|cycle| notice("tone-delete", Icon::Warning, html! { <><b>{"Ways to break the cycle"}</b>{reasons(&session, &cycle.ways_out)}</> }, Html::default()))}
                {for warnings.iter().take(shown).map(|warning| hazard(&session, warning, planned.frames()))}
                {for notes.iter().take(shown).map(|note| notice("tone-update", Icon::Info, reason(&session, note), Html::default()))}
                if hidden > 0 {
                    {button(&format!("Show more ({hidden} left)"), Callback::from(move |_| more.set(next)))}
                }
                {picture.map(|picture| workspace(picture))}
                if fixable {
                    <Fixes scenario={scenario.clone()} />
                }
                {questions(&session, asked)}
                {settings(&session, scenario)}
                {quiet_gaps(&session, gaps)}
                {introduction.as_ref().map(|text| html! { <p class="introduction">{prose(text)}</p> })}
            </div>
        </section>
    }
}

/// One line, however many there are.
fn quiet_gaps(session: &Session, gaps: &[Hazard]) -> Html {
    let body = match gaps {
        [] => return Html::default(),
        [gap] => reason(session, &gap.reason),
        _ => html! {
            <details>
                <summary>{format!("{} replacements each leave a time with no object.", gaps.len())}</summary>
                {for gaps.iter().take(MAX_GAPS).map(|gap| html! { <p>{reason(session, &gap.reason)}</p> })}
                if gaps.len() > MAX_GAPS {
                    <p>{format!("And {} more.", gaps.len() - MAX_GAPS)}</p>
                }
            </details>
        },
    };
    notice("is-quiet", Icon::Info, body, Html::default())
}

fn hazard(session: &Session, hazard: &Hazard, frames: &[Frame]) -> Html {
    let kind = if hazard.kind == HazardKind::InUse { "In use" } else { "Name clash" };
    let when = if hazard.when == When::Always { "always" } else { "a race" };
    let held_back = hazard.lose_by_holding_back.clone();
    let lose = session.click(move || {
        let held_back = held_back.clone();
        Msg::EditAndPlay(Box::new(|scenario| {
            (scenario.schedule.held_back, scenario.api.enforced) = (held_back, true)
        }))
    });
    let actions = html! {
        <>
            {hazard.strikes_at.map(|position| end_of_step(frames, position)).map(|position| button("Show me", session.click(move || Msg::Seek(position))))}
            {button(if hazard.when == When::Always { "Watch it fail" } else { "Lose the race" }, lose)}
        </>
    };
    notice(
        "tone-delete",
        Icon::Warning,
        html! { <><b>{format!("{kind}, {when}. ")}</b>{reason(session, &hazard.reason)}</> },
        actions,
    )
}

/// The harm shows once the step that starts at `position` has ended.
fn end_of_step(frames: &[Frame], position: Position) -> Position {
    let Some(Event::Start(node)) = frames.get(position as usize).map(|frame| frame.event) else {
        return position;
    };
    frames.iter().position(|frame| frame.event == Event::End(node)).map_or(position, |end| end as Position)
}

/// What HCP Terraform would do with the run, and with the workspace.
fn workspace(picture: &Picture) -> Html {
    html! {
        <>
            {picture.apply_skipped.as_ref().map(|why| notice("tone-update", Icon::Info, prose(why), Html::default()))}
            {picture.workspace_deletion.as_ref().map(|deletion| {
                let (tone, picture) = if deletion.allowed { ("tone-create", Icon::Check) } else { ("tone-delete", Icon::Warning) };
                notice(tone, picture, html! { <><b>{"Delete workspace: "}</b>{prose(&deletion.message)}</> }, Html::default())
            })}
        </>
    }
}

/// The settings that make this picture differ from a plain run, each with its way back.
fn settings(session: &Session, scenario: &Scenario) -> Html {
    let setting = |on: bool, text: &str, label: &str, reset: fn(&mut Scenario)| {
        on.then(|| {
            notice(
                "tone-read",
                Icon::Info,
                prose(text),
                button(label, session.edit(move |scenario, _| reset(scenario))),
            )
        })
    };
    let (behaviour, schedule) = (&scenario.behaviour, &scenario.schedule);
    html! {
        <>
            {behaviour.like.caveat().map(|caveat| notice("is-quiet", Icon::Info, prose(caveat), Html::default()))}
            {setting(behaviour.cbd_does_not_spread, "What if: create_before_destroy does not spread.", "Restore the rule", |scenario| scenario.behaviour.cbd_does_not_spread = false)}
            {setting(behaviour.updates_before_lone_deletes, "What if: updates go before lone deletes.", "Restore the rule", |scenario| scenario.behaviour.updates_before_lone_deletes = false)}
            {setting(!schedule.failing.is_empty(), &format!("Made to fail: {}.", schedule.failing.join(", ")), "Let all succeed", |scenario| scenario.schedule.failing.clear())}
            {setting(!schedule.held_back.is_empty(), "This schedule is chosen to lose a race.", "Back to the usual schedule", |scenario| scenario.schedule.held_back.clear())}
        </>
    }
}
