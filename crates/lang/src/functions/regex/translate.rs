//! From Go's syntax of regular expressions to that of regex-lite.
//!
//! regex-lite is small because it knows no Unicode. So each class, and each letter that ignores case, is
//! written out as the characters that it matches among ASCII and the `alphabet` of the text to be searched.

use std::fmt::Write;

use super::class::{self, Class};
use crate::functions::scan::{skip, take};

/// Go's own limit on `x{n}`.
const MAX_REPEAT: u32 = 1000;

pub(super) type Fault = &'static str;

pub(super) fn translate(pattern: &str, alphabet: &[char]) -> Result<String, Fault> {
    let mut translator =
        Translator { rest: pattern, alphabet, out: String::new(), ignores_case: false, groups: Vec::new() };
    let mut last_was_repeat = false;
    while !translator.rest.is_empty() {
        let is_repeat = translator.repeat()?;
        if is_repeat && last_was_repeat {
            return Err("a repetition follows another");
        }
        if !is_repeat {
            translator.atom()?;
        }
        last_was_repeat = is_repeat;
    }
    Ok(translator.out)
}

/// Go lets names repeat and start with digits, so each gets a prefix.
pub(super) fn original_name(name: &str) -> &str {
    name.split_once('_').map_or(name, |(_, name)| name)
}

struct Translator<'a> {
    rest: &'a str,
    alphabet: &'a [char],
    out: String,
    ignores_case: bool,
    /// `ignores_case` as it was outside each open group.
    groups: Vec<bool>,
}

impl Translator<'_> {
    /// Copies a repetition, if one comes next. A brace that starts none is a plain character.
    fn repeat(&mut self) -> Result<bool, Fault> {
        let mut after = self.rest;
        if skip(&mut after, '{') {
            let count = |after: &mut &str| {
                let digits = take(after, |c| c.is_ascii_digit());
                let is_count = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
                is_count.then(|| digits.parse().unwrap_or(u32::MAX))
            };
            let least = count(&mut after);
            let most =
                if skip(&mut after, ',') && !after.starts_with('}') { count(&mut after) } else { least };
            match least.zip(most).filter(|_| skip(&mut after, '}')) {
                None => return Ok(false),
                Some((least, most)) if least > most || most > MAX_REPEAT => {
                    return Err("a count is out of range");
                }
                Some(_) => {}
            }
        } else if !"*+?".chars().any(|sign| skip(&mut after, sign)) {
            return Ok(false);
        }
        skip(&mut after, '?');
        self.out += &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        Ok(true)
    }

    fn atom(&mut self) -> Result<(), Fault> {
        if let Some(class) = class::escaped_class(&mut self.rest)? {
            self.class(&class);
            return Ok(());
        }
        match self.rest.as_bytes() {
            [b'(', ..] => return self.group(),
            [b'[', ..] => {
                let class = class::bracketed(&mut self.rest)?;
                self.class(&class);
            }
            [b')', ..] => {
                self.ignores_case = self.groups.pop().ok_or("a ) has no (")?;
                self.copy(1);
            }
            [b'|' | b'^' | b'$' | b'.', ..] => self.copy(1),
            [b'\\', b'A' | b'z' | b'b' | b'B', ..] => self.copy(2),
            [b'\\', b'Q', ..] => {
                let text;
                (text, self.rest) = self.rest[2..].split_once("\\E").unwrap_or((&self.rest[2..], ""));
                text.chars().for_each(|c| self.literal(c));
            }
            _ => {
                let c = class::character(&mut self.rest)?;
                self.literal(c);
            }
        }
        Ok(())
    }

    fn copy(&mut self, length: usize) {
        self.out += &self.rest[..length];
        self.rest = &self.rest[length..];
    }

    fn group(&mut self) -> Result<(), Fault> {
        self.groups.push(self.ignores_case);
        let Some(mut rest) = self.rest.strip_prefix("(?") else {
            self.copy(1);
            return Ok(());
        };
        if let Some(mut named) = rest.strip_prefix("P<").or(rest.strip_prefix('<')) {
            let name = take(&mut named, |c| c.is_ascii_alphanumeric() || c == '_');
            if name.is_empty() || !skip(&mut named, '>') {
                return Err("a group's name is not valid, and there is no look-behind");
            }
            _ = write!(self.out, "(?P<g{}_{name}>", named.len());
            self.rest = named;
            return Ok(());
        }
        let is_flag = |c| "imsU".contains(c);
        let on = take(&mut rest, is_flag);
        let off = skip(&mut rest, '-').then(|| take(&mut rest, is_flag));
        let opens = skip(&mut rest, ':');
        if off == Some("") || !(opens || skip(&mut rest, ')')) {
            return Err("the flags are i, m, s and U, and there is no look-ahead");
        }
        let off = off.unwrap_or_default();
        self.ignores_case = (self.ignores_case || on.contains('i')) && !off.contains('i');
        if opens {
            self.out += "(?:";
        } else {
            self.groups.pop();
        }
        for flag in "msU".chars().filter(|flag| on.contains(*flag) || off.contains(*flag)) {
            _ = write!(self.out, "(?{}{flag})", if off.contains(flag) { "-" } else { "" });
        }
        self.rest = rest;
        Ok(())
    }

    fn literal(&mut self, c: char) {
        if self.ignores_case { self.class(&Class::Range(c, c)) } else { push_code(&mut self.out, c) }
    }

    fn class(&mut self, class: &Class) {
        let candidates: Vec<char> = ('\0'..='\x7f').chain(self.alphabet.iter().copied()).collect();
        let has: Vec<(char, bool)> =
            candidates.into_iter().map(|c| (c, class.has(c, self.ignores_case))).collect();
        self.out.push('[');
        if !has.iter().any(|(_, has)| *has) {
            self.out += "^\\x00-\\x{10ffff}";
        }
        // What lies between two candidates is not in the text, so a range may cover it.
        for run in has.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            push_code(&mut self.out, run[0].0);
            self.out.push('-');
            push_code(&mut self.out, run[run.len() - 1].0);
        }
        self.out.push(']');
    }
}

fn push_code(out: &mut String, c: char) {
    _ = write!(out, "\\x{{{:x}}}", u32::from(c));
}
