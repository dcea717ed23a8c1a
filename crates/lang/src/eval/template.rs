//! Joining the parts of a template.

use super::{Evaluator, Failure, Outcome, at, required};
use crate::{Expr, Marks, Span, Type, Unknown, Value};

/// The most that is remembered of how an unknown string starts.
const MAX_PREFIX_BYTES: usize = 128;

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[Expr], span: Span) -> Outcome {
        self.concatenate(parts, span).map_err(|failure| failure.counting_as(Value::unknown(Type::String)))
    }

    fn concatenate(&mut self, parts: &[Expr], span: Span) -> Outcome {
        let (mut text, mut marks, mut is_known) = (String::with_capacity(64), Marks::NONE, true);
        for part in parts {
            let value = self.eval(part)?;
            marks |= value.marks;
            is_known &= value.is_known();
            if let Some(small) = value.as_number().filter(|number| number.is_small() && is_known) {
                _ = std::fmt::Write::write_fmt(&mut text, format_args!("{small}"));
            } else if value.is_known() {
                at(span, self.budget.spend_bytes(value.size()))?;
                let value = required(
                    &value,
                    &Type::String,
                    part.span(),
                    "Invalid template value",
                    "This part of the string",
                )?;
                text.push_str(value.as_str().filter(|_| is_known).unwrap_or_default());
            }
            at(span, self.budget.allow_string(text.len()))?;
        }
        let value = if is_known {
            Value::string(text)
        } else {
            Unknown::starting_with(&text[..text.floor_char_boundary(MAX_PREFIX_BYTES)]).into()
        };
        Ok(value.with_marks(marks))
    }

    pub(super) fn join(&mut self, each: &Expr) -> Outcome {
        let parts =
            self.eval(each).map_err(|failure: Failure| failure.counting_as(Value::unknown(Type::String)))?;
        if !parts.is_wholly_known() {
            let marks = if parts.is_known() { parts.deep_marks() } else { Marks::NONE };
            return Ok(Value::unknown(Type::String).with_marks(marks));
        }
        let length = parts.children().filter_map(Value::as_str).map(str::len).sum();
        at(each.span(), self.budget.allow_string(length))?;
        at(each.span(), self.budget.spend_bytes(length))?;
        Ok(Value::string(parts.children().filter_map(Value::as_str).collect::<String>())
            .with_marks(parts.deep_marks()))
    }
}
