//! Whatever a `create_before_destroy` node waits for stores that flag too.

use petgraph::Direction::Incoming;
use planwalk_lang::Diagnostic;

use crate::order::Node;
use crate::order::draft::Draft;
use crate::traversal::Reached;

pub fn run(draft: &mut Draft) -> Result<(), Diagnostic> {
    if !draft.plan.rules.cbd_spreads {
        return Ok(());
    }
    let has_flag = |node: &Node| match node {
        Node::Step(step) => step.cbd,
        Node::Item(item) => draft.plan.config.resource(*item).is_some_and(|resource| resource.asks_for_cbd()),
        _ => false,
    };
    let reached = Reached::search(
        &draft.graph,
        draft.graph.node_indices().filter(|&node| has_flag(&draft.graph[node])),
        Incoming,
    );
    for node in draft.graph.node_indices().filter(|&node| reached.contains(node)) {
        if let Node::Step(step) = &mut draft.graph[node] {
            step.cbd = true;
        }
    }
    Ok(())
}
