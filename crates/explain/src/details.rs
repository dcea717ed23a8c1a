//! Answers to a click: all about one change, or how two steps are ordered.

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use planwalk_core::Plan;
use planwalk_core::traversal::Reached;
use planwalk_report::{Masking, text};
use planwalk_view::{Chain, Details, PlanLine, WaitDetails};

use crate::Planned;
use crate::locate::Locator;
use crate::picture::Drawn;
use crate::reasons::{Because, Place, action_chain, cbd_chain, path_reasons};

const MAX_WAITS: usize = 12;
const MAX_REASONS: usize = 60;

pub fn details(run: &Planned, drawn: &Drawn, locator: &Locator, index: u32) -> Option<Details> {
    let (plan, cast) = (&run.plan, run.cast());
    let entry = cast.entries.get(index as usize)?;
    let Some(change) = entry.change.map(|id| plan.change(id)) else {
        let why = match entry.address.mode() {
            _ if entry.is_dropped => {
                "is a data source that is no longer wanted. It leaves the state with no step"
            }
            planwalk_core::address::Mode::Data => "is read while planning, so it has no step",
            _ => "is left alone by this kind of run",
        };
        let because =
            Because { text: format!("`{}` {why}.", entry.address), place: Place::of_entry(plan, entry) };
        return Some(Details { action: vec![locator.reason(because)], ..Details::default() });
    };
    let mut details = Details {
        action: locator.reasons(action_chain(plan, change)),
        cbd: locator.reasons(cbd_chain(plan, change)),
        ..Details::default()
    };
    text::change_lines(plan, change, Masking::Masked, &mut |tone, text| {
        details.diff.push(PlanLine { text: text.to_owned(), tone, change: Some(index) })
    });
    for node in cast.things[entry.things.clone()]
        .iter()
        .flat_map(|thing| thing.removal.into_iter().chain(thing.write))
    {
        let (then, earlier) = (drawn.index_of(node)?, Reached::search(&plan.order.graph, [node], Incoming));
        let firsts = drawn.steps_before(plan, then);
        details.more_waits += firsts.len().saturating_sub(MAX_WAITS) as u32;
        for first in firsts.into_iter().take(MAX_WAITS) {
            let reasons = path_reasons(plan, &earlier.way_back(&plan.order.graph, drawn.node(first)?));
            details.waits.push(WaitDetails {
                first,
                then,
                reasons: locator.reasons(reasons.into_iter().take(MAX_REASONS).collect()),
            });
        }
    }
    Some(details)
}

pub fn between(plan: &Plan, drawn: &Drawn, locator: &Locator, a: u32, b: u32) -> Option<Chain> {
    // The drawn order is sorted, so only the lower index can be the earlier one.
    let (first, then) = (drawn.node(a.min(b))?, drawn.node(a.max(b))?);
    let graph = &plan.order.graph;
    let name = |node: NodeIndex| {
        plan.order
            .step(node)
            .map_or("a group of steps".to_owned(), |step| format!("`{}`", plan.step_id(step)))
    };
    let path = plan.order.path(first, then);
    if path.is_empty() {
        let verdict = format!(
            "Nothing orders {} and {}. They may run in either order, or at once.",
            name(first),
            name(then)
        );
        return Some(Chain { verdict, nodes: Vec::new(), reasons: Vec::new() });
    }
    let nodes =
        [first].into_iter().chain(path.iter().filter_map(|edge| Some(graph.edge_endpoints(*edge)?.1)));
    Some(Chain {
        verdict: format!("{} always ends before {} starts.", name(first), name(then)),
        nodes: nodes.filter_map(|node| drawn.index_of(node)).collect(),
        reasons: locator.reasons(path_reasons(plan, &path).into_iter().take(MAX_REASONS).collect()),
    })
}
