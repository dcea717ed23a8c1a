//! Terraform's values: typed, perhaps null or unknown, perhaps marked, and cheap to clone.

mod equal;
mod fields;
mod marks;
mod path;
mod set;
mod summary;
mod text;
mod unknown;

use std::rc::Rc;

pub(crate) use equal::same_type;
pub use fields::Fields;
pub(crate) use fields::sorted_by_name;
pub use marks::Marks;
pub use path::PathStep;
pub(crate) use set::Identity;
use summary::Summary;
pub(crate) use text::{go_quoted, normalized};
pub use text::{is_identifier, quoted};
pub use unknown::{Bound, Unknown};

use crate::{Number, Type};

pub type Str = Rc<str>;

/// Build one with a constructor or from a [`Kind`]. Never assign to `kind`: facts about it are cached.
#[derive(Clone)]
pub struct Value {
    pub kind: Kind,
    pub marks: Marks,
    summary: Summary,
}

/// The type of a list, set or map here is that of its elements.
#[derive(Clone, Debug)]
pub enum Kind {
    Null(Type),
    Unknown(Rc<Unknown>),
    Bool(bool),
    Number(Number),
    String(Str),
    List(Type, Rc<[Value]>),
    Set(Type, Rc<[Value]>),
    Tuple(Rc<[Value]>),
    Map(Type, Fields),
    Object(Fields),
}

impl From<Kind> for Value {
    #[inline]
    fn from(kind: Kind) -> Self {
        Self { summary: Summary::of(&kind), kind, marks: Marks::NONE }
    }
}

impl Value {
    pub fn null(ty: Type) -> Self {
        Kind::Null(ty).into()
    }

    pub fn unknown(ty: Type) -> Self {
        Unknown::new(ty).into()
    }

    /// Terraform keeps every string in Unicode's composed form.
    pub fn string(text: impl Into<Str>) -> Self {
        Kind::String(normalized(text.into())).into()
    }

    pub fn bool(value: bool) -> Self {
        Kind::Bool(value).into()
    }

    pub fn int(value: i64) -> Self {
        Self::number(value.into())
    }

    pub fn number(value: Number) -> Self {
        Kind::Number(value).into()
    }

    pub fn list(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        Kind::List(element, items.into_iter().collect()).into()
    }

    /// Sorts the items, drops repeats and moves their marks to the set.
    pub fn set(element: Type, items: impl IntoIterator<Item = Value>) -> Self {
        set::build(element, items.into_iter().collect())
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Kind::Tuple(items.into_iter().collect()).into()
    }

    pub fn map(element: Type, fields: Fields) -> Self {
        Kind::Map(element, fields).into()
    }

    pub fn object(fields: Fields) -> Self {
        Kind::Object(fields).into()
    }

    /// Built anew on each call for a tuple or an object, so prefer `kind` on a hot path.
    pub fn ty(&self) -> Type {
        match &self.kind {
            Kind::Null(ty) => ty.clone(),
            Kind::Unknown(unknown) => unknown.ty.clone(),
            Kind::Bool(_) => Type::Bool,
            Kind::Number(_) => Type::Number,
            Kind::String(_) => Type::String,
            Kind::List(element, _) => Type::list(element.clone()),
            Kind::Set(element, _) => Type::set(element.clone()),
            Kind::Map(element, _) => Type::map(element.clone()),
            Kind::Tuple(items) => Type::Tuple(items.iter().map(Self::ty).collect()),
            Kind::Object(fields) => Type::Object(fields.iter().map(|(k, v)| (k.clone(), v.ty())).collect()),
        }
    }

    /// Whether `ty()` equals `ty`, without building it.
    pub fn has_type(&self, ty: &Type) -> bool {
        match (&self.kind, ty) {
            (Kind::Null(own), _) => own == ty,
            (Kind::Unknown(unknown), _) => unknown.ty == *ty,
            (Kind::Bool(_), Type::Bool)
            | (Kind::Number(_), Type::Number)
            | (Kind::String(_), Type::String) => true,
            (Kind::List(own, _), Type::List(element))
            | (Kind::Set(own, _), Type::Set(element))
            | (Kind::Map(own, _), Type::Map(element)) => *own == **element,
            (Kind::Tuple(items), Type::Tuple(types)) => {
                items.len() == types.len() && items.iter().zip(&**types).all(|(item, ty)| item.has_type(ty))
            }
            (Kind::Object(fields), Type::Object(types)) => {
                fields.len() == types.len()
                    && fields
                        .iter()
                        .zip(&**types)
                        .all(|((key, value), (name, ty))| key == name && value.has_type(ty))
            }
            _ => false,
        }
    }

    /// A few words for messages, such as "null" or "a list of string".
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::Null(_) => "null".into(),
            Kind::Tuple(_) => "a tuple".into(),
            Kind::Object(_) => "an object".into(),
            _ => self.ty().describe(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null(_))
    }

    /// Known itself, though parts of it may not be.
    pub fn is_known(&self) -> bool {
        !matches!(self.kind, Kind::Unknown(_))
    }

    /// Takes constant time.
    pub fn is_wholly_known(&self) -> bool {
        !self.summary.has_unknown()
    }

    pub fn has_infinity(&self) -> bool {
        self.summary.has_infinity()
    }

    /// About how many bytes it takes to write out, with shared parts counted each time. Takes constant time.
    pub fn size(&self) -> usize {
        self.summary.size()
    }

    pub fn depth(&self) -> usize {
        self.summary.depth()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(value) = self.kind { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = &self.kind { Some(number) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Kind::Unknown(unknown) = &self.kind { Some(unknown) } else { None }
    }

    /// The elements of a list, set or tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match &self.kind {
            Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map or object.
    pub fn fields(&self) -> Option<&Fields> {
        match &self.kind {
            Kind::Map(_, fields) | Kind::Object(fields) => Some(fields),
            _ => None,
        }
    }

    /// An entry of a map or object, without the marks of the whole.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields()?.get(key)
    }

    /// The values directly inside a collection of any kind.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let fields = self.fields().map_or(&[][..], Fields::as_slice);
        self.items().unwrap_or_default().iter().chain(fields.iter().map(|(_, value)| value))
    }

    /// The key by which a loop knows a child: its name, its position, or in a set the child itself.
    pub fn key_of(&self, position: usize, child: &Value) -> Value {
        match (&self.kind, self.fields()) {
            (Kind::Set(..), _) => child.clone(),
            (_, Some(fields)) => Kind::String(fields.as_slice()[position].0.clone()).into(),
            _ => Value::int(position as i64),
        }
    }

    /// The same collection with each child replaced by a value of the same type.
    pub fn map_children(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        let changed = match &self.kind {
            Kind::List(element, items) => Self::list(element.clone(), items.iter().map(change)),
            Kind::Set(element, items) => Self::set(element.clone(), items.iter().map(change)),
            Kind::Tuple(items) => Self::tuple(items.iter().map(change)),
            Kind::Map(element, fields) => Self::map(element.clone(), fields.map(|_, value| change(value))),
            Kind::Object(fields) => Self::object(fields.map(|_, value| change(value))),
            _ => return self.clone(),
        };
        changed.with_marks(self.marks)
    }

    /// False for an unknown, and for a set whose unknown elements may turn out to be repeats.
    pub fn has_known_length(&self) -> bool {
        match &self.kind {
            Kind::Set(_, items) => items.len() == 1 || self.is_wholly_known(),
            _ => self.is_known(),
        }
    }
}
