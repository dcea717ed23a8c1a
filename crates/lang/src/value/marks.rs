//! Marks follow a value into everything that is computed from it.

use std::ops::{BitOr, BitOrAssign};

use super::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    pub sensitive: bool,
    pub ephemeral: bool,
}

impl Marks {
    pub const NONE: Self = Self { sensitive: false, ephemeral: false };
    pub const SENSITIVE: Self = Self { sensitive: true, ephemeral: false };
    pub const EPHEMERAL: Self = Self { sensitive: false, ephemeral: true };

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { sensitive: self.sensitive | other.sensitive, ephemeral: self.ephemeral | other.ephemeral }
    }
}

impl BitOrAssign for Marks {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Value {
    /// Adds marks to those that it has.
    pub fn with_marks(mut self, marks: Marks) -> Self {
        self.marks |= marks;
        self
    }

    /// Its own marks and those of everything in it. Takes constant time.
    pub fn deep_marks(&self) -> Marks {
        self.marks | self.summary.inner_marks()
    }

    /// Without its own marks. Its parts keep theirs.
    pub fn unmarked(&self) -> Self {
        Self { marks: Marks::NONE, ..self.clone() }
    }

    pub fn unmarked_deep(&self) -> Self {
        if self.summary.inner_marks().is_empty() {
            return self.unmarked();
        }
        Self { marks: Marks::NONE, ..self.map_children(Self::unmarked_deep) }
    }
}
