//! Validations, preconditions, postconditions and assertions.

use planwalk_lang::{Diagnostic, Severity, Type, Value};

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
            let (fails, message) = self.evaluate_condition(condition)?;
            if self.world.phase == Phase::Validate {
                return Ok(());
            }
            // Unlike in a variable's validation, a faulty message counts even while the condition holds.
            let message = as_message(&message).map_err(|why| {
                Diagnostic::error("Invalid error message", why).at(condition.message.span())
            })?;
            if !fails {
                return Ok(());
            }
            Err(Diagnostic { severity, ..Diagnostic::error(summary, shown(&message)) }
                .at(condition.test.span()))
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
        let (fails, message) = self.evaluate_condition(condition)?;
        Ok(fails.then(|| as_message(&message).map_or_else(|why| why, |message| shown(&message))))
    }

    /// Whether it is known to be false, and its message.
    fn evaluate_condition(&self, condition: &Condition) -> Result<(bool, Value), Diagnostic> {
        if condition.provider_call.is_some() {
            return Ok((false, Value::unknown(Type::String)));
        }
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
        Ok((result.as_bool() == Some(false), message))
    }
}

fn as_message(message: &Value) -> Result<Value, String> {
    let text = message.convert(&Type::String).ok().filter(|text| !text.is_null());
    text.ok_or_else(|| format!("An error_message is a string, not {}.", message.describe()))
}

fn shown(message: &Value) -> String {
    match message.as_str() {
        _ if !message.marks.is_empty() => "The error message holds a sensitive value, so it is not shown.",
        Some(text) => text.trim(),
        None => "The error message is not known yet.",
    }
    .to_owned()
}
