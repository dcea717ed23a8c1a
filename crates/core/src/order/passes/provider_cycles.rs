//! A wait on another provider's delete is dropped if it would close a cycle.
//!
//! Terraform drops whichever such wait it meets last, which differs from run to run. We always take them
//! in the order of their addresses.

use petgraph::algo::{DfsSpace, has_path_connecting, kosaraju_scc};
use planwalk_lang::Diagnostic;

use crate::PlanMode;
use crate::order::draft::Draft;

pub fn break_up(draft: &mut Draft) -> Result<(), Diagnostic> {
    let doubtful = std::mem::take(&mut draft.doubtful);
    if doubtful.is_empty() {
        return Ok(());
    }
    // Only a wait inside a component of the full graph can be part of a cycle.
    let mut full = draft.graph.map(|_, _| (), |_, _| ());
    full.extend_with_edges(doubtful.iter().map(|(earlier, later, _)| (*earlier, *later)));
    let mut component = vec![0; full.node_count()];
    for (number, nodes) in kosaraju_scc(&full).into_iter().enumerate() {
        nodes.into_iter().for_each(|node| component[node.index()] = number);
    }
    let mut space = DfsSpace::new(&draft.graph);
    for (earlier, later, wait) in doubtful {
        let is_safe =
            draft.plan.mode == PlanMode::Destroy || component[earlier.index()] != component[later.index()];
        if is_safe || !has_path_connecting(&draft.graph, later, earlier, Some(&mut space)) {
            draft.graph.add_edge(earlier, later, wait);
        } else if let (true, Some(change)) = (draft.warnings.is_empty(), draft.change_at(earlier)) {
            let detail = format!(
                "A wait on the delete of {} would close a cycle through a provider. Terraform drops one \
such wait, not always the same, and sometimes still reports a cycle.",
                change.address
            );
            draft.warnings.push(Diagnostic::warning("Terraform's order is not fixed here", detail));
        }
    }
    Ok(())
}
