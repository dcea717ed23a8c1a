//! Stable sorting that is compiled once.
//!
//! Each call of the standard library's sorts adds about 6 kB of its own to the WebAssembly. These sort
//! positions through one shared comparison, and then move the items.

use std::cmp::Ordering;

pub trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// For a key that is costly to work out.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_positions(keys.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }
}

/// Empty if nothing has to move.
#[inline(never)]
fn sorted_positions(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|a, b| compare(*a, *b));
    positions
}

/// Brings the item at `sources[n]` to `n`, one cycle at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            if source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}
