//! The order as it is drawn: steps in waves, and only the junctions that save edges.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planwalk_core::order::{Rule, Source, Wait};
use planwalk_core::traversal::Reached;
use planwalk_core::{Outcome, Plan};
use planwalk_lang::Sort;
use planwalk_view::{self as view, StepStatus, Track};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::Timeline;
use super::step_kind;
use crate::Planned;

/// Up to this many nodes, a wait that other waits imply is not drawn.
const MAX_NODES_TO_REDUCE: usize = 512;
/// A junction with at most this many waits on one side is drawn as plain edges.
const FEW: usize = 3;

pub struct Drawn {
    /// Each with its wave, in the order of the view.
    nodes: Vec<(NodeIndex, u32)>,
    index_of: Vec<Option<u32>>,
    waits: Vec<view::Wait>,
}

/// A drawn node that another waits for.
#[derive(Clone, Copy)]
struct Feed {
    node: NodeIndex,
    from_state: bool,
    reversed: bool,
}

/// A node that is drawn.
struct Kept {
    node: NodeIndex,
    wave: u32,
    is_step: bool,
    feeds: Vec<Feed>,
}

impl Drawn {
    pub fn new(plan: &Plan) -> Self {
        let graph = &plan.order.graph;
        let mut kept = without_narrow_junctions(plan);
        if kept.len() <= MAX_NODES_TO_REDUCE {
            drop_implied(&mut kept);
        }
        kept.order_by_key(|it| (it.wave, graph[it.node].step().map(|step| step.change)));
        let mut index_of = vec![None; graph.node_count()];
        (0..).zip(&kept).for_each(|(at, it)| index_of[it.node.index()] = Some(at));
        let wait = |then: u32, &Feed { node, from_state, reversed }: &Feed| {
            Some(view::Wait { first: index_of[node.index()]?, then, from_state, reversed })
        };
        let waits =
            (0..).zip(&kept).flat_map(|(then, it)| it.feeds.iter().filter_map(move |feed| wait(then, feed)));
        Self { waits: waits.collect(), nodes: kept.iter().map(|it| (it.node, it.wave)).collect(), index_of }
    }

    pub fn index_of(&self, node: NodeIndex) -> Option<u32> {
        self.index_of[node.index()]
    }

    pub fn node(&self, index: u32) -> Option<NodeIndex> {
        self.nodes.get(index as usize).map(|(node, _)| *node)
    }

    /// The steps that a drawn node waits for directly, or through junctions.
    pub fn steps_before(&self, plan: &Plan, index: u32) -> Vec<u32> {
        let (mut found, mut pending) = (std::collections::BTreeSet::new(), vec![index]);
        let is_step = |index: &u32| self.node(*index).is_some_and(|node| plan.order.step(node).is_some());
        while let Some(then) = pending.pop() {
            let own = &self.waits[self.waits.partition_point(|wait| wait.then < then)..];
            let firsts = own.iter().take_while(|wait| wait.then == then).map(|wait| wait.first);
            pending.extend(firsts.filter(|first| found.insert(*first) && !is_step(first)));
        }
        found.into_iter().filter(is_step).collect()
    }

    /// Without a timeline, every step is still waiting.
    pub fn to_view(&self, run: &Planned, timeline: Option<&Timeline>) -> view::Order {
        let step = |node: NodeIndex| {
            let (step, thing) = (run.plan.order.step(node)?, run.cast().thing_at[node.index()]?);
            let (id, change) = (run.plan.step_id(step), run.cast().things[thing].entry as u32);
            Some(view::Step {
                id,
                kind: step_kind(step.verb),
                change,
                object: thing as u32,
                status: timeline.map_or(Track::new(StepStatus::Waiting), |timeline| status(node, timeline)),
            })
        };
        view::Order {
            nodes: self.nodes.iter().map(|&(node, wave)| view::Node { wave, step: step(node) }).collect(),
            waits: self.waits.clone(),
            waves: self.nodes.last().map_or(0, |(_, wave)| wave + 1),
        }
    }
}

