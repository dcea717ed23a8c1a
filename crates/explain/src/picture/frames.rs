//! The timeline: the beats of planning, then each step's start and end, with their narration.

use std::collections::BTreeMap;

use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use planwalk_core::address::Mode;
use planwalk_core::apply::StepResult;
use planwalk_core::plan::Verb;
use planwalk_core::{Outcome, Plan};
use planwalk_lang::Sort;
use planwalk_report::text::summary;
use planwalk_view::{Action, Cbd, Event, Frame, HazardKind, Position};
use rustc_hash::FxHashMap;

use super::groups::{self, Grouped};
use super::{Drawn, MAX_HAZARDS};
use crate::locate::Locator;
use crate::reasons::{Because, Place, action_reason, cbd_chain, path_reasons};
use crate::{Moment, Planned};

/// Beyond this many, decisions share a frame.
const MAX_DECISION_FRAMES: usize = 8;
/// How far narration looks along a chain of junctions.
const MAX_JUNCTIONS: usize = 12;

#[derive(Default)]
pub struct Timeline<'a> {
    pub frames: Vec<Frame>,
    /// By entry.
    pub decided_at: Vec<Position>,
    pub read_at: Position,
    pub moved_at: Position,
    pub planned_at: Position,
    /// By node, where its step starts and ends.
    pub spans: Vec<Option<(Position, Position)>>,
    pub results: Vec<Option<&'a StepResult>>,
    /// By hazard, where it strikes.
    pub strikes: FxHashMap<usize, Position>,
}

impl Timeline<'_> {
    pub fn end(&self) -> Position {
        self.frames.len() as Position - 1
    }

    /// Where a step ends, if it has done its work by then.
    pub fn done_at(&self, node: NodeIndex) -> Option<Position> {
        let is_done = |result: &StepResult| {
            matches!(result.outcome, Outcome::Done | Outcome::Unneeded) || result.object.is_some()
        };
        self.spans[node.index()]
            .filter(|_| self.results[node.index()].is_some_and(is_done))
            .map(|(_, end)| end)
    }
}

pub fn timeline<'a>(run: &'a Planned, grouped: &Grouped, drawn: &Drawn, locator: &Locator) -> Timeline<'a> {
    let nodes = run.plan.order.graph.node_count();
    let timeline = Timeline { spans: vec![None; nodes], results: vec![None; nodes], ..Timeline::default() };
    let mut narrator = Narrator { run, plan: &run.plan, locator, timeline };
    narrator.planning(grouped);
    if run.apply_skipped().is_none() {
        run.simulation()
            .applied
            .steps
            .iter()
            .for_each(|result| narrator.timeline.results[result.node.index()] = Some(result));
        run.simulation().moments.iter().for_each(|moment| narrator.moment(moment, drawn));
    }
    narrator.finish();
    narrator.timeline
}

struct Narrator<'a, 'b> {
    run: &'a Planned,
    plan: &'a Plan,
    locator: &'b Locator<'b>,
    timeline: Timeline<'a>,
}

fn plain(text: impl Into<String>) -> Because {
    Because { text: text.into(), place: None }
}

fn and_more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" The same goes for {others} more.") }
}

impl Narrator<'_, '_> {
    fn add(&mut self, event: Event, because: Because) -> Position {
        let location = because.place.and_then(|place| self.locator.place(&place));
        self.timeline.frames.push(Frame { event, narration: because.text, location, hazard: None });
        self.timeline.end()
    }

