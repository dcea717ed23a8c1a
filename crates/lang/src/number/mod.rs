//! Terraform's numbers: binary floats of up to 512 bits, with whole numbers that fit 64 bits kept inline.
//!
//! A number remembers its precision, because results show it: a literal has 512 bits, a count such as
//! `length(x)` has 64, and the result of `pow` has 53.

mod decimal;
mod float;

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

pub(crate) use decimal::Digits;
use float::Float;

const PARSED_BITS: u16 = 512;
const COUNT_BITS: u16 = 64;
const DOUBLE_BITS: u16 = 53;

#[derive(Clone)]
pub struct Number(Repr);

#[derive(Clone)]
enum Repr {
    Small { value: i64, precision: u16 },
    Big(Rc<Float>),
}

impl Number {
    /// Reads decimal notation, as in a literal, in JSON or in a string that is converted.
    pub fn parse(text: &str) -> Option<Self> {
        match text.parse::<i64>() {
            Ok(value) if value != 0 || !text.starts_with('-') => {
                Some(Self(Repr::Small { value, precision: PARSED_BITS }))
            }
            _ => decimal::parse(text, PARSED_BITS).map(Self::from_float),
        }
    }

    /// `None` for NaN.
    pub(crate) fn from_f64(value: f64) -> Option<Self> {
        Float::from_f64(value).map(Self::from_float)
    }

