//! Tuples and objects that are written out.

use super::{Evaluator, Failure, Outcome, at, required, value_or_stand_in};
use crate::{Diagnostic, Expr, ExprKind, Fields, Kind, Marks, Type, Value};

impl Evaluator<'_> {
    pub(super) fn tuple(&mut self, items: &[Expr]) -> Outcome {
        let mut failure = None;
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            at(item.span(), self.budget.spend_elements(1))?;
            values.push(self.carrying_on(item, &mut failure)?);
        }
        finish(Kind::Tuple(values.into()).into(), failure)
    }

    pub(super) fn object(&mut self, entries: &[(Expr, Expr)]) -> Outcome {
        let (mut failure, mut marks, mut is_known) = (None, Marks::NONE, true);
        let mut fields = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            at(key.span(), self.budget.spend_elements(1))?;
            let key = self.key(key).map_err(Failure::untyped)?;
            let value = self.carrying_on(value, &mut failure)?;
            marks |= key.marks;
            match key.kind {
                Kind::String(name) => fields.push((name, value)),
                _ => is_known = false,
            }
        }
        let count = fields.len();
        let fields = Fields::from(fields);
        if let Some((key, _)) = entries.last().filter(|_| fields.len() < count)
            && matches!(key.kind(), ExprKind::JsonString { .. })
        {
            return Err(Failure::new(
                self.repeated_key(entries).span(),
                "Repeated key",
                "A JSON object has each key once.",
            ));
        }
        finish(
            if is_known { Value::object(fields).with_marks(marks) } else { Value::unknown(Type::Any) },
            failure,
        )
    }

    fn key(&mut self, key: &Expr) -> Outcome {
        if let ExprKind::Reference(reference) = key.kind() {
            let hint = format!("Write ({reference}) for its value, or put it in quotes for the text.");
            let error = Diagnostic::error(
                "Ambiguous key",
                "This key could be a reference or a name with dots in it.",
            );
            return Err(error.at(key.span()).hint(hint).into());
        }
        required(&self.eval(key)?, &Type::String, key.span(), "Invalid key", "The key")
    }

    fn repeated_key<'e>(&mut self, entries: &'e [(Expr, Expr)]) -> &'e Expr {
        let mut seen = rustc_hash::FxHashSet::default();
        for (key, _) in entries {
            if let Ok(Value { kind: Kind::String(name), .. }) = self.key(key)
                && !seen.insert(name)
            {
                return key;
            }
        }
        &entries[0].0
    }

    /// The value of a part, or its stand-in while the first error is put aside.
    pub(super) fn carrying_on(&mut self, expr: &Expr, first: &mut Option<Failure>) -> Outcome {
        self.attempt(expr)?.or_else(|failure| {
            first.get_or_insert_with(|| failure.clone());
            Ok(value_or_stand_in(&Err(failure)))
        })
    }
}

/// The value, unless an error was put aside while building it.
pub(super) fn finish(value: Value, failure: Option<Failure>) -> Outcome {
    match failure {
        None => Ok(value),
        Some(failure) => Err(failure.counting_as(value)),
    }
}
