//! The characters and classes of Go's regular expressions.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

use super::translate::Fault;
use crate::functions::scan::{skip, take};
use crate::functions::string::{lower, upper};

pub(super) enum Class {
    Range(char, char),
    /// Such as `L` or `Lu`.
    Category(&'static str),
    Script(Script),
    AnyOf(Vec<Class>),
    Not(Box<Class>),
}

impl Class {
    pub fn has(&self, c: char, ignoring_case: bool) -> bool {
        match self {
            Self::AnyOf(classes) => classes.iter().any(|class| class.has(c, ignoring_case)),
            Self::Not(class) => !class.has(c, ignoring_case),
            // The dotted and dotless i of Turkish pair with nothing.
            _ if ignoring_case && !matches!(c, 'İ' | 'ı') => {
                [c, upper(c), lower(c), lower(upper(c)), upper(lower(c))]
                    .into_iter()
                    .any(|twin| self.has(twin, false))
            }
            Self::Range(first, last) => (*first..=*last).contains(&c),
            Self::Category(name) => category(c).starts_with(name),
            Self::Script(script) => c.script() == *script,
        }
    }

    fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(Box::new(self)) } else { self }
    }
}

/// Reads `[…]`.
pub(super) fn bracketed(rest: &mut &str) -> Result<Class, Fault> {
    skip(rest, '[');
    let is_negated = skip(rest, '^');
    let mut members = Vec::new();
    while members.is_empty() || !skip(rest, ']') {
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|inside| inside.split_once(":]")) {
            let class = ascii_class(name.trim_start_matches('^')).ok_or("there is no such class")?;
            members.push(class.negated_if(name.starts_with('^')));
            *rest = after;
        } else if let Some(class) = escaped_class(rest)? {
            members.push(class);
        } else {
            let first = character(rest)?;
            let last = if !rest.starts_with("-]") && skip(rest, '-') { character(rest)? } else { first };
            members
                .push((first <= last).then_some(Class::Range(first, last)).ok_or("a range runs backwards")?);
        }
    }
    Ok(Class::AnyOf(members).negated_if(is_negated))
}

/// Reads `\d`, `\p{Greek}` and the like, if one comes next.
pub(super) fn escaped_class(rest: &mut &str) -> Result<Option<Class>, Fault> {
    let [b'\\', letter @ (b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'p' | b'P'), ..] = *rest.as_bytes()
    else {
        return Ok(None);
    };
    *rest = &rest[2..];
    let class = match letter.to_ascii_lowercase() {
        b'd' => ascii_class("digit"),
        b'w' => ascii_class("word"),
        b's' => Some(ranges("\t\n\x0c\r  ")),
        _ => {
            let name;
            (name, *rest) = match rest.strip_prefix('{') {
                Some(inside) => inside.split_once('}'),
                None => rest.split_at_checked(1),
            }
            .ok_or("there is no such class")?;
            unicode_class(name.trim_start_matches('^')).map(|class| class.negated_if(name.starts_with('^')))
        }
    };
    Ok(Some(class.ok_or("there is no such class")?.negated_if(letter.is_ascii_uppercase())))
}

/// Reads one character, which may be escaped.
pub(super) fn character(rest: &mut &str) -> Result<char, Fault> {
    let next = |rest: &mut &str| rest.chars().next().filter(|c| skip(rest, *c)).ok_or("it ends too soon");
    if !skip(rest, '\\') {
        return next(rest);
    }
    let code = |digits: Option<&str>, radix| {
        let digits = digits.filter(|digits| !digits.starts_with('+'));
        digits
            .and_then(|digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?))
            .ok_or("an escape is not valid")
    };
    let octal = rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
    if octal > 1 || rest.starts_with('0') {
        let digits;
        (digits, *rest) = rest.split_at(octal);
        return code(Some(digits), 8);
    }
    match next(rest)? {
        'x' if skip(rest, '{') => code(Some(take(rest, |c| c != '}')).filter(|_| skip(rest, '}')), 16),
        'x' => code(rest.get(..2), 16).inspect(|_| *rest = &rest[2..]),
        'a' => Ok('\x07'),
        'f' => Ok('\x0c'),
        'n' => Ok('\n'),
        'r' => Ok('\r'),
        't' => Ok('\t'),
        'v' => Ok('\x0b'),
        c if c.is_ascii() && !c.is_ascii_alphanumeric() => Ok(c),
        _ => Err("an escape is not valid, and there are no back-references"),
    }
}

/// Each pair of characters is a range.
fn ranges(pairs: &str) -> Class {
    Class::AnyOf(
        pairs.as_bytes().chunks(2).map(|pair| Class::Range(pair[0].into(), pair[1].into())).collect(),
    )
}

fn ascii_class(name: &str) -> Option<Class> {
    Some(ranges(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZaz__",
        "xdigit" => "09AFaf",
        _ => return None,
    }))
}

const CATEGORIES: [(&str, GeneralCategory); 30] = {
    use GeneralCategory::*;
    [
        ("Lu", UppercaseLetter),
        ("Ll", LowercaseLetter),
        ("Lt", TitlecaseLetter),
        ("Lm", ModifierLetter),
        ("Lo", OtherLetter),
        ("Mn", NonspacingMark),
        ("Mc", SpacingMark),
        ("Me", EnclosingMark),
        ("Nd", DecimalNumber),
        ("Nl", LetterNumber),
        ("No", OtherNumber),
        ("Pc", ConnectorPunctuation),
        ("Pd", DashPunctuation),
        ("Ps", OpenPunctuation),
        ("Pe", ClosePunctuation),
        ("Pi", InitialPunctuation),
        ("Pf", FinalPunctuation),
        ("Po", OtherPunctuation),
        ("Sm", MathSymbol),
        ("Sc", CurrencySymbol),
        ("Sk", ModifierSymbol),
        ("So", OtherSymbol),
        ("Zs", SpaceSeparator),
        ("Zl", LineSeparator),
        ("Zp", ParagraphSeparator),
        ("Cc", Control),
        ("Cf", Format),
        ("Cs", Surrogate),
        ("Co", PrivateUse),
        ("Cn", Unassigned),
    ]
};

fn category(c: char) -> &'static str {
    let own = c.general_category();
    CATEGORIES.iter().find(|(_, category)| *category == own).map_or("", |(name, _)| name)
}

fn unicode_class(name: &str) -> Option<Class> {
    let name = match name {
        "Any" => return Some(Class::Range('\0', char::MAX)),
        "ASCII" => return ascii_class("ascii"),
        "Letter" => "L",
        "Mark" => "M",
        "Number" => "N",
        "Punctuation" => "P",
        "Symbol" => "S",
        "Separator" => "Z",
        _ => name,
    };
    let capitalized = name.get(..1)?.to_ascii_uppercase() + &name[1..].to_ascii_lowercase();
    let mut names = CATEGORIES.iter().flat_map(|(name, _)| [&name[..1], name]);
    names.find(|known| known.eq_ignore_ascii_case(name)).map(Class::Category).or_else(|| {
        Script::from_full_name(name).or_else(|| Script::from_full_name(&capitalized)).map(Class::Script)
    })
}
