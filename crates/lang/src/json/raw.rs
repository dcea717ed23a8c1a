//! JSON opened one level at a time, so that numbers keep their digits and each part its place in the text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(crate) enum Level<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<&'a RawValue>),
    /// In the order written, with repeated keys.
    Object(Vec<(&'a RawValue, &'a RawValue)>),
}

pub(crate) fn open(raw: &RawValue) -> serde_json::Result<Level<'_>> {
    let text = raw.get();
    Ok(match text.as_bytes().first() {
        Some(b'n') => Level::Null,
        Some(b't') => Level::Bool(true),
        Some(b'f') => Level::Bool(false),
        Some(b'"') => Level::String(string(raw)?),
        Some(b'[') => Level::Array(serde_json::from_str(text)?),
        Some(b'{') => Level::Object(serde_json::Deserializer::from_str(text).deserialize_map(Entries)?),
        _ => Level::Number(text),
    })
}

pub(crate) fn string(raw: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    serde_json::from_str::<Text>(raw.get()).map(|text| text.0)
}

/// The message without its position, which counts from the start of whatever part was being read.
pub(crate) fn message(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message).into()
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

struct Entries;

impl<'a> Visitor<'a> for Entries {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
