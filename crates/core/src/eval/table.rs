//! Something for each item in each instance of its module.

use crate::config::ItemId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InstanceId {
    /// Among all module instances.
    pub(super) index: u32,
    /// Among the instances of its module.
    pub(super) rank: u32,
}

impl InstanceId {
    pub const ROOT: Self = Self { index: 0, rank: 0 };
}

/// A run takes one item at a time, in all its instances. With a row for each item it reads memory in order, where a
/// hash map would miss the processor's cache more often the larger it grew.
#[derive(Clone, Debug)]
pub(crate) struct Table<T>(Vec<Vec<Option<(InstanceId, T)>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Table<T> {
    pub fn get(&self, instance: InstanceId, item: ItemId) -> Option<&T> {
        let (own, value) = self.0.get(item.index())?.get(instance.rank as usize)?.as_ref()?;
        (*own == instance).then_some(value)
    }

    pub fn get_mut(&mut self, instance: InstanceId, item: ItemId) -> Option<&mut T> {
        let (own, value) = self.0.get_mut(item.index())?.get_mut(instance.rank as usize)?.as_mut()?;
        (*own == instance).then_some(value)
    }

    /// `instance` must be one of the item's module.
    pub fn insert(&mut self, instance: InstanceId, item: ItemId, value: T) {
        *self.cell(instance, item) = Some((instance, value));
    }

    pub fn get_or_default(&mut self, instance: InstanceId, item: ItemId) -> &mut T
    where
        T: Default,
    {
        &mut self.cell(instance, item).get_or_insert_with(|| (instance, T::default())).1
    }

    fn cell(&mut self, instance: InstanceId, item: ItemId) -> &mut Option<(InstanceId, T)> {
        self.0.resize_with(self.0.len().max(item.index() + 1), Vec::new);
        let (row, rank) = (&mut self.0[item.index()], instance.rank as usize);
        // Most modules have one instance, and a vector would start with room for four.
        row.reserve_exact(usize::from(row.is_empty()));
        row.resize_with(row.len().max(rank + 1), || None);
        &mut row[rank]
    }
}
