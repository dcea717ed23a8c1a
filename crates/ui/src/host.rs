//! What the UI asks of its host, `www/src/runtime.ts`: the engine, the editor and the files that the user picks.

use std::cell::RefCell;

use js_sys::{Array, Promise, Uint8Array};
use planwalk_view::{Query, Request, Response, Scenario, SharedText};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::extras::{Attempt, Handover};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn engine(this: &Host) -> Engine;
    #[wasm_bindgen(method, getter)]
    pub fn handover(this: &Host) -> Handover;
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(
        this: &Host,
        parent: &web_sys::Element,
        label: &str,
        read_only: bool,
        on_change: &Closure<dyn Fn(String, String)>,
        files: &Closure<dyn Fn() -> Uint8Array>,
    ) -> CodeMirror;
    #[wasm_bindgen(method, js_name = chosenFiles)]
    pub fn chosen_files(this: &Host, input: &web_sys::HtmlInputElement) -> JsValue;
    #[wasm_bindgen(method, js_name = droppedFiles)]
    pub fn dropped_files(this: &Host, transfer: &web_sys::DataTransfer) -> Promise;

    type Engine;
    #[wasm_bindgen(method)]
    fn call(this: &Engine, name: &str, args: Array, slot: Option<&str>) -> Promise;
    #[wasm_bindgen(method)]
    fn respond(this: &Engine, request: &Uint8Array, state: &Uint8Array, slot: Option<&str>) -> Promise;
    #[wasm_bindgen(method)]
    fn cancel(this: &Engine, slot: &str);

    pub type CodeMirror;
    #[wasm_bindgen(method)]
    pub fn show(this: &CodeMirror, path: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn annotate(this: &CodeMirror, problems: JsValue, hints: JsValue);
    #[wasm_bindgen(method)]
    pub fn light(this: &CodeMirror, span: JsValue);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeMirror);
}

impl Host {
    /// Frees the engine of the query in `slot`, if it has yet to answer it.
    pub fn cancel(&self, slot: &str) {
        self.engine().cancel(slot);
    }

    /// Gives `None` if a later query in the same slot overtook this one.
    pub async fn ask(&self, slot: Option<&str>, scenario: &Scenario, query: &Query) -> Option<Response> {
        decode(self.respond(slot, scenario, query)).await.unwrap_or_else(|why| Some(Response::Refused(why)))
    }

    /// The engine's response, still encoded.
    pub fn respond(&self, slot: Option<&str>, scenario: &Scenario, query: &Query) -> Promise {
        self.engine().respond(
            &encode(&Request::without_state(scenario, query.clone())),
            &bytes_of_state(&scenario.state),
            slot,
        )
    }

    /// Calls a function of `crates/wasm` that answers with a `Result` in postcard.
    pub async fn call<T: DeserializeOwned>(&self, name: &str, args: Array) -> Attempt<T> {
        decode(self.engine().call(name, args, None)).await?.ok_or("The engine gave no answer.")?
    }
}

async fn decode<T: DeserializeOwned>(reply: Promise) -> Attempt<Option<T>> {
    let reply = JsFuture::from(reply)
        .await
        .map_err(|error| format!("The engine stopped, and your text is kept. {}", message_of(error)))?;
    let Some(bytes) = reply.dyn_ref::<Uint8Array>() else { return Ok(None) };
    postcard::from_bytes(&bytes.to_vec())
        .map_err(|_| "The page and its engine are of different releases. Reload the page.".to_owned())
        .map(Some)
}

/// The very same array as long as the state stays, by which the host knows not to send it again.
fn bytes_of_state(state: &SharedText) -> Uint8Array {
    thread_local!(static LAST: RefCell<Option<(SharedText, Uint8Array)>> = RefCell::default());
    LAST.with_borrow_mut(|last| {
        last.take_if(|(known, _)| !known.is_clone_of(state));
        last.get_or_insert_with(|| (state.clone(), state.as_bytes().into())).1.clone()
    })
}

pub fn encode(value: &impl Serialize) -> Uint8Array {
    Uint8Array::from(postcard::to_allocvec(value).expect("plain data encodes").as_slice())
}

/// The value as JSON would give it.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("plain data encodes")
}

pub fn message_of(error: JsValue) -> String {
    error.dyn_into::<js_sys::Error>().map(|error| error.message().into()).unwrap_or_default()
}
