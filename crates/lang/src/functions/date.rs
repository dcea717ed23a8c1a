//! Functions of timestamps, which are strings in the form of RFC 3339.

use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time};

use super::format::{skip, take};
use super::prelude::*;
use super::string::text;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("formatdate", &[string("format"), string("timestamp")], Shape::String, formatdate)
        .gives("The timestamp in a format such as \"YYYY-MM-DD hh:mm\"."),
    Function::new("plantimestamp", &[], Shape::String, |a| now(a.scope().plan_time()))
        .gives("The time of the plan."),
    Function::new("timeadd", &[string("timestamp"), string("duration")], Shape::String, timeadd)
        .or_null()
        .gives("The timestamp after a duration such as \"1h30m\"."),
    Function::new("timecmp", &[string("a"), string("b")], Shape::Number, timecmp)
        .gives("-1, 0 or 1, as a is before, at or after b."),
    Function::new("timestamp", &[], Shape::String, |a| now(a.scope().impure().map(|impure| impure.time)))
        .gives("The time of the apply."),
];

/// A time on the clock, and how many minutes that clock is ahead of UTC.
struct Timestamp {
    local: PrimitiveDateTime,
    offset: i64,
}

fn now(seconds: Option<i64>) -> Answer {
    match seconds.and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok()) {
        Some(now) => Timestamp { local: PrimitiveDateTime::new(now.date(), now.time()), offset: 0 }.in_full(),
        None => Ok(Value::unknown(Type::String)),
    }
}

fn formatdate(args: &mut Arguments) -> Answer {
    text(timestamp(args, 1)?.format(args.str(0)).map_err(|error| Error::argument(0, error))?)
}

fn timeadd(args: &mut Arguments) -> Answer {
    let start = timestamp(args, 0).map_err(|_| "the timestamp is not like \"2030-01-31T12:00:00Z\"")?;
    let duration = duration(args.str(1))
        .ok_or("the duration is not like \"1h30m\"; its units are ns, us, ms, s, m and h")?;
    Timestamp { local: start.local.checked_add(duration).ok_or("the result is out of range")?, ..start }
        .in_full()
}

fn timecmp(args: &mut Arguments) -> Answer {
    let (a, b) = (timestamp(args, 0)?, timestamp(args, 1)?);
    Ok(Value::int((a.local - b.local).cmp(&Duration::minutes(a.offset - b.offset)) as i64))
}

fn timestamp(args: &Arguments, index: usize) -> Result<Timestamp, Error> {
    let error =
        || Error::Argument(index, format!("{} is not like \"2030-01-31T12:00:00Z\"", args.shown(index)));
    Timestamp::parse(args.str(index)).ok_or_else(error)
}

impl Timestamp {
    /// Stricter than the standard, like Terraform: no small letters, no space, no leap second.
    fn parse(mut rest: &str) -> Option<Self> {
        let rest = &mut rest;
        let field = |rest: &mut &str, width: usize, end: &str| {
            let digits = take(rest, |c| c.is_ascii_digit());
            *rest = rest.strip_prefix(end)?;
            digits.parse::<u16>().ok().filter(|_| digits.len() == width)
        };
        let (year, month, day) = (field(rest, 4, "-")?, field(rest, 2, "-")?, field(rest, 2, "T")?);
        let date =
            Date::from_calendar_date(year.into(), Month::try_from(month as u8).ok()?, day as u8).ok()?;
        let (hour, minute, second) = (field(rest, 2, ":")?, field(rest, 2, ":")?, field(rest, 2, "")?);
        let fraction = if skip(rest, '.') { take(rest, |c| c.is_ascii_digit()) } else { "0" };
        let nanosecond = format!("{fraction:0<9.9}").parse().ok().filter(|_| !fraction.is_empty())?;
        let time = Time::from_hms_nano(hour as u8, minute as u8, second as u8, nanosecond).ok()?;
        let offset = match take(rest, |c| !c.is_ascii_digit()) {
            "Z" => 0,
            sign @ ("+" | "-") => {
                let (hours, minutes) =
                    (field(rest, 2, ":").filter(|h| *h < 24)?, field(rest, 2, "").filter(|m| *m < 60)?);
                i64::from(hours * 60 + minutes) * if sign == "-" { -1 } else { 1 }
            }
            _ => return None,
        };
        rest.is_empty().then_some(Self { local: PrimitiveDateTime::new(date, time), offset })
    }

    fn in_full(&self) -> Answer {
        text(self.format("YYYY-MM-DD'T'hh:mm:ssZ")?)
    }

