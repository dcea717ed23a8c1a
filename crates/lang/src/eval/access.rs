//! References, attributes, indexes and splats.

use std::rc::Rc;

use super::collection::finish;
use super::{Evaluator, Failure, Outcome, at, required};
use crate::convert::with_one_type;
use crate::{Diagnostic, Expr, Kind, Marks, PathStep, Span, Step, Traversal, Type, Unknown, Value};

impl Evaluator<'_> {
    pub(super) fn reference(&self, reference: &Traversal) -> Outcome {
        let (mut value, used) = match self.local(&reference.root) {
            Some(value) => (value.clone(), 0),
            None => self.scope.resolve(reference).map_err(|error| error.or_at(reference.span))?,
        };
        for (step, span) in reference.steps.iter().skip(used) {
            value = self.take_step(&value, step, *span)?;
        }
        Ok(value)
    }

    pub(super) fn access(&mut self, source: &Expr, steps: &[Step]) -> Outcome {
        let mut failure = None;
        let source = self.carrying_on(source, &mut failure)?;
        match self.follow(source, steps) {
            Ok(value) => finish(value, failure),
            Err(own) => Err(failure.map_or(own, Failure::untyped)),
        }
    }

    fn follow(&mut self, mut value: Value, steps: &[Step]) -> Outcome {
        for step in steps {
            value = match step {
                Step::Constant(step, span) => self.take_step(&value, step, *span)?,
                Step::Index(key, span) => index(&value, &self.eval(key).map_err(Failure::untyped)?, *span)?,
                Step::Splat(each, span) => self.splat(&value, each, *span)?.with_marks(value.marks),
            };
        }
        Ok(value)
    }

    fn splat(&mut self, source: &Value, each: &[Step], span: Span) -> Outcome {
        match &source.kind {
            Kind::Null(ty) if ty.is_sequence() => Err(Failure::new(
                span,
                "Splat of null",
                format!("[*] cannot go through {} that is null.", ty.describe()),
            )),
            Kind::Null(_) => Ok(Value::tuple([])),
            Kind::Unknown(unknown) if unknown.ty == Type::Any => Ok(Value::unknown(Type::Any)),
            Kind::Unknown(unknown) if unknown.ty.is_sequence() => {
                let ty = self.splat_type(&unknown.ty, each)?;
                let (min_length, max_length) =
                    if ty.element().is_some() { source.length_range() } else { (0, None) };
                Ok(Unknown { min_length, max_length, ..Unknown::not_null(ty) }.into())
            }
            Kind::List(_, items) | Kind::Set(_, items) if items.is_empty() => {
                let ty = self.splat_type(&source.ty(), each)?;
                Ok(Value::list(ty.element().cloned().unwrap_or(Type::Any), []))
            }
            Kind::List(_, items) | Kind::Set(_, items) => {
                let results = self.follow_each(items, each, span)?;
                let (element, results) = with_one_type(results)
                    .ok_or_else(|| Failure::new(span, "Invalid splat", "The results differ in type."))?;
                Ok(Value::list(element, results))
            }
            Kind::Tuple(items) => {
                let unknowns = || Value::tuple(items.iter().map(|_| Value::unknown(Type::Any)));
                self.follow_each(items, each, span)
                    .map(Value::tuple)
                    .map_err(|failure| failure.counting_as(unknowns()))
            }
            // Anything else counts as a tuple of one, or of none if it turns out to be null.
            _ => {
                let result = self.follow(source.clone(), each)?;
                Ok(if source.is_certainly_not_null() {
                    Value::tuple([result])
                } else {
                    Value::unknown(Type::Any)
                })
            }
        }
    }

    fn follow_each(&mut self, items: &[Value], each: &[Step], span: Span) -> Result<Vec<Value>, Failure> {
        at(span, self.budget.spend_elements(items.len()))?;
        self.spend(items.len().saturating_mul(each.len()), span)?;
        items.iter().map(|item| self.follow(item.clone(), each)).collect()
    }

    fn splat_type(&mut self, source: &Type, each: &[Step]) -> Result<Type, Failure> {
        let results = source.parts().map(|part| Ok(self.follow(Value::unknown(part.clone()), each)?.ty()));
        let mut results = results.collect::<Result<Vec<_>, Failure>>()?;
        Ok(if source.element().is_some() {
            Type::list(results.remove(0))
        } else {
            Type::Tuple(results.into())
        })
    }

    fn take_step(&self, value: &Value, step: &PathStep, span: Span) -> Outcome {
        match step {
            PathStep::Attr(name) => {
                attribute(value, name, span).inspect_err(|_| self.scope.missed(value, name))
            }
            PathStep::Index(key) => index(value, key, span),
        }
    }
}

