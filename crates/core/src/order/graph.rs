//! The order of an apply: what waits for what, and by which rule.

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use planwalk_lang::Span;

use crate::address::BlockAddr;
use crate::config::ItemId;
use crate::links::LinkKind;
use crate::plan::{ChangeId, Verb};
use crate::traversal::Reached;

/// An edge runs from the earlier node to the later one, which waits for it.
pub type Graph = DiGraph<Node, Wait>;

#[derive(Clone, Debug, Default)]
pub struct Order {
    pub graph: Graph,
    /// Every node, each after all that it waits for. Empty if the graph has a cycle.
    pub sorted: Vec<NodeIndex>,
}

/// Only a [`Node::Step`] does something. The others pass the order on, and keep the graph linear in size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Step(Step),
    /// An instance with no change whose conditions are checked.
    Unchanged(ChangeId),
    /// A declaration is evaluated. A resource's creates, updates and reads wait for this.
    Item(ItemId),
    /// A resource's creates, updates and reads have ended.
    Done(ItemId),
    /// Every create and update has ended, so that `check` blocks can read their data.
    Checks,
    /// Joins the steps of this block to the steps of the objects whose dependencies list it.
    Stored(BlockAddr),
    /// Joins several of those junctions to the steps of objects whose dependencies list all their blocks.
    SharedDependencies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub verb: Verb,
    pub change: ChangeId,
    /// For a delete, whether it is ordered as `create_before_destroy`. Otherwise, the flag that it stores.
    pub cbd: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    pub rule: Rule,
    pub source: Source,
    /// Set where the wait runs against its rule's usual direction, with what turned it around.
    pub turned: Option<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The configuration links the two: a reference, `depends_on`, a provider, a module's bounds.
    Link(LinkKind),
    /// A step belongs to its block.
    Member,
    /// A data source in a `check` block is read last.
    CheckLast,
    /// An instance's create waits for its own deletes.
    OwnDelete,
    /// A dependent's create or update waits for its dependency's delete.
    DependencyDeleteFirst,
    /// A dependency's delete waits for its dependent's delete.
    DependentDeleteFirst,
    /// A dependency's create or update waits for its dependent's delete.
    DependentDeleteBeforeChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Config(Span),
    /// The state entry of this change's object. On the dependent's side of a [`Node::Stored`], its
    /// `dependencies` made the wait; on the other side, the edge only says that the step is the block's.
    State(ChangeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    CreateBeforeDestroy,
    /// The what-if switch [`crate::Rules::updates_before_lone_deletes`].
    LoneDeleteLast,
}

impl Order {
    pub fn step(&self, node: NodeIndex) -> Option<Step> {
        self.graph[node].step()
    }

    /// A shortest chain of waits by which `then` waits for `first`. Empty if it does not.
    pub fn path(&self, first: NodeIndex, then: NodeIndex) -> Vec<EdgeIndex> {
        Reached::search(&self.graph, [then], Incoming).way_back(&self.graph, first)
    }

    /// The steps, each after all that it waits for.
    pub fn steps(&self) -> impl Iterator<Item = (NodeIndex, Step)> {
        self.sorted.iter().filter_map(|&node| Some((node, self.step(node)?)))
    }
}

impl Node {
    pub fn step(&self) -> Option<Step> {
        if let Self::Step(step) = self { Some(*step) } else { None }
    }

    /// Whether it is a junction that stored dependencies made.
    pub fn is_from_state(&self) -> bool {
        matches!(self, Self::Stored(_) | Self::SharedDependencies)
    }
}

impl Wait {
    pub(super) fn new(rule: Rule, source: Source) -> Self {
        Self { rule, source, turned: None }
    }
}
