//! Planning: decides what happens to each object, and then in which order.

mod change;
pub(crate) mod data;
pub(crate) mod decide;
mod deposed;
mod destroy;
mod doubts;
mod forgetting;
mod given;
mod ignore_changes;
mod imports;
mod managed;
mod merger;
mod moves;
mod orphans;
pub(crate) mod outputs;
mod release;
mod request;
mod secret_ids;
mod triggers;
mod unmatched;
mod validate;
mod walk;

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::{self, Display};
use std::rc::Rc;

pub use change::{Action, Cause, Change, ChangeId, Importing, OutputChange, Reason, Verb};
pub use moves::Move;
use petgraph::graph::{EdgeIndex, NodeIndex};
use planwalk_lang::{Diagnostic, Expr, Value, sentence};
use request::Request;
use rustc_hash::FxHashMap;
pub use secret_ids::SecretIds;

use crate::address::{BlockAddr, InstanceAddr, ModulePath, Pattern};
use crate::config::ItemId;
use crate::eval::{Phase, Setting, Values, World};
use crate::links::Ancestry;
use crate::order::{self, Order, Step};
use crate::provider::{Evidence, ResourceType};
use crate::state::Object;
use crate::traversal::Reached;
use crate::{Config, Failure, Options, PlanMode, Providers, Rules, State};

pub struct Plan {
    pub config: Rc<Config>,
    pub mode: PlanMode,
    pub rules: Rules,
    pub targets: Vec<Pattern>,
    /// Sorted by address. Managed instances with no change are here too.
    pub changes: Vec<Change>,
    pub outputs: Vec<OutputChange>,
    pub order: Order,
    /// The state that the apply starts from: objects moved and imported, data read, flags brought up to date.
    pub prior: State,
    pub moves: Vec<Move>,
    /// The data sources that were read while planning.
    pub reads: Vec<DataRead>,
    /// The data sources that leave the state with no step.
    pub dropped: Vec<InstanceAddr>,
    pub warnings: Vec<Diagnostic>,
    pub secret_ids: SecretIds,
    /// The search for `create_before_destroy` over the configuration's links.
    cbd: Reached,
    ancestry: RefCell<Ancestry>,
    /// Terraform will not apply a refresh-only plan that shows output changes and refreshed nothing.
    /// This is then the state that stays.
    pub(crate) refused: Option<State>,
    /// By item, whether it was evaluated. `--target` leaves some out.
    pub(crate) walked: Vec<bool>,
    pub(crate) setting: Rc<Setting>,
    pub(crate) providers: Providers,
    pub(crate) values: Values,
    /// The arguments of the provider blocks that hold something sensitive.
    secret_settings: Vec<Value>,
    /// What the state said that each data source returned, for the reads that are steps.
    pub(crate) last_results: FxHashMap<InstanceAddr, Value>,
}

#[derive(Clone, Debug)]
pub struct DataRead {
    pub address: InstanceAddr,
    pub item: ItemId,
    pub value: Value,
    /// False where only the remote API could answer. The results in `value` are then unknown.
    pub is_known: bool,
}

pub fn plan(
    config: &Rc<Config>,
    state: &State,
    options: &Options,
    providers: &Providers,
) -> Result<Plan, Failure> {
    let mut evidence = Evidence { is_accepted: !options.given.is_empty(), ..Evidence::default() };
    // A type that no catalogue describes learns attributes from the expressions that miss them.
    let mut plan = loop {
        let request = Request::new(config, state, options, providers, &evidence)?;
        let outcome = walk::walk(&request, state);
        if !evidence.learn(request.setting.blocks.missed.take()) {
            break outcome?;
        }
    };
    let mut warnings = unmatched::warnings(&plan, options);
    warnings.extend(doubts::warnings(&plan));
    plan.warnings.extend(warnings);
    if options.mode == PlanMode::Destroy {
        destroy::delete_everything(&mut plan)?;
    }
    order::attach(plan)
}

impl Plan {
    pub fn change(&self, id: ChangeId) -> &Change {
        &self.changes[id.0 as usize]
    }

    /// Whether Terraform would have anything to report. Dropping a data source does not count.
    pub fn has_changes(&self) -> bool {
        self.changes.iter().any(Change::has_effect) || self.changes_outputs()
    }

    pub fn changes_outputs(&self) -> bool {
        self.outputs.iter().any(|output| output.action != Action::NoOp)
    }

    pub fn change_ids(&self) -> impl Iterator<Item = ChangeId> + use<> {
        (0..self.changes.len() as u32).map(ChangeId)
    }