/// Whether the steps can lead anywhere in a value of this type.
pub fn check_steps(ty: &Type, steps: &[PathStep], span: Span) -> Result<(), Diagnostic> {
    let take = |value: Value, step: &PathStep| match step {
        PathStep::Attr(name) => attribute(&value, name, span),
        PathStep::Index(key) => index(&value, key, span),
    };
    steps
        .iter()
        .try_fold(Value::unknown(ty.clone()), take)
        .map(drop)
        .map_err(|failure| Rc::unwrap_or_clone(failure.error))
}

fn attribute(value: &Value, name: &str, span: Span) -> Outcome {
    let found = match &value.kind {
        Kind::Object(fields) | Kind::Map(_, fields) => fields.get(name).cloned(),
        Kind::Unknown(unknown) => match &unknown.ty {
            Type::Any => Some(Value::unknown(Type::Any)),
            Type::Map(element) => Some(Value::unknown(Type::clone(element))),
            ty => ty.attribute(name).cloned().map(Value::unknown),
        },
        _ => None,
    };
    found.map(|found| found.with_marks(value.marks)).ok_or_else(|| no_attribute(value, name).at(span).into())
}

#[cold]
fn no_attribute(value: &Value, name: &str) -> Diagnostic {
    let error = |detail| Diagnostic::error("Unsupported attribute", detail);
    match &value.kind {
        Kind::Null(_) => error(format!("This value is null, so it has no attribute \"{name}\".")),
        Kind::Map(..) => error(format!("This map has no key \"{name}\".")),
        Kind::Object(_) => error(format!("This object has no attribute \"{name}\".")),
        _ if value.items().is_some() => {
            error(format!("This is {}, which has no attributes.", value.describe()))
                .hint(format!("Take it from one element with [0].{name}, or from each with [*].{name}."))
        }
        _ => error(format!("This is {} without an attribute \"{name}\".", value.describe())),
    }
}

fn index(collection: &Value, key: &Value, span: Span) -> Outcome {
    let invalid = |detail: String| Failure::new(span, "Invalid index", detail);
    let unknown =
        |ty: Option<&Type>| Ok(Value::unknown(ty.cloned().unwrap_or(Type::Any)).with_marks(collection.marks));
    let pending = collection.as_unknown().map(|unknown| &unknown.ty);
    let (key_type, element) = match (&collection.kind, pending) {
        (Kind::Null(_), _) => return Err(invalid("This value is null, so it has no elements.".into())),
        _ if key.is_null() => return Err(invalid("The key is null.".into())),
        _ if pending == Some(&Type::Any) || key.has_type(&Type::Any) => return unknown(None),
        (Kind::List(element, _), _) => (Type::Number, Some(element)),
        (Kind::Map(element, _), _) => (Type::String, Some(element)),
        (Kind::Tuple(_), _) | (_, Some(Type::List(_) | Type::Tuple(_))) => {
            (Type::Number, pending.and_then(Type::element))
        }
        (Kind::Object(_), _) | (_, Some(Type::Map(_) | Type::Object(_))) => {
            (Type::String, pending.and_then(Type::element))
        }
        (Kind::Set(..), _) | (_, Some(Type::Set(_))) => {
            let error =
                Diagnostic::error("Invalid index", "The elements of a set have no keys or positions.");
            return Err(error.at(span).hint("Go through it with for, or convert it with tolist().").into());
        }
        _ => return Err(invalid(format!("This is {}, which has no elements.", collection.describe()))),
    };
    let key = required(key, &key_type, span, "Invalid index", "The key")?;
    if !key.is_known() || (pending.is_some() && element.is_some()) {
        return unknown(element);
    }
    let position = key.as_i64().and_then(|position| usize::try_from(position).ok());
    let found = match (key.as_str(), pending) {
        (Some(name), None) => collection.get(name).cloned(),
        (Some(name), Some(ty)) => ty.attribute(name).cloned().map(Value::unknown),
        (None, None) => position.and_then(|position| collection.items()?.get(position).cloned()),
        (None, Some(ty)) => {
            position.and_then(|position| ty.parts().nth(position).cloned()).map(Value::unknown)
        }
    };
    // Terraform drops the marks of a key into an object.
    let is_object = element.is_none() && key_type == Type::String;
    let marks = collection.marks | if is_object { Marks::NONE } else { key.marks };
    found.map(|found| found.with_marks(marks)).ok_or_else(|| {
        invalid(match collection.items() {
            Some([]) => format!("There is no element {key}, since the collection is empty."),
            Some(items) => format!("There is no element {key}. The positions are 0 to {}.", items.len() - 1),
            None => format!("There is no element with the key {key}."),
        })
    })
}
