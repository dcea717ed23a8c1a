//! The timeline's keys.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, FocusOptions, HtmlElement};
use yew::prelude::*;

use crate::model::Msg;
use crate::session::Session;

/// Elements that use these keys themselves.
const TAKES_KEYS: &str =
    "input:not([type=checkbox]), select, textarea, [contenteditable], [role=tab], dialog";
const TAKES_SPACE: &str = "button, a, summary, input";
/// Controls that give up the focus after a click, so that the next key goes to the timeline.
const PASSING: &str = "[data-example], .stage [role=tab], .transport-buttons button";

#[hook]
pub fn use_keys(session: &Session, root: &NodeRef) {
    let (session, root) = (session.clone(), root.clone());
    use_effect_with((), move |()| {
        let target: Option<EventTarget> = if session.config.embedded {
            root.get().map(Into::into)
        } else {
            web_sys::window().map(Into::into)
        };
        let options = EventListenerOptions::enable_prevent_default();
        let listener = target.map(|target| {
            EventListener::new_with_options(&target, "keydown", options, move |event| {
                if let Some(message) = event.dyn_ref().and_then(message_for) {
                    event.prevent_default();
                    session.send(message);
                }
            })
        });
        let clicks = root.cast::<HtmlElement>().map(|root| {
            EventListener::new(&root.clone(), "click", move |event| {
                _ = release_focus(&root, event.unchecked_ref())
            })
        });
        move || drop((listener, clicks))
    });
}

fn release_focus(root: &HtmlElement, event: &MouseEvent) -> Option<()> {
    let by_pointer = event.detail() > 0;
    event.target_dyn_into::<Element>().filter(|_| by_pointer)?.closest(PASSING).ok()??;
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    root.focus_with_options(&options).ok()
}

fn message_for(event: &KeyboardEvent) -> Option<Msg> {
    let target: Element = event.target_dyn_into()?;
    let within = |selector| target.closest(selector).is_ok_and(|found| found.is_some());
    if event.default_prevented()
        || event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || within(TAKES_KEYS)
    {
        return None;
    }
    Some(match event.key().as_str() {
        " " if !within(TAKES_SPACE) => Msg::TogglePlay,
        "ArrowRight" | "PageDown" => Msg::Step(1),
        "ArrowLeft" | "PageUp" => Msg::Step(-1),
        "Home" => Msg::Seek(0),
        "End" => Msg::Seek(u32::MAX),
        "Escape" => Msg::Select(None),
        _ => return None,
    })
}
