//! `order`: what each step waits for.

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use planwalk_core::Plan;
use planwalk_core::order::Node;
use planwalk_lang::json::{Each, Object, ToJson};

/// Waits of one node that get a reason. A chain of n blocks has n² waits, and their sentences would run to gigabytes.
const MAX_EXPLAINED: usize = 50;

/// By node, a step's id or a junction's number.
pub fn node_ids(plan: &Plan) -> Vec<String> {
    let id = |node: NodeIndex| {
        plan.order.step(node).map_or_else(|| format!("#{}", node.index()), |step| plan.step_id(step))
    };
    plan.order.graph.node_indices().map(id).collect()
}

/// The list's entries. Each node comes after all that it waits for, and has one reason for each of them.
pub fn order<W: ToJson>(
    plan: &Plan,
    ids: &[String],
    why: impl Fn(EdgeIndex) -> W + Copy,
) -> impl Iterator<Item: ToJson> {
    plan.order.sorted.iter().map(move |&node| {
        Object(move |json| {
            let waits = plan.order.graph.edges_directed(node, Incoming);
            json.entry("id", &ids[node.index()]);
            json.entry_if_some("of", stands_for(plan, node));
            json.entry("after", &Each(waits.clone().map(|wait| &ids[wait.source().index()])));
            json.entry("why", &Each(waits.take(MAX_EXPLAINED).map(|wait| why(wait.id()))));
        })
    })
}

/// The block or declaration behind a junction.
fn stands_for(plan: &Plan, node: NodeIndex) -> Option<String> {
    match &plan.order.graph[node] {
        Node::Item(item) | Node::Done(item) => Some(plan.config.describe(*item)),
        Node::Stored(block) => Some(block.to_string()),
        Node::Unchanged(change) => Some(plan.change(*change).address.to_string()),
        Node::Step(_) | Node::Checks | Node::SharedDependencies => None,
    }
}
