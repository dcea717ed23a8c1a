//! Which declaration uses which: the graph that planning walks, and that the apply order starts from.

mod ancestry;
mod body;
mod faults;
mod linker;
mod reference;
mod sites;

use std::collections::BTreeMap;

pub(crate) use ancestry::Ancestry;
pub(crate) use faults::{check_context, undeclared};
use petgraph::graph::DiGraph;
use planwalk_lang::{Diagnostic, PathStep, Span, Str};
pub(crate) use reference::{Reference, Subject};
use rustc_hash::FxHashMap;

use crate::address::Key;
use crate::config::{Config, ItemId};
use crate::{Cycle, Failure, traversal};

#[derive(Debug, Default)]
pub struct Links {
    /// A node is the item with its index. An edge runs from the item that is used to its user.
    pub graph: DiGraph<(), Link>,
    /// Every item, each after all that it uses.
    pub sorted: Vec<ItemId>,
    pub(crate) attribute_uses: Vec<AttributeUse>,
    pub(crate) content_faults: ContentFaults,
    /// The provider blocks that no declaration uses, each with the faults that count once a state does.
    pub(crate) spare_providers: BTreeMap<ItemId, Vec<Diagnostic>>,
    /// By resource, the places of its blocks among the root module's imports.
    pub imports: BTreeMap<ItemId, Vec<usize>>,
}

/// A place where a reference names an attribute of a resource.
#[derive(Debug)]
pub(crate) struct AttributeUse {
    pub resource: ItemId,
    pub name: Str,
    /// The steps after the name.
    pub rest: Vec<PathStep>,
    pub span: Span,
    pub check: Check,
}

/// When a fault in a reference counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Check {
    AtOnce,
    /// When the `dynamic` block around it, which has its `for_each` here, makes a block.
    OnceMade(Span),
    /// Only as far as evaluating it shows the fault.
    Never,
}

/// The first fault in the content of each `dynamic` block, by the place of its `for_each`.
pub(crate) type ContentFaults = FxHashMap<Span, Diagnostic>;

impl Check {
    pub fn file(self, fault: Diagnostic, errors: &mut Vec<Diagnostic>, deferred: &mut ContentFaults) {
        match self {
            Self::AtOnce => errors.push(fault),
            Self::OnceMade(for_each) => drop(deferred.entry(for_each).or_insert(fault)),
            Self::Never => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub kind: LinkKind,
    pub span: Span,
    /// The instance, where the reference names one with a literal key.
    pub key: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    Reference,
    DependsOn,
    TriggeredBy,
    /// A resource needs its provider's block.
    Provider,
    /// A declaration needs its module call's `count`, `for_each` and `depends_on`.
    InModule,
    /// A module as a whole stands for everything in it.
    ModuleContents,
    /// A trigger that runs an action ahead of the resource's step. A destroy plan does not store it.
    Action,
    /// A reference in an `import` block. It counts while planning only.
    Import,
}

impl Links {
    pub(crate) fn build(config: &Config) -> Result<Self, Failure> {
        let mut links = sites::link(config)?;
        links.sorted = traversal::sort(&links.graph).map_err(|edges| {
            let waits: Vec<_> = (edges.iter().map(|edge| &links.graph.raw_edges()[edge.index()]))
                .map(|edge| {
                    (config.describe(edge.source()), config.describe(edge.target()), edge.weight.clone())
                })
                .collect();
            Failure {
                diagnostics: vec![cycle_error(&waits)],
                cycle: Some(Cycle::References(waits)),
                unread: Vec::new(),
            }
        })?;
        Ok(links)
    }
}

fn cycle_error(waits: &[(String, String, Link)]) -> Diagnostic {
    let names: Vec<&str> = waits.iter().map(|(earlier, ..)| &**earlier).collect();
    let detail = "Each of these needs the one before it, and the first needs the last, so none can go first.";
    let written = |link: &&Link| {
        matches!(
            link.kind,
            LinkKind::Reference | LinkKind::DependsOn | LinkKind::TriggeredBy | LinkKind::Action
        )
    };
    let span = waits.iter().map(|(.., link)| link).find(written).map(|link| link.span);
    Diagnostic { span, ..Diagnostic::error(format!("Cycle: {}", names.join(", ")), detail) }
        .hint("Remove one of the references, or move the argument that needs it into a resource of its own.")
}
