//! Sets, in the order in which Terraform lists them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::{Kind, Marks, Value, go_quoted};
use crate::{Sort, Type};

pub(super) fn build(element: Type, items: Vec<Value>) -> Value {
    let marks = items.iter().fold(Marks::NONE, |marks, item| marks | item.deep_marks());
    let mut keyed: Vec<_> = items.iter().map(|item| (sort_text(item), item.unmarked_deep())).collect();
    keyed.order_by(|a, b| order(&a.1, &b.1).then_with(|| a.0.cmp(&b.0)));
    // Different values can share a sort text, so equal ones need not be neighbours.
    let mut seen = FxHashSet::default();
    let kept = keyed
        .iter()
        .map(|(_, item)| item)
        .filter(|item| !item.is_wholly_known() || seen.insert(Identity(item)));
    Value::from(Kind::Set(element, kept.cloned().collect())).with_marks(marks)
}

/// Primitives have their natural order. Unknowns follow, and then null.
fn order(a: &Value, b: &Value) -> Ordering {
    match (&a.kind, &b.kind) {
        (Kind::String(a), Kind::String(b)) => a.cmp(b),
        (Kind::Number(a), Kind::Number(b)) => a.compare(b),
        (Kind::Bool(a), Kind::Bool(b)) => a.cmp(b),
        _ => (a.is_null(), !a.is_known()).cmp(&(b.is_null(), !b.is_known())),
    }
}

/// Collections are ordered by a text form of their contents.
fn sort_text(value: &Value) -> String {
    let mut text = String::new();
    if value.items().is_some() || value.fields().is_some() {
        write_sort_text(value, &mut text);
    }
    text
}

fn write_sort_text(value: &Value, text: &mut String) {
    let (open, close) = match &value.kind {
        Kind::Unknown(_) => return text.push('?'),
        Kind::Null(_) => return text.push('~'),
        Kind::Bool(value) => return text.push(if *value { 'T' } else { 'F' }),
        Kind::String(string) => return go_quoted(string, text),
        Kind::Number(number) => {
            return match number.as_i64() {
                Some(small) if small.unsigned_abs() < 10_000_000_000 => {
                    text.push_str(itoa::Buffer::new().format(small))
                }
                _ => {
                    text.extend(number.has_minus().then_some('-'));
                    text.push_str(&number.exact_digits().significant(10).general(10));
                }
            };
        }
        Kind::List(..) | Kind::Set(..) => ('[', ']'),
        Kind::Map(..) => ('{', '}'),
        Kind::Tuple(_) | Kind::Object(_) => ('<', '>'),
    };
    text.push(open);
    for (index, child) in value.children().enumerate() {
        if let Kind::Map(_, fields) = &value.kind {
            go_quoted(&fields.as_slice()[index].0, text);
            text.push(':');
        }
        write_sort_text(child, text);
        text.push(';');
    }
    text.push(close);
}

/// A wholly known value as the key of a hash table.
pub(crate) struct Identity<'a>(pub &'a Value);

impl PartialEq for Identity<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_as(other.0)
    }
}

impl Eq for Identity<'_> {}

impl Hash for Identity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0.kind {
            Kind::String(text) => text.hash(state),
            Kind::Bool(value) => value.hash(state),
            // Equal fractions can differ in their last bits, but they print alike.
            Kind::Number(number) => match number.as_i64() {
                Some(small) => small.hash(state),
                None => number.to_string().hash(state),
            },
            Kind::Map(_, fields) => fields.iter().for_each(|(key, value)| (key, Identity(value)).hash(state)),
            _ => self.0.children().for_each(|child| Identity(child).hash(state)),
        }
    }
}
