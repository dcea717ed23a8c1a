//! The plan as Terraform prints it.

use planwalk_view::{PlanLine, Query, Response};
use yew::prelude::*;

use super::{ViewProps, active_step, selected_change};
use crate::model::{Msg, Selection};
use crate::session::{use_answer, use_session};
use crate::widgets::{button, counted, plan_lines, use_following};

#[component]
pub fn Plan(ViewProps { picture, scenario, position, lens, selection }: &ViewProps) -> Html {
    let session = use_session();
    let whole_of = use_state(|| None);
    let wants_all =
        picture.plan_text.omitted > 0 && (whole_of.as_ref() == Some(picture) || !lens.search.is_empty());
    let answer = use_answer(wants_all.then(|| (scenario.clone(), Query::PlanText)));
    let text = match answer.as_deref() {
        Some(Response::PlanText(text)) => text,
        _ => &picture.plan_text,
    };
    let marked =
        [active_step(picture, *position).map(|step| step.change), selected_change(picture, *selection)];
    let listing = use_following(".is-active", marked);
    let entry = |lines: &[PlanLine]| {
        let Some(index) = lines[0].change else { return plan_lines(lines) };
        let change = &picture.changes[index as usize];
        if !lens.finds(&change.address) {
            return Html::default();
        }
        let class = classes!("plan-entry", marked.contains(&Some(index)).then_some("is-active"));
        let why = button("Why?", session.click(move || Msg::Select(Some(Selection::Change(index)))));
        html! { <div {class}>{why}{plan_lines(lines)}</div> }
    };
    let (setter, shown) = (whole_of.setter(), picture.clone());
    html! {
        <div ref={listing} class="listing plan-text" tabindex="0" role="group" aria-label="Plan text">
            {text.lines.chunk_by(|a, b| a.change == b.change).map(entry).collect::<Html>()}
            if text.omitted > 0 {
                {button(&format!("Show {}", counted(text.omitted as usize, "more change")), Callback::from(move |_| setter.set(Some(shown.clone()))))}
            }
        </div>
    }
}
