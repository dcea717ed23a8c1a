//! Reads links and scenario files. What they hold needs the engine anyway, so opening one downloads nothing more.

use planwalk_share::Link;
use wasm_bindgen::prelude::*;

use crate::encode;

/// Gives the result of [`Link::from_address`] in postcard.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(address: &str) -> Result<Vec<u8>, JsError> {
    encode(&Link::from_address(address))
}

/// Likewise for a scenario file, or the Markdown of a course.
#[wasm_bindgen(js_name = readFile)]
pub fn read_file(text: String) -> Result<Vec<u8>, JsError> {
    encode(&match text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        true => Link::from_file(&text),
        false => Ok(Link { course: Some(text), ..Link::default() }),
    })
}
