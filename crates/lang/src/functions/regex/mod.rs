//! Functions with regular expressions, in Go's syntax.

mod class;
mod translate;

use std::rc::Rc;

use regex_lite::{Captures, Regex, RegexBuilder};

use super::prelude::*;
use super::scan::{skip, take};
use crate::Sort;

/// A pattern, and the characters beyond ASCII that it is compiled for.
pub(super) type Key = (Str, Vec<char>);

const MATCHING: &[Parameter] = &[string("pattern"), string("string").unknown()];
const MAX_COMPILED_BYTES: usize = 1 << 20;
const BYTES_READ_PER_STEP: usize = 6;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("regex", MATCHING, Shape::Any, regex)
        .gives("The first match, or its groups. No match is an error."),
    Function::new("regexall", MATCHING, Shape::LIST, regexall)
        .gives("A list of all matches, or of their groups."),
    Function::new(
        "replace",
        &[string("string"), string("search"), string("replacement")],
        Shape::String,
        replace,
    )
    .gives("The string with every occurrence replaced. /search/ is a regular expression."),
];

fn regex(args: &mut Arguments) -> Answer {
    let regex = compiled(args, args.str(0), args.str(1))?.map_err(|error| Error::Argument(0, error))?;
    let ty = match_type(&regex)?;
    if !args[1].is_known() {
        return Ok(Value::unknown(ty));
    }
    Ok(match_value(&regex, &regex.captures(args.str(1)).ok_or("the pattern does not match the string")?, &ty))
}

fn regexall(args: &mut Arguments) -> Answer {
    let regex = compiled(args, args.str(0), args.str(1))?.map_err(|error| Error::Argument(0, error))?;
    let ty = match_type(&regex)?;
    if !args[1].is_known() {
        return Ok(Value::unknown(Type::list(ty)));
    }
    let mut matches = Vec::new();
    for found in regex.captures_iter(args.str(1)) {
        args.budget().spend_elements(found.len())?;
        args.budget().spend(look_ahead_cost(args.str(0), args.str(1), &found))?;
        matches.push(match_value(&regex, &found, &ty));
    }
    Ok(Value::list(ty, matches))
}

fn replace(args: &mut Arguments) -> Answer {
    let (whole, search, replacement) = (args.str(0), args.str(1), args.str(2));
    let Some(pattern) = search.strip_prefix('/').and_then(|search| search.strip_suffix('/')) else {
        args.budget().allow_string(whole.matches(search).count().saturating_mul(replacement.len()))?;
        return text(whole.replace(search, replacement));
    };
    let regex = compiled(args, pattern, whole)??;
    let (mut result, mut copied) = (String::new(), 0);
    for found in regex.captures_iter(whole) {
        let range = found.get(0).map_or(0..0, |all| all.range());
        result += &whole[copied..range.start];
        copied = range.end;
        args.budget().spend(replacement.len() + look_ahead_cost(pattern, whole, &found))?;
        expand(args, replacement, &regex, &found, &mut result)?;
    }
    text(result + &whole[copied..])
}

/// A pattern such as `a*b|a` may read to the end of the text before it settles for a short match.
fn look_ahead_cost(pattern: &str, text: &str, found: &Captures) -> usize {
    let has_fallback = ["|", ")?", ")*", ")+", "){"].iter().any(|mark| pattern.contains(mark));
    let may_run_on = pattern.contains(['*', '+']) || pattern.contains(",}");
    let rest = text.len() - found.get(0).map_or(0, |all| all.end());
    if has_fallback && may_run_on { rest / BYTES_READ_PER_STEP } else { 0 }
}

