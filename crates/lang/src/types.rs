//! Terraform's types.

use std::fmt;
use std::rc::Rc;

use crate::Str;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Not decided yet. Only a null or an unknown has this type itself.
    Any,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// Sorted by name.
    Object(Rc<[(Str, Type)]>),
}

impl Type {
    pub fn list(element: Type) -> Self {
        Self::List(Rc::new(element))
    }

    pub fn set(element: Type) -> Self {
        Self::Set(Rc::new(element))
    }

    pub fn map(element: Type) -> Self {
        Self::Map(Rc::new(element))
    }

    /// An object type from attributes in any order.
    pub fn object(attributes: impl IntoIterator<Item = (impl Into<Str>, Type)>) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (name.into(), ty)).collect();
        Self::Object(crate::value::sorted_by_name(attributes).into())
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The type of an object's attribute.
    pub fn attribute(&self, name: &str) -> Option<&Type> {
        let Self::Object(attributes) = self else { return None };
        let index = attributes.binary_search_by(|(key, _)| (**key).cmp(name)).ok()?;
        Some(&attributes[index].1)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// A list, a set or a tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// A map or an object.
    pub fn is_keyed(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    /// Whether `Any` occurs in it.
    pub fn has_any(&self) -> bool {
        matches!(self, Self::Any) || self.parts().any(Self::has_any)
    }

    /// The types directly inside this one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Type> {
        let (items, attributes): (&[Type], &[(Str, Type)]) = match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => {
                (std::slice::from_ref(element), &[])
            }
            Self::Tuple(items) => (items, &[]),
            Self::Object(attributes) => (&[], attributes),
            _ => (&[], &[]),
        };
        items.iter().chain(attributes.iter().map(|(_, ty)| ty))
    }

    /// How many types it is made of, and in how many levels.
    pub(crate) fn extent(&self) -> (usize, usize) {
        self.parts()
            .map(Self::extent)
            .fold((1, 0), |(count, depth), part| (count + part.0, depth.max(part.1 + 1)))
    }

    /// A few words for messages, such as "a list of string".
    pub fn describe(&self) -> String {
        match self {
            Self::Any => "a value of any type".into(),
            Self::Object(_) => "an object".into(),
            _ => format!("a {}", self.name()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::List(element) => format!("list of {}", element.name()),
            Self::Set(element) => format!("set of {}", element.name()),
            Self::Map(element) => format!("map of {}", element.name()),
            Self::Tuple(_) => "tuple".into(),
            Self::Object(_) => "object".into(),
            _ => self.to_string(),
        }
    }
}

/// As a type constraint is written.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(items) => {
                write!(f, "tuple([{}])", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Object(attributes) => {
                let lines: Vec<_> = attributes.iter().map(|(name, ty)| format!("{name} = {ty}")).collect();
                write!(f, "object({{{}}})", lines.join(", "))
            }
        }
    }
}
