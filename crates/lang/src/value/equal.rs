//! The three ways to compare values.

use std::rc::Rc;

use super::{Kind, Value};
use crate::Type;

impl Value {
    /// Both are wholly known and equal. Marks do not count.
    pub fn same_as(&self, other: &Value) -> bool {
        self.is_wholly_known() && other.is_wholly_known() && self.equals(other) == Some(true)
    }

    /// Terraform's `==`, or `None` where that is unknown. Marks do not count.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (&self.kind, &other.kind) {
            (Kind::String(a), Kind::String(b)) => Some(Rc::ptr_eq(a, b) || a == b),
            (Kind::Number(a), Kind::Number(b)) => Some(a == b),
            (Kind::Bool(a), Kind::Bool(b)) => Some(a == b),
            (Kind::Null(_), Kind::Null(_)) => Some(true),
            (Kind::Unknown(_), Kind::Unknown(_)) => None,
            (Kind::Unknown(_), _) => self.unknown_equals(other),
            (_, Kind::Unknown(_)) => other.unknown_equals(self),
            (Kind::Null(_), _) | (_, Kind::Null(_)) => Some(false),
            _ if self.has_untyped_unknown() || other.has_untyped_unknown() => {
                let (a, b) = (self.ty(), other.ty());
                (!conforms(&a, &b) && !conforms(&b, &a)).then_some(false)
            }
            _ if !same_type(self, other) => Some(false),
            _ => self.equals_typed(other),
        }
    }

    /// `equals` for values whose types are known to be the same.
    fn equals_typed(&self, other: &Value) -> Option<bool> {
        match (&self.kind, &other.kind) {
            (Kind::Set(_, a), Kind::Set(_, b)) if a.iter().chain(&**b).any(|item| !item.is_known()) => None,
            (Kind::Set(..), Kind::Set(..)) if !self.is_wholly_known() || !other.is_wholly_known() => {
                Some(false)
            }
            (Kind::List(_, a), Kind::List(_, b))
            | (Kind::Set(_, a), Kind::Set(_, b))
            | (Kind::Tuple(a), Kind::Tuple(b)) => {
                if a.len() == b.len() {
                    all_equal(a.iter().zip(&**b))
                } else {
                    Some(false)
                }
            }
            (Kind::Map(_, a), Kind::Map(_, b)) if !a.keys().eq(b.keys()) => Some(false),
            (Kind::Map(_, a), Kind::Map(_, b)) | (Kind::Object(a), Kind::Object(b)) => {
                all_equal(a.values().zip(b.values()))
            }
            _ => self.equals(other),
        }
    }

    fn unknown_equals(&self, known: &Value) -> Option<bool> {
        let unknown = self.as_unknown()?;
        let differs_in_type = !known.is_null() && !conforms(&known.ty(), &unknown.ty);
        (unknown.excludes(known) || differs_in_type).then_some(false)
    }

    fn has_untyped_unknown(&self) -> bool {
        match self.as_unknown() {
            Some(unknown) => unknown.ty.has_any(),
            None => !self.is_wholly_known() && self.children().any(Self::has_untyped_unknown),
        }
    }
}

/// The first pair that is not certainly equal decides.
fn all_equal<'a>(pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Option<bool> {
    pairs.map(|(a, b)| a.equals_typed(b)).find(|equal| *equal != Some(true)).unwrap_or(Some(true))
}

/// Whether the two have one type, without building it.
pub(crate) fn same_type(a: &Value, b: &Value) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Tuple(a), Kind::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| same_type(a, b))
        }
        (Kind::Object(a), Kind::Object(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && same_type(a.1, b.1))
        }
        (Kind::List(a, _), Kind::List(b, _))
        | (Kind::Set(a, _), Kind::Set(b, _))
        | (Kind::Map(a, _), Kind::Map(b, _)) => a == b,
        (Kind::Tuple(_) | Kind::Object(_), _) => a.has_type(&b.ty()),
        _ => b.has_type(&a.ty()),
    }
}

/// Whether `given` is `wanted`, with anything in the place of `Any`.
fn conforms(given: &Type, wanted: &Type) -> bool {
    let same_shape = match (given, wanted) {
        (_, Type::Any) => return true,
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
        (Type::Object(a), Type::Object(b)) => {
            a.iter().map(|(name, _)| name).eq(b.iter().map(|(name, _)| name))
        }
        _ => std::mem::discriminant(given) == std::mem::discriminant(wanted),
    };
    same_shape && given.parts().zip(wanted.parts()).all(|(given, wanted)| conforms(given, wanted))
}

/// Alike in every respect: types, marks, and what is certain about unknowns.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.marks == other.marks
            && match (&self.kind, &other.kind) {
                (Kind::Null(a), Kind::Null(b)) => a == b,
                (Kind::Unknown(a), Kind::Unknown(b)) => a == b,
                (Kind::Bool(a), Kind::Bool(b)) => a == b,
                (Kind::Number(a), Kind::Number(b)) => a == b,
                (Kind::String(a), Kind::String(b)) => a == b,
                (Kind::List(s, a), Kind::List(t, b)) | (Kind::Set(s, a), Kind::Set(t, b)) => s == t && a == b,
                (Kind::Tuple(a), Kind::Tuple(b)) => a == b,
                (Kind::Map(s, a), Kind::Map(t, b)) => s == t && a.as_slice() == b.as_slice(),
                (Kind::Object(a), Kind::Object(b)) => a.as_slice() == b.as_slice(),
                _ => false,
            }
    }
}
