//! Functions of numbers.

use std::cmp::Ordering::{self, Greater, Less};

use num_bigint::{BigInt, BigUint, Sign};

use super::prelude::*;
use crate::limits::MAX_DECIMAL_EXPONENT;

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("abs", &[number("number").marked()], Shape::Number, abs)
        .gives("The number without its sign."),
    Function::new("ceil", &[number("number")], Shape::Number, |a| {
        Ok(Value::number(a.number(0).rounded(Greater)))
    })
    .gives("The number, rounded up."),
    Function::new("floor", &[number("number")], Shape::Number, |a| {
        Ok(Value::number(a.number(0).rounded(Less)))
    })
    .gives("The number, rounded down."),
    Function::new("log", &[number("number"), number("base")], Shape::Number, log)
        .gives("The logarithm to a base."),
    Function::new("max", &[number("numbers")], Shape::Number, |a| extreme(a, Greater))
        .variadic()
        .gives("The greatest number."),
    Function::new("min", &[number("numbers")], Shape::Number, |a| extreme(a, Less))
        .variadic()
        .gives("The least number."),
    Function::new("parseint", &[any("string"), number("base")], Shape::Number, parseint)
        .predicted(parseint_type)
        .gives("The whole number that digits spell in a base from 2 to 62."),
    Function::new("pow", &[number("number"), number("power")], Shape::Number, pow)
        .gives("The number raised to a power."),
    Function::new("range", &[number("start_limit_step")], Shape::List(&Shape::Number), range)
        .variadic()
        .gives("The numbers from a start up to a limit, which is left out."),
    Function::new("signum", &[number("number")], Shape::Number, |a| Ok(Value::int(a.int(0)?.signum())))
        .gives("-1, 0 or 1, by the sign."),
    Function::new("sum", &[any("numbers")], Shape::Number, sum).gives("The sum of a list or set."),
];

fn abs(args: &mut Arguments) -> Answer {
    Ok(Value::number(args.number(0).abs()).with_marks(args.marks()))
}

fn extreme(args: &Arguments, side: Ordering) -> Answer {
    let numbers = args.iter().filter_map(Value::as_number);
    let best = numbers.reduce(|best, next| if next.compare(best) == side { next } else { best });
    Ok(Value::number(best.ok_or("it needs at least one number")?.clone()))
}

fn log(args: &mut Arguments) -> Answer {
    from_double(libm::log(double(args, 0)?) / libm::log(double(args, 1)?))
}

/// The whole part of the power is done by repeated squaring, as in Go. That decides the last digit.
fn pow(args: &mut Arguments) -> Answer {
    let (base, power) = (double(args, 0)?, double(args, 1)?);
    let exact = libm::pow(base, power);
    if !exact.is_normal() || base.abs() == 1.0 || power.abs() == 0.5 || !power.is_normal() {
        return from_double(if power == -0.5 { 1.0 / base.sqrt() } else { exact });
    }
    let (mut whole, mut fraction) = (power.abs().trunc() as u64, power.abs().fract());
    if fraction > 0.5 {
        (whole, fraction) = (whole + 1, fraction - 1.0);
    }
    let mut result = (if fraction == 0.0 { 1.0 } else { libm::exp(fraction * libm::log(base)) }, 0);
    let mut square = libm::frexp(base);
    while whole > 0 {
        if whole % 2 == 1 {
            result = (result.0 * square.0, result.1 + square.1);
        }
        let (mantissa, exponent) = libm::frexp(square.0 * square.0);
        square = (mantissa, 2 * square.1 + exponent);
        whole /= 2;
    }
    from_double(if power < 0.0 {
        libm::ldexp(1.0 / result.0, -result.1)
    } else {
        libm::ldexp(result.0, result.1)
    })
}

fn double(args: &Arguments, index: usize) -> Result<f64, Error> {
    let number = args.number(index);
    let fits = number.is_infinite() || number.to_f64().is_finite();
    fits.then(|| number.to_f64()).ok_or_else(|| "a number is too large".into())
}

fn from_double(value: f64) -> Answer {
    Ok(Value::number(Number::from_f64(value).ok_or("the result is not a number")?))
}

fn parseint_type(args: &[Value]) -> Result<Type, Error> {
    if args[0].has_type(&Type::String) { Ok(Type::Number) } else { Err(Error::kind(args, 0, "a string")) }
}

fn parseint(args: &mut Arguments) -> Answer {
    parseint_type(args)?;
    let base = args.int(1)?;
    if !(2..=62).contains(&base) {
        return Err(Error::argument(1, "it must be from 2 to 62"));
    }
    let text = args.str(0);
    let digit = |byte: u8| match byte {
        b'0'..=b'9' => byte - b'0',
        b'a'..=b'z' => byte - b'a' + 10,
        b'A'..=b'Z' => byte - b'A' + if base > 36 { 36 } else { 10 },
        _ => u8::MAX,
    };
    let digits: Vec<u8> = text.strip_prefix(['+', '-']).unwrap_or(text).bytes().map(digit).collect();
    let size = Some(digits).filter(|digits| (1..=MAX_DECIMAL_EXPONENT as usize).contains(&digits.len()));
    let size = size.and_then(|digits| BigUint::from_radix_be(&digits, base as u32));
    let size = size
        .ok_or_else(|| Error::Argument(0, format!("{} is not a whole number in that base", args.shown(0))))?;
    let sign = if text.starts_with('-') { Sign::Minus } else { Sign::Plus };
    Ok(Value::number(Number::from_integer(BigInt::from_biguint(sign, size))))
}

fn range(args: &mut Arguments) -> Answer {
    let (mut next, limit) = match args.len() {
        1 => (0.into(), args.number(0)),
        2 | 3 => (args.number(0), args.number(1)),
        _ => return Err("it takes one, two or three numbers".into()),
    };
    let direction = if limit.compare(&next).is_lt() { -1 } else { 1 };
    let step = if args.len() == 3 { args.number(2) } else { direction.into() };
    let behind = if step.compare(&0.into()).is_lt() { Greater } else { Less };
    if limit.compare(&next) == behind {
        return Err(Error::argument(1, "the step leads away from the limit"));
    }
    let mut numbers = Vec::new();
    while next.compare(&limit) == behind && next != limit {
        if numbers.len() == MAX_RANGE {
            return Err(format!("it gives at most {MAX_RANGE} numbers").into());
        }
        numbers.push(Value::number(next.clone()));
        next = next.plus(&step).ok_or("the result is not a number")?;
    }
    Ok(Value::list(Type::Number, numbers))
}

fn sum(args: &mut Arguments) -> Answer {
    let items = args[0].items().ok_or_else(|| Error::kind(args, 0, "a list, set or tuple"))?;
    if !args.are_wholly_known() {
        return Ok(Value::unknown(Type::Number));
    }
    let mut total: Option<Number> = None;
    for item in items {
        let number = item.convert(&Type::Number).ok().and_then(|item| item.as_number().cloned());
        let number = number.ok_or_else(|| Error::argument(0, "every element must be a number"))?;
        total = Some(match total {
            Some(total) => total.plus(&number).ok_or("the result is not a number")?,
            None => number,
        });
    }
    total.map(Value::number).ok_or_else(|| Error::argument(0, "it must not be empty"))
}
