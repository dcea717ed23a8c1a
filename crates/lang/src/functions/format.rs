//! `format` and `formatlist`. Their verbs are Go's, on numbers of 512 bits, which no printf crate has.

use super::encoding::json_text;
use super::prelude::*;
use super::scan::{skip, take};
use super::string::{character_count, characters};
use crate::Budget;

const PARAMETERS: &[Parameter] = &[string("format"), any("values").null().unknown().untyped()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("format", PARAMETERS, Shape::String, format)
        .variadic()
        .gives("The format with its verbs, such as %s and %03d, filled in."),
    Function::new("formatlist", PARAMETERS, Shape::STRINGS, formatlist)
        .variadic()
        .gives("One formatted string for each element of the lists."),
];

fn format(args: &mut Arguments) -> Answer {
    if args.are_wholly_known() {
        return Ok(Value::string(render(args.str(0), &args[1..], args.budget())?));
    }
    Ok(Unknown::starting_with(args.str(0).split_once('%').map_or("", |(before, _)| before)).into())
}

fn formatlist(args: &mut Arguments) -> Answer {
    let (mut length, mut is_unknown) = (None, false);
    for (index, value) in args.iter().enumerate().skip(1) {
        let pending = value.as_unknown().map(|unknown| &unknown.ty);
        is_unknown |= pending.is_some_and(|ty| ty.is_sequence() || *ty == Type::Any);
        is_unknown |= value.items().is_some() && !value.has_known_length();
        let is_counted =
            matches!(pending, Some(Type::Tuple(_))) || (value.items().is_some() && value.has_known_length());
        if is_counted && *length.get_or_insert(value.length_range().0) != value.length_range().0 {
            return Err(Error::argument(index, "the lists differ in length"));
        }
    }
    if is_unknown {
        return Ok(Value::unknown(Type::list(Type::String)));
    }
    let row = |position: usize| {
        let values: Vec<_> = args[1..]
            .iter()
            .map(|value| value.items().map_or(value, |items| &items[position]).clone())
            .collect();
        if !values.iter().all(Value::is_wholly_known) {
            return Ok(Value::unknown_not_null(Type::String));
        }
        let text = render(args.str(0), &values, args.budget())?;
        args.budget().spend_bytes(text.len() + args.str(0).len())?;
        Ok(Value::string(text))
    };
    Ok(Value::list(Type::String, (0..length.unwrap_or(1)).map(row).collect::<Result<Vec<_>, Error>>()?))
}

fn render(mut format: &str, values: &[Value], budget: &Budget) -> Result<String, Error> {
    let (mut text, mut next, mut used) = (String::new(), 0, 0);
    while let Some((before, after)) = format.split_once('%') {
        text.push_str(before);
        if let Some(after) = after.strip_prefix('%') {
            text.push('%');
            format = after;
            continue;
        }
        format = after;
        let verb = Verb::read(&mut format)
            .ok_or("the format has an incomplete verb; a percent sign itself is %%")?;
        budget.allow_string(text.len().saturating_add(verb.width.max(verb.precision.unwrap_or(0))))?;
        let index = verb.index.unwrap_or(next);
        let value = values.get(index).ok_or("the format has more verbs than there are values")?;
        text.push_str(&verb.apply(value, budget)?);
        next = index + 1;
        used = used.max(next);
    }
    if used < values.len() {
        return Err(Error::argument(used + 1, "the format has no verb for it"));
    }
    Ok(text + format)
}

