//! The patterns of `fileset`, as regular expressions. globset would bring in a second regex engine, and the
//! small glob crates lack `{a,b}` or read `!` as Terraform does not.

use std::str::Chars;

use regex_lite::Regex;

/// `None` if the pattern is not valid.
pub(super) fn compile(glob: &str) -> Option<Regex> {
    let mut pattern = String::from("(?s)^");
    let (mut rest, mut open_braces, mut starts_part) = (glob.chars(), 0, true);
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        match c {
            '*' if starts_part && (after == "*" || after.starts_with("*/")) => {
                rest.nth(1);
                pattern += if after == "*" { ".*" } else { "(?:.*/)?" };
                continue;
            }
            '*' => pattern += "[^/]*",
            '?' => pattern += "[^/]",
            '[' => pattern += &class(&mut rest)?,
            '{' => {
                open_braces += 1;
                pattern += "(?:";
            }
            '}' if open_braces > 0 => {
                open_braces -= 1;
                pattern += ")";
            }
            ',' if open_braces > 0 => pattern += "|",
            '\\' => pattern += &literal(rest.next()?),
            _ => pattern += &literal(c),
        }
        starts_part = matches!(c, '/' | '{' | ',');
    }
    Regex::new(&(pattern + "$")).ok()
}

/// Reads what follows a `[`, up to and including the `]`.
fn class(rest: &mut Chars) -> Option<String> {
    let mut class = String::from("[");
    if rest.as_str().starts_with('^') {
        rest.next();
        class += "^/";
    }
    loop {
        match rest.next()? {
            ']' => return Some(class + "]"),
            '-' => class += "-",
            '\\' => class += &literal(rest.next()?),
            c => class += &literal(c),
        }
    }
}

fn literal(c: char) -> String {
    format!("\\x{{{:x}}}", u32::from(c))
}
