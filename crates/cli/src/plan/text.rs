//! `planwalk plan`: Terraform's text, and then what Terraform leaves unsaid.

use std::io;

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use planwalk_core::order::Step;
use planwalk_core::{Action, Change, Plan};
use planwalk_explain::Planned;
use planwalk_explain::reasons::{action_chain, cbd_chain, path_reasons};
use planwalk_report::{Masking, text};
use planwalk_view::{HazardKind, Tone, When};

use crate::Printer;
use crate::reasons::Citer;
use crate::shell::tone_of;

/// Links of one chain of reasons. `planwalk why` prints more.
const MAX_LINKS: usize = 8;

pub fn print(planned: &Planned, masking: Masking, citer: &Citer, out: &mut Printer) -> io::Result<()> {
    let plan = &planned.plan;
    out.lines(|emit| _ = text::plan_lines(plan, masking, usize::MAX, &mut |_, tone, line| emit(tone, line)))?;
    print_dropped(planned, out)?;
    print_surprises(plan, citer, out)?;
    print_order(plan, citer, out)?;
    print_hazards(planned, citer, out)
}

fn print_dropped(planned: &Planned, out: &mut Printer) -> io::Result<()> {
    if !planned.plan.dropped.is_empty() {
        out.heading("An apply drops these data sources from the state, with no action:")?;
        planned.plan.dropped.iter().try_for_each(|address| out.line(Tone::Plain, &format!("  {address}")))?;
    }
    planned.apply_skipped().map_or(Ok(()), |why| out.heading(why))
}

/// Replacements and reads that are put off. One instance speaks for those of its block that fare alike.
fn print_surprises(plan: &Plan, citer: &Citer, out: &mut Printer) -> io::Result<()> {
    let surprises: Vec<_> =
        plan.changes.iter().filter(|it| it.action.is_replace() || it.action == Action::Read).collect();
    if !surprises.is_empty() {
        out.heading("Why:")?;
    }
    let kind = |change: &Change| (change.item, change.action, change.reason);
    for alike in surprises.chunk_by(|a, b| kind(a) == kind(b) && a.replace_paths == b.replace_paths) {
        let mut chain = action_chain(plan, alike[0]).into_iter().take(MAX_LINKS);
        let others = match alike.len() - 1 {
            0 => String::new(),
            count => format!(" The same goes for {count} more of its block."),
        };
        chain
            .next()
            .map_or(Ok(()), |first| out.line(Tone::Plain, &format!("  {}{others}", citer.sentence(first))))?;
        citer.print(out, 6, chain.chain(cbd_chain(plan, alike[0]).into_iter().take(MAX_LINKS)).collect())?;
    }
    Ok(())
}

/// The earliest wave in which a node can run, and the wait that keeps it from running sooner.
#[derive(Clone, Copy, Default)]
struct Earliest {
    wave: u32,
    /// The last edge of that wait, and the step at its far end.
    held_by: Option<(EdgeIndex, NodeIndex)>,
}

fn earliest(plan: &Plan) -> Vec<Earliest> {
    let graph = &plan.order.graph;
    let mut found = vec![Earliest::default(); graph.node_count()];
    for &node in &plan.order.sorted {
        let candidates = graph.edges_directed(node, Incoming).map(|edge| {
            let Earliest { wave, held_by } = found[edge.source().index()];
            match plan.order.step(edge.source()) {
                Some(_) => Earliest { wave: wave + 1, held_by: Some((edge.id(), edge.source())) },
                None => Earliest { wave, held_by: held_by.map(|(_, step)| (edge.id(), step)) },
            }
        });
        found[node.index()] = candidates.max_by_key(|candidate| candidate.wave).unwrap_or_default();
    }
    found
}

fn print_order(plan: &Plan, citer: &Citer, out: &mut Printer) -> io::Result<()> {
    let earliest = earliest(plan);
    let wave = |node: NodeIndex| earliest[node.index()].wave;
    let mut steps: Vec<_> = plan.order.steps().collect();
    steps.sort_by_key(|&(node, step)| (wave(node), step.change));
    if !steps.is_empty() {
        out.heading("Order, in waves of steps that may run at once:")?;
    }
    let kind = |&(node, step): &(NodeIndex, Step)| {
        (wave(node), step.verb, &plan.change(step.change).address.resource)
    };
    for alike in steps.chunk_by(|a, b| kind(a) == kind(b)) {
        for &(node, step) in alike {
            out.line(tone_of(step.verb), &format!("{:>4}  {}", wave(node) + 1, plan.step_id(step)))?;
        }
        let (last, last_step) = alike[alike.len() - 1];
        let Some((edge, first)) = earliest[last.index()].held_by else { continue };
        let source = |edge: &EdgeIndex| plan.order.graph.edge_endpoints(*edge).map(|(earlier, _)| earlier);
        let back =
            |edge: &EdgeIndex| Some(earliest[source(edge).filter(|&node| node != first)?.index()].held_by?.0);
        let mut path: Vec<_> = std::iter::successors(Some(edge), back).take(2 * MAX_LINKS).collect();
        path.reverse();
        if let Some(step) = plan.order.step(first) {
            let is_shared = alike
                .iter()
                .all(|(node, _)| earliest[node.index()].held_by.is_some_and(|(_, by)| by == first));
            let which = match alike {
                [_] => String::new(),
                _ if is_shared => "each ".to_owned(),
                _ => format!("each after an earlier step, such as {} ", plan.step_id(last_step)),
            };
            out.line(Tone::Plain, &format!("        {which}after {}", plan.step_id(step)))?;
        }
        citer.print(out, 8, path_reasons(plan, &path))?;
    }
    Ok(())
}

fn print_hazards(planned: &Planned, citer: &Citer, out: &mut Printer) -> io::Result<()> {
    let (gaps, warnings): (Vec<_>, Vec<_>) =
        planned.hazards().iter().partition(|hazard| hazard.kind == HazardKind::Gap);
    if !warnings.is_empty() {
        out.heading("Hazards (`planwalk fixes` looks for a way out):")?;
    }
    for hazard in warnings {
        let kind = if hazard.kind == HazardKind::InUse { "in-use" } else { "name-clash" };
        let when = if hazard.when == When::Always { "always" } else { "race" };
        out.line(Tone::Delete, &format!("  ! {kind}, {when}: {}", citer.sentence(hazard.describe(planned))))?;
    }
    if let Some(first) = gaps.first() {
        let others = if gaps.len() > 1 {
            format!(" The same goes for {} more.", gaps.len() - 1)
        } else {
            String::new()
        };
        out.blank()?;
        out.line(Tone::Comment, &format!("Note: {}{others}", first.describe(planned).text))?;
    }
    Ok(())
}
