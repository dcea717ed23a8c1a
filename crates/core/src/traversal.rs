//! Walks over the graphs of links and of steps. Their edges run from earlier to later.

use std::collections::VecDeque;

use petgraph::Direction;
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

/// What a breadth-first search reached, and how.
#[derive(Clone, Debug, Default)]
pub struct Reached {
    seen: Vec<bool>,
    by: Vec<Option<EdgeIndex>>,
}

impl Reached {
    /// `Incoming` finds all that the starts wait for. The starts count as reached.
    pub fn search<N, E>(
        graph: &DiGraph<N, E>,
        starts: impl IntoIterator<Item = NodeIndex>,
        direction: Direction,
    ) -> Self {
        let mut queue: VecDeque<NodeIndex> = starts.into_iter().collect();
        let mut found = Self::only(graph, queue.iter().copied());
        while let Some(node) = queue.pop_front() {
            for edge in graph.edges_directed(node, direction) {
                let next = if direction == Direction::Incoming { edge.source() } else { edge.target() };
                if !std::mem::replace(&mut found.seen[next.index()], true) {
                    found.by[next.index()] = Some(edge.id());
                    queue.push_back(next);
                }
            }
        }
        found
    }

    /// The starts, and nothing beyond them.
    pub fn only<N, E>(graph: &DiGraph<N, E>, starts: impl IntoIterator<Item = NodeIndex>) -> Self {
        let mut found = Self { seen: vec![false; graph.node_count()], by: vec![None; graph.node_count()] };
        starts.into_iter().for_each(|start| found.seen[start.index()] = true);
        found
    }

    pub fn contains(&self, node: NodeIndex) -> bool {
        self.seen.get(node.index()) == Some(&true)
    }

    /// The edges of a shortest way from `node` back to a start.
    pub fn way_back<N, E>(&self, graph: &DiGraph<N, E>, mut node: NodeIndex) -> Vec<EdgeIndex> {
        let mut way = Vec::new();
        while let Some(&Some(edge)) = self.by.get(node.index())
            && let Some((source, target)) = graph.edge_endpoints(edge)
        {
            node = if source == node { target } else { source };
            way.push(edge);
        }
        way
    }
}

/// Every node after all that it waits for, or else the edges of a short cycle.
pub(crate) fn sort<N, E>(graph: &DiGraph<N, E>) -> Result<Vec<NodeIndex>, Vec<EdgeIndex>> {
    toposort(graph, None).map_err(|cycle| {
        let component = kosaraju_scc(graph).into_iter().find(|nodes| nodes.len() > 1);
        let start = component.and_then(|nodes| nodes.into_iter().min()).unwrap_or(cycle.node_id());
        let earlier = Reached::search(graph, [start], Direction::Incoming);
        let loops = graph.edges(start).filter(|edge| earlier.contains(edge.target()));
        let ways =
            loops.map(|edge| [edge.id()].into_iter().chain(earlier.way_back(graph, edge.target())).collect());
        ways.min_by_key(Vec::len).unwrap_or_default()
    })
}

/// What `--target` keeps: the targets, all that they wait for, and each root output that
/// waits for some resource and only for resources that are kept.
pub(crate) fn keep_for_targets<N, E>(
    graph: &DiGraph<N, E>,
    is_target: impl Fn(NodeIndex) -> bool,
    is_resource: impl Fn(NodeIndex) -> bool,
    is_root_output: impl Fn(NodeIndex) -> bool,
) -> Reached {
    let targets = || graph.node_indices().filter(|&node| is_target(node));
    let needed = Reached::search(graph, targets(), Direction::Incoming);
    let downstream_of = |kept: bool| {
        let resources =
            graph.node_indices().filter(|&node| is_resource(node) && needed.contains(node) == kept);
        Reached::search(graph, resources, Direction::Outgoing)
    };
    let (fresh, stale) = (downstream_of(true), downstream_of(false));
    let outputs = graph
        .node_indices()
        .filter(|&node| is_root_output(node) && fresh.contains(node) && !stale.contains(node));
    Reached::search(graph, targets().chain(outputs), Direction::Incoming)
}