    fn format(&self, mut rest: &str) -> Result<String, &'static str> {
        let mut text = String::new();
        while let Some(first) = rest.chars().next() {
            if first.is_ascii_alphabetic() {
                text += &self
                    .field(take(&mut rest, |c| c == first))
                    .ok_or("it has letters that stand for nothing; put text in 'quotes'")?;
            } else if let Some(after) = rest.strip_prefix("''") {
                text.push('\'');
                rest = after;
            } else if skip(&mut rest, '\'') {
                text += &quoted_text(&mut rest).ok_or("a quote is not closed")?;
            } else {
                text += take(&mut rest, |c| c != '\'' && !c.is_ascii_alphabetic());
            }
        }
        Ok(text)
    }

    fn field(&self, letters: &str) -> Option<String> {
        let (time, width) = (self.local, letters.len());
        let digits = |number: u8| format!("{number:0width$}");
        let zone = |separator| {
            let (sign, minutes) = (if self.offset < 0 { '-' } else { '+' }, self.offset.abs());
            format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
        };
        Some(match letters {
            "YYYY" => format!("{}{:04}", if time.year() < 0 { "-" } else { "" }, time.year().abs()),
            "YY" => digits((time.year() % 100) as u8),
            "MMMM" => time.month().to_string(),
            "MMM" => time.month().to_string()[..3].into(),
            "MM" | "M" => digits(time.month().into()),
            "DD" | "D" => digits(time.day()),
            "EEEE" => time.weekday().to_string(),
            "EEE" => time.weekday().to_string()[..3].into(),
            "hh" | "h" => digits(time.hour()),
            "HH" | "H" => digits((time.hour() + 11) % 12 + 1),
            "AA" => if time.hour() < 12 { "AM" } else { "PM" }.into(),
            "aa" => if time.hour() < 12 { "am" } else { "pm" }.into(),
            "mm" | "m" => digits(time.minute()),
            "ss" | "s" => digits(time.second()),
            "Z" if self.offset == 0 => "Z".into(),
            "ZZZ" if self.offset == 0 => "UTC".into(),
            "Z" | "ZZZZZ" => zone(":"),
            "ZZZ" | "ZZZZ" => zone(""),
            _ => return None,
        })
    }
}

/// The text up to the closing quote. Two quotes stand for one.
fn quoted_text(rest: &mut &str) -> Option<String> {
    let mut text = String::new();
    loop {
        text += take(rest, |c| c != '\'');
        skip(rest, '\'').then_some(())?;
        if !skip(rest, '\'') {
            return Some(text);
        }
        text.push('\'');
    }
}

/// Go's notation, such as `-1.5h30m`, which spans no more than 64 bits of nanoseconds.
fn duration(text: &str) -> Option<Duration> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(Duration::ZERO);
    }
    let mut total: Option<i64> = None;
    while !rest.is_empty() {
        let whole = take(&mut rest, |c| c.is_ascii_digit());
        let fraction = if skip(&mut rest, '.') { take(&mut rest, |c| c.is_ascii_digit()) } else { "" };
        let unit: i64 = match take(&mut rest, |c| c != '.' && !c.is_ascii_digit()) {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let part = format!("{fraction:0<18.18}").parse::<i128>().ok()? * i128::from(unit) / 10i128.pow(18);
        let amount = format!("0{whole}").parse::<i64>().ok()?.checked_mul(unit)?.checked_add(part as i64)?;
        total = Some(total.unwrap_or(0).checked_add(amount)?);
    }
    total.map(|total| Duration::nanoseconds(if text.starts_with('-') { -total } else { total }))
}

/// A date or time as YAML writes them, in full.
pub(super) fn from_yaml(text: &str) -> Option<Value> {
    let (date, time) = match text.split_once(['T', 't', ' ']) {
        Some((date, time)) if text[date.len()..].starts_with(' ') => {
            (date, format!("{}Z", time.trim_start()))
        }
        Some((date, time)) => (date, time.into()),
        None => (text, "0:0:0Z".into()),
    };
    let (clock, rest) = time.split_at(time.find(|c: char| c != ':' && !c.is_ascii_digit())?);
    let padded = |fields: &str, separator| {
        fields.split(separator).map(|field| format!("{field:0>2}")).collect::<Vec<_>>().join(separator)
    };
    let is_complete = !date.ends_with('-') && !clock.split(':').any(str::is_empty);
    Timestamp::parse(&format!("{}T{}{rest}", padded(date, "-"), padded(clock, ":")))
        .filter(|_| is_complete)?
        .in_full()
        .ok()
}
