//! Between the JavaScript API's JSON and the engine's postcard. `www/package/api.d.ts` describes the JSON,
//! which is a promise to users as the engine's own types are not.

mod json;

use planwalk_share::Link;
use planwalk_view::{Query, Response};
use wasm_bindgen::prelude::*;

/// A scenario that is read once, and asked about several times. In postcard, a request is this and then its query.
#[wasm_bindgen]
pub struct ApiScenario(Vec<u8>);

#[wasm_bindgen]
impl ApiScenario {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Self, JsError> {
        let scenario = Link::from_file(json).map_err(|why| JsError::new(&why))?.scenario;
        Ok(Self(postcard::to_allocvec(&scenario)?))
    }

    /// `question` is `plan`, `text` or `apply`.
    pub fn request(&self, question: &str) -> Result<Vec<u8>, JsError> {
        let query = match question {
            "text" => Query::PlanText,
            "apply" => Query::Apply,
            _ => Query::Picture,
        };
        Ok([&self.0[..], &postcard::to_allocvec(&query)?].concat())
    }
}

/// JSON for the question `plan`, and plain text for the others.
#[wasm_bindgen]
pub fn api_answer(response: &[u8], with_log: bool) -> Result<String, JsError> {
    match postcard::from_bytes(response)? {
        Response::Outcome(outcome) => Ok(serde_json::to_string(&json::Answer::new(&outcome, with_log))?),
        Response::PlanText(text) => Ok(text.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()),
        Response::Applied(scenario) => Ok(scenario.state),
        Response::Refused(why) => Err(JsError::new(&why)),
        _ => Err(JsError::new("The engine answered another question.")),
    }
}