    fn planning(&mut self, grouped: &Grouped) {
        let (plan, cast) = (self.plan, self.run.cast());
        self.add(
            Event::Begin,
            plain(match self.run.state.objects().count() {
                0 => "Before the run, the state is empty.".to_owned(),
                1 => "Before the run, the state holds 1 entry.".to_owned(),
                count => format!("Before the run, the state holds {count} entries."),
            }),
        );
        if let Some(moved) = plan.moves.first() {
            let text = format!(
                "In the state, `{}` moves to `{}`. The object is not touched.{}",
                moved.from,
                moved.to,
                and_more(plan.moves.len() - 1)
            );
            self.timeline.moved_at =
                self.add(Event::Move, Because { text, place: moved.span.map(Place::Config) });
        }
        if let Some(read) = plan.reads.first() {
            let text =
                format!("`{}` is read while planning.{}", read.address, and_more(plan.reads.len() - 1));
            self.timeline.read_at = self.add(
                Event::ReadData,
                Because { text, place: Some(Place::Config(plan.config.item(read.item).kind.span())) },
            );
        }
        let matched = self.add(
            Event::Match,
            plain("Terraform matches the configured instances with the state, by address alone."),
        );
        self.timeline.decided_at = vec![matched; cast.entries.len()];

        let is_inherited = |entry: &&crate::cast::Entry| groups::cbd(plan, entry) == Cbd::Inherited;
        if let Some(change) = cast.entries.iter().filter(is_inherited).find_map(|entry| entry.change) {
            let because = cbd_chain(plan, plan.change(change)).into_iter().next();
            let others = cast.entries.iter().filter(is_inherited).count() - 1;
            if let Some(it) = because {
                self.add(Event::Spread, Because { text: it.text + &and_more(others), ..it });
            }
        }
        let mut changed: Vec<usize> = (0..cast.entries.len())
            .filter(|at| groups::action(plan, &cast.entries[*at]) != Action::NoOp)
            .collect();
        changed.order_by_key(|at| grouped.groups[grouped.group_of[*at] as usize].rank);
        for together in changed.chunks(changed.len().div_ceil(MAX_DECISION_FRAMES).max(1)) {
            let at = self.decision(together);
            together.iter().for_each(|entry| self.timeline.decided_at[*entry] = at);
        }
        self.timeline.planned_at = self.add(Event::Planned, plain(summary(plan)));
    }

    fn decision(&mut self, together: &[usize]) -> Position {
        let entries = &self.run.cast().entries;
        let first = &entries[together[0]];
        let mut because = first.change.map_or_else(
            || plain(format!("`{}` is a data source that is no longer wanted. It leaves the state with no planned action.", first.address)),
            |id| action_reason(self.plan, self.plan.change(id)),
        );
        let mut others = BTreeMap::new();
        together[1..]
            .iter()
            .for_each(|at| *others.entry(groups::action(self.plan, &entries[*at])).or_default() += 1);
        if !others.is_empty() {
            because.text += &format!(" Also: {}.", groups::tally(&others));
        }
        self.add(Event::Decide, because)
    }

    fn moment(&mut self, moment: &Moment, drawn: &Drawn) {
        let (Some(result), Some(shown)) =
            (self.timeline.results[moment.node.index()], drawn.index_of(moment.node))
        else {
            return;
        };
        if moment.is_end {
            let end = self.add(Event::End(shown), self.ending(moment, result));
            self.timeline.spans[moment.node.index()].iter_mut().for_each(|span| span.1 = end);
            return;
        }
        let start = self.add(Event::Start(shown), self.starting(moment, result));
        self.timeline.spans[moment.node.index()] = Some((start, start));
        self.timeline.strikes.extend(moment.strikes.iter().map(|hazard| (*hazard, start)));
        self.timeline.frames[start as usize].hazard =
            moment.strikes.first().filter(|at| **at < MAX_HAZARDS).map(|at| *at as u32);
    }

    fn subject(&self, result: &StepResult) -> String {
        let change = self.plan.change(result.step.change);
        let is_old = result.step.verb == Verb::Delete
            && (change.deposed.is_some() || change.action == planwalk_core::Action::CreateThenDelete);
        format!("`{}`{}", change.address, if is_old { " (deposed)" } else { "" })
    }

    fn starting(&self, moment: &Moment, result: &StepResult) -> Because {
        let verb = ["Creating", "Reading", "Updating", "Deleting", "Forgetting"][result.step.verb as usize];
        let mut text = format!("{verb} {}.", self.subject(result));
        let graph = &self.plan.order.graph;
        let id = |node: NodeIndex| graph[node].step().map(|step| self.plan.step_id(step)).unwrap_or_default();
        let why = match (self.way_back(moment.node), self.way_on(moment.node)) {
            (Some((earlier, path)), _) => Some((format!(" It waited for `{}`.", id(earlier)), path)),
            (_, Some((later, path))) => Some((format!(" `{}` waits for this.", id(later)), path)),
            _ => None,
        };
        let mut place = self.run.cast().thing_at[moment.node.index()]
            .and_then(|thing| Place::of_entry(self.plan, self.run.cast().entry_of(thing)));
        if let Some((waiting, path)) = why {
            text += &waiting;
            if let Some(reason) = path_reasons(self.plan, &path).into_iter().next() {
                text = format!("{text} {}", reason.text);
                place = reason.place.or(place);
            }
        }
        Because { text, place }
    }

