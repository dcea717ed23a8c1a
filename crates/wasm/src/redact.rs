use std::rc::Rc;

use wasm_bindgen::prelude::*;

use crate::{LIBRARY, encode};

/// Takes a scenario and gives the result of [`planwalk_redact::redact`], both in postcard.
#[wasm_bindgen]
pub fn redact(scenario: &[u8]) -> Result<Vec<u8>, JsError> {
    let catalog = LIBRARY.with(Rc::clone);
    encode(&planwalk_redact::redact(&postcard::from_bytes(scenario)?, &(catalog as _)))
}
