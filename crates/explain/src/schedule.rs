//! Picks one of the schedules that the order allows, and plays the apply on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::Direction::Incoming;
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use planwalk_core::provider::Seed;
use planwalk_core::{Applied, Fault, Outcome, Plan, apply};
use planwalk_view::{HazardKind, ScheduleOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Planned;

pub struct Simulation {
    pub moments: Vec<Moment>,
    pub applied: Applied,
    /// By node, the wait that was the last to end.
    pub(crate) released_by: Vec<Option<EdgeIndex>>,
}

/// A step starts or ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    pub node: NodeIndex,
    pub is_end: bool,
    /// The hazards, by their place in [`Planned::hazards`], that the step ran into when it started.
    pub strikes: Vec<usize>,
    /// Whether the remote API refused it for that.
    pub is_refused: bool,
}

pub fn simulate(run: &Planned) -> Simulation {
    let (plan, options) = (&run.plan, &run.settings.schedule);
    let mut faults: Vec<_> =
        nodes_named(plan, &options.failing).into_iter().map(|node| (node, Fault::Failed)).collect();
    let mut applied = apply(plan, &faults);
    let mut hazards_at: FxHashMap<NodeIndex, Vec<usize>> = FxHashMap::default();
    for (at, hazard) in run.hazards().iter().enumerate().filter(|(_, hazard)| hazard.kind != HazardKind::Gap)
    {
        hazards_at.entry(hazard.step).or_default().push(at);
    }
    let mut queue = Queue::new(plan, options, &applied);
    let (mut moments, mut running) = (Vec::new(), Vec::<Moment>::new());
    let mut has_ended = vec![false; plan.order.graph.node_count()];
    loop {
        while running.len() < options.parallelism.max(1) as usize
            && let Some(node) = queue.next(running.is_empty())
        {
            let is_open = |at: &usize| run.hazards()[*at].guard.is_none_or(|guard| !has_ended[guard.index()]);
            let strikes: Vec<usize> =
                hazards_at.get(&node).into_iter().flatten().copied().filter(is_open).collect();
            let moment = Moment {
                node,
                is_end: false,
                is_refused: run.settings.api.enforced && !strikes.is_empty(),
                strikes,
            };
            moments.push(moment.clone());
            running.push(moment);
        }
        if running.is_empty() {
            break;
        }
        // Unshuffled, the steps that started together end together, which shows the waves.
        let ending = match options.seed {
            0 => std::mem::take(&mut running),
            seed => vec![running.remove(shuffled(seed, moments.len()) as usize % running.len())],
        };
        for moment in ending {
            if moment.is_refused {
                faults.push((moment.node, Fault::Refused));
            } else if queue.outcomes[moment.node.index()] != Some(Outcome::Failed) {
                has_ended[moment.node.index()] = true;
                queue.release(moment.node);
            }
            moments.push(Moment { is_end: true, ..moment });
        }
    }
    if faults.iter().any(|(_, fault)| *fault == Fault::Refused) {
        applied = apply(plan, &faults);
    }
    Simulation { moments, applied, released_by: queue.released_by }
}

fn nodes_named(plan: &Plan, ids: &[String]) -> Vec<NodeIndex> {
    let ids: FxHashSet<&String> = ids.iter().collect();
    plan.order
        .steps()
        .take_while(|_| !ids.is_empty())
        .filter(|(_, step)| ids.contains(&plan.step_id(*step)))
        .map(|(node, _)| node)
        .collect()
}

fn shuffled(seed: u32, draw: usize) -> u32 {
    Seed(seed.into()).derive(draw).0 as u32
}

/// The steps that are ready to start.
struct Queue<'a> {
    plan: &'a Plan,
    seed: u32,
    held_back: FxHashSet<NodeIndex>,
    outcomes: Vec<Option<Outcome>>,
    waiting_for: Vec<usize>,
    /// Whether it is held back, then its rank, then the node.
    ready: BinaryHeap<Reverse<(bool, u32, NodeIndex)>>,
    started: u32,
    released_by: Vec<Option<EdgeIndex>>,
}

impl<'a> Queue<'a> {
    fn new(plan: &'a Plan, options: &ScheduleOptions, applied: &Applied) -> Self {
        let graph = &plan.order.graph;
        let mut outcomes = vec![None; graph.node_count()];
        applied.steps.iter().for_each(|result| outcomes[result.node.index()] = Some(result.outcome));
        let waiting_for: Vec<usize> =
            graph.node_indices().map(|node| graph.neighbors_directed(node, Incoming).count()).collect();
        let free: Vec<NodeIndex> =
            graph.node_indices().filter(|node| waiting_for[node.index()] == 0).collect();
        let held_back = nodes_named(plan, &options.held_back).into_iter().collect();
        let released_by = vec![None; graph.node_count()];
        let mut queue = Self {
            plan,
            seed: options.seed,
            held_back,
            outcomes,
            waiting_for,
            ready: BinaryHeap::new(),
            started: 0,
            released_by,
        };
        for node in free {
            if !queue.enqueue(node) {
                queue.release(node);
            }
        }
        queue
    }

    /// False for a junction, which takes no time.
    fn enqueue(&mut self, node: NodeIndex) -> bool {
        if self.outcomes[node.index()].is_some_and(|outcome| outcome != Outcome::Skipped) {
            let rank = if self.seed == 0 { self.started } else { shuffled(!self.seed, node.index()) };
            self.ready.push(Reverse((self.held_back.contains(&node), rank, node)));
        }
        self.outcomes[node.index()].is_some()
    }

    fn release(&mut self, ended: NodeIndex) {
        let mut passed = vec![ended];
        while let Some(node) = passed.pop() {
            for edge in self.plan.order.graph.edges(node) {
                let later = edge.target();
                self.waiting_for[later.index()] -= 1;
                if self.waiting_for[later.index()] == 0 {
                    self.released_by[later.index()] = Some(edge.id());
                    if !self.enqueue(later) {
                        passed.push(later);
                    }
                }
            }
        }
    }

    /// A step that is held back starts only when nothing else runs.
    fn next(&mut self, is_idle: bool) -> Option<NodeIndex> {
        let Reverse((is_held, _, node)) = *self.ready.peek()?;
        self.started += 1;
        (is_idle || !is_held).then(|| self.ready.pop()).map(|_| node)
    }
}
