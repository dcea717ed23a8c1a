//! Builds the order of an apply, by the passes in [`PASSES`].

mod draft;
mod graph;
mod passes;

use draft::Draft;
pub use graph::{Graph, Node, Order, Rule, Source, Step, Turn, Wait};
use petgraph::graph::EdgeIndex;
use planwalk_lang::Diagnostic;

use crate::address::Pattern;
use crate::{Cycle, Failure, Plan, PlanMode, traversal};

type Pass = fn(&mut Draft) -> Result<(), Diagnostic>;

const PASSES: [Pass; 10] = [
    // A node for each step, tied to its block and its provider.
    passes::steps::add,
    // The configuration orders creates, updates and reads. It never orders deletes.
    passes::references::add,
    passes::module_instances::separate,
    passes::checks_last::add,
    // Before any wait on a delete exists, so that the flag spreads along references only.
    passes::spread_cbd::run,
    // Deletes take their place from the state, all as if there were no create_before_destroy.
    passes::own_deletes::add,
    passes::stored_dependencies::add,
    passes::provider_cycles::break_up,
    // Only now does create_before_destroy move its deletes behind the creates and updates.
    passes::turn_around::run,
    // Last, since a target needs whatever the finished order makes it wait for.
    passes::targets::keep,
];

fn build(plan: &Plan, targets: &[Pattern]) -> Result<(Graph, Vec<Diagnostic>), Diagnostic> {
    let mut draft = Draft::new(plan, targets);
    PASSES.iter().try_for_each(|pass| pass(&mut draft))?;
    Ok((draft.graph, draft.warnings))
}

/// Gives a plan its order, or fails with a cycle.
pub(crate) fn attach(mut plan: Plan) -> Result<Plan, Failure> {
    // A destroy plan has been cut down to its targets already.
    let targets = if plan.mode == PlanMode::Destroy { &[] } else { &plan.targets[..] };
    let (graph, warnings) = build(&plan, targets)?;
    plan.order.graph = graph;
    plan.warnings.extend(warnings);
    match traversal::sort(&plan.order.graph) {
        Ok(sorted) => {
            plan.order.sorted = sorted;
            Ok(plan)
        }
        Err(edges) => Err(Failure {
            diagnostics: vec![cycle_error(&plan, &edges)],
            cycle: Some(Cycle::Order { plan: Box::new(plan), edges }),
            unread: Vec::new(),
        }),
    }
}

/// By change, whether it is a target or something that a target waits for.
pub(crate) fn changes_kept_by_targets(plan: &Plan) -> Result<Vec<bool>, Diagnostic> {
    let mut kept = vec![false; plan.changes.len()];
    build(plan, &plan.targets)?
        .0
        .node_weights()
        .filter_map(Node::step)
        .for_each(|step| kept[step.change.0 as usize] = true);
    Ok(kept)
}

fn cycle_error(plan: &Plan, edges: &[EdgeIndex]) -> Diagnostic {
    let graph = &plan.order.graph;
    let steps: Vec<Step> =
        edges.iter().filter_map(|edge| graph[graph.raw_edges()[edge.index()].source()].step()).collect();
    let names: Vec<String> = steps.iter().map(|step| plan.step_id(*step)).collect();
    let span = steps
        .iter()
        .find_map(|step| plan.change(step.change).item)
        .map(|item| plan.config.item(item).kind.span());
    if let [name] = &names[..] {
        let detail = format!(
            "The state lists the object's own address among its dependencies, so \"{name}\" can never start."
        );
        return Diagnostic { span, ..Diagnostic::error("A step waits for itself", detail) }
            .hint("Apply the move first, in a run that neither replaces nor deletes the object.");
    }
    let detail = "Each of these steps waits for the one before it, and the first waits for the last.";
    Diagnostic { span, ..Diagnostic::error(format!("Cycle: {}", names.join(", ")), detail) }
        .hint("Split the change into two applies, or give the resources the same create_before_destroy.")
}
