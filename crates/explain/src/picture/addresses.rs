//! Old addresses against new ones, and the values that slide between them.

use std::collections::BTreeMap;

use planwalk_core::address::{InstanceAddr, Key, Mode, ResourceAddr};
use planwalk_core::{Action, Change};
use planwalk_lang::{Sort, Value};
use planwalk_view::{AddressTable, Slide, SlideKind, Slot};
use rustc_hash::FxHashMap;

use super::captions::Captions;
use super::frames::Timeline;
use crate::Planned;

pub fn tables(run: &Planned, timeline: &Timeline, captions: &Captions) -> Vec<AddressTable> {
    let with_change = run
        .cast()
        .entries
        .iter()
        .enumerate()
        .filter_map(|(at, entry)| Some((at, run.plan.change(entry.change?))));
    let changes: Vec<(usize, &Change)> =
        with_change.filter(|(_, it)| it.deposed.is_none() && it.address.mode() == Mode::Managed).collect();
    let churn: FxHashMap<&InstanceAddr, &InstanceAddr> = planwalk_fix::displaced_values(&run.plan)
        .into_iter()
        .map(|(old, new)| (&old.address, &new.address))
        .collect();
    // A resource whose values have all gone to another stands in that one's table.
    let mut tables: BTreeMap<&ResourceAddr, Vec<(usize, &Change)>> = BTreeMap::new();
    for own in changes.chunk_by(|(_, a), (_, b)| a.address.resource == b.address.resource) {
        let heir = own
            .iter()
            .find_map(|(_, change)| churn.get(&change.address))
            .filter(|_| own.iter().all(|(_, it)| it.after.is_null()));
        tables.entry(&heir.map_or(&own[0].1.address, |it| it).resource).or_default().extend(own);
    }
    let is_affected =
        |(_, change): &(usize, &Change)| change.action != Action::NoOp || change.previous_address.is_some();
    let has_changes = changes.iter().any(is_affected);
    let is_shown = |own: &[(usize, &Change)]| !has_changes || own.iter().any(is_affected);
    let mut shown: Vec<_> = tables.into_iter().filter(|(_, own)| is_shown(own)).collect();
    shown.order_by_key(|(_, own)| {
        !own.iter().any(|(_, it)| {
            churn.contains_key(&it.address) || it.previous_address.is_some() || it.address.key != Key::None
        })
    });
    shown.iter().map(|(resource, own)| table(resource, own, &churn, timeline, captions)).collect()
}

fn table(
    resource: &ResourceAddr,
    changes: &[(usize, &Change)],
    churn: &FxHashMap<&InstanceAddr, &InstanceAddr>,
    timeline: &Timeline,
    captions: &Captions,
) -> AddressTable {
    let slot = |entry: usize, address: &InstanceAddr, value: &Value| {
        let module =
            if *address.module() == resource.module { String::new() } else { address.module().prefix() };
        Slot {
            label: format!("{module}{}{}", address.resource.name.label, address.key),
            value: captions.of(value),
            change: entry as u32,
        }
    };
    let origin = |change: &Change| change.previous_address.clone().unwrap_or_else(|| change.address.clone());
    let mut old: Vec<_> = changes.iter().filter(|(_, change)| !change.before.is_null()).collect();
    old.order_by_cached_key(|(_, change)| origin(change));
    let new: Vec<_> = changes.iter().filter(|(_, change)| !change.after.is_null()).collect();
    let place: FxHashMap<&InstanceAddr, u32> =
        new.iter().map(|(_, change)| &change.address).zip(0..).collect();
    let slide = |(before, (entry, change)): (u32, &&(usize, &Change))| {
        let (to, kind, at) = match churn.get(&change.address) {
            Some(to) => (*to, SlideKind::Churn, timeline.decided_at[*entry]),
            None if change.previous_address.is_some() => {
                (&change.address, SlideKind::Moved, timeline.moved_at)
            }
            None if matches!(change.action, Action::NoOp | Action::Update) => {
                (&change.address, SlideKind::Stays, timeline.decided_at[*entry])
            }
            None => return None,
        };
        Some(Slide { before, after: *place.get(to)?, kind, at })
    };
    AddressTable {
        title: resource.to_string(),
        before: old.iter().map(|(entry, change)| slot(*entry, &origin(change), &change.before)).collect(),
        after: new.iter().map(|(entry, change)| slot(*entry, &change.address, &change.after)).collect(),
        slides: (0..).zip(&old).filter_map(slide).collect(),
    }
}
