//! The order while the passes work on it.

use petgraph::graph::NodeIndex;
use planwalk_lang::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Graph, Node, Rule, Source, Step, Wait};
use crate::Plan;
use crate::address::Pattern;
use crate::config::ItemId;
use crate::plan::{Change, ChangeId, Verb};

/// A step with its node and its change.
pub(super) type Member<'a> = (NodeIndex, Step, &'a Change);

pub(super) struct Draft<'a> {
    pub plan: &'a Plan,
    pub targets: &'a [Pattern],
    /// It starts with a node for each item, at the item's own index.
    pub graph: Graph,
    /// The [`Node::Done`] of each resource that has one.
    pub done: FxHashMap<ItemId, NodeIndex>,
    /// Waits between the steps of two providers, which are added only if they close no cycle.
    pub doubtful: Vec<(NodeIndex, NodeIndex, Wait)>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Draft<'a> {
    pub fn new(plan: &'a Plan, targets: &'a [Pattern]) -> Self {
        let size = plan.config.items.len() + plan.changes.len();
        let mut graph = Graph::with_capacity(2 * size, 4 * size);
        for item in plan.config.item_ids() {
            graph.add_node(Node::Item(item));
        }
        Self { plan, targets, graph, done: FxHashMap::default(), doubtful: Vec::new(), warnings: Vec::new() }
    }

    pub fn wait(&mut self, earlier: NodeIndex, later: NodeIndex, rule: Rule, source: Source) {
        self.graph.add_edge(earlier, later, Wait::new(rule, source));
    }

    /// The steps with one of these verbs, in the order of their addresses.
    pub fn steps(&self, verbs: &[Verb]) -> Vec<Member<'a>> {
        let steps = self.graph.node_indices().filter_map(|node| Some((node, self.graph[node].step()?)));
        steps
            .filter(|(_, step)| verbs.contains(&step.verb))
            .map(|(node, step)| (node, step, self.plan.change(step.change)))
            .collect()
    }

    /// The steps that are ordered as deletes. Terraform counts forgetting among them, and OpenTofu does not.
    pub fn removals(&self) -> Vec<Member<'a>> {
        self.steps(if self.plan.rules.opentofu { &[Verb::Delete] } else { &[Verb::Delete, Verb::Forget] })
    }

    /// The change that a step, or the check of an unchanged instance, belongs to.
    pub fn change_at(&self, node: NodeIndex) -> Option<&'a Change> {
        let id: ChangeId = match self.graph[node] {
            Node::Step(step) => step.change,
            Node::Unchanged(change) => change,
            _ => return None,
        };
        Some(self.plan.change(id))
    }

    /// The nodes that evaluate a block's instances: creates, updates, reads and checks of conditions.
    pub fn members(&self) -> Vec<(NodeIndex, ItemId, &'a Change)> {
        let evaluates =
            |node: &NodeIndex| self.graph[*node].step().is_none_or(|step| WRITES.contains(&step.verb));
        let changes = self
            .graph
            .node_indices()
            .filter(evaluates)
            .filter_map(|node| Some((node, self.change_at(node)?)));
        changes.filter_map(|(node, change)| Some((node, change.item?, change))).collect()
    }
}

/// The steps that give an instance a new value.
pub(super) const WRITES: &[Verb] = &[Verb::Create, Verb::Update, Verb::Read];
