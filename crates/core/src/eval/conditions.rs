//! Validations, preconditions, postconditions and assertions.

use planwalk_lang::{Diagnostic, Severity, Type};

use super::{Frame, Phase};
use crate::config::Condition;

impl Frame<'_> {
    /// Reports the first that fails, with `severity`. One that is not known yet passes for now.
    pub fn check(
        &self,
        conditions: &[Condition],
        summary: &str,
        severity: Severity,
    ) -> Result<(), Diagnostic> {
        conditions.iter().try_for_each(|condition| {
            match self.failure_message(condition)?.filter(|_| self.world.phase != Phase::Validate) {
                Some(message) => {
                    Err(Diagnostic { severity, ..Diagnostic::error(summary, message) }
                        .at(condition.test.span()))
                }
                None => Ok(()),
            }
        })
    }

    pub fn check_preconditions(&self, conditions: &[Condition]) -> Result<(), Diagnostic> {
        self.check(conditions, "A precondition failed", self.world.condition_severity)
    }

    pub fn check_postconditions(&self, conditions: &[Condition]) -> Result<(), Diagnostic> {
        self.check(conditions, "A postcondition failed", self.world.condition_severity)
    }

    /// The author's message if the condition is false.
    pub fn failure_message(&self, condition: &Condition) -> Result<Option<String>, Diagnostic> {
        let invalid =
            |detail: String| Diagnostic::error("Invalid condition", detail).at(condition.test.span());
        let result = self.evaluate(&condition.test)?;
        let message = self.evaluate(&condition.message)?;
        if result.is_null() {
            return Err(invalid("A condition is true or false, not null.".to_owned()));
        }
        let result = result
            .convert(&Type::Bool)
            .map_err(|why| invalid(format!("A condition is true or false: {why}.")))?;
        if result.as_bool() != Some(false) {
            return Ok(None);
        }
        if !message.deep_marks().is_empty() {
            return Ok(Some("The error message holds a sensitive value, so it is not shown.".to_owned()));
        }
        let text = message
            .convert(&Type::String)
            .ok()
            .and_then(|text| text.as_str().map(|text| text.trim().to_owned()));
        Ok(Some(text.unwrap_or_else(|| "The error message is not known yet.".to_owned())))
    }
}
