//! `order`: what each step waits for.

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use planwalk_core::Plan;
use planwalk_core::order::Node;
use serde::Serialize;

use super::Each;

/// Waits of one node that get a reason. A chain of n blocks has n² waits, and their sentences would run to gigabytes.
const MAX_EXPLAINED: usize = 50;

#[derive(Serialize)]
struct Entry<'a, A, W> {
    id: &'a str,
    /// The block or declaration that a junction stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<String>,
    after: A,
    /// One reason for each item of `after`.
    why: W,
}

/// By node, a step's id or a junction's number.
pub fn node_ids(plan: &Plan) -> Vec<String> {
    let id = |node: NodeIndex| {
        plan.order.step(node).map_or_else(|| format!("#{}", node.index()), |step| plan.step_id(step))
    };
    plan.order.graph.node_indices().map(id).collect()
}

/// Each node comes after all that it waits for.
pub fn order<'a, W: Serialize>(
    plan: &'a Plan,
    ids: &'a [String],
    why: impl Fn(EdgeIndex) -> W + Copy + 'a,
) -> impl Serialize {
    Each(plan.order.sorted.iter().map(move |&node| {
        let waits = plan.order.graph.edges_directed(node, Incoming);
        Entry {
            id: &ids[node.index()],
            of: match &plan.order.graph[node] {
                Node::Item(item) | Node::Done(item) => Some(plan.config.describe(*item)),
                Node::Stored(block) => Some(block.to_string()),
                Node::Unchanged(change) => Some(plan.change(*change).address.to_string()),
                Node::Step(_) | Node::Checks | Node::SharedDependencies => None,
            },
            after: Each(waits.clone().map(|wait| &ids[wait.source().index()])),
            why: Each(waits.take(MAX_EXPLAINED).map(move |wait| why(wait.id()))),
        }
    }))
}
