//! Function calls.

use super::{Evaluator, Failure, Outcome};
use crate::{Call, Span};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, _span: Span) -> Outcome {
        Err(Failure::new(
            call.name_span,
            "Unknown function",
            format!("There is no function named {}.", call.name),
        ))
    }
}
