//! Joins an object's stored dependencies with its block's.

use std::rc::Rc;

use planwalk_lang::Sort;

use crate::address::BlockAddr;

type List = Rc<[BlockAddr]>;

/// The instances of a block nearly always have the same lists, so the last answer is kept.
#[derive(Default)]
pub(super) struct Merger(Option<([List; 2], List)>);

impl Merger {
    /// Gives `stored` itself if the block adds nothing to it.
    pub fn merge(&mut self, stored: &List, configured: List) -> List {
        let is_same = |([a, b], _): &([List; 2], List)| Rc::ptr_eq(a, stored) && Rc::ptr_eq(b, &configured);
        let last = self.0.take().filter(is_same);
        let found =
            last.unwrap_or_else(|| ([stored.clone(), configured.clone()], union(stored, &configured)));
        self.0.insert(found).1.clone()
    }
}

fn union(stored: &List, configured: &List) -> List {
    if stored == configured {
        return stored.clone();
    }
    let mut all = [&stored[..], configured].concat();
    all.order();
    all.dedup();
    if all.len() == stored.len() { stored.clone() } else { all.into() }
}