impl Planned {
    /// The order before any step starts, which takes no simulation.
    pub fn order(&self) -> view::Order {
        Drawn::new(&self.plan).to_view(self, None)
    }
}

fn status(node: NodeIndex, timeline: &Timeline) -> Track<StepStatus> {
    let mut status = Track::new(StepStatus::Waiting);
    match timeline.spans[node.index()] {
        Some((start, end)) => {
            let has_failed =
                timeline.results[node.index()].is_some_and(|result| result.outcome == Outcome::Failed);
            status.changes = vec![
                (start, StepStatus::Running),
                (end, if has_failed { StepStatus::Failed } else { StepStatus::Done }),
            ];
        }
        None => status.set(timeline.end(), StepStatus::Skipped),
    }
    status
}

/// Each comes after all that it waits for.
fn without_narrow_junctions(plan: &Plan) -> Vec<Kept> {
    let graph = &plan.order.graph;
    let leads_to_step = Reached::search(graph, plan.order.steps().map(|(node, _)| node), Incoming);
    let mut passed_on: Vec<Vec<Feed>> = vec![Vec::new(); graph.node_count()];
    let mut next_wave = vec![0; graph.node_count()];
    let mut kept = Vec::new();
    for &node in plan.order.sorted.iter().filter(|node| leads_to_step.contains(**node)) {
        let mut feeds: Vec<Feed> = Vec::new();
        for edge in graph.edges_directed(node, Incoming) {
            feeds.extend(passed_on[edge.source().index()].iter().map(|feed| feed.through(edge.weight())));
        }
        feeds.order_by_key(|feed| (feed.node, feed.from_state));
        feeds.dedup_by_key(|feed| feed.node);
        let is_step = graph[node].step().is_some();
        let is_narrow = feeds.len() <= 1
            || (feeds.len() <= FEW && graph.neighbors_directed(node, Outgoing).nth(FEW).is_none());
        if !is_step && is_narrow {
            passed_on[node.index()] = feeds;
            continue;
        }
        let wave = feeds.iter().map(|feed| next_wave[feed.node.index()]).max().unwrap_or(0);
        next_wave[node.index()] = wave + u32::from(is_step);
        passed_on[node.index()] = vec![Feed { node, from_state: false, reversed: false }];
        kept.push(Kept { node, wave, is_step, feeds });
    }
    kept
}

impl Feed {
    fn through(self, wait: &Wait) -> Self {
        let from_state = matches!(wait.source, Source::State(_)) && wait.rule != Rule::OwnDelete;
        Self {
            from_state: self.from_state || from_state,
            reversed: self.reversed || wait.turned.is_some(),
            ..self
        }
    }
}

/// Drops each wait that adds no step to those that the node's other waits bring, and then the idle junctions.
fn drop_implied(kept: &mut Vec<Kept>) {
    // By node, the steps that have ended once it has.
    let mut ended: FxHashMap<NodeIndex, FixedBitSet> = FxHashMap::default();
    let count = kept.len();
    for (at, Kept { node, is_step, feeds, .. }) in kept.iter_mut().enumerate() {
        let mut steps = FixedBitSet::with_capacity(count);
        // A wait can be implied only by one that brings more. Of equals, the configuration's is the plainer.
        feeds.order_by_key(|feed| (Reverse(ended[&feed.node].count_ones(..)), feed.from_state));
        feeds.retain(|feed| {
            let is_news = !ended[&feed.node].is_subset(&steps);
            steps.union_with(&ended[&feed.node]);
            is_news
        });
        feeds.order_by_key(|feed| feed.node);
        steps.set(at, *is_step);
        ended.insert(*node, steps);
    }
    let mut awaited = FxHashSet::default();
    for it in kept.iter().rev() {
        if it.is_step || awaited.contains(&it.node) {
            awaited.extend(it.feeds.iter().map(|feed| feed.node));
        }
    }
    kept.retain(|it| it.is_step || awaited.contains(&it.node));
}