    /// The step whose end let this one start, and the path from there.
    fn way_back(&self, mut node: NodeIndex) -> Option<(NodeIndex, Vec<EdgeIndex>)> {
        let graph = &self.plan.order.graph;
        let mut path = Vec::new();
        while path.len() < MAX_JUNCTIONS {
            let edge = self.run.simulation().released_by[node.index()]?;
            path.insert(0, edge);
            node = graph.edge_endpoints(edge)?.0;
            if graph[node].step().is_some() {
                return Some((node, path));
            }
        }
        None
    }

    /// A step that waits for this one, and the path there.
    fn way_on(&self, node: NodeIndex) -> Option<(NodeIndex, Vec<EdgeIndex>)> {
        let graph = &self.plan.order.graph;
        let mut pending = vec![(node, Vec::new())];
        for _ in 0..MAX_JUNCTIONS {
            let (node, path): (NodeIndex, Vec<EdgeIndex>) = pending.pop()?;
            if !path.is_empty() && graph[node].step().is_some() {
                return Some((node, path));
            }
            pending.extend(
                graph.edges(node).take(3).map(|edge| (edge.target(), [&path[..], &[edge.id()]].concat())),
            );
        }
        None
    }

    fn ending(&self, moment: &Moment, result: &StepResult) -> Because {
        let (subject, verb) = (self.subject(result), result.step.verb);
        let hazard = moment.strikes.first().map(|at| &self.run.hazards()[*at]);
        let done = ["Created", "Read", "Updated", "Deleted", "Forgot"][verb as usize];
        match (result.outcome, hazard) {
            (_, Some(hazard)) if moment.is_refused => {
                plain(format!("Failed to {} {subject}. {}", verb.as_str(), hazard.refusal(self.run)))
            }
            (Outcome::Failed, _) if verb == Verb::Create && result.object.is_some() => {
                plain(format!("Failed to create {subject}. It is left tainted."))
            }
            (Outcome::Failed, _) => {
                plain(format!("Failed to {} {subject}. What waits for it is skipped.", verb.as_str()))
            }
            (Outcome::Unneeded, _) => {
                plain(format!("With all values known, {subject} turns out not to change."))
            }
            (_, Some(hazard)) if hazard.kind == HazardKind::InUse => {
                let holder = &self.run.cast().entry_of(hazard.other).address;
                Because {
                    text: format!("{done} {subject}, while `{holder}` still holds it."),
                    ..hazard.describe(self.run)
                }
            }
            _ if result.deposed.is_some() => {
                plain(format!("{done} {subject}. The old object is deposed until its delete."))
            }
            _ => plain(format!("{done} {subject}.")),
        }
    }

    fn finish(&mut self) {
        let applied = &self.run.simulation().applied;
        let count = |outcome| applied.steps.iter().filter(|result| result.outcome == outcome).count();
        let dropped = self.plan.dropped.first().filter(|address| address.mode() == Mode::Data);
        let error = applied.diagnostics.iter().find(|it| it.severity == planwalk_lang::Severity::Error);
        let because = match (self.run.apply_skipped(), error, dropped) {
            (Some(why), ..) => plain(why),
            (_, Some(error), _) => Because {
                text: format!(
                    "{}. The apply ends with {} failed and {} skipped. The state keeps what was done, and the next plan starts from there.",
                    error.summary,
                    count(Outcome::Failed),
                    count(Outcome::Skipped)
                ),
                place: error.span.map(Place::Config),
            },
            (.., Some(address)) if applied.steps.is_empty() => plain(format!(
                "No step ran, but the apply writes the state, and `{address}` is no longer in it."
            )),
            _ => plain(format!("Apply complete. The state has serial {}.", applied.state.serial)),
        };
        self.add(Event::Finish, because);
    }
}
