//! A `create_before_destroy` delete waits for the creates, updates and reads that would have waited for it.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planwalk_lang::Diagnostic;

use crate::order::draft::Draft;
use crate::order::{Rule, Turn, Wait};
use crate::plan::Verb;

pub fn run(draft: &mut Draft) -> Result<(), Diagnostic> {
    // A junction behind deletes holds deletes of one kind, so any of them speaks for it.
    let mut turns: Vec<Option<Turn>> = draft.graph.node_indices().map(|node| turn_of(draft, node)).collect();
    if turns.iter().all(Option::is_none) {
        return Ok(());
    }
    let mut pending: Vec<NodeIndex> =
        draft.graph.node_indices().filter(|node| turns[node.index()].is_some()).collect();
    while let Some(node) = pending.pop() {
        let onward = draft.graph.edges(node).filter(|edge| can_turn(edge.weight().rule));
        for junction in onward.map(|edge| edge.target()).filter(|later| draft.graph[*later].is_from_state()) {
            let turn = turns[node.index()];
            if std::mem::replace(&mut turns[junction.index()], turn).is_none() {
                pending.push(junction);
            }
        }
    }
    let edges = draft.graph.raw_edges().to_vec();
    draft.graph.clear_edges();
    for edge in edges {
        match turns[edge.source().index()].filter(|_| can_turn(edge.weight.rule)) {
            None => draft.graph.add_edge(edge.source(), edge.target(), edge.weight),
            turned => draft.graph.add_edge(edge.target(), edge.source(), Wait { turned, ..edge.weight }),
        };
    }
    Ok(())
}

/// The waits of a create, update or read on a delete.
fn can_turn(rule: Rule) -> bool {
    matches!(rule, Rule::OwnDelete | Rule::DependencyDeleteFirst | Rule::DependentDeleteBeforeChange)
}

fn turn_of(draft: &Draft, node: NodeIndex) -> Option<Turn> {
    let step = draft.graph[node].step().filter(|step| step.verb == Verb::Delete)?;
    let goes_last =
        draft.plan.rules.updates_before_lone_deletes && !draft.plan.change(step.change).action.is_replace();
    step.cbd.then_some(Turn::CreateBeforeDestroy).or(goes_last.then_some(Turn::LoneDeleteLast))
}
