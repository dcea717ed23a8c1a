//! The strings and numbers in a value.

use planwalk_lang::{Kind, Number, Value, json};

/// A secret is known by its text, since Terraform turns numbers into strings and back.
pub fn text_of(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::String(text) => Some(text.to_string()),
        Kind::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The text of each leaf. The type beside a stored value is no part of it.
pub fn texts(value: &Value) -> Vec<String> {
    let value = unwrapped(value).unwrap_or(value);
    text_of(value).into_iter().chain(value.children().flat_map(texts)).collect()
}

/// A schema also marks the attributes that hold nothing.
pub fn has_marked_text(value: &Value) -> bool {
    match value.marks.sensitive {
        true => texts(value).iter().any(|text| !text.is_empty()),
        false => value.deep_marks().sensitive && value.children().any(has_marked_text),
    }
}

/// A leaf of the same kind, with this text.
pub fn with_text(leaf: &Value, text: &str) -> Value {
    let number = leaf.as_number().and_then(|_| Number::parse(text));
    number.map_or_else(|| Value::string(text), Value::number)
}

/// A string that holds a JSON object or list, which `jsondecode` may take apart.
pub fn as_document(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| json::from_plain(text).ok())?
}

/// What is in `{"value": …, "type": …}`, as which a state holds a value of any type.
pub fn unwrapped(value: &Value) -> Option<&Value> {
    let ty = value.get("type").filter(|_| value.children().count() == 2)?;
    value.get("value").filter(|_| json::type_from_json(&json::to_plain(ty)).is_ok())
}

/// Changes plain JSON: each leaf, which is told whether it is within a sensitive part, and each key.
pub fn map(
    value: &Value,
    within: bool,
    leaf: &impl Fn(&str, bool) -> String,
    key: &impl Fn(&str) -> String,
) -> Value {
    let within = within || value.marks.sensitive;
    let inner = |child: &Value| map(child, within, leaf, key);
    match (text_of(value), unwrapped(value), value.fields(), value.items()) {
        (Some(text), ..) => with_text(value, &leaf(&text, within)),
        (_, Some(wrapped), Some(fields), _) => Value::object(fields.with("value", inner(wrapped))),
        (_, _, Some(fields), _) => {
            Value::object(fields.iter().map(|(name, it)| (key(name).into(), inner(it))).collect())
        }
        (_, _, _, Some(items)) => Value::tuple(items.iter().map(inner)),
        _ => value.unmarked(),
    }
}