    pub(crate) fn from_integer(value: BigInt) -> Self {
        let precision = value.bits().clamp(COUNT_BITS.into(), u16::MAX.into()) as u16;
        Self::from_float(Float::from_integer(value, precision))
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small { value, .. } => Some(value),
            Repr::Big(ref float) => float.is_zero().then_some(0),
        }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small { value, .. } => *value as f64,
            Repr::Big(float) => float.to_f64(),
        }
    }

    /// The exact value, if it is whole.
    pub(crate) fn to_integer(&self) -> Option<BigInt> {
        self.is_integer().then(|| self.float().truncated())
    }

    pub(crate) fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small { .. } => true,
            Repr::Big(float) => float.is_integer(),
        }
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(&self.0, Repr::Big(float) if float.infinite)
    }

    /// Whether it is written with a minus sign, as `-0` is too.
    pub(crate) fn has_minus(&self) -> bool {
        match &self.0 {
            Repr::Small { value, .. } => *value < 0,
            Repr::Big(float) => float.negative,
        }
    }

    /// Whether it is held inline, so that arithmetic on it is cheap.
    pub(crate) fn is_small(&self) -> bool {
        matches!(self.0, Repr::Small { .. })
    }

    /// Whether it lies within [`crate::limits::MAX_DECIMAL_EXPONENT`].
    pub(crate) fn is_in_range(&self) -> bool {
        match &self.0 {
            Repr::Small { .. } => true,
            Repr::Big(float) => float.is_in_range(),
        }
    }

    /// What writing it costs, counted as bytes. The work grows with the square of the digits.
    pub(crate) fn width(&self) -> usize {
        match &self.0 {
            Repr::Small { .. } => 0,
            Repr::Big(float) => {
                let digits = (float.mantissa.bits() + float.magnitude().unsigned_abs()) as usize / 3;
                digits + digits * digits / 64
            }
        }
    }

    // The operations give `None` where the result is not a number, as with 0 / 0.

    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        self.combine(other, i64::checked_add, Float::plus)
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(other, i64::checked_sub, |a, b, precision| a.plus(&b.negated(), precision))
    }

    pub(crate) fn times(&self, other: &Self) -> Option<Self> {
        let small = |a: i64, b| a.checked_mul(b).filter(|&product| product != 0 || a.min(b) >= 0);
        // A product gains as much precision as it needs.
        self.combine(other, small, |a, b, precision| Some(a.times(b, PARSED_BITS)?.at_least(precision)))
    }

    pub(crate) fn divided_by(&self, other: &Self) -> Option<Self> {
        let small = |a: i64, b| (a.checked_rem(b)? == 0 && (a != 0 || b > 0)).then(|| a / b);
        self.combine(other, small, Float::divided_by)
    }

    /// The remainder has the sign of `self`. A remainder by zero is `self`.
    pub(crate) fn remainder(&self, other: &Self) -> Option<Self> {
        if other.as_i64() == Some(0) {
            return Some(self.clone());
        }
        if self.is_infinite() || other.is_infinite() {
            return None;
        }
        let remainder = self.combine(other, i64::checked_rem, |a, b, precision| {
            let whole = Float::from_integer(a.divided_by(b, precision)?.truncated(), a.precision);
            a.plus(&b.times(&whole, a.precision)?.negated(), a.precision)
        });
        remainder.map(|number| number.with_precision(self.precision()))
    }

    pub(crate) fn negated(&self) -> Self {
        match self.0 {
            Repr::Small { value, precision } if value != 0 && value != i64::MIN => {
                Self(Repr::Small { value: -value, precision })
            }
            _ => Self::from_float(self.float().negated()),
        }
    }

    pub(crate) fn abs(&self) -> Self {
        if self.has_minus() { self.negated() } else { self.clone() }
    }

    /// The nearest whole number in a direction: `Less` is the floor and `Greater` the ceiling.
    pub(crate) fn rounded(&self, direction: Ordering) -> Self {
        if self.is_small() || self.is_infinite() {
            return self.clone();
        }
        let float = self.float();
        let away = !float.is_integer() && float.negative == direction.is_lt();
        let step = if away { direction as i8 } else { 0 };
        Self::from_float(Float::from_integer(float.truncated() + step, float.precision))
    }

    /// Orders by exact value.
    pub fn compare(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) => a.cmp(b),
            _ => self.float().compare(&other.float()),
        }
    }

    /// The fewest decimal digits that read back as this number.
    pub(crate) fn shortest_digits(&self) -> Digits {
        decimal::shortest(&self.float())
    }

    pub(crate) fn exact_digits(&self) -> Digits {
        decimal::exact(&self.float())
    }

    fn combine(
        &self,
        other: &Self,
        small: impl Fn(i64, i64) -> Option<i64>,
        big: impl Fn(&Float, &Float, u16) -> Option<Float>,
    ) -> Option<Self> {
        let precision = self.precision().max(other.precision());
        if let (Repr::Small { value: a, .. }, Repr::Small { value: b, .. }) = (&self.0, &other.0)
            && precision >= COUNT_BITS
            && let Some(value) = small(*a, *b)
        {
            return Some(Self(Repr::Small { value, precision }));
        }
        big(&self.float(), &other.float(), precision).map(Self::from_float)
    }

    fn precision(&self) -> u16 {
        match &self.0 {
            Repr::Small { precision, .. } => *precision,
            Repr::Big(float) => float.precision,
        }
    }

    fn with_precision(self, precision: u16) -> Self {
        match self.0 {
            Repr::Small { value, .. } => Self(Repr::Small { value, precision }),
            Repr::Big(_) => self,
        }
    }

    fn float(&self) -> Rc<Float> {
        match &self.0 {
            Repr::Small { value, precision } => Rc::new(Float::from_integer((*value).into(), *precision)),
            Repr::Big(float) => float.clone(),
        }
    }

    fn from_float(float: Float) -> Self {
        let is_minus_zero = float.is_zero() && float.negative;
        if float.is_integer()
            && !is_minus_zero
            && float.magnitude() <= 64
            && let Some(value) = float.truncated().to_i64()
        {
            return Self(Repr::Small { value, precision: float.precision });
        }
        Self(Repr::Big(Rc::new(float)))
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self(Repr::Small { value, precision: COUNT_BITS })
    }
}

/// Terraform's `==`: fractions are equal when they print alike, whatever their precisions.
impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        if self.is_integer() || other.is_integer() || self.precision() == other.precision() {
            return self.compare(other).is_eq();
        }
        self.to_string() == other.to_string()
    }
}

/// Plain decimal notation, never with an exponent.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small { value, precision } if *precision >= COUNT_BITS => {
                f.write_str(itoa::Buffer::new().format(*value))
            }
            _ if self.is_infinite() => f.write_str(if self.has_minus() { "-Inf" } else { "+Inf" }),
            _ => write!(f, "{}{}", if self.has_minus() { "-" } else { "" }, self.shortest_digits().plain(0)),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
