//! Numbers and text, read from the source.

use crate::limits::MAX_DECIMAL_EXPONENT;
use crate::{Diagnostic, Number, Span, Value};

pub(super) fn number(text: &str, span: Span) -> Result<Value, Diagnostic> {
    Number::parse(text).map(Value::number).ok_or_else(|| {
        let detail =
            format!("{text:.40} is not a number, or its exponent is beyond ±{MAX_DECIMAL_EXPONENT}.");
        Diagnostic::error("Invalid number", detail).at(span)
    })
}

/// Literal text of a template, with `$${` and `%%{` undone, and backslash escapes too if it is `quoted`.
pub(super) fn decode(mut raw: &str, quoted: bool) -> String {
    let mut text = String::with_capacity(raw.len());
    while let Some(offset) = raw.bytes().position(|byte| matches!(byte, b'$' | b'%' | b'\\')) {
        text.push_str(&raw[..offset]);
        raw = &raw[offset..];
        let (c, length) = match raw.as_bytes() {
            [b'\\', ..] if quoted => escape(raw).unwrap_or(('\\', 1)),
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            bytes => (char::from(bytes[0]), 1),
        };
        text.push(c);
        raw = &raw[length..];
    }
    text + raw
}

/// The character that the escape at the start of `raw` stands for, and the escape's length.
pub(super) fn escape(raw: &str) -> Option<(char, usize)> {
    let code = |length: usize| {
        let digits =
            raw.get(2..length).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
    };
    match raw.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b'r' => Some(('\r', 2)),
        b't' => Some(('\t', 2)),
        b'"' => Some(('"', 2)),
        b'\\' => Some(('\\', 2)),
        b'u' => code(6),
        b'U' => code(10),
        _ => None,
    }
}
