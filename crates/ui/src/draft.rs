//! The draft in the browser's storage. Its JSON is a versioned format.

use std::cell::Cell;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::JSON;
use planwalk_view::Scenario;
use serde::{Deserialize, Serialize};
use web_sys::Storage;
use yew::prelude::*;

use crate::host::to_js;
use crate::model::{Keeping, Msg, Work};
use crate::session::Session;
use crate::shared::Shared;

const KEY: &str = "planwalk.draft";
const VERSION: u32 = 1;
const SAVE_AFTER_MS: u32 = 400;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Draft {
    version: u32,
    /// Oldest first.
    runs: Vec<Scenario>,
    current: usize,
    example: Option<String>,
}

pub fn load() -> Option<Work> {
    let text = storage()?.get_item(KEY).ok()??;
    let draft: Draft = serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()?;
    (draft.version == VERSION && draft.current < draft.runs.len()).then(|| Work {
        runs: draft.runs.into_iter().map(Shared::new).collect(),
        current: draft.current,
        example: draft.example,
        keeping: Keeping::Draft,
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

/// Where all the runs do not fit, the current one may.
fn save(work: &Work) -> Option<()> {
    let write = |runs: &[Shared<Scenario>], current| {
        let draft = Draft {
            version: VERSION,
            runs: runs.iter().map(|run| Scenario::clone(run)).collect(),
            current,
            example: work.example.clone(),
        };
        storage()?.set_item(KEY, &String::from(JSON::stringify(&to_js(&draft)).ok()?)).ok()
    };
    write(&work.runs, work.current).or_else(|| write(std::slice::from_ref(work.scenario()), 0))
}

pub fn storage() -> Option<Storage> {
    web_sys::window()?.local_storage().ok()?
}
