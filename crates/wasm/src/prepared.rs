//! The answers that a first visit needs. The site's build stores them, so that the examples play while the engine is
//! still downloading. The engine is a pure function, so they are the ones that it would give then.

use js_sys::{Array, Uint8Array};
use planwalk_view::{Query, Request, Response, Scenario};
use wasm_bindgen::prelude::*;

use crate::{answer, encode};

/// Pairs of a request and its response.
#[wasm_bindgen(js_name = preparedAnswers)]
pub fn prepared_answers() -> Result<Vec<Array>, JsError> {
    let list = Request { scenario: Scenario::default(), query: Query::Examples };
    let Response::Examples(examples) = answer(&list) else {
        return Err(JsError::new("The examples do not plan."));
    };
    let pictures =
        examples.into_iter().map(|example| Request { scenario: example.scenario, query: Query::Picture });
    let pair = |request: Request| {
        let [request, response] = [encode(&request)?, encode(&answer(&request))?];
        Ok(Array::of2(&Uint8Array::from(&*request), &Uint8Array::from(&*response)))
    };
    [list].into_iter().chain(pictures).map(pair).collect()
}
