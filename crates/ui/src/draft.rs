//! The draft in the browser's storage. Its JSON is a versioned format.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::JSON;
use planwalk_view::Scenario;
use serde::{Deserialize, Serialize};
use web_sys::{EventTarget, Storage};
use yew::prelude::*;

use crate::host::to_js;
use crate::model::{Keeping, Msg, Work};
use crate::session::Session;
use crate::shared::Shared;

const VERSION: u32 = 1;
const SAVE_AFTER_MS: u32 = 400;

/// A draft that other work replaces, in this tab or another, stays in reach as the earlier one.
#[derive(Clone, Copy)]
pub enum Slot {
    Latest,
    Earlier,
}

impl Slot {
    fn key(self) -> &'static str {
        match self {
            Self::Latest => "planwalk.draft",
            Self::Earlier => "planwalk.draft.earlier",
        }
    }

    fn text(self) -> Option<String> {
        storage()?.get_item(self.key()).ok()?
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Draft {
    version: u32,
    /// Oldest first.
    runs: Vec<Scenario>,
    current: usize,
    example: Option<String>,
}

pub fn load(slot: Slot) -> Option<Work> {
    let text = slot.text()?;
    let draft: Draft = serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()?;
    (draft.version == VERSION && draft.current < draft.runs.len()).then(|| Work {
        runs: draft.runs.into_iter().map(Shared::new).collect(),
        current: draft.current,
        example: draft.example,
        keeping: Keeping::Draft,
        stored_as: Rc::new(text.into()),
        ..Work::default()
    })
}

/// Saves `work` after a pause in typing, or when the page is left.
#[hook]
pub fn use_draft(session: &Session, work: &Shared<Work>) {
    let session = session.clone();
    let warned = use_mut_ref(|| false);
    use_effect_with(work.clone(), move |work| {
        let pending = (session.config.keep_draft && work.is_draft()).then(|| {
            // Saved once, so that closing an old tab does not overwrite what a newer one has saved.
            let unsaved = Cell::new(Some(work.clone()));
            let flush = Callback::from(move |()| {
                let failed = unsaved.take().is_some_and(|work| save(&work).is_none());
                if !warned.replace(failed) && failed {
                    session
                        .send(Msg::Tell("This browser cannot store the draft, so a reload loses it.".into()));
                }
            });
            let (window, on_leaving) = (web_sys::window().expect("the UI runs in a window"), flush.clone());
            let listener = EventListener::new(&window, "pagehide", move |_| on_leaving.emit(()));
            (listener, Timeout::new(SAVE_AFTER_MS, move || flush.emit(())))
        });
        move || drop(pending)
    });
}

/// Has the browser ask before the page is left.
#[hook]
pub fn use_leaving_guard(is_needed: bool) {
    use_effect_with(is_needed, |&is_needed| {
        let options = EventListenerOptions::enable_prevent_default();
        let listen = |window: EventTarget| {
            EventListener::new_with_options(&window, "beforeunload", options, Event::prevent_default)
        };
        let listener = web_sys::window().filter(|_| is_needed).map(|window| listen(window.into()));
        move || drop(listener)
    });
}

/// Where all the runs do not fit, the current one may.
fn save(work: &Work) -> Option<()> {
    if let Some(other) = Slot::Latest.text().filter(|text| *text != *work.stored_as.borrow()) {
        // Taking it out first makes room for the copy.
        storage()?.remove_item(Slot::Latest.key()).ok()?;
        storage()?.set_item(Slot::Earlier.key(), &other).ok()?;
    }
    let write = |runs: &[Shared<Scenario>], current| {
        let draft = Draft {
            version: VERSION,
            runs: runs.iter().map(|run| Scenario::clone(run)).collect(),
            current,
            example: work.example.clone(),
        };
        let text = String::from(JSON::stringify(&to_js(&draft)).ok()?);
        storage()?.set_item(Slot::Latest.key(), &text).ok()?;
        work.stored_as.replace(text);
        Some(())
    };
    write(&work.runs, work.current).or_else(|| write(std::slice::from_ref(work.scenario()), 0))
}

pub fn storage() -> Option<Storage> {
    web_sys::window()?.local_storage().ok()?
}
