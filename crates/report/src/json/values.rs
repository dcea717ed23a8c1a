//! A JSON plan shows one value as three trees: what is known, where it is unknown, and where it is sensitive.

use planwalk_lang::json::Plain;
use planwalk_lang::{Kind, PathStep, Type, Value};
use serde::{Serialize, Serializer};

use crate::MASK;

/// `before` or `after`. An unknown part is left out of an object, and is null in a list.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    value: &'a Value,
    masked: bool,
}

/// `after_unknown`
pub struct Unknown<'a>(pub &'a Value);

/// `before_sensitive` or `after_sensitive`
pub struct Sensitive<'a>(pub &'a Value);

/// `replace_paths`
pub struct Paths<'a>(pub &'a [Vec<PathStep>]);

impl<'a> Known<'a> {
    pub fn masked(value: &'a Value) -> Self {
        Self { value, masked: true }
    }

    pub fn revealed(value: &'a Value) -> Self {
        Self { value, masked: false }
    }
}

impl Serialize for Known<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let Self { value, masked } = *self;
        if masked && value.marks.sensitive && value.is_known() && !value.is_null() {
            json.serialize_str(MASK)
        } else if let Some(items) = value.items() {
            json.collect_seq(items.iter().map(|value| Self { value, masked }))
        } else if let Some(fields) = value.fields() {
            let known = fields.iter().filter(|(_, value)| value.is_known());
            json.collect_map(known.map(|(name, value)| (name, Self { value, masked })))
        } else {
            Plain(value).serialize(json)
        }
    }
}

impl Serialize for Unknown<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        if let Some(items) = self.0.items() {
            json.collect_seq(items.iter().map(Self))
        } else if let Some(fields) = self.0.fields() {
            let shown = fields.iter().filter(|(_, value)| !value.is_known() || is_collection(value));
            json.collect_map(shown.map(|(name, value)| (name, Self(value))))
        } else {
            json.serialize_bool(!self.0.is_known())
        }
    }
}

impl Serialize for Sensitive<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        match (&value.kind, value.as_unknown().map(|unknown| &unknown.ty)) {
            _ if value.marks.sensitive => json.serialize_bool(true),
            (Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items), _) => {
                json.collect_seq(items.iter().map(Self))
            }
            (Kind::Map(_, fields) | Kind::Object(fields), _) => {
                let shown = fields.iter().filter(|(_, value)| {
                    value.marks.sensitive
                        || is_collection(value)
                        || value.as_unknown().is_some_and(|it| !is_plain(&it.ty))
                });
                json.collect_map(shown.map(|(name, value)| (name, Self(value))))
            }
            (_, Some(Type::List(_) | Type::Set(_) | Type::Tuple(_))) => json.collect_seq([(); 0]),
            (_, Some(Type::Map(_) | Type::Object(_))) => json.collect_map([((), ()); 0]),
            _ => json.serialize_bool(false),
        }
    }
}

impl Serialize for Paths<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Step<'a> {
            Name(&'a str),
            Key(Known<'a>),
        }
        fn step(step: &PathStep) -> Step<'_> {
            match step {
                PathStep::Attr(name) => Step::Name(name),
                PathStep::Index(key) => Step::Key(Known::masked(key)),
            }
        }
        json.collect_seq(self.0.iter().map(|path| super::Each(path.iter().map(step))))
    }
}

fn is_collection(value: &Value) -> bool {
    value.items().is_some() || value.fields().is_some()
}

fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Any | Type::Bool | Type::Number | Type::String)
}
