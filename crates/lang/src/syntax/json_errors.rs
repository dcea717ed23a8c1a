//! Syntax errors in JSON files, at the cause and on the line that Terraform names.

use super::Source;
use crate::Diagnostic;
use crate::json::{Error, ErrorKind};

pub(super) fn explain(source: Source, error: &Error) -> Vec<Diagnostic> {
    let (text, ends_early) = (source.text, error.kind == ErrorKind::EndsEarly);
    let offset = if ends_early { text.len() } else { text.floor_char_boundary(error.offset) };
    let invalid = |detail: &str, offset| Diagnostic::error("Invalid JSON", detail).at(source.span_at(offset));
    let before = text[..offset].trim_end();
    if before.ends_with(',') && text[offset..].starts_with(['}', ']']) {
        return vec![invalid("JSON allows no comma after the last item.", before.len() - 1)];
    }
    let reason = &error.message;
    let detail = match text.as_bytes()[offset..] {
        _ if text.trim().is_empty() => "The file is empty. With nothing to say, it holds {}.".into(),
        [b'/' | b'#', ..] => "JSON has no comments. In a block, a property named \"//\" is ignored.".into(),
        [b'`', ..] => "This is the fence of a Markdown code block. Take it out.".into(),
        _ => format!("This is not JSON: {reason}."),
    };
    let cause = invalid(&detail, offset);
    let mut open = Vec::new();
    for (at, bracket) in brackets(text).take_while(|(at, _)| *at < offset) {
        if matches!(bracket, b'{' | b'[') { open.push((at, bracket)) } else { _ = open.pop() }
    }
    match open.last() {
        Some(&(at, _)) if ends_early => vec![invalid("This bracket is never closed.", at), cause],
        Some(&(_, opener)) if reason.starts_with("expected `,`") => {
            // Terraform skips to the end of the next object or array, and points at what follows it.
            let closer = if opener == b'{' { b'}' } else { b']' };
            let mut depth = 0;
            let mut alike =
                brackets(text).filter(|(at, bracket)| *at >= offset && [opener, closer].contains(bracket));
            let end = alike.find(|(_, bracket)| {
                depth += if *bracket == opener { 1 } else { -1 };
                depth <= 0
            });
            let after = end.map_or("", |(end, _)| text[end + 1..].trim_start());
            vec![cause, invalid("What ends before this could not be read.", text.len() - after.len())]
        }
        _ => vec![cause],
    }
}

/// The brackets outside strings. A string that is not closed ends with its line.
fn brackets(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut is_escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        in_string = byte != b'\n' && in_string != (byte == b'"' && !is_escaped);
        is_escaped = in_string && byte == b'\\' && !is_escaped;
        !in_string && b"{}[]".contains(&byte)
    })
}
