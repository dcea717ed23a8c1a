//! Puts moves in an order in which chains and nested moves work out.

use std::collections::BTreeMap;

use petgraph::graph::{DiGraph, NodeIndex};
use planwalk_lang::Diagnostic;

use super::statement::Statement;
use crate::address::{Key, Pattern};
use crate::traversal;

/// One step of an address. No key means any key.
type Segment = (String, Option<Key>);

#[derive(Clone, Copy, PartialEq)]
enum End {
    From,
    To,
}

/// The ends of all statements, by their segments.
#[derive(Default)]
struct Tree {
    ends: Vec<(usize, End)>,
    children: BTreeMap<String, BTreeMap<Option<Key>, Tree>>,
}

/// A move goes after the one that leads to its source, and after one that brings its surroundings.
/// It goes before one that takes its surroundings away.
pub(super) fn in_order(statements: &[Statement]) -> Result<Vec<&Statement>, Diagnostic> {
    let ends = || {
        statements.iter().enumerate().flat_map(|(at, it)| {
            [(at, End::From, segments(it, &it.from)), (at, End::To, segments(it, &it.to))]
        })
    };
    let mut tree = Tree::default();
    for (at, end, path) in ends() {
        let leaf = path.into_iter().fold(&mut tree, |node, (name, key)| {
            node.children.entry(name).or_default().entry(key).or_default()
        });
        leaf.ends.push((at, end));
    }
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    for _ in statements {
        graph.add_node(());
    }
    for (at, end, path) in ends() {
        let inner = &statements[at];
        tree.visit_around(&path, &mut |other, other_end, same_depth| {
            let outer = &statements[other];
            let is_nested = !same_depth || (inner.keyed && !outer.keyed);
            let edge = match (is_nested, other_end) {
                _ if other == at => None,
                (true, End::To) => Some((other, at)),
                (true, End::From) => (!only_rekeys_around(outer, inner)).then_some((at, other)),
                (false, End::To) => (end == End::From && inner.keyed == outer.keyed).then_some((other, at)),
                (false, End::From) => None,
            };
            graph.extend_with_edges(
                edge.map(|(earlier, later)| (NodeIndex::new(earlier), NodeIndex::new(later))),
            );
        });
    }
    let sorted = traversal::sort(&graph).map_err(|edges| {
        let looped: Vec<&Statement> =
            edges.iter().map(|edge| &statements[graph.raw_edges()[edge.index()].source().index()]).collect();
        let moves: Vec<String> = looped.iter().map(|it| format!("{} to {}", it.from, it.to)).collect();
        let error = Diagnostic::error(
            "The moves go round in a circle",
            format!("None can go first: {}.", moves.join("; ")),
        );
        Diagnostic { span: looped.iter().find_map(|it| it.span), ..error }
    })?;
    Ok(sorted.into_iter().map(|node| &statements[node.index()]).collect())
}

/// A move inside a module holds at both ends of a move that only changes that module's key.
fn only_rekeys_around(outer: &Statement, inner: &Statement) -> bool {
    outer.module.0.len() < inner.module.0.len() && outer.from.without_keys() == outer.to.without_keys()
}

fn segments(statement: &Statement, end: &Pattern) -> Vec<Segment> {
    let around = statement.module.names().map(|name| (name.to_string(), None));
    let calls = end.module.0.iter().map(|step| (step.name.to_string(), Some(step.key.clone())));
    let resource = end.resource.iter().map(|(name, key)| (name.to_string(), Some(key.clone())));
    let mut all: Vec<Segment> = around.chain(calls).chain(resource).collect();
    if let Some((_, key)) = all.last_mut().filter(|_| !statement.keyed) {
        *key = None;
    }
    all
}

impl Tree {
    /// Calls `found` with each end that can be `path` or lie around it, and whether it is as long.
    fn visit_around(&self, path: &[Segment], found: &mut dyn FnMut(usize, End, bool)) {
        self.ends.iter().for_each(|&(at, end)| found(at, end, path.is_empty()));
        let Some(((name, key), rest)) = path.split_first() else { return };
        let Some(by_key) = self.children.get(name) else { return };
        match key {
            None => by_key.values().for_each(|child| child.visit_around(rest, found)),
            Some(_) => [&None, key]
                .into_iter()
                .filter_map(|key| by_key.get(key))
                .for_each(|child| child.visit_around(rest, found)),
        }
    }
}