    /// The change to an instance's current object.
    pub fn find_change(&self, address: &InstanceAddr) -> Option<ChangeId> {
        let at =
            self.changes.binary_search_by(|change| (&change.address, &change.deposed).cmp(&(address, &None)));
        at.ok().map(|at| ChangeId(at as u32))
    }

    /// `delete aws_instance.a[0]`, or `delete aws_instance.a[0] (deposed 1a2b3c4d)`.
    pub fn step_name(&self, step: Step) -> impl Display {
        let change = self.change(step.change);
        fmt::from_fn(move |f| {
            write!(f, "{} {}", step.verb.as_str(), change.address)?;
            change.deposed.iter().try_for_each(|key| write!(f, " (deposed {key})"))
        })
    }

    pub fn step_id(&self, step: Step) -> String {
        sentence!("{}", self.step_name(step))
    }

    pub fn find_step(&self, id: &str) -> Option<NodeIndex> {
        self.order.steps().find(|(_, step)| self.step_id(*step) == id).map(|(node, _)| node)
    }

    /// A side of a change, also marked where the provider copies a secret. Terraform leaves such copies unmarked.
    pub fn with_copies_marked(&self, change: &Change, side: &Value) -> Value {
        change.resource_type.schema.mark_copies(&self.secret_ids.mark(side), &self.secret_settings)
    }

    /// The dependencies that the apply stores with a block's objects.
    pub(crate) fn dependencies_of(&self, item: ItemId) -> Result<Rc<[BlockAddr]>, Diagnostic> {
        self.ancestry.borrow_mut().of(item)
    }

    /// Whether a block is `create_before_destroy`, by its own flag or by inheritance.
    pub fn is_cbd(&self, item: ItemId) -> bool {
        self.cbd.contains(item)
    }

    /// The links that lead from a block to the user that it inherits `create_before_destroy` from.
    /// Empty if it does not inherit the flag.
    pub fn cbd_path(&self, item: ItemId) -> Vec<EdgeIndex> {
        self.cbd.way_back(&self.config.links.graph, item)
    }

    /// The current object of a change's instance, also where the change is to a deposed one.
    pub fn current_object<'a>(&'a self, change: &'a Change) -> Option<&'a Rc<Object>> {
        if change.deposed.is_none() {
            change.stored.as_ref()
        } else {
            self.prior.object(&change.address, None)
        }
    }

    pub fn has_module_instance(&self, path: &ModulePath) -> bool {
        self.values.find_instance(&self.config, path).is_some()
    }

    /// An expression's value in a module instance, as far as the plan knows it.
    pub fn evaluate(&self, module: &ModulePath, expr: &Expr) -> Option<Value> {
        let instance = self.values.find_instance(&self.config, module)?;
        World::new(&self.setting, Phase::Plan, Cow::Borrowed(&self.values))
            .frame(instance)
            .evaluate(expr)
            .ok()
    }

    /// The type of an instance that is configured, or in [`Self::prior`].
    pub fn type_of(&self, address: &InstanceAddr) -> Option<Rc<ResourceType>> {
        let stored = || {
            self.setting
                .blocks
                .type_of(
                    &self.prior.resources.get(&address.resource)?.provider.source,
                    &address.resource.name,
                )
                .ok()
        };
        self.config
            .find_block(&address.block())
            .map(|item| self.setting.blocks.get(item).resource_type.clone())
            .or_else(stored)
    }

    /// The value of any object of [`Self::prior`] or of the state that was planned against.
    pub fn decode(
        &self,
        state: &State,
        address: &InstanceAddr,
        deposed: Option<&planwalk_lang::Str>,
    ) -> Option<Value> {
        let provider = &state.resources.get(&address.resource)?.provider;
        let resource_type = self.setting.blocks.type_of(&provider.source, &address.resource.name).ok()?;
        resource_type.decode(state.object(address, deposed)?, &Default::default()).ok()
    }
}

pub(crate) fn is_targeted(targets: &[Pattern], address: &InstanceAddr) -> bool {
    targets.is_empty() || targets.iter().any(|target| target.contains(address))
}

/// Whether a target names this block, or an instance of it.
pub(crate) fn is_targeted_block(targets: &[Pattern], config: &Config, item: ItemId) -> bool {
    let is_named = |block| targets.iter().any(|target| target.contains_block(&block));
    !targets.is_empty() && config.resource_address(item).is_some_and(is_named)
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.changes.iter().map(|change| (change.address.to_string(), change.action)))
            .finish()
    }
}
