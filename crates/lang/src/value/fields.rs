//! The entries of a map or an object.

use std::rc::Rc;

use super::{Str, Value};
use crate::Sort;

const SMALL: usize = 16;

/// Entries sorted by key. When collected, a later entry replaces an earlier one with the same key.
#[derive(Clone, Debug, Default)]
pub struct Fields(Rc<[(Str, Value)]>);

impl Fields {
    /// The keys must be sorted and distinct.
    pub fn from_sorted(entries: Vec<(Str, Value)>) -> Self {
        debug_assert!(entries.is_sorted_by(|a, b| a.0 < b.0));
        Self(entries.into())
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).map(|index| &self.0[index].1)
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        // Names of other lengths are told apart without reading them, which beats a search in a small object.
        if self.0.len() <= SMALL {
            return self.0.iter().position(|(name, _)| **name == *key);
        }
        self.0.binary_search_by(|(name, _)| (**name).cmp(key)).ok()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Str, &Value)> + DoubleEndedIterator + Clone {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Str> + Clone {
        self.0.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn as_slice(&self) -> &[(Str, Value)] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same keys with other values.
    pub fn map(&self, mut change: impl FnMut(&Str, &Value) -> Value) -> Self {
        Self(self.0.iter().map(|(key, value)| (key.clone(), change(key, value))).collect())
    }

    /// A copy with one entry added or replaced.
    pub fn with(&self, key: &str, value: Value) -> Self {
        let mut entries = self.0.to_vec();
        match entries.binary_search_by(|(name, _)| (**name).cmp(key)) {
            Ok(index) => entries[index].1 = value,
            Err(index) => entries.insert(index, (key.into(), value)),
        }
        Self(entries.into())
    }
}

impl From<Vec<(Str, Value)>> for Fields {
    fn from(entries: Vec<(Str, Value)>) -> Self {
        Self(sorted_by_name(entries).into())
    }
}

impl FromIterator<(Str, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Str, Value)>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

/// Sorts, and keeps the last of the entries that share a name.
pub(crate) fn sorted_by_name<T>(mut entries: Vec<(Str, T)>) -> Vec<(Str, T)> {
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.reverse();
        entries.order_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
    entries
}
