//! Function calls, and the few functions that take syntax rather than values.

use super::{Evaluator, Failure, Outcome, Rendering, at};
use crate::functions::{self, Error, Function};
use crate::{Call, Diagnostic, Expr, ExprKind, Kind, Span, Step, Type, Value};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span) -> Outcome {
        let function = self.function(call)?;
        match (function.name, &call.arguments[..]) {
            ("try", [_, ..]) if !call.expands_last => return self.first_that_works(call),
            ("can", [expr]) if !call.expands_last => return self.can(expr),
            ("convert", [value, ty]) if !call.expands_last => return self.convert(value, ty),
            _ => {}
        }
        let Some(values) = self.arguments(call)? else { return Ok(Value::unknown(Type::Any)) };
        let place =
            |index: usize| call.arguments.get(index).or(call.arguments.last()).map_or(span, Expr::span);
        if let Some(wanted) = function.wrong_count(values.len()) {
            let detail = format!("{} takes {wanted}, and is given {}.", function.name, values.len());
            let closer = Span { start: span.end.saturating_sub(1).max(span.start), ..span };
            let span = if values.len() > function.parameter_count() {
                place(function.parameter_count())
            } else {
                closer
            };
            let error = Diagnostic::error("Wrong number of arguments", detail).hint(function.signature());
            return Err(error.at(span).into());
        }
        if function.name == "templatestring" && values[1].is_known() {
            require_reference(&call.arguments[0])?;
        }
        function.call(values, self, span).map_err(|error| match error {
            Error::Argument(index, message) => {
                let detail = format!(
                    "The argument {} of {} does not fit: {message}.",
                    function.parameter_name(index),
                    function.name
                );
                Failure::new(place(index), "Invalid function argument", detail)
            }
            Error::Call(message) => Failure::new(
                call.name_span,
                "Error in function call",
                format!("{} failed: {message}.", function.name),
            ),
            Error::Reported(error) => error.or_at(span).into(),
        })
    }

    fn function(&self, call: &Call) -> Result<&'static Function, Diagnostic> {
        let error = |summary, detail: String| Diagnostic::error(summary, detail).at(call.name_span);
        if self.is_constant {
            return Err(error(
                "Function calls are not allowed here",
                "Only a constant can stand here.".into(),
            ));
        }
        let name = call.plain_name();
        let is_barred = name.starts_with("template")
            || (name.starts_with("file") && self.rendering == Some(Rendering::String));
        if self.rendering.is_some() && is_barred {
            let error =
                error("Function not allowed in a template", format!("This template cannot call {name}."));
            return Err(error.hint("Call it outside, and pass the result in as a variable."));
        }
        match (functions::find(name), call.provider()) {
            (_, Some(provider)) if !self.scope.requires_provider(provider) => Err(error(
                "Unknown provider function",
                format!("This module's required_providers has no \"{provider}\"."),
            )),
            (Some(function), _) => Ok(function),
            (None, Some(provider)) if provider != "terraform" => {
                let detail = format!(
                    "Only the {provider} provider can compute {}, and planwalk runs no provider.",
                    call.name
                );
                let error = self.budget.refuse("Provider function", detail).at(call.name_span);
                Err(error.hint("Write its result in place of the call."))
            }
            (None, _) => {
                let error = error("Unknown function", format!("There is no function named {}.", call.name));
                Err(Diagnostic { hint: functions::hint_for_unknown(&call.name), ..error })
            }
        }
    }

    /// `None` if it is unknown how many there are.
    fn arguments(&mut self, call: &Call) -> Result<Option<Vec<Value>>, Failure> {
        let (plain, expanded) =
            call.arguments.split_at(call.arguments.len() - usize::from(call.expands_last));
        let rest = expanded.first().map(|expr| self.expansion(expr)).transpose()?;
        if rest.as_ref().is_some_and(|rest| !rest.is_known()) {
            return Ok(None);
        }
        let mut values = Vec::with_capacity(call.arguments.len());
        for argument in plain {
            values.push(self.eval(argument)?);
        }
        values.extend(
            rest.iter().flat_map(|rest| rest.children().map(|item| item.clone().with_marks(rest.marks))),
        );
        Ok(Some(values))
    }

    fn expansion(&mut self, expr: &Expr) -> Outcome {
        let value = self.eval(expr)?;
        match &value.kind {
            Kind::Unknown(unknown) if unknown.ty == Type::Any || unknown.ty.is_sequence() => Ok(value),
            _ if value.items().is_some() => Ok(value),
            _ => {
                let detail =
                    format!("Before ... stands a list, set or tuple, and this is {}.", value.describe());
                Err(Failure::new(expr.span(), "Invalid expansion", detail))
            }
        }
    }

    /// `try`. A result with unknown parts may yet fail, so nothing is certain about it.
    fn first_that_works(&mut self, call: &Call) -> Outcome {
        let mut last = None;
        for argument in &call.arguments {
            match self.attempt(argument)? {
                Ok(value) if value.is_wholly_known() => return Ok(value),
                Ok(_) => return Ok(Value::unknown(Type::Any)),
                Err(failure) => last = Some(failure.error),
            }
        }
        let reason = last.map(|error| error.detail.clone()).unwrap_or_default();
        Err(Failure::new(
            call.name_span,
            "Error in function call",
            format!("Every argument of try fails. The last: {reason}"),
        ))
    }

    fn can(&mut self, expr: &Expr) -> Outcome {
        Ok(match self.attempt(expr)? {
            Ok(value) if !value.is_wholly_known() => Value::unknown(Type::Bool),
            outcome => Value::bool(outcome.is_ok()),
        })
    }

    fn convert(&mut self, expr: &Expr, ty: &Expr) -> Outcome {
        let value = self.eval(expr)?;
        at(expr.span(), self.budget.spend_bytes(value.size()))?;
        let constraint = crate::constraint::parse(ty)?;
        let converted = if value.is_known() {
            constraint.apply(&value.unmarked_deep())
        } else {
            Ok(Value::unknown(constraint.ty().clone()))
        };
        converted.map(|converted| converted.with_marks(value.deep_marks())).map_err(|error| {
            Failure::new(
                expr.span(),
                "Invalid function argument",
                format!("The value does not convert: {error}."),
            )
        })
    }
}

/// A template written in place would have been rendered already.
fn require_reference(expr: &Expr) -> Result<(), Failure> {
    match expr.kind() {
        ExprKind::Reference(_) => Ok(()),
        ExprKind::Access(source, steps) if !steps.iter().any(|step| matches!(step, Step::Splat(..))) => {
            require_reference(source)
        }
        _ => {
            let detail =
                "The template of templatestring must be a reference to a string that is defined elsewhere.";
            Err(Failure::new(expr.span(), "Invalid function argument", detail))
        }
    }
}
