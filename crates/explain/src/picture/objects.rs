//! The real things over time, and who holds whose id.

use planwalk_core::plan::Verb;
use planwalk_lang::{Str, Value};
use planwalk_view::{Object, ObjectStatus, Position, Track, Use, UseStatus};

use super::captions::Captions;
use super::frames::Timeline;
use crate::Planned;
use crate::hazards::Targets;

/// More arrows than this cannot be told apart.
const MAX_USES: usize = 60_000;

pub fn objects_and_uses(run: &Planned, timeline: &Timeline, captions: &Captions) -> (Vec<Object>, Vec<Use>) {
    let objects = (0..run.cast().things.len()).map(|thing| object(run, timeline, captions, thing)).collect();
    (objects, uses(run, timeline))
}

/// What a thing's create, update or read made of it, and when.
pub fn written<'a>(run: &Planned, timeline: &Timeline<'a>, thing: usize) -> Option<(Position, &'a Value)> {
    let node = run.cast().things[thing].write?;
    Some((timeline.done_at(node)?, timeline.results[node.index()]?.object.as_ref()?))
}

/// When, and under which key, a thing's successor deposed it.
pub fn set_aside<'a>(run: &Planned, timeline: &Timeline<'a>, thing: usize) -> Option<(Position, &'a Str)> {
    let successor = Some(thing + 1).filter(|next| run.cast().entry_of(thing).things.contains(next))?;
    let create = run.cast().things[successor].write?;
    Some((timeline.done_at(create)?, timeline.results[create.index()]?.deposed.as_ref()?))
}

fn object(run: &Planned, timeline: &Timeline, captions: &Captions, at: usize) -> Object {
    let (thing, entry) = (&run.cast().things[at], run.cast().entry_of(at));
    let at_rest = match &entry.stored {
        _ if thing.before.is_none() => ObjectStatus::Planned,
        _ if entry.deposed.is_some() => ObjectStatus::Deposed,
        Some(object) if object.tainted => ObjectStatus::Tainted,
        _ => ObjectStatus::Live,
    };
    let mut status = Track::new(if thing.before.is_some() { at_rest } else { ObjectStatus::Absent });
    status.set(timeline.decided_at[thing.entry], at_rest);
    let mut caption = Track::new(
        thing.before.as_ref().or(thing.planned.as_ref()).map(|it| captions.of(it)).unwrap_or_default(),
    );

    if let Some((start, end)) = thing.write.and_then(|node| timeline.spans[node.index()]) {
        status
            .set(start, if thing.before.is_some() { ObjectStatus::Updating } else { ObjectStatus::Creating });
        let made = written(run, timeline, at);
        let is_tainted =
            || run.next_state().object(&entry.address, None).is_some_and(|object| object.tainted);
        status.set(
            end,
            made.map_or(at_rest, |_| if is_tainted() { ObjectStatus::Tainted } else { ObjectStatus::Live }),
        );
        if let Some((_, value)) = made {
            caption.set(end, captions.of(value));
        }
    }
    if let Some((end, _)) = set_aside(run, timeline, at) {
        status.set(end, ObjectStatus::Deposed);
    }
    if let Some((node, (start, end))) =
        thing.removal.and_then(|node| Some((node, timeline.spans[node.index()]?)))
    {
        let (before, is_delete) =
            (*status.at(start), run.plan.order.step(node).is_some_and(|step| step.verb == Verb::Delete));
        status.set(start, if is_delete { ObjectStatus::Deleting } else { before });
        status.set(
            end,
            timeline
                .done_at(node)
                .map_or(before, |_| if is_delete { ObjectStatus::Gone } else { ObjectStatus::Forgotten }),
        );
    }
    if entry.is_dropped && run.next_state().instance(&entry.address).is_none() {
        status.set(timeline.end(), ObjectStatus::Gone);
    }
    Object { change: thing.entry as u32, status, caption }
}

fn uses(run: &Planned, timeline: &Timeline) -> Vec<Use> {
    let (cast, rules) = (run.cast(), &run.settings.api.rules);
    let old: Vec<(usize, &Value)> =
        cast.managed().filter_map(|(at, thing)| Some((at, thing.before.as_ref()?))).collect();
    let is_staying = |thing: usize| cast.delete_of(&run.plan, thing).is_none();
    let last_value =
        |at: usize| written(run, timeline, at).map(|(_, value)| value).or(cast.things[at].before.as_ref());
    let new: Vec<(usize, &Value)> = cast
        .managed()
        .filter(|(at, _)| is_staying(*at))
        .filter_map(|(at, _)| Some((at, last_value(at)?)))
        .collect();
    let (old_targets, new_targets) = (Targets::new(cast, rules, &old), Targets::new(cast, rules, &new));
    let deleted_at = |thing: usize| cast.delete_of(&run.plan, thing).and_then(|node| timeline.done_at(node));

    let mut uses = Vec::new();
    for (holder, thing) in cast.managed() {
        let held = thing
            .before
            .as_ref()
            .map(|value| old_targets.held_by(holder, &thing.dependencies, value))
            .unwrap_or_default();
        let rewritten = written(run, timeline, holder).map(|(at, value)| {
            let stored = run.next_state().object(&cast.entry_of(holder).address, None);
            (
                at,
                new_targets.held_by(holder, stored.map_or(&thing.dependencies, |it| &it.dependencies), value),
            )
        });
        for &target in held.keys() {
            let lets_go = rewritten
                .as_ref()
                .filter(|(_, now)| !now.contains_key(&target))
                .map(|(at, _)| *at)
                .or(deleted_at(holder));
            let mut status = Track::new(UseStatus::Holding);
            let dangles = deleted_at(target).filter(|at| lets_go.is_none_or(|end| *at < end));
            status.changes.extend(dangles.map(|at| (at, UseStatus::Dangling)));
            status.changes.extend(lets_go.map(|at| (at, UseStatus::Absent)));
            uses.push(Use { holder: holder as u32, target: target as u32, status });
        }
        for (at, target) in rewritten
            .iter()
            .flat_map(|(at, now)| now.keys().map(|target| (*at, *target)))
            .filter(|(_, it)| !held.contains_key(it))
        {
            uses.push(Use {
                holder: holder as u32,
                target: target as u32,
                status: Track { first: UseStatus::Absent, changes: vec![(at, UseStatus::Holding)] },
            });
        }
        if uses.len() > MAX_USES {
            break;
        }
    }
    uses
}
