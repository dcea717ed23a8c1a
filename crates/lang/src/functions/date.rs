//! Functions of timestamps, which are strings in the form of RFC 3339.

use time::{Duration, OffsetDateTime, PrimitiveDateTime};

use super::prelude::*;
use super::scan::{skip, take};
use super::timestamp::Timestamp;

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

fn now(seconds: Option<i64>) -> Answer {
    match seconds.and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok()) {
        Some(now) => {
            text(Timestamp { local: PrimitiveDateTime::new(now.date(), now.time()), offset: 0 }.in_full())
        }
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
    let local = start.local.checked_add(duration).ok_or("the result is out of range")?;
    text(Timestamp { local, ..start }.in_full())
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
