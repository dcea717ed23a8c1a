//! Why there is no plan.

use petgraph::graph::EdgeIndex;
use planwalk_lang::{Diagnostic, Span};

use crate::Plan;
use crate::address::InstanceAddr;
use crate::links::Link;

#[derive(Debug)]
pub struct Failure {
    /// At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
    pub cycle: Option<Cycle>,
    /// The data sources that could not be read, and that what failed depends on.
    pub unread: Vec<(InstanceAddr, Span)>,
}

/// A shortest loop of waits. Each wait's later end is the next one's earlier end.
#[derive(Debug)]
pub enum Cycle {
    /// Declarations that refer to each other: the earlier one's address, the later one's, and the link.
    References(Vec<(String, String, Link)>),
    /// Steps that wait for each other. The plan is whole, but its order's graph holds these edges.
    Order { plan: Box<Plan>, edges: Vec<EdgeIndex> },
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, cycle: None, unread: Vec::new() }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}
