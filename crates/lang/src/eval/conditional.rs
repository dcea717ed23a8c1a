//! `condition ? a : b`.

use std::cmp::Ordering;

use super::{Evaluator, Failure, Outcome, at, required, value_or_stand_in};
use crate::convert::with_one_type;
use crate::value::same_type;
use crate::{Bound, Expr, Type, Unknown, Value, unify};

impl Evaluator<'_> {
    /// Both arms are evaluated, since together they decide the type. Only the chosen arm's error counts.
    pub(super) fn conditional(&mut self, condition: &Expr, if_true: &Expr, if_false: &Expr) -> Outcome {
        let outcomes = [self.attempt(if_true)?, self.attempt(if_false)?];
        let [a, b] = [&outcomes[0], &outcomes[1]].map(value_or_stand_in);
        let span = if_true.span().to(if_false.span());
        let is_text = a.as_str().is_some() && b.as_str().is_some();
        at(span, self.budget.spend_reading(if is_text { 0 } else { a.size() + b.size() }))?;
        let common = common_type(&a, &b).ok_or_else(|| {
            let detail = format!(
                "One result is {} and the other {}, and they have no type in common.",
                a.describe(),
                b.describe()
            );
            Failure::new(span, "Inconsistent conditional result types", detail)
        })?;
        let ty = || common.clone().unwrap_or_else(|| a.ty());
        let test = self.eval(condition).and_then(|test| {
            required(&test, &Type::Bool, condition.span(), "Invalid condition", "The condition")
        });
        let test = test.map_err(|failure| failure.counting_as(Value::unknown(ty())))?;
        let marks = test.marks | a.marks | b.marks;
        let Some(test) = test.as_bool() else { return Ok(either(&a, &b, ty()).with_marks(marks)) };
        let (chosen, outcome, expr) =
            if test { (&a, &outcomes[0], if_true) } else { (&b, &outcomes[1], if_false) };
        let converted = convert_arm(chosen, if test { &b } else { &a }, common.as_ref()).map_err(|error| {
            let detail = format!("This result does not fit the type of the other: {error}.");
            Failure::new(expr.span(), "Inconsistent conditional result types", detail)
        });
        match outcome {
            Ok(_) => Ok(converted?.with_marks(marks)),
            Err(failure) => Err(failure.clone().counting_as(value_or_stand_in(&converted))),
        }
    }
}

/// The type that both arms convert to, or `Some(None)` if they have it already.
fn common_type(a: &Value, b: &Value) -> Option<Option<Type>> {
    let is_untyped = |value: &Value| value.has_type(&Type::Any);
    let is_bare_null = |value: &Value| value.is_null() && is_untyped(value) && value.marks.is_empty();
    if same_type(a, b) {
        Some(None)
    } else if is_bare_null(a) {
        Some(Some(b.ty()))
    } else if is_bare_null(b) {
        Some(Some(a.ty()))
    } else if is_untyped(a) || is_untyped(b) {
        Some(Some(Type::Any))
    } else {
        unify(&[a.ty(), b.ty()]).map(Some)
    }
}

fn convert_arm(arm: &Value, other: &Value, common: Option<&Type>) -> Result<Value, String> {
    let Some(common) = common else { return Ok(arm.clone()) };
    // Beside a list or map whose elements have no type, Terraform seeks no common type for the arm's own.
    if matches!(common, Type::List(element) | Type::Map(element) if **element == Type::Any)
        && other.ty().element().is_some()
    {
        with_one_type(arm.children().cloned().collect()).ok_or("all elements must have the same type")?;
    }
    arm.convert(common)
}

/// What is certain about a value that will be `a` or `b`.
fn either(a: &Value, b: &Value, ty: Type) -> Value {
    if a.is_null() && b.is_null() {
        return Value::null(ty);
    }
    let mut unknown =
        Unknown { not_null: a.is_certainly_not_null() && b.is_certainly_not_null(), ..Unknown::new(ty) };
    let alike = a.has_type(&unknown.ty) && b.has_type(&unknown.ty);
    if alike && unknown.ty == Type::Number {
        let (a, b) = (a.number_range(), b.number_range());
        unknown.lower = looser(a.0, b.0, Ordering::Less);
        unknown.upper = looser(a.1, b.1, Ordering::Greater);
    } else if alike && unknown.ty.element().is_some() {
        let (a, b) = (a.length_range(), b.length_range());
        unknown.min_length = a.0.min(b.0);
        unknown.max_length = a.1.zip(b.1).map(|(a, b)| a.max(b));
    }
    unknown.into()
}

/// The bound that lies further to `side`.
fn looser(a: Option<Bound>, b: Option<Bound>, side: Ordering) -> Option<Bound> {
    let (a, b) = a.zip(b)?;
    Some(match a.limit.compare(&b.limit) {
        Ordering::Equal => Bound { inclusive: a.inclusive || b.inclusive, ..a },
        order if order == side => a,
        _ => b,
    })
}
