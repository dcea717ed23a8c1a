//! Presenter mode: large type, and a whole lesson on the two keys of a clicker.

use gloo_events::{EventListener, EventListenerOptions};
use planwalk_share::Link;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::app::ModelProps;
use crate::lessons;
use crate::model::{Model, Msg};
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::sharing::{LinkField, ShareDialog, Way};
use crate::widgets::{Dialog, button};

const TYPES: &str = "input:not([type=checkbox], [type=range]), select, textarea, [contenteditable]";

/// It takes the header's place.
#[component]
pub fn PresenterBar(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let (scanning, blank) = (use_state(|| false), use_state(|| false));
    let scan = |on: bool| {
        let scanning = scanning.setter();
        Callback::from(move |()| scanning.set(on))
    };
    let host = session.host.clone();
    use_effect_with((), move |()| {
        host.handover().fill_screen(true);
        move || host.handover().fill_screen(false)
    });

    let (keys, latest, blanker) = (session.clone(), model.clone(), blank.clone());
    use_effect(move || {
        let window = web_sys::window().expect("the UI runs in a window");
        // Ahead of the timeline's own keys.
        let options = EventListenerOptions { passive: false, ..EventListenerOptions::run_in_capture_phase() };
        let listener = EventListener::new_with_options(&window, "keydown", options, move |event| {
            if event.dyn_ref().is_some_and(|event| take_key(event, &keys, &latest, &blanker)) {
                event.prevent_default();
            }
        });
        move || drop(listener)
    });

    let lesson = model.work.study.as_ref();
    let veil = match model.is_veiled() {
        true => button("Reveal", session.click(|| Msg::Unveil(None))),
        false => button("Hide the answer", session.click(|| Msg::Veil)),
    };
    let unblank = blank.setter();
    html! {
        <header class="header presenter">
            <h1 class="brand">{"planwalk"}</h1>
            <p class="tagline">{lesson.map(|study| &study.course.title)}</p>
            <div class="header-actions">
                {veil}
                {button("QR code", scan(true).reform(drop))}
                {button("Stop presenting", session.click(|| Msg::Present(false)))}
            </div>
            if let (true, Some(study)) = (*scanning, lesson) {
                <Dialog title={study.lesson().title.clone()} onclose={scan(false)}>
                    <LinkField link={Shared::<Link>::new(study.link())} scan=true />
                </Dialog>
            } else if *scanning {
                <ShareDialog way={Way::Scan} scenario={model.work.scenario().clone()} step={model.position} view={model.view} onclose={scan(false)} />
            }
            if *blank {
                <div class="blank-screen" onclick={move |_| unblank.set(false)} />
            }
        </header>
    }
}

/// Clickers send Page Down and Page Up or arrows, B or a full stop to blank the screen, and F5 to start a show.
fn take_key(event: &KeyboardEvent, session: &Session, model: &Model, blank: &UseStateHandle<bool>) -> bool {
    let target = event.target_dyn_into::<Element>();
    let within =
        |selector| target.as_ref().is_some_and(|it| it.closest(selector).is_ok_and(|found| found.is_some()));
    let key = event.key();
    let is_clicker_only = matches!(key.as_str(), "PageDown" | "PageUp" | "F5");
    if event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || within("dialog")
        || within(TYPES) && !is_clicker_only
    {
        return false;
    }
    match key.as_str() {
        "ArrowRight" | "ArrowLeft" if within("[role=tab]") => return false,
        "b" | "B" | "." => blank.set(!**blank),
        "PageDown" | "PageUp" | "Escape" if **blank => blank.set(false),
        "PageDown" | "ArrowRight" => advance(session, model),
        "PageUp" | "ArrowLeft" => session.send(Msg::Step(-1)),
        "F5" => session.send(Msg::TogglePlay),
        "Escape" => session.send(Msg::Present(false)),
        _ => return false,
    }
    true
}

/// Reveals, then steps. After a lesson's last step comes its solution, and after that the next lesson.
fn advance(session: &Session, model: &Model) {
    match &model.work.study {
        _ if model.is_planning() => {}
        _ if model.is_veiled() => session.send(Msg::Unveil(None)),
        Some(study) if model.position == model.last() => lessons::go_on(session, study),
        _ => session.send(Msg::Step(1)),
    }
}