/// `%`, flags, a width, a precision, the number of a value in brackets, and a letter.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    index: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    fn read(rest: &mut &'a str) -> Option<Self> {
        let flags = take(rest, |c| "#0+- ".contains(c));
        let digits = |rest: &mut &str| match take(rest, |c| c.is_ascii_digit()) {
            "" => 0,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        let width = digits(rest);
        let precision = skip(rest, '.').then(|| digits(rest));
        let mut index = None;
        if !rest.starts_with("[0") && skip(rest, '[') {
            index = Some(digits(rest).checked_sub(1).filter(|_| skip(rest, ']'))?);
        }
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        *rest = &rest[1..];
        Some(Self { flags, width, precision, index, letter })
    }

    fn apply(&self, value: &Value, budget: &Budget) -> Result<String, Error> {
        let unfit = |reason: &str| Error::Call(format!("a value does not fit %{}: {reason}", self.letter));
        let converted = |ty| match value.convert(&ty) {
            Ok(value) if value.is_null() => Err(unfit("it is null")),
            converted => converted.map_err(|error| unfit(&error)),
        };
        let number = || Ok::<_, Error>(converted(Type::Number)?.as_number().cloned().unwrap_or(0.into()));
        Ok(match (self.letter, &value.kind) {
            ('v', Kind::String(text)) if !self.has('#') => self.padded(text),
            ('v', Kind::Number(number)) if !self.has('#') => {
                let plain = Self { flags: "", width: 0, precision: None, index: None, letter: 'g' };
                self.padded(&plain.fraction(number))
            }
            ('v', _) => self.padded(&json_text(value, budget)?),
            ('t', _) => converted(Type::Bool)?.to_string(),
            ('b' | 'd' | 'o' | 'x' | 'X', _) => {
                self.whole(&number()?).ok_or_else(|| unfit("a whole number is required"))?
            }
            ('e' | 'E' | 'f' | 'g' | 'G', _) => self.fraction(&number()?),
            ('s' | 'q', _) => {
                let mut value = converted(Type::String)?;
                if let Some(most @ 1..) = self.precision {
                    value = Value::string(
                        characters(value.as_str().unwrap_or_default())
                            .into_iter()
                            .take(most)
                            .collect::<String>(),
                    );
                }
                match self.letter {
                    'q' => self.padded(&json_text(&value, budget)?),
                    _ => self.padded(value.as_str().unwrap_or_default()),
                }
            }
            (letter, _) => return Err(format!("there is no verb %{letter}").into()),
        })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn padded(&self, text: &str) -> String {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(character_count(text)) };
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        if self.has('-') { text.to_owned() + &padding } else { padding + text }
    }

    fn whole(&self, number: &Number) -> Option<String> {
        let (radix, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'x' | 'X' => (16, "0x"),
            _ => (10, ""),
        };
        let (is_negative, digits) = match number.as_i64() {
            Some(small) if radix == 10 => (small < 0, small.unsigned_abs().to_string()),
            _ => (number.compare(&0.into()).is_lt(), number.to_integer()?.magnitude().to_str_radix(radix)),
        };
        if self.precision == Some(0) && digits == "0" {
            return Some(String::new());
        }
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let lead = self.sign(is_negative).to_owned() + if self.has('#') { prefix } else { "" };
        Some(self.aligned(&lead, &digits, self.has('0') && !self.has('-') && self.precision.is_none()))
    }

    fn fraction(&self, number: &Number) -> String {
        let sign = self.sign(number.has_minus());
        if number.is_infinite() {
            return self.aligned(if sign.is_empty() { "+" } else { sign }, "Inf", false);
        }
        let places = self.precision.unwrap_or(6);
        let digits = match (self.letter, self.precision) {
            ('f', _) => number.exact_digits().places(places).plain(places),
            ('e' | 'E', _) => number.exact_digits().significant(places as i64 + 1).scientific(places),
            (_, None) => number.shortest_digits().general(6),
            (_, Some(count)) => {
                number.exact_digits().significant(count.max(1) as i64).general(count.max(1) as i64)
            }
        };
        self.aligned(sign, &digits, self.has('0'))
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            return "-";
        }
        ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or_default()
    }

    /// Zeros go between the sign and the digits, and spaces outside.
    fn aligned(&self, lead: &str, digits: &str, with_zeros: bool) -> String {
        let missing = self.width.saturating_sub(lead.len() + digits.len());
        let text = if with_zeros {
            [lead, &"0".repeat(missing), digits].concat()
        } else if self.has('-') {
            [lead, digits, &" ".repeat(missing)].concat()
        } else {
            [&" ".repeat(missing), lead, digits].concat()
        };
        if self.letter.is_ascii_uppercase() && digits != "Inf" { text.to_ascii_uppercase() } else { text }
    }
}
