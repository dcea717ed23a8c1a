//! Between the JavaScript API's JSON and the engine's postcard. `www/package/api.d.ts` describes the JSON,
//! which is a promise to users as the engine's own types are not.

mod json;

use planwalk_share::Link;
use planwalk_view::{Query, Request, Response, Scenario};
use wasm_bindgen::prelude::*;

/// A scenario that is read once, and asked about several times.
#[wasm_bindgen]
pub struct ApiScenario(Scenario);

#[wasm_bindgen]
impl ApiScenario {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Self, JsError> {
        Ok(Self(Link::from_file(json).map_err(|why| JsError::new(&why))?.scenario))
    }

    pub fn state(&self) -> Vec<u8> {
        self.0.state.as_bytes().into()
    }

    /// `question` is `plan`, `text` or `apply`.
    pub fn request(&self, question: &str) -> Result<Vec<u8>, JsError> {
        let query = match question {
            "text" => Query::PlanText,
            "apply" => Query::Apply,
            _ => Query::Picture,
        };
        Ok(postcard::to_allocvec(&Request::without_state(&self.0, query))?)
    }
}

/// JSON for the question `plan`, and plain text for the others.
#[wasm_bindgen]
pub fn api_answer(response: &[u8], with_log: bool) -> Result<String, JsError> {
    match postcard::from_bytes(response)? {
        Response::Outcome(outcome) => Ok(serde_json::to_string(&json::Answer::new(&outcome, with_log))?),
        Response::PlanText(text) => Ok(text.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()),
        Response::Applied(scenario) => Ok(scenario.state.to_string()),
        Response::Refused(why) => Err(JsError::new(&why)),
        _ => Err(JsError::new("The engine answered another question.")),
    }
}
