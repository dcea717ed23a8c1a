//! Writing values. Marks are not written, and an unknown is written as null.

use super::types::TypeOf;
use super::{Each, Object, Pairs, Raw, ToJson, Writer, to_text};
use crate::{Kind, Type, Value};

/// A value as plain JSON.
pub struct Plain<'a>(pub &'a Value);

/// A value as a state holds it in a place of this type.
pub struct Typed<'a>(pub &'a Value, pub &'a Type);

pub fn to_plain(value: &Value) -> String {
    to_text(&Plain(value))
}

pub fn to_typed(value: &Value, ty: &Type) -> String {
    to_text(&Typed(value, ty))
}

impl ToJson for Plain<'_> {
    fn write(&self, json: &mut Writer) {
        match &self.0.kind {
            Kind::Null(_) | Kind::Unknown(_) => ().write(json),
            Kind::Bool(value) => value.write(json),
            Kind::String(text) => json.string(text),
            Kind::Number(number) => match number.as_i64() {
                Some(small) if number.is_small() => small.write(json),
                // JSON has no infinity, but this string converts back to it.
                _ if number.is_infinite() => json.string(&number.to_string()),
                _ => Raw(&number.to_string()).write(json),
            },
            Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
                Each(items.iter().map(Plain)).write(json)
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                Pairs(fields.iter().map(|(k, v)| (k, Plain(v)))).write(json)
            }
        }
    }
}

impl ToJson for Typed<'_> {
    fn write(&self, json: &mut Writer) {
        let Self(value, ty) = *self;
        // A part that the type does not describe is written plain.
        let or_plain = |ty: Option<_>| ty.unwrap_or(&Type::String);
        match (&value.kind, ty) {
            (_, Type::Any) if !value.has_type(&Type::Any) => Object(|json| {
                json.entry("value", &Plain(value));
                json.entry("type", &TypeOf(value));
            })
            .write(json),
            (Kind::Tuple(items), Type::Tuple(types)) => {
                Each(items.iter().enumerate().map(|(index, item)| Typed(item, or_plain(types.get(index)))))
                    .write(json)
            }
            (
                Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items),
                Type::List(ty) | Type::Set(ty),
            ) => Each(items.iter().map(|item| Typed(item, ty))).write(json),
            (Kind::Map(_, fields) | Kind::Object(fields), Type::Map(_) | Type::Object(_)) => {
                let type_of = |key| or_plain(ty.element().or_else(|| ty.attribute(key)));
                Pairs(fields.iter().map(|(key, field)| (key, Typed(field, type_of(key))))).write(json)
            }
            _ => Plain(value).write(json),
        }
    }
}

pub(crate) const UNSAFE_IN_HTML: [char; 5] = ['<', '>', '&', '\u{2028}', '\u{2029}'];

/// JSON text with the escapes that Go adds, and so Terraform and its providers.
pub fn safe_in_html(json: &str) -> String {
    let escape = |json: String, it: char| json.replace(it, &format!("\\u{:04x}", u32::from(it)));
    UNSAFE_IN_HTML.into_iter().fold(json.to_owned(), escape)
}
