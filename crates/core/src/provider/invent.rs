//! Values that a real provider would draw at random. Here they follow from the run and the address.

use std::fmt::Display;

use planwalk_lang::sentence;
use xxhash_rust::xxh3::xxh3_128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(pub u128);

impl Seed {
    /// An unrelated seed for each purpose.
    pub fn derive(self, purpose: impl Display) -> Self {
        Self(xxh3_128(sentence!("{:x} {purpose}", self.0).as_bytes()))
    }

    pub fn uuid(self) -> String {
        uuid::Uuid::from_u128(self.0).to_string()
    }

    pub fn hex(self, length: usize) -> String {
        let mut digits = String::new();
        while digits.len() < length {
            digits += &format!("{:032x}", self.derive(digits.len()).0);
        }
        digits.truncate(length);
        digits
    }

    /// From `low` to `high`, both included.
    pub fn between(self, low: i64, high: i64) -> i64 {
        low.min(high).saturating_add_unsigned((self.0 % (u128::from(low.abs_diff(high)) + 1)) as u64)
    }

    /// Nineteen digits.
    pub fn digits(self) -> String {
        const SMALLEST: u128 = 10u128.pow(18);
        (SMALLEST + self.0 % (8 * SMALLEST)).to_string()
    }
}
