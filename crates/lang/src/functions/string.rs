//! Functions of strings.

use unicode_segmentation::UnicodeSegmentation;

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("chomp", TEXT, Shape::String, |a| text(a.str(0).trim_end_matches(['\r', '\n'])))
        .gives("The string without newlines at its end."),
    Function::new("endswith", &[string("string"), string("suffix")], Shape::Bool, |a| {
        Ok(Value::bool(a.str(0).ends_with(a.str(1))))
    })
    .gives("Whether the string ends with the suffix."),
    Function::new("indent", &[number("spaces"), string("string")], Shape::String, indent)
        .gives("The string with every line but the first indented."),
    Function::new(
        "join",
        &[string("separator"), Parameter::new("lists", Shape::STRINGS)],
        Shape::String,
        join,
    )
    .variadic()
    .gives("The strings of a list, joined."),
    Function::new("lower", TEXT, Shape::String, |a| mapped(a, lower)).gives("The string in lower case."),
    Function::new("split", &[string("separator"), string("string")], Shape::STRINGS, split)
        .gives("The parts between the separators."),
    Function::new("startswith", &[string("string").unknown(), string("prefix")], Shape::Bool, startswith)
        .gives("Whether the string starts with the prefix."),
    Function::new("strcontains", &[string("string"), string("part")], Shape::Bool, |a| {
        Ok(Value::bool(a.str(0).contains(a.str(1))))
    })
    .or_null()
    .gives("Whether the part occurs in the string."),
    Function::new("strrev", TEXT, Shape::String, |a| {
        text(characters(a.str(0)).into_iter().rev().collect::<String>())
    })
    .gives("The string backwards."),
    Function::new("substr", &[string("string"), number("offset"), number("length")], Shape::String, substr)
        .gives("Some characters from an offset. A length of -1 takes the rest."),
    Function::new("title", TEXT, Shape::String, title)
        .gives("The string with a capital at the start of each word."),
    Function::new("trim", &[string("string"), string("characters")], Shape::String, trim)
        .gives("The string without these characters at either end."),
    Function::new("trimprefix", &[string("string"), string("prefix")], Shape::String, |a| {
        text(a.str(0).strip_prefix(a.str(1)).unwrap_or(a.str(0)))
    })
    .gives("The string without the prefix."),
    Function::new("trimspace", TEXT, Shape::String, |a| text(a.str(0).trim()))
        .gives("The string without space at either end."),
    Function::new("trimsuffix", &[string("string"), string("suffix")], Shape::String, |a| {
        text(a.str(0).strip_suffix(a.str(1)).unwrap_or(a.str(0)))
    })
    .gives("The string without the suffix."),
    Function::new("upper", TEXT, Shape::String, |a| mapped(a, upper)).gives("The string in upper case."),
];

/// What a reader sees as single characters, by Unicode 15.0, which still splits Indic conjuncts.
pub(super) fn characters(text: &str) -> Vec<&str> {
    let is_virama = |c| matches!(c, '\u{94d}' | '\u{9cd}' | '\u{acd}' | '\u{b4d}' | '\u{c4d}' | '\u{d4d}');
    let mut found = Vec::new();
    for cluster in text.graphemes(true) {
        let mut start = 0;
        if cluster.contains(is_virama) {
            let stands_alone = |c: char| String::from_iter(['a', c]).graphemes(true).count() == 2;
            for (offset, _) in cluster.char_indices().skip(1).filter(|(_, c)| stands_alone(*c)) {
                found.push(&cluster[start..offset]);
                start = offset;
            }
        }
        found.push(&cluster[start..]);
    }
    found
}

pub(super) fn character_count(text: &str) -> usize {
    if text.is_ascii() && !text.contains('\r') { text.len() } else { characters(text).len() }
}

/// Terraform changes case one character for one, so ß stays.
pub(super) fn upper(c: char) -> char {
    match c {
        '\u{1f80}'..='\u{1faf}' => char::from_u32(u32::from(c) | 8).unwrap_or(c),
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => char::from_u32(u32::from(c) + 9).unwrap_or(c),
        _ if c.to_uppercase().len() == 1 => c.to_uppercase().next().unwrap_or(c),
        _ => c,
    }
}

pub(super) fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn mapped(args: &Arguments, change: fn(char) -> char) -> Answer {
    text(args.str(0).chars().map(change).collect::<String>())
}

fn title(args: &mut Arguments) -> Answer {
    let mut starts_word = true;
    let titled = args.str(0).chars().map(|c| {
        let separates = c.is_whitespace() || (c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
        match c {
            _ if !std::mem::replace(&mut starts_word, separates) => c,
            // Digraphs have a case of their own for titles, and Georgian has none.
            'Ǆ'..='ǆ' => 'ǅ',
            'Ǉ'..='ǉ' => 'ǈ',
            'Ǌ'..='ǌ' => 'ǋ',
            'Ǳ'..='ǳ' => 'ǲ',
            '\u{10d0}'..='\u{10ff}' => c,
            _ => upper(c),
        }
    });
    text(titled.collect::<String>())
}

fn indent(args: &mut Arguments) -> Answer {
    let (spaces, lines) = (args.count(0)?, args.str(1));
    args.budget().allow_string(spaces.saturating_mul(lines.matches('\n').count().max(1)))?;
    text(lines.replace('\n', &("\n".to_owned() + &" ".repeat(spaces))))
}

fn join(args: &mut Arguments) -> Answer {
    if args.len() == 1 {
        return Err("it needs at least one list".into());
    }
    if !args.are_wholly_known() {
        return Ok(Value::unknown(Type::String));
    }
    let mut parts = Vec::new();
    for index in 1..args.len() {
        for item in args.items(index) {
            parts.push(item.as_str().ok_or_else(|| Error::argument(index, "an element is null"))?);
        }
    }
    args.budget().allow_string(
        parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len() + args.str(0).len())),
    )?;
    text(parts.join(args.str(0)))
}

fn split(args: &mut Arguments) -> Answer {
    let (separator, whole) = (args.str(0), args.str(1));
    args.budget().allow_elements(whole.matches(separator).count())?;
    Ok(match separator {
        "" => strings(whole.chars().map(String::from)),
        _ => strings(whole.split(separator)),
    })
}

fn startswith(args: &mut Arguments) -> Answer {
    let prefix = args.str(1);
    Ok(match args[0].as_unknown() {
        Some(unknown) if unknown.prefix.len() < prefix.len() => Value::unknown(Type::Bool),
        Some(unknown) => Value::bool(unknown.prefix.starts_with(prefix)),
        None => Value::bool(args.str(0).starts_with(prefix)),
    })
}

fn substr(args: &mut Arguments) -> Answer {
    let (offset, length) = (args.int(1)?, args.int(2)?);
    let characters = characters(args.str(0));
    let start = if offset < 0 { offset.saturating_add(characters.len() as i64).max(0) } else { offset };
    // From the end, a length of zero takes the rest too.
    let takes_rest = length < 0 || (length == 0 && offset < 0);
    let [start, length] = [start, length].map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    let length = if takes_rest { usize::MAX } else { length };
    text(characters.into_iter().skip(start).take(length).collect::<String>())
}

fn trim(args: &mut Arguments) -> Answer {
    let unwanted: rustc_hash::FxHashSet<char> = args.str(1).chars().collect();
    text(args.str(0).trim_matches(|c| unwanted.contains(&c)))
}
