//! A cycle as a loop of reasons, with the ways to break it.

use petgraph::graph::EdgeIndex;
use planwalk_core::links::{Link, LinkKind};
use planwalk_core::order::Turn;
use planwalk_core::plan::Verb;
use planwalk_core::{Action, Cycle, Plan};

use super::{Because, Place, path_reasons};

/// Each link waits for the next, and the last for the first.
pub struct Loop {
    pub links: Vec<LoopLink>,
    pub ways_out: Vec<Because>,
}

pub struct LoopLink {
    pub label: String,
    pub verb: Option<Verb>,
    pub reasons: Vec<Because>,
    pub is_turned: bool,
}

pub fn explain_cycle(cycle: &Cycle) -> Loop {
    match cycle {
        Cycle::References(links) => of_references(links),
        Cycle::Order { plan, edges } => of_steps(plan, edges),
    }
}

fn of_references(links: &[(String, String, Link)]) -> Loop {
    let link = |(used, user, link): &(String, String, Link)| {
        let text = match link.kind {
            LinkKind::InModule => format!(
                "`{user}` is inside `{used}`, and waits for its `count`, `for_each` and `depends_on`."
            ),
            LinkKind::ModuleContents => format!("`{user}` stands for everything in it, `{used}` too."),
            LinkKind::Provider => format!("`{user}` needs its provider, `{used}`."),
            _ => format!("`{user}` depends on `{used}`."),
        };
        LoopLink {
            label: user.clone(),
            verb: None,
            reasons: vec![Because::at(link.span, text)],
            is_turned: false,
        }
    };
    let way_out = |(used, user, link): &(String, String, Link)| match link.kind {
        LinkKind::DependsOn => Some(Because::at(
            link.span,
            format!("Drop the `depends_on` of `{user}`, or refer to just the value that it needs."),
        )),
        LinkKind::Reference | LinkKind::TriggeredBy | LinkKind::Action => Some(Because::at(
            link.span,
            format!("Give `{user}` that value in another way than from `{used}`."),
        )),
        _ => None,
    };
    Loop {
        links: links.iter().rev().map(link).collect(),
        ways_out: links.iter().filter_map(way_out).collect(),
    }
}

fn of_steps(plan: &Plan, edges: &[EdgeIndex]) -> Loop {
    let graph = &plan.order.graph;
    let step_after = |edge: &EdgeIndex| graph[graph.edge_endpoints(*edge)?.1].step();
    let mut edges = edges.to_vec();
    let last_step = edges.iter().rposition(|edge| step_after(edge).is_some()).map_or(0, |at| at + 1);
    edges.rotate_left(last_step);
    let mut found = Loop { links: Vec::new(), ways_out: Vec::new() };
    for path in edges.split_inclusive(|edge| step_after(edge).is_some()).rev() {
        let Some(step) = path.last().and_then(step_after) else { continue };
        let is_turned = path.iter().any(|edge| graph[*edge].turned.is_some());
        found.links.push(LoopLink {
            label: plan.step_id(step),
            verb: Some(step.verb),
            reasons: path_reasons(plan, path),
            is_turned,
        });
        let change = plan.change(step.change);
        if step.verb == Verb::Delete
            && change.action == Action::DeleteThenCreate
            && edges.iter().any(|edge| graph[*edge].turned == Some(Turn::CreateBeforeDestroy))
        {
            let text = format!(
                "Set `create_before_destroy` on `{}` too, so that all these deletes come last.",
                change.address.block()
            );
            found.ways_out.push(Because { text, place: Place::of_block(plan, change) });
        }
    }
    found.ways_out.push(Because {
        text: "Split the change into two applies, each with a part of these steps.".to_owned(),
        place: None,
    });
    found
}
