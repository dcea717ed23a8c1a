//! Functions that encode and decode.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::prelude::*;
use super::{charset, csv, gzip, yaml};
use crate::{Budget, json};

const IN_CHARSET: &[Parameter] = &[string("string"), string("encoding")];
const VALUE: Parameter = any("value").null().untyped();
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);
const URL_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("base64decode", TEXT, Shape::String, base64decode)
        .gives("The UTF-8 text that Base64 holds."),
    Function::new("base64encode", TEXT, Shape::String, |a| text(to_base64(a.str(0).as_bytes())))
        .gives("The string in Base64."),
    Function::new("base64gzip", TEXT, Shape::String, base64gzip)
        .gives("The string, compressed and in Base64."),
    Function::new("csvdecode", TEXT, Shape::Any, csv::decode)
        .gives("One object for each row of CSV under its header."),
    Function::new("jsondecode", TEXT, Shape::Any, jsondecode)
        .predicted(jsondecode_type)
        .or_null()
        .gives("The value that JSON describes."),
    Function::new("jsonencode", &[VALUE.unknown()], Shape::String, jsonencode).gives("The value as JSON."),
    Function::new("textdecodebase64", IN_CHARSET, Shape::String, charset::decode)
        .gives("The text that Base64 holds in an encoding."),
    Function::new("textencodebase64", IN_CHARSET, Shape::String, charset::encode)
        .gives("The string in an encoding, in Base64."),
    Function::new("urlencode", TEXT, Shape::String, |a| {
        text(utf8_percent_encode(a.str(0), URL_RESERVED).to_string().replace(' ', "+"))
    })
    .gives("The string, escaped for the query of a URL."),
    Function::new("yamldecode", TEXT, Shape::Any, yaml::decode)
        .or_null()
        .gives("The value that YAML describes."),
    Function::new("yamlencode", &[VALUE], Shape::String, yaml::encode).or_null().gives("The value as YAML."),
];

pub(super) fn to_base64(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

/// Line ends are passed over.
pub(super) fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

fn base64decode(args: &mut Arguments) -> Answer {
    let bytes = from_base64(args.str(0)).ok_or("the string is not Base64")?;
    text(String::from_utf8(bytes).map_err(|_| "the result is not UTF-8")?)
}

fn base64gzip(args: &mut Arguments) -> Answer {
    args.budget().spend_elements(args.str(0).len())?;
    text(to_base64(&gzip::compress(args.str(0).as_bytes())))
}

/// The first character of JSON tells some types.
fn jsondecode_type(args: &[Value]) -> Result<Type, Error> {
    match args[0].as_unknown().and_then(|unknown| unknown.prefix.trim().chars().next()) {
        None | Some('{' | '[' | 'n') => Ok(Type::Any),
        Some('"') => Ok(Type::String),
        Some('t' | 'f') => Ok(Type::Bool),
        Some('-' | '.' | '0'..='9') => Ok(Type::Number),
        Some(_) => Err("JSON cannot start as this string does".into()),
    }
}

fn jsondecode(args: &mut Arguments) -> Answer {
    args.budget().spend(args.str(0).len())?;
    // Terraform overlooks all that follows a stray closing bracket after the value.
    let end = json::Cursor::new(args.str(0)).skip().ok().map(|value| value.end);
    let end = end.filter(|end| args.str(0)[*end..].trim_start().starts_with([']', '}']));
    json::from_plain(&args.str(0)[..end.unwrap_or(args.str(0).len())])
        .map_err(|error| format!("the string is not JSON: {error}").into())
}

fn jsonencode(args: &mut Arguments) -> Answer {
    let value = &args[0];
    if value.is_wholly_known() {
        return text(json_text(value, args.budget())?);
    }
    Ok(unknown_encoding(value))
}

/// JSON or HCL of a value with unknown parts. Its type can tell the first character.
pub(super) fn unknown_encoding(value: &Value) -> Value {
    let prefix = match value.ty() {
        _ if !value.is_certainly_not_null() => "",
        Type::String => "\"",
        ty if ty.is_keyed() => "{",
        ty if ty.is_sequence() => "[",
        _ => "",
    };
    Unknown::starting_with(prefix).into()
}

/// JSON as Terraform writes it: without spaces, and safe to put in HTML.
pub(super) fn json_text(value: &Value, budget: &Budget) -> Result<String, Error> {
    fn has_infinity(value: &Value) -> bool {
        value.as_number().is_some_and(Number::is_infinite) || value.children().any(has_infinity)
    }
    budget.spend_bytes(value.size())?;
    if has_infinity(value) {
        return Err("JSON has no infinity".into());
    }
    let json = json::to_plain(value);
    if !json.contains(json::UNSAFE_IN_HTML) {
        return Ok(json);
    }
    budget.allow_string(json.len())?;
    Ok(json::safe_in_html(&json))
}
