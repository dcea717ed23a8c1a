//! Between binary floats and decimal digits.

use num_bigint::BigUint;
use num_traits::Zero;

use super::float::Float;
use crate::limits::MAX_DECIMAL_EXPONENT;

/// An unsigned decimal: `0.digits × 10^point`. The digits have no zero at either end, so zero has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Digits {
    digits: String,
    point: i64,
}

impl Digits {
    fn new(value: &BigUint, exponent: i64) -> Self {
        if value.is_zero() {
            return Self::default();
        }
        let text = value.to_str_radix(10);
        Self { point: text.len() as i64 + exponent, digits: text.trim_end_matches('0').into() }
    }

    pub fn count(&self) -> usize {
        self.digits.len()
    }

    /// The power of ten of the first digit.
    pub fn exponent(&self) -> i64 {
        if self.digits.is_empty() { 0 } else { self.point - 1 }
    }

    /// Rounds to so many digits, ties to even.
    pub fn significant(&self, count: i64) -> Self {
        let Ok(count) = usize::try_from(count) else { return Self::default() };
        let bytes = self.digits.as_bytes();
        let up = match bytes.get(count) {
            None => return self.clone(),
            Some(b'5') if count + 1 == bytes.len() => count > 0 && bytes[count - 1] % 2 == 1,
            Some(&next) => next >= b'5',
        };
        let kept = BigUint::parse_bytes(&bytes[..count], 10).unwrap_or_default();
        Self::new(&(kept + u32::from(up)), self.point - count as i64)
    }

    /// Rounds to so many places after the point.
    pub fn places(&self, places: usize) -> Self {
        self.significant(self.point + places as i64)
    }

    /// As in `12.5`, with at least so many places.
    pub fn plain(&self, places: usize) -> String {
        let (whole, fraction) = self.digits.split_at(self.point.clamp(0, self.count() as i64) as usize);
        let mut text = whole.to_owned() + &"0".repeat(self.point.max(1) as usize - whole.len());
        let fraction = "0".repeat((-self.point).max(0) as usize) + fraction;
        if places > 0 || !fraction.is_empty() {
            text = text + "." + &fraction + &"0".repeat(places.saturating_sub(fraction.len()));
        }
        text
    }

    /// As in `1.25e+01`, with at least so many places.
    pub fn scientific(&self, places: usize) -> String {
        let lead = Self { digits: self.digits.clone(), point: 1 };
        format!("{}e{:+03}", lead.plain(places), self.exponent())
    }

    /// Plain, unless the exponent is below -4 or reaches `threshold`.
    pub fn general(&self, threshold: i64) -> String {
        if (-4..threshold).contains(&self.exponent()) { self.plain(0) } else { self.scientific(0) }
    }
}

pub(super) fn parse(text: &str, precision: u16) -> Option<Float> {
    let negative = text.starts_with('-');
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    if text == "Inf" || text == "inf" {
        return Some(Float::infinity(negative, precision));
    }
    let (body, power) = match text.split_once(['e', 'E', 'p', 'P']) {
        Some((body, power)) => (body, i64::from(power.parse::<i32>().ok()?)),
        None => (text, 0),
    };
    let (tens, twos) = if text.contains(['p', 'P']) { (0, power) } else { (power, 0) };
    let (whole, fraction) = body.split_once('.').unwrap_or((body, ""));
    let digits = [whole, fraction].concat();
    let tens = tens - fraction.len() as i64;
    let too_long = tens.abs().max(digits.len() as i64) > 2 * MAX_DECIMAL_EXPONENT;
    if too_long || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mantissa = BigUint::parse_bytes(digits.as_bytes(), 10)?;
    let fives = power_of(5, tens.unsigned_abs());
    let float = match tens {
        0.. => Float::new(negative, mantissa * fives, tens + twos, precision),
        _ => Float::from_ratio(negative, &mantissa, &fives, tens + twos, precision),
    };
    float.is_in_range().then_some(float)
}

pub(super) fn exact(float: &Float) -> Digits {
    let (unit, tens) = decimal_unit(float.exponent);
    Digits::new(&(unit * &float.mantissa), tens)
}

/// The shortest decimal that is nearer to `float` than half a unit in its last place.
pub(super) fn shortest(float: &Float) -> Digits {
    if float.is_zero() || (float.is_integer() && float.magnitude() <= float.precision.into()) {
        return exact(float);
    }
    // In halves of the last place.
    let shift = u64::from(float.precision) + 1 - float.mantissa.bits();
    let halves = &float.mantissa << shift;
    let ends_count = !halves.bit(1);
    let (half, tens) = decimal_unit(float.exponent - shift as i64);
    let middle = halves * &half;
    let [low, value, high] = [&middle - &half, middle.clone(), middle + half].map(|n| Digits::new(&n, tens));
    let digit = |digits: &Digits, index: usize| digits.digits.as_bytes().get(index).copied().unwrap_or(b'0');
    for index in 0..value.count() {
        let (below, own, above) = (digit(&low, index), digit(&value, index), digit(&high, index));
        let count = index + 1;
        let may_cut = below != own || (ends_count && count == low.count());
        let may_raise = own != above && (ends_count || own + 1 < above || count < high.count());
        if may_cut && may_raise {
            return value.significant(count as i64);
        }
        if may_cut || may_raise {
            let kept = BigUint::parse_bytes(&value.digits.as_bytes()[..count], 10).unwrap_or_default();
            return Digits::new(&(kept + u32::from(may_raise)), value.point - count as i64);
        }
    }
    value
}

/// `2^exponent` as a whole number and a power of ten.
fn decimal_unit(exponent: i64) -> (BigUint, i64) {
    let base = if exponent < 0 { 5 } else { 2 };
    (power_of(base, exponent.unsigned_abs()), exponent.min(0))
}

fn power_of(base: u32, exponent: u64) -> BigUint {
    BigUint::from(base).pow(exponent as u32)
}
