//! The entries of the state, as they change during the run.

use planwalk_core::address::{BlockAddr, InstanceAddr};
use planwalk_core::state::Object;
use planwalk_lang::{Str, Value, sentence};
use planwalk_view::{Dependencies, StateEntry, StateRow, Track};
use rustc_hash::FxHashMap;

use super::captions::public_id;
use super::frames::Timeline;
use super::objects::{set_aside, written};
use crate::Planned;

const MAX_NAMED_DEPENDENCIES: usize = 6;

#[derive(Default)]
struct Lists {
    /// Most objects share their list with others, so the pointer finds it.
    by_pointer: FxHashMap<*const BlockAddr, u32>,
    found: Vec<Dependencies>,
}

pub fn rows(run: &Planned, timeline: &Timeline) -> (Vec<StateRow>, Vec<Dependencies>) {
    let mut lists = Lists::default();
    let rows =
        (0..run.cast().things.len()).filter_map(|thing| row(run, timeline, thing, &mut lists)).collect();
    (rows, lists.found)
}

fn row(run: &Planned, timeline: &Timeline, at: usize, lists: &mut Lists) -> Option<StateRow> {
    let (plan, thing, entry) = (&run.plan, &run.cast().things[at], run.cast().entry_of(at));
    let (address, deposed) = (&entry.address, entry.deposed.as_ref());
    let mut track = Track::new(None);
    if let Some(before) = thing.before.as_ref().filter(|_| at == entry.things.start) {
        let before = &*plan.secret_ids.mark(before);
        let moved =
            plan.moves.binary_search_by(|moved| moved.to.cmp(address)).ok().map(|at| &plan.moves[at].from);
        let origin = moved.unwrap_or(address);
        track.first =
            run.state.object(origin, deposed).map(|object| lists.entry(origin, deposed, object, before));
        if run.apply_skipped().is_none() {
            let refreshed = entry.stored.as_ref().map(|object| lists.entry(address, deposed, object, before));
            let when = if moved.is_some() { timeline.moved_at } else { timeline.planned_at };
            if refreshed.is_some() {
                track.set(when, refreshed);
            }
        }
    }
    if let Some((end, value)) = written(run, timeline, at)
        && let Some(object) = run.next_state().object(address, None)
    {
        track.set(end, Some(lists.entry(address, None, object, &plan.secret_ids.mark(value))));
    }
    if let Some((end, key)) = set_aside(run, timeline, at) {
        track.set(end, track.last().clone().map(|old| StateEntry { deposed: Some(key.to_string()), ..old }));
    }
    let is_gone = entry.is_dropped && run.next_state().instance(address).is_none();
    let removed_at =
        thing.removal.and_then(|node| timeline.done_at(node)).or(is_gone.then(|| timeline.end()));
    if let Some(end) = removed_at {
        track.set(end, None);
    }
    (track.first.is_some() || !track.changes.is_empty())
        .then_some(StateRow { object: at as u32, entry: track })
}

impl Lists {
    fn entry(
        &mut self,
        address: &InstanceAddr,
        deposed: Option<&Str>,
        object: &Object,
        value: &Value,
    ) -> StateEntry {
        StateEntry {
            address: sentence!("{address}"),
            deposed: deposed.map(ToString::to_string),
            id: public_id(value).to_owned(),
            tainted: object.tainted,
            create_before_destroy: object.create_before_destroy,
            dependencies: self.index_of(&object.dependencies),
        }
    }

    fn index_of(&mut self, list: &[BlockAddr]) -> u32 {
        *self.by_pointer.entry(list.as_ptr()).or_insert_with(|| {
            let first: Vec<_> =
                list.iter().take(MAX_NAMED_DEPENDENCIES).map(|it| it.as_str().into()).collect();
            self.found.push(Dependencies { omitted: (list.len() - first.len()) as u32, first });
            self.found.len() as u32 - 1
        })
    }
}
