//! `--target` keeps the targets and what they wait for. A planned delete can fall out here.

use petgraph::graph::NodeIndex;
use planwalk_lang::Diagnostic;

use crate::config::{ItemKind, ModuleId};
use crate::order::Node;
use crate::order::draft::Draft;
use crate::plan::{is_targeted, is_targeted_block};
use crate::traversal::keep_for_targets;

pub fn keep(draft: &mut Draft) -> Result<(), Diagnostic> {
    let (config, targets) = (&*draft.plan.config, draft.targets);
    if targets.is_empty() {
        return Ok(());
    }
    let item_at = |node: NodeIndex| if let Node::Item(item) = draft.graph[node] { Some(item) } else { None };
    let kept = keep_for_targets(
        &draft.graph,
        |node| match draft.change_at(node) {
            Some(change) => is_targeted(targets, &change.address),
            None => item_at(node).is_some_and(|item| is_targeted_block(targets, config, item)),
        },
        |node| {
            draft.change_at(node).is_some()
                || item_at(node).is_some_and(|item| config.resource(item).is_some())
        },
        |node| {
            item_at(node)
                .map(|it| config.item(it))
                .is_some_and(|it| it.module == ModuleId::ROOT && matches!(it.kind, ItemKind::Output(_)))
        },
    );
    draft.graph = draft
        .graph
        .filter_map(|node, weight| kept.contains(node).then(|| weight.clone()), |_, wait| Some(*wait));
    Ok(())
}
