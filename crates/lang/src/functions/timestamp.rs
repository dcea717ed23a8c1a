//! Reading and writing timestamps. The `time` crate keeps the calendar. Its parser takes more than
//! Terraform's does, and it lacks the letters of `formatdate`.

use time::{Date, Month, PrimitiveDateTime, Time};

use super::scan::{skip, take, take_quoted};

/// A time on the clock, and how many minutes that clock is ahead of UTC.
pub(super) struct Timestamp {
    pub local: PrimitiveDateTime,
    pub offset: i64,
}

impl Timestamp {
    /// Stricter than the standard, like Terraform: no small letters, no space, no leap second.
    pub fn parse(mut rest: &str) -> Option<Self> {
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

    /// A date or time as YAML writes them.
    pub fn parse_yaml(text: &str) -> Option<Self> {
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
            .filter(|_| is_complete)
    }

    pub fn in_full(&self) -> String {
        self.format("YYYY-MM-DD'T'hh:mm:ssZ").unwrap_or_default()
    }

    pub fn format(&self, mut rest: &str) -> Result<String, &'static str> {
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
                text += &take_quoted(&mut rest, '\'').ok_or("a quote is not closed")?;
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