/// Fills in `$1`, `$name` and `${name}`. A `$` before anything else stays.
fn expand(
    args: &Arguments,
    mut rest: &str,
    regex: &Regex,
    found: &Captures,
    result: &mut String,
) -> Result<(), Error> {
    while let Some((before, after)) = rest.split_once('$') {
        *result += before;
        rest = after;
        let has_brace = skip(&mut rest, '{');
        let name = take(&mut rest, |c| c.is_alphanumeric() || c == '_');
        if name.is_empty() || (has_brace && !skip(&mut rest, '}')) {
            result.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        }
        let number = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
        let named = || groups(regex, found).filter(|(own, _)| *own == Some(name)).find_map(|(_, text)| text);
        *result += number
            .map_or_else(named, |number| found.get(number).map(|group| group.as_str()))
            .unwrap_or_default();
        args.budget().allow_string(result.len())?;
    }
    *result += rest;
    Ok(args.budget().allow_string(result.len())?)
}

/// The pattern, ready for this one `text`. The inner error says what is wrong with the pattern.
fn compiled(args: &Arguments, pattern: &str, text: &str) -> Result<Result<Rc<Regex>, String>, Error> {
    let mut alphabet: Vec<char> = text.chars().filter(|c| !c.is_ascii()).collect();
    alphabet.order();
    alphabet.dedup();
    let (patterns, key) = (&args.budget().compiled.patterns, (Str::from(pattern), alphabet));
    let known = patterns.borrow().get(&key).cloned();
    let regex = match known {
        Some(regex) => regex,
        None => {
            args.budget().spend(pattern.len().saturating_mul(100 + key.1.len()))?;
            match compile(pattern, &key.1) {
                Ok(regex) => patterns.borrow_mut().entry(key).or_insert(Rc::new(regex)).clone(),
                Err(error) => return Ok(Err(error)),
            }
        }
    };
    // A count such as {500} makes so many copies of what it repeats.
    let counts =
        pattern.split(['{', ',', '}']).filter_map(|count| count.parse::<u16>().ok()).map(usize::from);
    args.budget()
        .spend(text.len().saturating_mul(1 + counts.fold(pattern.len(), usize::saturating_add) / 16))?;
    Ok(Ok(regex))
}

fn compile(pattern: &str, alphabet: &[char]) -> Result<Regex, String> {
    let invalid = |reason: &dyn std::fmt::Display| format!("the regular expression is not valid: {reason}");
    let translated = translate::translate(pattern, alphabet).map_err(|error| invalid(&error))?;
    RegexBuilder::new(&translated)
        .size_limit(MAX_COMPILED_BYTES)
        .nest_limit(200)
        .build()
        .map_err(|error| invalid(&error))
}

/// A string without groups, a tuple of unnamed groups, or an object of named ones.
fn match_type(regex: &Regex) -> Result<Type, Error> {
    let names: Vec<_> = regex.capture_names().flatten().map(translate::original_name).collect();
    match (regex.captures_len() - 1, names.len()) {
        (0, _) => Ok(Type::String),
        (count, 0) => Ok(Type::Tuple(vec![Type::String; count].into())),
        (count, named) if count == named => {
            Ok(Type::object(names.into_iter().map(|name| (name, Type::String))))
        }
        _ => Err(Error::argument(0, "either all its groups have names, or none")),
    }
}

fn match_value(regex: &Regex, found: &Captures, ty: &Type) -> Value {
    let value = |text: Option<&str>| text.map_or_else(|| Value::null(Type::String), Value::string);
    match ty {
        Type::String => Value::string(&found[0]),
        Type::Tuple(_) => Value::tuple(groups(regex, found).map(|(_, text)| value(text))),
        _ => Value::object(
            groups(regex, found).map(|(name, text)| (name.unwrap_or_default().into(), value(text))).collect(),
        ),
    }
}

/// The name and the text of each group.
fn groups<'a>(
    regex: &'a Regex,
    found: &'a Captures,
) -> impl Iterator<Item = (Option<&'a str>, Option<&'a str>)> {
    let names = regex.capture_names().map(|name| name.map(translate::original_name));
    names.zip(found.iter().map(|group| group.map(|group| group.as_str()))).skip(1)
}
