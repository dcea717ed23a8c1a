//! What the UI asks of its host, `www/src/runtime.ts`: the engine, the editor and the files that the user picks.

use js_sys::{Array, Promise, Uint8Array};
use planwalk_view::{Query, Response, Scenario};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::extras::Handover;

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
        // In postcard, this pair is a `Request`, with no copy of the scenario.
        let request = encode(&(scenario, query));
        self.call("respond", Array::of1(&request), slot)
            .await
            .unwrap_or_else(|why| Some(Response::Refused(why)))
    }

    /// The engine's response, still encoded.
    pub fn respond(&self, scenario: &Scenario, query: &Query) -> Promise {
        self.engine().call("respond", Array::of1(&encode(&(scenario, query))), None)
    }

    /// Calls a function of `crates/wasm` that answers in postcard.
    pub async fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        args: Array,
        slot: Option<&str>,
    ) -> Result<Option<T>, String> {
        let reply = JsFuture::from(self.engine().call(name, args, slot))
            .await
            .map_err(|error| format!("The engine stopped, and your text is kept. {}", message_of(error)))?;
        let Some(bytes) = reply.dyn_ref::<Uint8Array>() else { return Ok(None) };
        postcard::from_bytes(&bytes.to_vec())
            .map_err(|_| "The page and its engine are of different releases. Reload the page.".to_owned())
            .map(Some)
    }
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
