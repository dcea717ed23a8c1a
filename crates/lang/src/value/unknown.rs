//! Values that only the apply will tell, and what is certain about them already.

use std::cmp::Ordering;
use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::{Kind, Value};
use crate::{Number, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub ty: Type,
    pub not_null: bool,
    /// How a string starts.
    pub prefix: String,
    /// The least and the greatest that a number can be.
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    /// How many elements a list, set or map can have.
    pub min_length: usize,
    pub max_length: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub limit: Number,
    pub inclusive: bool,
}

impl Bound {
    pub(crate) fn inclusive(limit: Number) -> Self {
        Self { limit, inclusive: true }
    }
}

impl Unknown {
    /// Nothing is certain but the type.
    pub fn new(ty: Type) -> Self {
        let prefix = String::new();
        Self { ty, not_null: false, prefix, lower: None, upper: None, min_length: 0, max_length: None }
    }

    pub fn not_null(ty: Type) -> Self {
        Self { not_null: true, ..Self::new(ty) }
    }

    /// A string that starts with `text`. A last character that could merge with what follows is not promised.
    pub(crate) fn starting_with(text: &str) -> Self {
        let text = super::normalized(text.into());
        let is_safe = text.ends_with(|c| "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'".contains(c));
        let prefix = if is_safe {
            &text
        } else {
            &text[..text.grapheme_indices(true).next_back().map_or(0, |(start, _)| start)]
        };
        Self { prefix: prefix.into(), ..Self::not_null(Type::String) }
    }

    /// Whether the facts rule out that it turns out to be `known`.
    pub(crate) fn excludes(&self, known: &Value) -> bool {
        let passes = |bound: &Option<Bound>, number: &Number, side: Ordering| {
            bound.as_ref().is_some_and(|bound| {
                let order = number.compare(&bound.limit);
                order == side || (order.is_eq() && !bound.inclusive)
            })
        };
        match &known.kind {
            Kind::Null(_) => self.not_null,
            Kind::String(text) => !text.starts_with(&self.prefix),
            Kind::Number(number) => {
                passes(&self.lower, number, Ordering::Less) || passes(&self.upper, number, Ordering::Greater)
            }
            Kind::List(..) | Kind::Set(..) | Kind::Map(..) => {
                let (least, most) = known.length_range();
                most.is_some_and(|most| most < self.min_length)
                    || self.max_length.is_some_and(|max| least > max)
            }
            _ => false,
        }
    }

    /// The value, if the facts leave only one shape for it.
    fn settled(&self) -> Option<Value> {
        if let (Some(lower), Some(upper)) = (&self.lower, &self.upper) {
            return (lower.inclusive && lower == upper).then(|| Value::number(lower.limit.clone()));
        }
        let length = self.max_length.filter(|&most| most == self.min_length)?;
        let element = self.ty.element()?.clone();
        let items = std::iter::repeat_n(Value::unknown(element.clone()), length);
        match self.ty {
            Type::List(_) => Some(Value::list(element, items)),
            Type::Set(_) if length <= 1 => Some(Value::set(element, items)),
            Type::Map(_) if length == 0 => Some(Value::map(element, Default::default())),
            _ => None,
        }
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Self {
        match unknown.ty {
            // Without a type there are no facts.
            Type::Any => Kind::Unknown(Rc::new(Unknown::new(Type::Any))).into(),
            _ if unknown.not_null => {
                unknown.settled().unwrap_or_else(|| Kind::Unknown(Rc::new(unknown)).into())
            }
            _ => Kind::Unknown(Rc::new(unknown)).into(),
        }
    }
}

impl Value {
    pub fn unknown_not_null(ty: Type) -> Self {
        Unknown::not_null(ty).into()
    }

    pub(crate) fn is_certainly_not_null(&self) -> bool {
        self.as_unknown().map_or(!self.is_null(), |unknown| unknown.not_null)
    }

    /// The least and the most elements that a collection can have.
    pub(crate) fn length_range(&self) -> (usize, Option<usize>) {
        let count = self.items().map(<[_]>::len).or(self.fields().map(|fields| fields.len()));
        match self.as_unknown() {
            Some(Unknown { ty: ty @ (Type::Tuple(_) | Type::Object(_)), .. }) => {
                (ty.parts().count(), Some(ty.parts().count()))
            }
            Some(unknown) => (unknown.min_length, unknown.max_length),
            None if self.has_known_length() => (count.unwrap_or_default(), count),
            None => (1, count),
        }
    }

    /// The least and the greatest that a number can be.
    pub(crate) fn number_range(&self) -> (Option<Bound>, Option<Bound>) {
        match self.as_unknown() {
            Some(unknown) => (unknown.lower.clone(), unknown.upper.clone()),
            None => {
                let bound = self.as_number().cloned().map(Bound::inclusive);
                (bound.clone(), bound)
            }
        }
    }
}
