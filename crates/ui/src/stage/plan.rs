//! The plan as Terraform prints it.

use planwalk_view::{PlanLine, Query, Response};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::{ViewProps, active_step, selected_change};
use crate::model::{Msg, Selection};
use crate::session::{use_answer, use_session};
use crate::widgets::{button, counted, plan_lines};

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
    let listing = use_node_ref();
    let scroller = listing.clone();
    use_effect_with(marked, move |_| scroller.cast().and_then(|listing| follow(&listing)).unwrap_or(()));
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

/// Scrolls to the marked change, unless its heading is in sight.
fn follow(listing: &Element) -> Option<()> {
    const SOME_LINES: i32 = 80;
    let top = listing.query_selector(".is-active").ok()??.dyn_into::<HtmlElement>().ok()?.offset_top();
    let in_sight = listing.scroll_top()..listing.scroll_top() + listing.client_height() - SOME_LINES;
    (!in_sight.contains(&top)).then(|| listing.set_scroll_top(top))
}
