//! The plan as Terraform prints it.

use planwalk_view::{PlanLine, Query, Response};
use yew::prelude::*;

use super::{ViewProps, active_step, selected_change};
use crate::model::{Msg, Selection};
use crate::session::{use_answer, use_session};
use crate::widgets::{button, counted, plan_lines, use_following};

/// How many changes are listed at a time. Thousands would hold up the page.
const PAGE: usize = 100;

#[component]
pub fn Plan(ViewProps { picture, scenario, position, lens, selection }: &ViewProps) -> Html {
    let session = use_session();
    // The picture for which more were asked for, and how many.
    let asked = use_state(|| None);
    let limit = asked.as_ref().filter(|(of, _)| of == picture).map_or(PAGE, |(_, limit)| *limit);
    let wants_all = picture.plan_text.omitted > 0 && (limit > PAGE || !lens.search.is_empty());
    let answer = use_answer(wants_all.then(|| (scenario.clone(), Query::PlanText)));
    let text = match answer.as_deref() {
        Some(Response::PlanText(text)) => text,
        _ => &picture.plan_text,
    };
    let marked =
        [active_step(picture, *position).map(|step| step.change), selected_change(picture, *selection)];
    let listing = use_following(".is-active", marked);
    let mut found = 0;
    let entry = |lines: &[PlanLine]| {
        let Some(index) = lines[0].change else { return Some(plan_lines(lines)) };
        if !lens.finds(&picture.changes[index as usize].address) {
            return None;
        }
        found += 1;
        (found <= limit).then(|| {
            let class = classes!("plan-entry", marked.contains(&Some(index)).then_some("is-active"));
            let why = button("Why?", session.click(move || Msg::Select(Some(Selection::Change(index)))));
            html! { <div {class}>{why}{plan_lines(lines)}</div> }
        })
    };
    let entries: Html = text.lines.chunk_by(|a, b| a.change == b.change).filter_map(entry).collect();
    let left = found.saturating_sub(limit) + text.omitted as usize;
    let (ask, shown) = (asked.setter(), picture.clone());
    let more = Callback::from(move |_| ask.set(Some((shown.clone(), limit * 4))));
    html! {
        <div ref={listing} class="listing plan-text" tabindex="0" role="group" aria-label="Plan text">
            {entries}
            if left > 0 {
                {button(&format!("Show more ({} left)", counted(left, "change")), more)}
            }
        </div>
    }
}
