//! Which deposed objects a plan with `--target` deletes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_targeted;
use crate::State;
use crate::address::{BlockAddr, InstanceAddr, Pattern};

/// The targeted instances that have deposed objects and, since their deletes have to go first,
/// those of their dependents. Being a target's dependency is not enough.
pub(super) fn in_reach(state: &State, targets: &[Pattern]) -> FxHashSet<InstanceAddr> {
    let mut dependents: FxHashMap<&BlockAddr, Vec<InstanceAddr>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (address, ..) in state.objects().filter(|(_, deposed, _)| deposed.is_some()) {
        for block in state.object(&address, None).iter().flat_map(|current| current.dependencies.iter()) {
            dependents.entry(block).or_default().push(address.clone());
        }
        pending.extend(is_targeted(targets, &address).then_some(address));
    }
    let mut found: FxHashSet<InstanceAddr> = pending.iter().cloned().collect();
    while let Some(address) = pending.pop().filter(|_| !targets.is_empty()) {
        let is_ordered = |other: &&InstanceAddr| {
            other.module() == address.module() || !other.module().same_module(address.module())
        };
        let next = dependents.get(&address.block()).into_iter().flatten().filter(is_ordered);
        pending.extend(next.filter(|other| found.insert((*other).clone())).cloned());
    }
    found
}
