//! Lessons, exports and the writing of links, as a WebAssembly module of their own, which a first visit does not download.
//!
//! It only forwards. Each function takes its input in postcard, and gives a `Result<_, String>` in postcard.

mod api;

use planwalk_lesson::{Course, Outline};
use planwalk_share::{Format, Link};
use planwalk_view::{Redacted, Response, Scenario};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

const OTHER_RELEASE: &str = "Parts of this page are of different releases. Reload it.";

fn forward<In: DeserializeOwned, Out: Serialize>(
    input: &[u8],
    work: impl FnOnce(In) -> Result<Out, String>,
) -> Vec<u8> {
    let result = postcard::from_bytes(input).map_err(|_| OTHER_RELEASE.to_owned()).and_then(work);
    postcard::to_allocvec(&result).expect("plain data encodes")
}

/// With no text, the built-in course.
#[wasm_bindgen]
pub fn read_course(input: &[u8]) -> Vec<u8> {
    forward(input, |text: Option<String>| {
        text.map_or_else(|| Ok(planwalk_lesson::built_in_course()), |text| Course::read(&text))
    })
}

#[wasm_bindgen]
pub fn write_link(input: &[u8]) -> Vec<u8> {
    forward(input, |link: Link| link.to_fragment())
}

#[wasm_bindgen]
pub fn write_lesson(input: &[u8]) -> Vec<u8> {
    forward(input, |outline: Outline| Ok(planwalk_lesson::write_lesson(&outline)))
}

#[wasm_bindgen]
pub fn add_solution(input: &[u8]) -> Vec<u8> {
    forward(input, |(course, index, runs): (String, usize, Vec<Scenario>)| {
        planwalk_lesson::add_solution(&course, index, &runs)
    })
}

#[wasm_bindgen]
pub fn contents(input: &[u8]) -> Vec<u8> {
    forward(input, |redacted: Redacted| Ok(planwalk_share::contents(&redacted)))
}

#[wasm_bindgen]
pub fn qr_code(input: &[u8]) -> Vec<u8> {
    forward(input, |address: String| planwalk_share::qr_code(&address))
}

/// The last part of the input is the engine's response to [`planwalk_view::Query::Picture`], still encoded.
#[wasm_bindgen]
pub fn export_as(input: &[u8]) -> Vec<u8> {
    forward(input, |(format, link, response): (Format, Link, Vec<u8>)| {
        let picture = match postcard::from_bytes(&response) {
            Ok(Response::Outcome(outcome)) => outcome.picture,
            _ => None,
        };
        planwalk_share::export(format, &link, picture.as_ref())
    })
}
