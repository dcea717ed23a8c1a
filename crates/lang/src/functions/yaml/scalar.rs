//! What a YAML scalar stands for.

use libyaml_safer::ScalarStyle;
use num_bigint::BigInt;

use crate::functions::encoding::from_base64;
use crate::functions::prelude::*;
use crate::functions::timestamp::Timestamp;

pub(super) fn short_tag(tag: &str) -> &str {
    tag.strip_prefix("tag:yaml.org,2002:").unwrap_or(tag)
}

pub(super) fn resolve(text: &str, tag: Option<&str>, style: ScalarStyle) -> Answer {
    let is_quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
    let value = match tag.map(short_tag) {
        None | Some("null" | "bool" | "int" | "float" | "timestamp") if is_quoted => {
            Some(Value::string(text))
        }
        None if style != ScalarStyle::Plain => {
            Some(if text.is_empty() { Value::null(Type::String) } else { Value::string(text) })
        }
        None if matches!(text, ".nan" | ".NaN" | ".NAN")
            || matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") =>
        {
            return Err("Terraform takes neither NaN nor infinity".into());
        }
        None => null(text)
            .or_else(|| bool(text))
            .or_else(|| timestamp(text))
            .or_else(|| number(text))
            .or(Some(Value::string(text))),
        Some("str") => Some(Value::string(text)),
        Some("binary") => from_base64(text).map(|_| Value::string(text)),
        Some("null") => Some(Value::null(Type::Any)),
        Some("bool") => bool(text).or_else(|| number(text)),
        Some("int" | "float") => number(&text.replace('_', "")),
        Some("timestamp") => timestamp(text),
        Some(_) => return Err("a scalar has a tag that Terraform does not take".into()),
    };
    Ok(value.ok_or("a scalar does not fit its tag")?)
}

fn null(text: &str) -> Option<Value> {
    matches!(text, "" | "~" | "null" | "Null" | "NULL").then(|| Value::null(Type::Any))
}

fn bool(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(Value::bool(true))
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Value::bool(false))
        }
        _ => None,
    }
}

fn timestamp(text: &str) -> Option<Value> {
    Timestamp::parse_yaml(text).map(|time| Value::string(time.in_full()))
}

fn number(text: &str) -> Option<Value> {
    let whole = |digits: &str, radix| {
        let digits =
            Some(digits).filter(|digits| digits.len() <= 64 && digits.chars().all(|c| c.is_digit(radix)))?;
        BigInt::parse_bytes(digits.as_bytes(), radix).map(Number::from_integer)
    };
    let number = match text.split_at_checked(2) {
        Some(("0x", digits)) => whole(digits, 16),
        Some(("0o", digits)) => whole(digits, 8),
        _ if text.chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c)) => Number::parse(text),
        _ => None,
    };
    number.map(Value::number)
}
