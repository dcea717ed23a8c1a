//! Types as JSON: `"string"`, `["list", "number"]`, `["object", {"a": "bool"}]`.

use super::{Cursor, Each, Error, Next, Pairs, ToJson, Writer};
use crate::limits::MAX_VALUE_DEPTH;
use crate::{Kind, Type, Value};

const MISWRITTEN: &str = "a type is not written as Terraform writes them";

pub fn type_from_json(text: &str) -> Result<Type, String> {
    Cursor::whole(text, |json| read(json, 0)).map_err(|_| MISWRITTEN.into())
}

fn read(json: &mut Cursor, depth: usize) -> Result<Type, Error> {
    let ty = match json.peek()? {
        _ if depth > MAX_VALUE_DEPTH => None,
        Next::String => match &*json.string()? {
            "string" => Some(Type::String),
            "number" => Some(Type::Number),
            "bool" => Some(Type::Bool),
            "dynamic" => Some(Type::Any),
            _ => None,
        },
        _ => {
            let (mut kind, mut ty) = (None, None);
            json.array(|json| match (&kind, &ty) {
                (None, _) => json.string().map(|name| kind = Some(name)),
                (Some(kind), None) => read_content(json, kind, depth + 1).map(|read| ty = Some(read)),
                // A third item would name an object's optional attributes.
                _ => json.skip().map(drop),
            })?;
            ty
        }
    };
    ty.ok_or_else(|| json.error(MISWRITTEN))
}

fn read_content(json: &mut Cursor, kind: &str, depth: usize) -> Result<Type, Error> {
    match kind {
        "list" => read(json, depth).map(Type::list),
        "set" => read(json, depth).map(Type::set),
        "map" => read(json, depth).map(Type::map),
        "tuple" => json.array(|json| read(json, depth)).map(|items| Type::Tuple(items.into())),
        "object" => {
            let mut attributes = Vec::new();
            json.object(|json, name| read(json, depth).map(|ty| attributes.push((name, ty))))?;
            Ok(Type::object(attributes))
        }
        _ => Err(json.error(MISWRITTEN)),
    }
}

impl ToJson for Type {
    fn write(&self, json: &mut Writer) {
        match self {
            Type::Any => json.string("dynamic"),
            Type::Bool => json.string("bool"),
            Type::Number => json.string("number"),
            Type::String => json.string("string"),
            Type::List(element) => json.pair("list", &**element),
            Type::Set(element) => json.pair("set", &**element),
            Type::Map(element) => json.pair("map", &**element),
            Type::Tuple(items) => json.pair("tuple", &Each(items.iter().cloned())),
            Type::Object(attributes) => json.pair("object", &Pairs(attributes.iter().cloned())),
        }
    }
}

/// Writes a value's type without building it.
pub(super) struct TypeOf<'a>(pub &'a Value);

impl ToJson for TypeOf<'_> {
    fn write(&self, json: &mut Writer) {
        match &self.0.kind {
            Kind::Tuple(items) => json.pair("tuple", &Each(items.iter().map(TypeOf))),
            Kind::Object(fields) => json.pair("object", &Pairs(fields.iter().map(|(k, v)| (k, TypeOf(v))))),
            _ => self.0.ty().write(json),
        }
    }
}
