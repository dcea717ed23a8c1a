//! Values and strings as text.

use std::fmt::{self, Write};

use super::{Kind, Str, Value};

pub(crate) fn normalized(text: Str) -> Str {
    // Nothing before the combining accents changes.
    if text.is_ascii() || text.chars().all(|c| c < '\u{300}') { text } else { composed(&text).into() }
}

#[cfg(not(target_family = "wasm"))]
fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

/// JavaScript has the tables already, and they are large.
#[cfg(target_family = "wasm")]
fn composed(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

/// Whether `text` can stand bare as a name in HCL.
pub fn is_identifier(text: &str) -> bool {
    hcl::edit::Ident::try_new(text).is_ok()
}

/// An HCL string literal that evaluates to exactly `text`.
pub fn quoted(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'{')) {
        return literal + text + "\"";
    }
    for (offset, c) in text.char_indices() {
        match c {
            '$' | '%' if text[offset + 1..].starts_with('{') => literal.extend([c, c]),
            _ => push_escaped(c, &mut literal),
        }
    }
    literal + "\""
}

/// A quoted string as Go writes it, which Terraform shows in some results.
pub(crate) fn go_quoted(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        match c {
            '\x07' => out.push_str("\\a"),
            '\x08' => out.push_str("\\b"),
            '\x0b' => out.push_str("\\v"),
            '\x0c' => out.push_str("\\f"),
            '\0'..='\x06' | '\x0e'..='\x1f' | '\x7f' => _ = write!(out, "\\x{:02x}", u32::from(c)),
            _ => push_escaped(c, out),
        }
    }
    out.push('"');
}

fn push_escaped(c: char, out: &mut String) {
    match c {
        '"' | '\\' => out.extend(['\\', c]),
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        _ if is_printable(c) => out.push(c),
        ..='\u{ffff}' => _ = write!(out, "\\u{:04x}", u32::from(c)),
        _ => _ = write!(out, "\\U{:08x}", u32::from(c)),
    }
}

fn is_printable(c: char) -> bool {
    // The standard library knows, but tells only by escaping. It escapes an accent too, unless that follows a letter.
    matches!(c, ' '..='~') || (!c.is_ascii() && String::from_iter(['a', c]).escape_debug().count() == 2)
}

/// One line of HCL, with sensitive parts masked.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            _ if self.marks.sensitive => f.write_str("(sensitive value)"),
            _ if self.marks.ephemeral => f.write_str("(ephemeral value)"),
            Kind::Null(_) => f.write_str("null"),
            Kind::Unknown(_) => f.write_str("(known after apply)"),
            Kind::Bool(value) => write!(f, "{value}"),
            Kind::Number(number) => write!(f, "{number}"),
            Kind::String(text) => f.write_str(&quoted(text)),
            Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_char(']')
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                f.write_char('{')?;
                for (index, (key, value)) in fields.iter().enumerate() {
                    let bare = is_identifier(key) && &**key != "for";
                    let key = if bare { key.to_string() } else { quoted(key) };
                    write!(f, "{} {key} = {value}", if index == 0 { "" } else { "," })?;
                }
                f.write_str(if fields.is_empty() { "}" } else { " }" })
            }
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.marks.is_empty() {
            self.kind.fmt(f)
        } else {
            write!(f, "{:?} with {:?}", self.kind, self.marks)
        }
    }
}
