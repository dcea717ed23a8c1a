//! Simulates an apply. The result is the same for every schedule that the order allows.

mod steps;

use std::borrow::Cow;
use std::cell::OnceCell;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use planwalk_lang::{Diagnostic, Memo, Severity, Str, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::address::Mode;
use crate::config::{ItemId, ItemKind};
use crate::eval::{Each, InstanceId, Phase, Table, World};
use crate::order::{Node, Step};
use crate::plan::{Action, ChangeId, outputs};
use crate::provider::{Origin, Seed};
use crate::traversal::Reached;
use crate::{Plan, PlanMode, State};

const MAY_BE_INVENTED: &str = "planwalk makes up what only the remote API knows. If such a value is the cause, a real apply may succeed.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The step fails half way, as a provisioner does: a create leaves a tainted object.
    Failed,
    /// The remote API says no, so nothing has changed.
    Refused,
}

#[derive(Debug)]
pub struct Applied {
    pub state: State,
    /// Every step of the order, each after those that it waits for.
    pub steps: Vec<StepResult>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct StepResult {
    pub node: NodeIndex,
    pub step: Step,
    pub outcome: Outcome,
    /// The object that a create, update or read left.
    pub object: Option<Value>,
    /// The key under which a `create_before_destroy` create set the old object aside.
    pub deposed: Option<Str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// An update that turned out to change nothing.
    Unneeded,
    Failed,
    /// Something that it waits for failed.
    Skipped,
}

impl Applied {
    pub fn succeeded(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

struct Applier<'a> {
    plan: &'a Plan,
    world: World<'a>,
    state: State,
    seed: Seed,
    /// For each block in each module instance, its instances as they are known by now, sorted by key.
    expansions: Table<(Vec<Each>, Memo)>,
    set_aside: FxHashMap<ChangeId, Str>,
}

/// `faults` names the steps that fail, as nodes of the plan's order.
pub fn apply(plan: &Plan, faults: &[(NodeIndex, Fault)]) -> Applied {
    if let Some(state) = &plan.refused {
        let detail = "It refreshes nothing, and its output changes need an ordinary plan.";
        let error = Diagnostic::error("Terraform does not apply this refresh-only plan", detail);
        return Applied { state: state.clone(), steps: Vec::new(), diagnostics: vec![error] };
    }
    let faults: FxHashMap<NodeIndex, Fault> = faults.iter().copied().collect();
    let graph = &plan.order.graph;
    let mut applier = Applier::new(plan);
    applier.make_up_unread_results();
    let mut stopped = vec![false; graph.node_count()];
    let (mut steps, inventions) = (Vec::new(), OnceCell::new());
    for &node in &plan.order.sorted {
        let blocked = graph.neighbors_directed(node, Incoming).any(|earlier| stopped[earlier.index()]);
        let mut result = graph[node].step().map(|step| StepResult {
            node,
            step,
            outcome: Outcome::Skipped,
            object: None,
            deposed: None,
        });
        let outcome = match (&graph[node], &mut result) {
            _ if blocked => Ok(()),
            (_, Some(result)) => applier.run_step(result, faults.get(&node).copied()),
            (Node::Item(item), _) => applier.evaluate(*item),
            (Node::Unchanged(change), _) => applier.check_unchanged(*change),
            _ => Ok(()),
        };
        stopped[node.index()] = blocked || outcome.is_err();
        if let Err(error) = outcome {
            let item = match graph[node] {
                Node::Item(item) => Some(item),
                ref other => other.step().and_then(|step| plan.change(step.change).item),
            };
            let is_doubtful = !faults.contains_key(&node)
                && item
                    .is_some_and(|item| inventions.get_or_init(|| users_of_inventions(plan)).contains(item));
            applier.world.diagnostics.push(if is_doubtful { error.hint(MAY_BE_INVENTED) } else { error });
        }
        steps.extend(result);
    }
    applier.finish(steps)
}

/// The items that may see a value which only a real provider knows.
fn users_of_inventions(plan: &Plan) -> Reached {
    let blocks = plan.config.resources().map(|(item, _)| item);
    let real = blocks.filter(|item| plan.setting.blocks.get(*item).resource_type.origin != Origin::BuiltIn);
    Reached::search(&plan.config.links.graph, real, Outgoing)
}

impl<'a> Applier<'a> {
    fn new(plan: &'a Plan) -> Self {
        let seed = plan.prior.seed().derive("apply");
        let mut world = World::new(&plan.setting, Phase::Apply(seed), Cow::Borrowed(&plan.values));
        world.condition_severity = plan.mode.condition_severity();
        Self {
            plan,
            world,
            state: plan.prior.clone(),
            seed,
            expansions: Table::default(),
            set_aside: FxHashMap::default(),
        }
    }

    fn evaluate(&mut self, item: ItemId) -> Result<(), Diagnostic> {
        if self.plan.mode == PlanMode::Destroy || !self.plan.walked[item.index()] {
            return Ok(());
        }
        self.world.evaluate_item(item)?;
        if let ItemKind::Output(output) = &self.plan.config.item(item).kind
            && let Some(value) = self.world.values.named(InstanceId::ROOT, item)
        {
            outputs::store(&mut self.state, output, value);
        }
        Ok(())
    }

    fn finish(mut self, steps: Vec<StepResult>) -> Applied {
        for output in self.plan.outputs.iter().filter(|output| output.action == Action::Delete) {
            self.state.outputs.remove(&output.name);
        }
        if self.plan.mode == PlanMode::Destroy {
            // A data source's entry goes after the objects that depend on it, so it stays if one of those does.
            let managed = self.state.objects().filter(|(address, ..)| address.mode() == Mode::Managed);
            let needed: FxHashSet<_> =
                managed.flat_map(|(.., object)| object.dependencies.iter().cloned()).collect();
            for address in self.plan.dropped.iter().filter(|address| !needed.contains(&address.block())) {
                self.state.remove_instance(address);
            }
        }
        self.state.advance();
        Applied { state: self.state, steps, diagnostics: self.world.diagnostics }
    }
}
