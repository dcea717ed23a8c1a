//! Arithmetic, comparison and logic.

use std::cmp::Ordering;

use super::{Evaluator, Failure, Outcome, at, required, value_or_stand_in};
use crate::limits::MAX_DECIMAL_EXPONENT;
use crate::{BinaryOp, Expr, Number, Span, Type, UnaryOp, Value};

/// The price of arithmetic on numbers that are not small and whole.
const BIG_NUMBER_STEPS: usize = 20;

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span) -> Outcome {
        let ty = if op == UnaryOp::Neg { Type::Number } else { Type::Bool };
        let value = self
            .operand(operand, &ty, span)
            .map_err(|failure| failure.counting_as(Value::unknown(ty.clone())))?;
        let result = match (value.as_number(), value.as_bool()) {
            (Some(number), _) => Value::number(number.negated()),
            (_, Some(test)) => Value::bool(!test),
            // Here and elsewhere, Terraform loses the marks of an unknown. They return once it is known.
            _ => return Ok(Value::unknown_not_null(ty)),
        };
        Ok(result.with_marks(value.marks))
    }

    pub(super) fn binary(&mut self, left: &Expr, op: BinaryOp, right: &Expr) -> Outcome {
        use BinaryOp::*;
        let (outcome, ty) = match op {
            And | Or => (self.logic(left, op == Or, right), Type::Bool),
            Eq | NotEq => (self.equality(left, op == Eq, right), Type::Bool),
            Less => (self.comparison(left, right, Ordering::Less, false), Type::Bool),
            LessEq => (self.comparison(left, right, Ordering::Less, true), Type::Bool),
            Greater => (self.comparison(left, right, Ordering::Greater, false), Type::Bool),
            GreaterEq => (self.comparison(left, right, Ordering::Greater, true), Type::Bool),
            Plus => (self.arithmetic(left, right, Number::plus), Type::Number),
            Minus => (self.arithmetic(left, right, Number::minus), Type::Number),
            Mul => (self.arithmetic(left, right, Number::times), Type::Number),
            Div => (self.arithmetic(left, right, Number::divided_by), Type::Number),
            Mod => (self.arithmetic(left, right, Number::remainder), Type::Number),
        };
        outcome.map_err(|failure| failure.counting_as(Value::unknown(ty)))
    }

    /// Terraform places a null at the `whole` operation, and any other misfit at the operand.
    fn operand(&mut self, expr: &Expr, ty: &Type, whole: Span) -> Outcome {
        let value = self.eval(expr)?;
        required(
            &value,
            ty,
            if value.is_null() { whole } else { expr.span() },
            "Invalid operand",
            "An operand",
        )
    }

    fn numbers(&mut self, left: &Expr, right: &Expr) -> Result<(Value, Value), Failure> {
        let whole = left.span().to(right.span());
        Ok((self.operand(left, &Type::Number, whole)?, self.operand(right, &Type::Number, whole)?))
    }

    fn arithmetic(
        &mut self,
        left: &Expr,
        right: &Expr,
        operate: fn(&Number, &Number) -> Option<Number>,
    ) -> Outcome {
        let (a, b) = self.numbers(left, right)?;
        let marks = a.marks | b.marks;
        let Some((a, b)) = a.as_number().zip(b.as_number()) else {
            return Ok(Value::unknown_not_null(Type::Number).with_marks(marks));
        };
        let span = left.span().to(right.span());
        let result = operate(a, b)
            .ok_or_else(|| Failure::new(span, "Operation failed", "The result is not a number."))?;
        if !(a.is_small() && b.is_small() && result.is_small()) {
            self.allow_number(&result, span)?;
        }
        Ok(Value::number(result).with_marks(marks))
    }

    fn allow_number(&self, number: &Number, span: Span) -> Result<(), Failure> {
        if !number.is_in_range() {
            let detail = format!("The result has an exponent beyond ±{MAX_DECIMAL_EXPONENT}.");
            return Err(self.budget.refuse("Number out of range", detail).at(span).into());
        }
        self.spend(BIG_NUMBER_STEPS + number.width() / 8, span)
    }

    fn equality(&mut self, left: &Expr, wanted: bool, right: &Expr) -> Outcome {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        at(left.span(), self.budget.spend_reading(a.size().min(b.size())))?;
        Ok(maybe(a.equals(&b).map(|equal| equal == wanted)).with_marks(a.deep_marks() | b.deep_marks()))
    }

    fn comparison(&mut self, left: &Expr, right: &Expr, side: Ordering, or_equal: bool) -> Outcome {
        let (a, b) = self.numbers(left, right)?;
        let result = match a.as_number().zip(b.as_number()) {
            Some((a, b)) => Some(a.compare(b) == side || (or_equal && a == b)),
            None => {
                let (low, high) = if side == Ordering::Less { (&a, &b) } else { (&b, &a) };
                let strict =
                    if is_below(low, high) { Some(true) } else { is_below(high, low).then_some(false) };
                match strict {
                    Some(false) if or_equal => a.equals(&b),
                    _ => strict,
                }
            }
        };
        Ok(maybe(result).with_marks(a.marks | b.marks))
    }

    /// A side that decides the result hides an error on the other side, whichever comes first.
    fn logic(&mut self, left: &Expr, decisive: bool, right: &Expr) -> Outcome {
        let outcomes = [self.attempt(left)?, self.attempt(right)?];
        let as_bool = |outcome, expr: &Expr| {
            let error = |error| {
                Failure::new(expr.span(), "Invalid operand", format!("This operand does not fit: {error}."))
            };
            value_or_stand_in(outcome).convert(&Type::Bool).map_err(error)
        };
        let (a, b) = (as_bool(&outcomes[0], left)?, as_bool(&outcomes[1], right)?);
        // At this point null counts as false.
        let truth = |value: &Value| value.is_known().then(|| value.as_bool() == Some(true));
        let [left_outcome, right_outcome] = outcomes;
        let result = match (truth(&a), truth(&b)) {
            (Some(a), _) if a == decisive => left_outcome.map(|_| Some(a)),
            (_, Some(b)) if b == decisive => right_outcome.map(|_| Some(b)),
            (None, _) => left_outcome.map(|_| None),
            (_, None) => right_outcome.map(|_| None),
            _ if a.is_null() || b.is_null() => {
                Err(Failure::new(left.span().to(right.span()), "Invalid operand", "An operand is null."))
            }
            _ => left_outcome.and(right_outcome).map(|_| Some(!decisive)),
        };
        Ok(maybe(result?).with_marks(a.marks | b.marks))
    }
}

/// Whether all that `low` can be lies below all that `high` can be.
fn is_below(low: &Value, high: &Value) -> bool {
    let ((_, most), (least, _)) = (low.number_range(), high.number_range());
    most.zip(least).is_some_and(|(most, least)| most.limit.compare(&least.limit).is_lt())
}

fn maybe(test: Option<bool>) -> Value {
    test.map_or_else(|| Value::unknown_not_null(Type::Bool), Value::bool)
}
