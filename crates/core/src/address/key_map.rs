//! The instances of a resource or of a module call, in the order of their keys.

use std::collections::BTreeMap;

use super::Key;

/// Most blocks have one instance, for which a tree would take a node with room for eleven.
#[derive(Clone, Debug)]
pub struct KeyMap<T> {
    /// Used only while `many` is empty.
    lone: Option<(Key, T)>,
    many: BTreeMap<Key, T>,
}

impl<T> Default for KeyMap<T> {
    fn default() -> Self {
        Self { lone: None, many: BTreeMap::new() }
    }
}

impl<T> KeyMap<T> {
    pub fn len(&self) -> usize {
        usize::from(self.lone.is_some()) + self.many.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: &Key) -> Option<&T> {
        match &self.lone {
            Some((own, value)) => (own == key).then_some(value),
            None => self.many.get(key),
        }
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut T> {
        match &mut self.lone {
            Some((own, value)) => (own == key).then_some(value),
            None => self.many.get_mut(key),
        }
    }

    pub fn insert(&mut self, key: Key, value: T) {
        self.many.extend(self.lone.take().filter(|(own, _)| *own != key));
        if self.many.is_empty() { self.lone = Some((key, value)) } else { self.many.extend([(key, value)]) }
    }

    pub fn get_or_insert_with(&mut self, key: Key, make: impl FnOnce() -> T) -> &mut T {
        self.many.extend(self.lone.take_if(|(own, _)| *own != key));
        if self.many.is_empty() {
            &mut self.lone.get_or_insert_with(|| (key, make())).1
        } else {
            self.many.entry(key).or_insert_with(make)
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<T> {
        self.lone.take_if(|(own, _)| own == key).map(|(_, value)| value).or_else(|| self.many.remove(key))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Key, &T)> + Clone {
        self.lone.iter().map(|(key, value)| (key, value)).chain(&self.many)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Key> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.lone.iter_mut().map(|(_, value)| value).chain(self.many.values_mut())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_tree_does_over_every_short_history() {
        for history in 0..6_u64.pow(5) {
            let (mut ours, mut tree) = (KeyMap::default(), BTreeMap::new());
            for turn in 0..5 {
                let choice = history / 6_u64.pow(turn) % 6;
                let key = Key::Index(choice / 2);
                if choice % 2 == 0 && turn % 2 == 0 {
                    ours.insert(key.clone(), turn);
                    tree.insert(key.clone(), turn);
                } else if choice % 2 == 0 {
                    assert_eq!(
                        ours.get_or_insert_with(key.clone(), || turn),
                        tree.entry(key.clone()).or_insert(turn)
                    );
                } else {
                    assert_eq!(ours.remove(&key), tree.remove(&key));
                }
                assert!(
                    ours.iter().eq(&tree) && ours.len() == tree.len() && ours.get(&key) == tree.get(&key)
                );
            }
        }
    }
}
