//! A JSON plan shows one value as three trees: what is known, where it is unknown, and where it is sensitive.

use planwalk_lang::json::{Each, Pairs, Plain, Raw, ToJson, Writer};
use planwalk_lang::{Kind, PathStep, Type, Value};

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

impl ToJson for Known<'_> {
    fn write(&self, json: &mut Writer) {
        let Self { value, masked } = *self;
        if masked && value.marks.sensitive && value.is_known() && !value.is_null() {
            json.string(MASK)
        } else if let Some(items) = value.items() {
            Each(items.iter().map(|value| Self { value, masked })).write(json)
        } else if let Some(fields) = value.fields() {
            let known = fields.iter().filter(|(_, value)| value.is_known());
            Pairs(known.map(|(name, value)| (name, Self { value, masked }))).write(json)
        } else {
            Plain(value).write(json)
        }
    }
}

impl ToJson for Unknown<'_> {
    fn write(&self, json: &mut Writer) {
        if let Some(items) = self.0.items() {
            Each(items.iter().map(Self)).write(json)
        } else if let Some(fields) = self.0.fields() {
            let shown = fields.iter().filter(|(_, value)| !value.is_known() || is_collection(value));
            Pairs(shown.map(|(name, value)| (name, Self(value)))).write(json)
        } else {
            (!self.0.is_known()).write(json)
        }
    }
}

impl ToJson for Sensitive<'_> {
    fn write(&self, json: &mut Writer) {
        let value = self.0;
        match (&value.kind, value.as_unknown().map(|unknown| &unknown.ty)) {
            _ if value.marks.sensitive => true.write(json),
            (Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items), _) => {
                Each(items.iter().map(Self)).write(json)
            }
            (Kind::Map(_, fields) | Kind::Object(fields), _) => {
                let shown = fields.iter().filter(|(_, value)| {
                    value.marks.sensitive
                        || is_collection(value)
                        || value.as_unknown().is_some_and(|it| !is_plain(&it.ty))
                });
                Pairs(shown.map(|(name, value)| (name, Self(value)))).write(json)
            }
            (_, Some(Type::List(_) | Type::Set(_) | Type::Tuple(_))) => Raw("[]").write(json),
            (_, Some(Type::Map(_) | Type::Object(_))) => Raw("{}").write(json),
            _ => false.write(json),
        }
    }
}

impl ToJson for Paths<'_> {
    fn write(&self, json: &mut Writer) {
        Each(self.0.iter().map(|path| Each(path.iter().map(Step)))).write(json)
    }
}

struct Step<'a>(&'a PathStep);

impl ToJson for Step<'_> {
    fn write(&self, json: &mut Writer) {
        match self.0 {
            PathStep::Attr(name) => json.string(name),
            PathStep::Index(key) => Known::masked(key).write(json),
        }
    }
}

fn is_collection(value: &Value) -> bool {
    value.items().is_some() || value.fields().is_some()
}

fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Any | Type::Bool | Type::Number | Type::String)
}
