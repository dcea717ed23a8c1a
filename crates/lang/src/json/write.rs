//! Writing values with `serde_json`. Marks are not written, and an unknown is written as null.

use serde::ser::{Error, SerializeStruct};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::types::TypeOf;
use crate::{Kind, Type, Value};

/// A value as plain JSON. Only `serde_json` can write it, since long numbers go in as raw text.
pub struct Plain<'a>(pub &'a Value);

/// A value as a state holds it in a place of this type.
pub struct Typed<'a>(pub &'a Value, pub &'a Type);

pub fn to_plain(value: &Value) -> String {
    serde_json::to_string(&Plain(value)).unwrap_or_default()
}

pub fn to_typed(value: &Value, ty: &Type) -> String {
    serde_json::to_string(&Typed(value, ty)).unwrap_or_default()
}

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match &self.0.kind {
            Kind::Null(_) | Kind::Unknown(_) => json.serialize_unit(),
            Kind::Bool(value) => json.serialize_bool(*value),
            Kind::String(text) => json.serialize_str(text),
            Kind::Number(number) => match number.as_i64() {
                Some(small) if number.is_small() => json.serialize_i64(small),
                // JSON has no infinity, but this string converts back to it.
                _ if number.is_infinite() => json.collect_str(number),
                _ => RawValue::from_string(number.to_string()).map_err(S::Error::custom)?.serialize(json),
            },
            Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
                json.collect_seq(items.iter().map(Plain))
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                json.collect_map(fields.iter().map(|(k, v)| (k, Plain(v))))
            }
        }
    }
}

impl Serialize for Typed<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let Self(value, ty) = *self;
        // A part that the type does not describe is written plain.
        let or_plain = |ty: Option<_>| ty.unwrap_or(&Type::String);
        match (&value.kind, ty) {
            (_, Type::Any) if !value.has_type(&Type::Any) => {
                let mut wrapper = json.serialize_struct("Wrapper", 2)?;
                wrapper.serialize_field("value", &Plain(value))?;
                wrapper.serialize_field("type", &TypeOf(value))?;
                wrapper.end()
            }
            (Kind::Tuple(items), Type::Tuple(types)) => json.collect_seq(
                items.iter().enumerate().map(|(index, item)| Typed(item, or_plain(types.get(index)))),
            ),
            (
                Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items),
                Type::List(ty) | Type::Set(ty),
            ) => json.collect_seq(items.iter().map(|item| Typed(item, ty))),
            (Kind::Map(_, fields) | Kind::Object(fields), Type::Map(_) | Type::Object(_)) => json
                .collect_map(fields.iter().map(|(key, field)| {
                    (key, Typed(field, or_plain(ty.element().or_else(|| ty.attribute(key)))))
                })),
            _ => Plain(value).serialize(json),
        }
    }
}

pub(crate) const UNSAFE_IN_HTML: [char; 5] = ['<', '>', '&', '\u{2028}', '\u{2029}'];

/// JSON text with the escapes that Go adds, and so Terraform and its providers.
pub fn safe_in_html(json: &str) -> String {
    let escape = |json: String, it: char| json.replace(it, &format!("\\u{:04x}", u32::from(it)));
    UNSAFE_IN_HTML.into_iter().fold(json.to_owned(), escape)
}
