//! The entries as the page lists them, in groups that fold.

use std::collections::BTreeMap;

use petgraph::Direction::Incoming;
use planwalk_core::address::Mode;
use planwalk_core::config::ItemId;
use planwalk_core::{Action, Plan};
use planwalk_lang::Sort;
use planwalk_view::{self as view, Cbd, Document, EditorHint, Group, Use};
use rustc_hash::FxHashMap;

use super::frames::Timeline;
use crate::Planned;
use crate::cast::Entry;
use crate::locate::Locator;

/// Arrows from old objects can run against the configuration, so ranks may never settle.
const MAX_RANKING_ROUNDS: usize = 6;

pub struct Grouped {
    pub groups: Vec<Group>,
    /// By entry.
    pub group_of: Vec<u32>,
}

/// The ranks are those of the configuration, or for a block that has left it, of the state.
pub fn group(run: &Planned, locator: &Locator) -> Grouped {
    let (config, cast) = (&run.plan.config, run.cast());
    let mut depth = vec![0; config.items.len()];
    for &item in &config.links.sorted {
        let below = |used: ItemId| depth[used.index()] + u32::from(config.resource(used).is_some());
        depth[item.index()] =
            config.links.graph.neighbors_directed(item, Incoming).map(below).max().unwrap_or(0);
    }
    let mut grouped = Grouped { groups: Vec::new(), group_of: Vec::new() };
    for own in cast.entries.chunk_by(|a, b| a.address.resource == b.address.resource) {
        let Entry { address, item, things, .. } = &own[0];
        let stored = || {
            cast.things[things.start]
                .dependencies
                .iter()
                .map(|it| config.find_block(it).map_or(1, |it| depth[it.index()] + 1))
                .max()
        };
        grouped.group_of.extend(own.iter().map(|_| grouped.groups.len() as u32));
        grouped.groups.push(Group {
            module: address.module().to_string(),
            resource_type: address.resource.name.kind.to_string(),
            name: address.resource.name.label.to_string(),
            is_data: address.mode() == Mode::Data,
            rank: item.map(|item| depth[item.index()]).or_else(stored).unwrap_or(0),
            location: item.and_then(|item| locator.span(config.item(item).kind.span())),
        });
    }
    grouped
}

/// Puts each holder behind what it holds, and closes the gaps between ranks.
pub fn ranked(Grouped { mut groups, group_of }: Grouped, run: &Planned, uses: &[Use]) -> Vec<Group> {
    let group = |thing: u32| group_of[run.cast().things[thing as usize].entry] as usize;
    for _ in 0..MAX_RANKING_ROUNDS {
        for (holder, target) in uses
            .iter()
            .map(|it| (group(it.holder), group(it.target)))
            .filter(|(holder, target)| holder != target)
        {
            groups[holder].rank = groups[holder].rank.max(groups[target].rank + 1);
        }
    }
    let mut ranks: Vec<u32> = groups.iter().map(|group| group.rank).collect();
    ranks.order();
    ranks.dedup();
    groups.iter_mut().for_each(|group| group.rank = ranks.partition_point(|rank| *rank < group.rank) as u32);
    groups
}

pub fn changes(run: &Planned, grouped: &Grouped, timeline: &Timeline) -> Vec<view::Change> {
    let change = |(at, entry): (usize, &Entry)| view::Change {
        address: entry.address.to_string(),
        label: label(entry),
        group: grouped.group_of[at],
        action: action(&run.plan, entry),
        cbd: cbd(&run.plan, entry),
        decided_at: timeline.decided_at[at],
    };
    run.cast().entries.iter().enumerate().map(change).collect()
}

pub fn label(entry: &Entry) -> String {
    format!("{}{}", entry.address.resource.name.label, entry.address.key)
}

pub fn action(plan: &Plan, entry: &Entry) -> view::Action {
    match entry.change.map_or(Action::NoOp, |id| plan.change(id).action) {
        _ if entry.is_dropped => view::Action::Drop,
        Action::NoOp => view::Action::NoOp,
        Action::Create => view::Action::Create,
        Action::Read => view::Action::Read,
        Action::Update => view::Action::Update,
        Action::Delete => view::Action::Delete,
        Action::DeleteThenCreate => view::Action::DeleteThenCreate,
        Action::CreateThenDelete => view::Action::CreateThenDelete,
        Action::Forget => view::Action::Forget,
    }
}

pub fn cbd(plan: &Plan, entry: &Entry) -> Cbd {
    if action(plan, entry) == view::Action::Delete {
        let is_stored = entry.stored.as_ref().is_some_and(|object| object.create_before_destroy);
        return if is_stored && plan.rules.cbd_in_state { Cbd::Stored } else { Cbd::Off };
    }
    match entry.item.filter(|item| entry.address.mode() == Mode::Managed && plan.is_cbd(*item)) {
        Some(item) if plan.config.resource(item).is_some_and(|resource| resource.asks_for_cbd()) => {
            Cbd::Configured
        }
        Some(_) => Cbd::Inherited,
        None => Cbd::Off,
    }
}

/// `1 to replace`, and so on.
pub fn tally(counts: &BTreeMap<view::Action, usize>) -> String {
    let verb = |action: &view::Action| match action {
        view::Action::NoOp => "keep",
        view::Action::Create => "add",
        view::Action::Update => "change",
        view::Action::Delete => "destroy",
        view::Action::DeleteThenCreate | view::Action::CreateThenDelete => "replace",
        view::Action::Read => "read",
        view::Action::Forget => "forget",
        view::Action::Drop => "drop",
    };
    counts.iter().map(|(action, count)| format!("{count} to {}", verb(action))).collect::<Vec<_>>().join(", ")
}

pub fn hints(run: &Planned, locator: &Locator) -> Vec<EditorHint> {
    let mut by_block: FxHashMap<_, BTreeMap<view::Action, usize>> = FxHashMap::default();
    let mut blocks = Vec::new();
    for entry in &run.cast().entries {
        if let (Some(item), action) = (entry.item, action(&run.plan, entry))
            && action != view::Action::NoOp
        {
            let span = run.plan.config.item(item).kind.span();
            blocks.extend((!by_block.contains_key(&span)).then_some(span));
            *by_block.entry(span).or_default().entry(action).or_default() += 1;
        }
    }
    let hint = |span| {
        let location = locator.span(span)?;
        let Document::File(file) = location.document else { return None };
        Some(EditorHint {
            file,
            line: location.line,
            text: tally(&by_block[&span]),
            action: *by_block[&span].last_key_value()?.0,
        })
    };
    blocks.into_iter().filter_map(hint).collect()
}
