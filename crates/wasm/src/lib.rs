//! The engine for JavaScript. It only forwards: the page's requests and their answers cross as postcard.

mod open;

use serde::Serialize;
use wasm_bindgen::prelude::*;

fn encode(value: &impl Serialize) -> Result<Vec<u8>, JsError> {
    Ok(postcard::to_allocvec(value)?)
}
