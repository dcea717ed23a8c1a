//! Types as JSON: `"string"`, `["list", "number"]`, `["object", {"a": "bool"}]`.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::raw::{self, Level};
use crate::limits::MAX_VALUE_DEPTH;
use crate::{Kind, Type, Value};

pub fn type_from_json(text: &str) -> Result<Type, String> {
    let ty = serde_json::from_str(text).ok().and_then(|raw| read(raw, 0));
    ty.ok_or_else(|| "a type is not written as Terraform writes them".into())
}

fn read(json: &RawValue, depth: usize) -> Option<Type> {
    let inner = |json| if depth < MAX_VALUE_DEPTH { read(json, depth + 1) } else { None };
    let items = match raw::open(json).ok()? {
        Level::Array(items) => items,
        Level::String(name) if name == "string" => return Some(Type::String),
        Level::String(name) if name == "number" => return Some(Type::Number),
        Level::String(name) if name == "bool" => return Some(Type::Bool),
        Level::String(name) if name == "dynamic" => return Some(Type::Any),
        _ => return None,
    };
    // A third item would name an object's optional attributes.
    let &[kind, content, ..] = &items[..] else { return None };
    match (&*raw::string(kind).ok()?, raw::open(content).ok()?) {
        ("list", _) => inner(content).map(Type::list),
        ("set", _) => inner(content).map(Type::set),
        ("map", _) => inner(content).map(Type::map),
        ("tuple", Level::Array(items)) => {
            items.into_iter().map(inner).collect::<Option<_>>().map(Type::Tuple)
        }
        ("object", Level::Object(entries)) => {
            let attributes =
                entries.into_iter().map(|(name, ty)| Some((raw::string(name).ok()?, inner(ty)?)));
            attributes.collect::<Option<Vec<_>>>().map(Type::object)
        }
        _ => None,
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match self {
            Type::Any => json.serialize_str("dynamic"),
            Type::Bool => json.serialize_str("bool"),
            Type::Number => json.serialize_str("number"),
            Type::String => json.serialize_str("string"),
            Type::List(element) => ("list", element).serialize(json),
            Type::Set(element) => ("set", element).serialize(json),
            Type::Map(element) => ("map", element).serialize(json),
            Type::Tuple(items) => ("tuple", items).serialize(json),
            Type::Object(attributes) => {
                ("object", Entries(attributes.iter().map(|(k, v)| (k, v)))).serialize(json)
            }
        }
    }
}

/// Writes a value's type without building it.
pub(super) struct TypeOf<'a>(pub &'a Value);

impl Serialize for TypeOf<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match &self.0.kind {
            Kind::Tuple(items) => ("tuple", items.iter().map(TypeOf).collect::<Vec<_>>()).serialize(json),
            Kind::Object(fields) => {
                ("object", Entries(fields.iter().map(|(k, v)| (k, TypeOf(v))))).serialize(json)
            }
            _ => self.0.ty().serialize(json),
        }
    }
}

/// Pairs written as an object.
struct Entries<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Entries<I> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let mut map = json.serialize_map(self.0.size_hint().1)?;
        self.0.clone().try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.end()
    }
}
