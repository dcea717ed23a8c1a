//! The engine for JavaScript. It only forwards: the page's requests and their answers cross as postcard.

mod assist;
mod link;
mod open;
mod prepared;
mod redact;

use std::cell::RefCell;
use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_explain::Engine;
use planwalk_view::{Request, Response, SharedText};
use serde::Serialize;
use wasm_bindgen::prelude::*;

thread_local! {
    static LIBRARY: Rc<Library> = Rc::default();
    static ENGINE: RefCell<Engine> = RefCell::new(new_engine());
    static STATE: RefCell<SharedText> = RefCell::default();
}

/// Sets the prior state of the requests that follow, so that a large one does not cross at every keystroke.
#[wasm_bindgen(js_name = holdState)]
pub fn hold_state(text: Vec<u8>) -> Result<(), JsError> {
    STATE.set(String::from_utf8(text)?.into());
    Ok(())
}

/// Takes a [`Request`] without its state and gives a [`Response`].
#[wasm_bindgen]
pub fn respond(request: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut request: Request = postcard::from_bytes(request)?;
    request.scenario.state = STATE.with_borrow(SharedText::clone);
    encode(&answer(&request))
}

/// The providers that the last call needed and lacked. Its answer is void: add them and call again.
#[wasm_bindgen(js_name = missingCatalogs)]
pub fn missing_catalogs() -> Vec<String> {
    let missing = LIBRARY.with(|library| library.take_missing());
    if !missing.is_empty() {
        // It must not remember a plan that was made without them.
        ENGINE.set(new_engine());
    }
    missing.into_iter().map(String::from).collect()
}

#[wasm_bindgen(js_name = addCatalog)]
pub fn add_catalog(provider: &str, text: String) {
    LIBRARY.with(|library| library.add(provider, text));
}

fn new_engine() -> Engine {
    Engine::new(LIBRARY.with(Rc::clone))
}

fn answer(request: &Request) -> Response {
    ENGINE.with_borrow_mut(|engine| engine.answer(request))
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>, JsError> {
    Ok(postcard::to_allocvec(value)?)
}
