//! The answers that a first visit needs. The site's build stores them, so that the examples play while the engine is
//! still downloading. The engine is a pure function, so they are the ones that it would give then.

use js_sys::{Array, Uint8Array};
use planwalk_view::{Query, Request, Response, Scenario};
use wasm_bindgen::prelude::*;

use crate::{answer, encode};

/// Each entry is a request, its state and its response.
#[wasm_bindgen(js_name = preparedAnswers)]
pub fn prepared_answers() -> Result<Vec<Array>, JsError> {
    let list = Request { scenario: Scenario::default(), query: Query::Examples };
    let Response::Examples(examples) = answer(&list) else {
        return Err(JsError::new("The examples do not plan."));
    };
    let pictures =
        examples.into_iter().map(|example| Request { scenario: example.scenario, query: Query::Picture });
    let entry = |request: Request| {
        let Request { scenario, query } = &request;
        let parts = [
            encode(&Request::without_state(scenario, query.clone()))?,
            scenario.state.as_bytes().into(),
            encode(&answer(&request))?,
        ];
        Ok(parts.iter().map(|bytes| Uint8Array::from(&bytes[..])).collect())
    };
    [list].into_iter().chain(pictures).map(entry).collect()
}
