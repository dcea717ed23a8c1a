//! A declaration waits for what it refers to, so order passes through blocks that have no change.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planwalk_lang::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::Key;
use crate::config::ItemId;
use crate::links::LinkKind;
use crate::order::draft::Draft;
use crate::order::{Rule, Source};

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let links = &draft.plan.config.links.graph;
    let by_key = members_by_key(draft);
    for link in links.edge_references().filter(|link| link.weight().kind != LinkKind::Import) {
        let whole = [draft.done.get(&link.source()).copied().unwrap_or(link.source())];
        // A literal key narrows the wait to that instance, but only if that instance has a node.
        let awaited = by_key.get(&(link.source(), &link.weight().key)).map_or(&whole[..], Vec::as_slice);
        for &earlier in awaited {
            draft.wait(
                earlier,
                link.target(),
                Rule::Link(link.weight().kind),
                Source::Config(link.weight().span),
            );
        }
    }
    Ok(())
}

pub fn members_by_key<'a>(draft: &Draft<'a>) -> FxHashMap<(ItemId, &'a Key), Vec<NodeIndex>> {
    let links = draft.plan.config.links.graph.edge_references();
    let named: FxHashSet<ItemId> =
        links.filter(|link| link.weight().key != Key::None).map(|link| link.source()).collect();
    let mut by_key: FxHashMap<_, Vec<NodeIndex>> = FxHashMap::default();
    for (node, item, change) in draft.members() {
        if named.contains(&item) && change.address.key != Key::None {
            by_key.entry((item, &change.address.key)).or_default().push(node);
        }
    }
    by_key
}
