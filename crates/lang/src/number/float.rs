//! Binary floating point on top of big integers. Results are rounded to nearest, ties to even.
//!
//! The float crates bring big integers of their own, and do not print the digits that Go does.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::float::FloatCore;
use num_traits::{ToPrimitive, Zero};

use super::DOUBLE_BITS;
use crate::limits::MAX_DECIMAL_EXPONENT;

/// `mantissa × 2^exponent`, where the mantissa is odd or zero.
#[derive(Clone)]
pub(super) struct Float {
    pub negative: bool,
    pub infinite: bool,
    pub mantissa: BigUint,
    pub exponent: i64,
    pub precision: u16,
}

impl Float {
    pub fn new(negative: bool, mut mantissa: BigUint, mut exponent: i64, precision: u16) -> Self {
        let excess = mantissa.bits().saturating_sub(precision.into());
        if excess > 0 {
            let is_tie = mantissa.trailing_zeros() == Some(excess - 1);
            let up = mantissa.bit(excess - 1) && (!is_tie || mantissa.bit(excess));
            mantissa = (mantissa >> excess) + u32::from(up);
            exponent += excess as i64;
        }
        match mantissa.trailing_zeros() {
            Some(zeros) => (mantissa, exponent) = (mantissa >> zeros, exponent + zeros as i64),
            None => exponent = 0,
        }
        Self { negative, infinite: false, mantissa, exponent, precision }
    }

    pub fn infinity(negative: bool, precision: u16) -> Self {
        Self { negative, infinite: true, mantissa: BigUint::ZERO, exponent: 0, precision }
    }

    pub fn from_integer(value: BigInt, precision: u16) -> Self {
        let (sign, mantissa) = value.into_parts();
        Self::new(sign == Sign::Minus, mantissa, 0, precision)
    }

    /// `top / bottom × 2^exponent`.
    pub fn from_ratio(
        negative: bool,
        top: &BigUint,
        bottom: &BigUint,
        exponent: i64,
        precision: u16,
    ) -> Self {
        let shift = (u64::from(precision) + 2 + bottom.bits()).saturating_sub(top.bits());
        let (quotient, rest) = (top << shift).div_rem(bottom);
        // One more bit says that something was left over, which breaks a false tie.
        let mantissa = (quotient << 1u64) + u32::from(!rest.is_zero());
        Self::new(negative, mantissa, exponent - shift as i64 - 1, precision)
    }

    pub fn from_f64(value: f64) -> Option<Self> {
        if value.is_infinite() {
            return Some(Self::infinity(value < 0.0, DOUBLE_BITS));
        }
        let (mantissa, exponent, sign) = value.integer_decode();
        (!value.is_nan()).then(|| Self::new(sign < 0, mantissa.into(), exponent.into(), DOUBLE_BITS))
    }

    pub fn to_f64(&self) -> f64 {
        let near = Self::new(false, self.mantissa.clone(), self.exponent, DOUBLE_BITS);
        // In two halves, since the power alone can overflow where the product does not.
        let half = (near.exponent / 2) as i32;
        let mantissa = near.mantissa.to_u64().unwrap_or_default() as f64;
        let size = mantissa * 2f64.powi(half) * 2f64.powi(near.exponent as i32 - half);
        let size = if self.infinite { f64::INFINITY } else { size };
        if self.negative { -size } else { size }
    }

    pub fn is_zero(&self) -> bool {
        !self.infinite && self.mantissa.is_zero()
    }

    pub fn is_integer(&self) -> bool {
        !self.infinite && self.exponent >= 0
    }

    /// The position of the highest bit, counted from the binary point.
    pub fn magnitude(&self) -> i64 {
        self.mantissa.bits() as i64 + self.exponent
    }

    pub fn is_in_range(&self) -> bool {
        self.magnitude().abs() <= MAX_DECIMAL_EXPONENT * 10 / 3
    }

    pub fn truncated(&self) -> BigInt {
        self.scaled_to(0)
    }

    pub fn negated(&self) -> Self {
        Self { negative: !self.negative, ..self.clone() }
    }

    /// The same value with the least precision that holds it, but no less than `precision`.
    pub fn at_least(self, precision: u16) -> Self {
        Self { precision: precision.max(self.mantissa.bits() as u16), ..self }
    }

    pub fn plus(&self, other: &Self, precision: u16) -> Option<Self> {
        match (self.infinite, other.infinite) {
            (true, true) if self.negative != other.negative => return None,
            (true, _) => return Some(self.clone()),
            (_, true) => return Some(other.clone()),
            _ => {}
        }
        let exponent = self.exponent.min(other.exponent);
        let (sign, mantissa) = (self.scaled_to(exponent) + other.scaled_to(exponent)).into_parts();
        let negative = sign == Sign::Minus || (self.negative && other.negative);
        Some(Self::new(negative, mantissa, exponent, precision))
    }

    pub fn times(&self, other: &Self, precision: u16) -> Option<Self> {
        let negative = self.negative != other.negative;
        if self.infinite || other.infinite {
            return (!self.is_zero() && !other.is_zero()).then(|| Self::infinity(negative, precision));
        }
        Some(Self::new(negative, &self.mantissa * &other.mantissa, self.exponent + other.exponent, precision))
    }

    pub fn divided_by(&self, other: &Self, precision: u16) -> Option<Self> {
        let negative = self.negative != other.negative;
        if (self.infinite && other.infinite) || (self.is_zero() && other.is_zero()) {
            None
        } else if self.infinite || other.is_zero() {
            Some(Self::infinity(negative, precision))
        } else if other.infinite {
            Some(Self::new(negative, BigUint::ZERO, 0, precision))
        } else {
            let exponent = self.exponent - other.exponent;
            Some(Self::from_ratio(negative, &self.mantissa, &other.mantissa, exponent, precision))
        }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let rank = |float: &Self| i8::from(float.infinite) * if float.negative { -1 } else { 1 };
        let exponent = self.exponent.min(other.exponent);
        rank(self).cmp(&rank(other)).then_with(|| self.scaled_to(exponent).cmp(&other.scaled_to(exponent)))
    }

    /// How many times `2^exponent` fits, with the sign.
    fn scaled_to(&self, exponent: i64) -> BigInt {
        let shift = self.exponent - exponent;
        let distance = shift.unsigned_abs();
        let size = if shift < 0 { &self.mantissa >> distance } else { &self.mantissa << distance };
        BigInt::from_biguint(if self.negative { Sign::Minus } else { Sign::Plus }, size)
    }
}
