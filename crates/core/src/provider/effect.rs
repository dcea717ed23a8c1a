//! What changing an argument does to its object.

use std::cmp::Ordering;

use planwalk_lang::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnChange {
    Update,
    Replace,
    Unknown,
    /// A map that replaces its object if a stored entry changes or goes, or a new one is not null.
    Keepers,
    /// An effect for each kind of edit, in the order of [`Edit::ALL`].
    ByEdit([Effect; 6]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Update,
    Replace,
    /// An update or a replacement, and nothing says which.
    Unknown,
    /// The provider plans no change.
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// To a greater number, or to `true`.
    Raise,
    Lower,
    /// To another value that is neither greater nor less.
    Alter,
    /// From nothing to a value, or to more blocks.
    Set,
    Unset,
    /// To a value that is known only after apply.
    Unknown,
}

impl OnChange {
    pub fn effect(self, edit: Edit) -> Effect {
        match self {
            Self::Update => Effect::Update,
            Self::Replace | Self::Keepers => Effect::Replace,
            Self::Unknown => Effect::Unknown,
            Self::ByEdit(effects) => effects[edit as usize],
        }
    }

    pub(super) fn between(self, stored: &Value, wanted: &Value) -> Effect {
        if self != Self::Keepers {
            return self.effect(Edit::between(stored, wanted));
        }
        let entries = |map: &'_ Value| map.fields().cloned().unwrap_or_default();
        let is_kept =
            entries(stored).iter().all(|(key, value)| wanted.get(key).is_some_and(|it| it.same_as(value)));
        let adds_nulls =
            entries(wanted).iter().all(|(key, value)| value.is_null() || stored.get(key).is_some());
        if is_kept && adds_nulls { Effect::Update } else { Effect::Replace }
    }
}

impl Edit {
    pub const ALL: [Self; 6] = [Self::Raise, Self::Lower, Self::Alter, Self::Set, Self::Unset, Self::Unknown];

    fn between(before: &Value, after: &Value) -> Self {
        let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
        let numbers = before.as_number().zip(after.as_number()).map(|(before, after)| after.compare(before));
        match numbers.or(after.as_bool().map(|flag| flag.cmp(&!flag))) {
            _ if !after.is_known() => Self::Unknown,
            _ if is_blank(before) => Self::Set,
            _ if is_blank(after) => Self::Unset,
            Some(Ordering::Greater) => Self::Raise,
            Some(_) => Self::Lower,
            None => Self::Alter,
        }
    }
}
