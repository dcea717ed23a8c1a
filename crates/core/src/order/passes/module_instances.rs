//! In OpenTofu, a step inside a module waits for the steps of its own module instance alone.
//!
//! It skips its block's junction, and follows the block's references itself. Order that passes through
//! a local or through another block's junction still joins all instances.

use std::collections::BTreeMap;

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planwalk_lang::Diagnostic;

use super::references::members_by_key;
use crate::address::ModulePath;
use crate::config::ItemId;
use crate::links::LinkKind;
use crate::order::draft::Draft;
use crate::order::{Node, Rule, Source};

pub fn separate(draft: &mut Draft) -> Result<(), Diagnostic> {
    if !draft.plan.rules.opentofu {
        return Ok(());
    }
    let config = &draft.plan.config;
    let source = |item| Source::Config(config.item(item).kind.span());
    // Each block gets its two junctions again, once for each module instance.
    let mut junctions: BTreeMap<(ItemId, &ModulePath), (NodeIndex, NodeIndex)> = BTreeMap::new();
    let by_key = members_by_key(draft);
    for (node, item, change) in
        draft.members().into_iter().filter(|(.., change)| !change.address.module().is_root())
    {
        let (start, done) = *junctions.entry((item, change.address.module())).or_insert_with(|| {
            (draft.graph.add_node(Node::Item(item)), draft.graph.add_node(Node::Done(item)))
        });
        draft.wait(start, node, Rule::Member, source(item));
        draft.wait(node, done, Rule::Member, source(item));
    }
    for (&(item, module), &(start, _)) in &junctions {
        for link in config
            .links
            .graph
            .edges_directed(item, Incoming)
            .filter(|it| it.weight().kind != LinkKind::Import)
        {
            let in_module =
                |node: &NodeIndex| draft.change_at(*node).is_some_and(|it| it.address.module() == module);
            let awaited: Vec<NodeIndex> = match by_key.get(&(link.source(), &link.weight().key)) {
                Some(instances) => instances.iter().copied().filter(in_module).collect(),
                None => junctions
                    .get(&(link.source(), module))
                    .map(|(_, done)| *done)
                    .into_iter()
                    .chain([link.source()])
                    .collect(),
            };
            for earlier in awaited {
                draft.wait(
                    earlier,
                    start,
                    Rule::Link(link.weight().kind),
                    Source::Config(link.weight().span),
                );
            }
        }
    }
    Ok(())
}
