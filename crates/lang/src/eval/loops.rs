//! `for` expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::collection::finish;
use super::{Evaluator, Failure, Outcome, at, required};
use crate::{Diagnostic, Expr, Fields, For, Kind, Marks, Str, Type, Value};

/// The results so far.
#[derive(Default)]
struct Gathered {
    items: Vec<Value>,
    /// For an object: where in `items` each key's values are.
    keys: BTreeMap<Str, Vec<usize>>,
    marks: Marks,
    /// A condition or a key was unknown, so the shape of the result is.
    is_unknown: bool,
    failure: Option<Failure>,
}

impl Evaluator<'_> {
    pub(super) fn for_expr(&mut self, each: &For) -> Outcome {
        let collection = self.eval(&each.collection).map_err(Failure::untyped)?;
        self.loop_over(each, &collection).map_err(|mut failure| {
            // The elements lack the marks of the whole. Our limits quote no value.
            if collection.marks.sensitive && !self.budget.is_exceeded() {
                failure.error = Rc::new(Diagnostic::clone(&failure.error).concealed());
            }
            failure
        })
    }

    fn loop_over(&mut self, each: &For, collection: &Value) -> Outcome {
        let unknown = Value::unknown(Type::Any);
        match &collection.kind {
            Kind::Unknown(pending) if pending.ty == Type::Any => return Ok(unknown),
            Kind::Unknown(pending) if !pending.ty.is_primitive() => {}
            _ if collection.items().is_some() || collection.fields().is_some() => {}
            _ => {
                let detail = format!(
                    "A for goes through a list, set, tuple, map or object, and this is {}.",
                    collection.describe()
                );
                return Err(Failure::new(each.collection.span(), "Invalid for collection", detail));
            }
        }
        let outer_locals = self.locals.len();
        let outer_may_repeat = std::mem::replace(&mut self.may_repeat, true);
        self.locals.extend(
            each.key_name.iter().chain([&each.value_name]).map(|name| (name.clone(), unknown.clone())),
        );
        let gathered = self.gather(each, collection);
        self.locals.truncate(outer_locals);
        self.may_repeat = outer_may_repeat;
        let Gathered { items, keys, marks, is_unknown, failure } = gathered.map_err(Failure::untyped)?;
        let field = |(key, places): (Str, Vec<usize>)| {
            let group = || Value::tuple(places.iter().map(|&place| items[place].clone()));
            (key, if each.groups { group() } else { items[places[0]].clone() })
        };
        let value = match each.key {
            _ if is_unknown || !collection.is_known() => unknown,
            Some(_) => Value::object(Fields::from_sorted(keys.into_iter().map(field).collect())),
            None => Kind::Tuple(items.into()).into(),
        };
        finish(value.with_marks(marks), failure)
    }

    fn gather(&mut self, each: &For, collection: &Value) -> Result<Gathered, Failure> {
        // Terraform tries the condition on unknown elements first, which finds errors in an empty loop too.
        if let Some(condition) = &each.condition {
            self.test(condition)?;
        }
        let mut gathered = Gathered { marks: collection.marks, ..Gathered::default() };
        let last = self.locals.len() - 1;
        for (position, element) in collection.children().enumerate() {
            if each.key_name.is_some() {
                self.locals[last - 1].1 = collection.key_of(position, element);
            }
            self.locals[last].1 = element.clone();
            self.gather_one(each, &mut gathered)?;
        }
        Ok(gathered)
    }

    fn gather_one(&mut self, each: &For, gathered: &mut Gathered) -> Result<(), Failure> {
        if let Some(condition) = &each.condition {
            let test = self.test(condition)?;
            gathered.marks |= test.marks;
            gathered.is_unknown |= !test.is_known();
            if test.as_bool() != Some(true) {
                return Ok(());
            }
        }
        if let Some(expr) = &each.key {
            let key = required(&self.eval(expr)?, &Type::String, expr.span(), "Invalid key", "The key")?;
            gathered.marks |= key.marks;
            let Kind::String(name) = &key.kind else {
                gathered.is_unknown = true;
                return Ok(());
            };
            let places = gathered.keys.entry(name.clone()).or_default();
            if !places.is_empty() && !each.groups {
                let key = key.with_marks(gathered.marks);
                let error =
                    Diagnostic::error("Duplicate object key", format!("Two elements give the key {key}."));
                return Err(error
                    .at(expr.span())
                    .hint("To group values by key, write ... after the value.")
                    .into());
            }
            places.push(gathered.items.len());
        }
        at(each.value.span(), self.budget.spend_loop_result())?;
        gathered.items.push(self.carrying_on(&each.value, &mut gathered.failure)?);
        Ok(())
    }

    fn test(&mut self, condition: &Expr) -> Outcome {
        required(&self.eval(condition)?, &Type::Bool, condition.span(), "Invalid condition", "The condition")
    }
}
