//! Syntax errors in our own words.

use hcl::edit::parser;

use super::Source;
use super::repair::{Repaired, name_length};
use crate::limits::MAX_SYNTAX_DEPTH;
use crate::{Diagnostic, Span};

/// Puts together what the repair pass and hcl-rs found. The likelier cause comes first.
pub(super) fn explain(source: Source, repaired: Repaired, error: Option<parser::Error>) -> Vec<Diagnostic> {
    let offset = |error: &parser::Error| error.location().offset().min(source.text.len());
    let Some(fault) = repaired.fault else {
        return error.iter().map(|error| reword(source, offset(error), error.message())).collect();
    };
    let Some(earlier) = error.filter(|error| offset(error) < fault.offset) else { return fault.errors };
    let parse_error = reword(source, offset(&earlier), earlier.message());
    // A bracket left open is why the parser stumbled after it. Any other fault comes later, and can wait.
    let opened_before =
        |cause: &Diagnostic| cause.span < parse_error.span && cause.summary != "Unclosed block";
    let mut errors = if fault.errors.first().is_some_and(opened_before) { fault.errors } else { Vec::new() };
    // Terraform points where the parser stumbled, except after an index, where it reads on to the end.
    errors.retain(|error| {
        !error.summary.starts_with("Missing") || error.span == Some(source.span_at(source.text.len()))
    });
    errors.insert(errors.len().min(1), parse_error);
    errors
}

fn reword(source: Source, offset: usize, message: &str) -> Diagnostic {
    let offset = source.text.floor_char_boundary(offset);
    let rest = &source.text[offset..];
    let word = &rest[..name_length(rest)];
    let span =
        if word.is_empty() { source.span_at(offset) } else { source.span(offset..offset + word.len()) };
    let found = match rest.chars().next() {
        None => "The text ends here".into(),
        Some('\r' | '\n') => "The line ends here".into(),
        Some('"') => "A string cannot stand here".into(),
        Some(c) if word.is_empty() => format!("The {c} cannot stand here"),
        Some(_) => format!("\"{word:.40}\" cannot stand here"),
    };
    if message.contains("redefined attribute") {
        return repeated_argument(word, span);
    }
    if message.contains("nest") || message.contains("operators") {
        return too_deep(span);
    }
    let (summary, advice) = summary_and_advice(message);
    Diagnostic::error(summary, format!("{found}. {advice}")).at(span)
}

/// What to say in place of a message of hcl-rs.
fn summary_and_advice(message: &str) -> (&'static str, String) {
    let expected = message.split_once("expected ").map_or("", |(_, expected)| expected);
    let (summary, advice) = match expected {
        _ if message.starts_with("invalid expression") => ("Missing expression", "A value must come first."),
        _ if message.starts_with("invalid traversal") => {
            ("Missing attribute name", "A name must follow the dot.")
        }
        _ if message.starts_with("invalid block body") => (
            "Invalid block",
            "A block on one line holds at most one argument. \
             In a longer one, each item starts a line with a name.",
        ),
        _ if message.starts_with("invalid structure") => {
            ("Incomplete argument or block", "An argument goes on with =, and a block with labels or {.")
        }
        "newline or eof" => ("Missing newline", "Each argument and each block ends its line."),
        "`]`" | "`)`" | "`)` or expression" => {
            ("Missing comma or bracket", "An operator, a separator or the closing bracket must come first.")
        }
        "" => ("Invalid syntax", "Something is missing before it, or it is too much."),
        _ => {
            let expected = expected.replace('`', "\"").replace("identifier", "a name");
            return ("Invalid syntax", format!("Expected {expected}."));
        }
    };
    (summary, advice.into())
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    let detail =
        format!("planwalk reads up to {MAX_SYNTAX_DEPTH} levels of nesting, and 128 operators in a row.");
    Diagnostic::error("Nested too deeply", detail).at(span).hint("Move a part into a local value.")
}

pub fn repeated_argument(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error("Argument set twice", format!("\"{name}\" already has a value here.")).at(span)
}

pub(super) fn no_statement(source: Source, offset: usize) -> Diagnostic {
    let error = Diagnostic::error("Expected an argument or a block", "Each line here starts with a name.");
    let error = error.at(source.span_at(offset));
    match source.text.as_bytes()[offset] {
        b'"' => error.hint("Write the name of an argument without quotes."),
        b'{' => {
            error.hint("The { of a block goes on the same line as its type. JSON belongs in a .json file.")
        }
        b'<' | b'>' | b'=' => error.hint("Is this left over from a merge conflict?"),
        b'?' | b':' | b'&' | b'|' | b'+' | b'-' | b'*' | b'.' => {
            error.hint("Put an expression in parentheses to spread it over several lines.")
        }
        0 => stray_character(source, offset),
        _ => error,
    }
}

pub(super) fn after_value(source: Source, offset: usize) -> Diagnostic {
    let sign = &source.text[offset..=offset];
    let error =
        Diagnostic::error(format!("Unexpected {sign}"), format!("A {sign} cannot follow a value or a key."));
    error.at(source.span_at(offset)).hint("Is an = or a comma missing before it, or a closing bracket above?")
}

pub(super) fn two_items(source: Source, offset: usize, in_body: bool) -> Diagnostic {
    let detail = if in_body {
        "Each argument needs a line of its own."
    } else {
        "Put a comma or a newline between items."
    };
    let error = Diagnostic::error("Missing separator", detail).at(source.span_at(offset));
    error.hint("To compare two values, write ==.")
}

pub(super) fn stray_character(source: Source, offset: usize) -> Diagnostic {
    let c = source.text[offset..].chars().next().unwrap_or_default();
    let hint = match c {
        '\'' | '`' => "Strings take double quotes.",
        '“' | '”' | '„' | '‘' | '’' => {
            "A word processor may have curled this quote. Use a plain \"."
        }
        ';' => "Put each argument on a line of its own.",
        '&' | '|' => "The logical operators are && and ||.",
        '$' => "${ } belongs inside a string. Outside one, write the expression alone.",
        '^' => "For a power, use pow().",
        '\0' => "The file may be saved as UTF-16. Save it as UTF-8.",
        '\r' => "Lines must end with LF or CRLF, not with CR alone.",
        '\u{feff}' => "A byte order mark can only be the first character of a file.",
        _ if c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}') => {
            "It looks like a space. Use a plain one."
        }
        _ => "Outside strings and comments it has no meaning.",
    };
    let name = if c.is_ascii_graphic() { c.to_string() } else { format!("U+{:04X}", u32::from(c)) };
    let detail = format!("The character {name} cannot stand here.");
    Diagnostic::error("Invalid character", detail).at(source.span_at(offset)).hint(hint)
}
