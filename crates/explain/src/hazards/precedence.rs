//! Whether the order puts one step before another, for many pairs at once.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use planwalk_core::order::Order;
use planwalk_lang::Sort;

/// How many waits of a node are looked at before the pair is left to the sweep.
const MAX_NEAR_WAITS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    Before,
    After,
    Either,
}

/// How each pair's first step stands to its second.
pub fn compare(order: &Order, pairs: &[(NodeIndex, NodeIndex)]) -> Vec<Precedence> {
    let mut place = vec![0; order.graph.node_count()];
    order.sorted.iter().enumerate().for_each(|(at, node)| place[node.index()] = at);
    // Only the one that is sorted first can be the earlier one.
    let sorted: Vec<_> = pairs
        .iter()
        .map(|&(a, b)| if place[a.index()] < place[b.index()] { (a, b) } else { (b, a) })
        .collect();
    let mut is_ordered = near(order, &sorted);
    let mut far: Vec<usize> = (0..pairs.len()).filter(|&at| !is_ordered[at]).collect();
    far.order_by_key(|&at| place[sorted[at].0.index()]);

    // One sweep over the graph carries a bit for each of 64 earlier steps.
    let by_earlier: Vec<&[usize]> = far.chunk_by(|a, b| sorted[*a].0 == sorted[*b].0).collect();
    let mut bits = vec![0u64; place.len()];
    for batch in by_earlier.chunks(u64::BITS as usize) {
        let first = place[sorted[batch[0][0]].0.index()];
        let last =
            batch.iter().copied().flatten().map(|&at| place[sorted[at].1.index()]).max().unwrap_or(first);
        bits.fill(0);
        batch.iter().enumerate().for_each(|(bit, asks)| bits[sorted[asks[0]].0.index()] = 1 << bit);
        for &node in &order.sorted[first..last] {
            let carried = bits[node.index()];
            order
                .graph
                .neighbors(node)
                .take_while(|_| carried != 0)
                .for_each(|later| bits[later.index()] |= carried);
        }
        for (bit, asks) in batch.iter().enumerate() {
            asks.iter().for_each(|&at| is_ordered[at] = bits[sorted[at].1.index()] >> bit & 1 == 1);
        }
    }
    let verdict = |at: usize| match (is_ordered[at], sorted[at] == pairs[at]) {
        (false, _) => Precedence::Either,
        (true, true) => Precedence::Before,
        (true, false) => Precedence::After,
    };
    (0..pairs.len()).map(verdict).collect()
}

/// Most related steps are joined by a junction or two, which takes no search of the whole graph.
fn near(order: &Order, pairs: &[(NodeIndex, NodeIndex)]) -> Vec<bool> {
    let graph = &order.graph;
    let next = |node, direction| graph.neighbors_directed(node, direction).take(MAX_NEAR_WAITS);
    let mut marked_for = vec![usize::MAX; graph.node_count()];
    let is_near = |(at, &(earlier, later)): (usize, &(NodeIndex, NodeIndex))| {
        next(earlier, Outgoing).chain([earlier]).for_each(|node| marked_for[node.index()] = at);
        let is_marked = |node: NodeIndex| marked_for[node.index()] == at;
        let joins_marked =
            |node: NodeIndex| graph[node].is_from_state() && next(node, Incoming).any(is_marked);
        next(later, Incoming).any(is_marked) || next(later, Incoming).any(joins_marked)
    };
    pairs.iter().enumerate().map(is_near).collect()
}
