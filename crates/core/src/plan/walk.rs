//! Visits every declaration after those that it uses, and plans each resource's instances.

use std::borrow::Cow;
use std::ops::Range;

use petgraph::Direction::Incoming;
use planwalk_lang::{Diagnostic, Memo, Sort, Span, Value, json};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forgetting::Forgetting;
use super::imports::ImportRequest;
use super::merger::Merger;
use super::moves::{self, Moves};
use super::request::Request;
use super::{Action, Change, DataRead, Plan, is_targeted, is_targeted_block, validate};
use crate::Failure;
use crate::address::{InstanceAddr, Key, Mode, ResourceAddr};
use crate::config::{ItemId, ModuleId};
use crate::eval::{Each, Frame, InstanceId, Phase, PreparedBlock, Table, Values, World};
use crate::links::Ancestry;
use crate::order::Order;
use crate::provider::{ResourceType, Seed};
use crate::state::Object;
use crate::traversal::Reached;
use crate::{PlanMode, State};

pub(super) struct Planner<'a> {
    pub request: &'a Request<'a>,
    pub world: World<'a>,
    pub state: State,
    pub seed: Seed,
    pub moves: Moves,
    pub cbd: Reached,
    pub ancestry: Ancestry,
    pub imports: FxHashMap<InstanceAddr, ImportRequest>,
    pub secret_ids: super::SecretIds,
    pub deposed_in_reach: FxHashSet<InstanceAddr>,
    /// Whether planning changed a stored flag, output or data source.
    pub has_refreshed: bool,
    pub changes: Vec<Change>,
    pub reads: Vec<DataRead>,
    pub dropped: Vec<InstanceAddr>,
    pub expansions: Table<Expansion>,
    /// For each block, its first change that is not a no-op.
    pub pending: FxHashMap<ItemId, usize>,
    /// For each module, the first change to a block that has left it.
    pub pending_leavers: FxHashMap<ModuleId, usize>,
    /// For each data source, the items whose changes put its read off.
    pub watched: FxHashMap<ItemId, Vec<(ItemId, Span)>>,
    pub last_results: FxHashMap<InstanceAddr, Value>,
    /// The resources of the state, by their block.
    pub stored: FxHashMap<ItemId, Vec<ResourceAddr>>,
    pub merger: Merger,
    pub forgetting: Forgetting,
    reader: json::Reader,
}

/// What became of one block in one module instance.
pub(super) struct Expansion {
    /// Sorted.
    pub keys: Vec<Key>,
    /// The changes of its configured instances, in the order of their keys.
    pub changes: Range<usize>,
    /// Its first change that is not a no-op, and its first update or replacement.
    pub pending: Option<usize>,
    pub updated: Option<usize>,
}

/// One configured instance.
pub(super) struct Subject<'a> {
    pub block: &'a PreparedBlock,
    pub instance: InstanceId,
    pub each: &'a Each,
    pub memo: &'a Memo,
    pub address: InstanceAddr,
}

/// The plan, still without its order.
pub(super) fn walk(request: &Request, state: &State) -> Result<Plan, Failure> {
    let config = &*request.setting.config;
    let selection = request.selection(state);
    let mut planner = Planner::new(request, state, &selection)
        .map_err(|errors| validate::add_errors(&request.setting, errors.into()))?;
    let mut errors = planner.plan_leavers(&selection);
    let mut failed = vec![false; config.items.len()];
    let mut evaluated = failed.clone();
    let mut culprits = Vec::new();
    for &item in config.links.sorted.iter().filter(|item| selection[item.index()]) {
        let blocked = config.links.graph.neighbors_directed(item, Incoming).any(|used| failed[used.index()]);
        let outcome = if blocked { Ok(false) } else { planner.visit(item) };
        failed[item.index()] = blocked || outcome.is_err();
        evaluated[item.index()] = outcome.unwrap_or_else(|error| {
            culprits.push((item, errors.len()));
            errors.push(error);
            true
        });
        if planner.world.budget.is_exceeded() {
            break;
        }
    }
    if errors.is_empty() {
        errors.extend(planner.plan_untargeted_deposed(&selection).err());
        errors.extend(
            planner.check_moves().into_iter().chain(planner.check_removed()).chain(planner.unused_imports()),
        );
    }
    if errors.is_empty() {
        return validate::confirm(planner.finish(selection, state), &evaluated);
    }
    let failure = planner.failure(errors, &culprits);
    // Validation has a budget of its own, and would only spend that too.
    Err(if planner.world.budget.is_exceeded() {
        failure
    } else {
        validate::add_errors(&request.setting, failure)
    })
}

impl<'a> Planner<'a> {
    fn new(request: &'a Request<'a>, state: &State, selection: &[bool]) -> Result<Self, Vec<Diagnostic>> {
        let config = &*request.setting.config;
        let mut world = World::new(&request.setting, Phase::Plan, Cow::Owned(Values::new(config)));
        world.diagnostics.clone_from(&request.warnings);
        world.condition_severity = request.options.mode.condition_severity();
        let seed = state.seed();
        let mut state = state.clone();
        // A failed apply can leave a resource with no instance.
        state.resources.retain(|_, resource| !resource.instances.is_empty());
        let moves =
            moves::carry_out(request, &mut state, &mut world.diagnostics).map_err(|error| vec![error])?;
        let mut stored: FxHashMap<ItemId, Vec<ResourceAddr>> = FxHashMap::default();
        let mut leavers: FxHashMap<ModuleId, Vec<_>> = FxHashMap::default();
        for address in state.resources.keys() {
            let block = address.block();
            match config.find_block(&block) {
                Some(item) => stored.entry(item).or_default().push(address.clone()),
                None => {
                    if let Some(module) = config.find_module(&address.module) {
                        leavers.entry(module).or_default().push(block);
                    }
                }
            }
        }
        let stored_count = state.resources.values().map(|resource| resource.instances.len()).sum();
        Ok(Self {
            request,
            world,
            deposed_in_reach: super::deposed::in_reach(&state, &request.targets),
            state,
            seed,
            moves,
            cbd: request.spread_cbd(selection),
            ancestry: Ancestry::for_planning(&request.setting.config, request.options.mode, leavers),
            imports: FxHashMap::default(),
            secret_ids: Default::default(),
            has_refreshed: false,
            changes: Vec::with_capacity(stored_count),
            reads: Vec::new(),
            dropped: Vec::new(),
            expansions: Table::default(),
            pending: FxHashMap::default(),
            pending_leavers: FxHashMap::default(),
            watched: FxHashMap::default(),
            last_results: FxHashMap::default(),
            stored,
            merger: Merger::default(),
            forgetting: Forgetting::new(config),
            reader: json::Reader::default(),
        })
    }

    /// Whether the item's expressions were evaluated.
    fn visit(&mut self, item: ItemId) -> Result<bool, Diagnostic> {
        if self.world.config.resource(item).is_none() {
            self.world.evaluate_item(item)?;
            return Ok(!self.world.instances_around(item).is_empty());
        }
        let block = self.world.setting.blocks.get(item);
        // A block that a target only depends on is planned whole.
        let request = self.request;
        let targets = if is_targeted_block(&request.targets, self.world.config, item) {
            &request.targets[..]
        } else {
            &[]
        };
        self.read_imports(block)?;
        let first_change = self.changes.len();
        let mut evaluated = false;
        for instance in self.world.instances_around(item) {
            evaluated |= self.plan_instances(block, instance, &|address| is_targeted(targets, address))?;
        }
        for address in self.stored.remove(&item).unwrap_or_default() {
            // What is left in a module instance that is gone is planned whatever the targets say.
            let has_module = self.world.values.find_instance(self.world.config, &address.module).is_some();
            self.plan_leftovers(block, &address, &|address| !has_module || is_targeted(targets, address))?;
        }
        self.pending
            .extend(self.first_change(first_change, |action| action != Action::NoOp).map(|at| (item, at)));
        Ok(evaluated && !self.is_refresh_only() && !block.resource.has_hooks())
    }

    fn plan_instances(
        &mut self,
        block: &PreparedBlock,
        instance: InstanceId,
        wanted: &dyn Fn(&InstanceAddr) -> bool,
    ) -> Result<bool, Diagnostic> {
        let all = self.world.expand_resource(instance, &block.resource.repetition)?;
        let module = self.world.values.instance(instance).path.clone();
        let resource = ResourceAddr { module, name: block.resource.name.clone() };
        let (first, memo) = (self.changes.len(), Memo::default());
        let mut evaluated = false;
        for each in &all {
            let subject =
                Subject { block, instance, each, memo: &memo, address: resource.instance(each.key.clone()) };
            if !wanted(&subject.address) {
                self.imports.remove(&subject.address);
                continue;
            }
            if !evaluated {
                block.check_provider_meta(self.world.config)?;
            }
            evaluated = true;
            let value = match resource.name.mode {
                Mode::Managed => self.plan_managed(&subject),
                Mode::Data => self.plan_data(&subject),
                Mode::Ephemeral => self.open_ephemeral(&subject),
            };
            if let Some(value) = value.map_err(|error| subject.blame(error))? {
                let outcome = Frame { own: Some(&value), ..subject.frame(&self.world) }
                    .check_postconditions(&block.resource.lifecycle.postconditions);
                self.world.report(outcome.map_err(|error| subject.blame(error)))?;
                self.world.values.to_mut().set_object(instance, block.item, each.key.clone(), value);
            }
        }
        let expansion = Expansion {
            keys: all.into_iter().map(|each| each.key).collect(),
            changes: first..self.changes.len(),
            pending: self.first_change(first, |action| action != Action::NoOp),
            updated: self.first_change(first, |action| action == Action::Update || action.is_replace()),
        };
        self.expansions.insert(instance, block.item, expansion);
        Ok(evaluated)
    }

    pub fn check_preconditions(&mut self, subject: &Subject) -> Result<(), Diagnostic> {
        let outcome =
            subject.frame(&self.world).check_preconditions(&subject.block.resource.lifecycle.preconditions);
        self.world.report(outcome)
    }

    /// The delete of a deposed object does not count as a change of its resource.
    pub fn first_change(&self, from: usize, counts: impl Fn(Action) -> bool) -> Option<usize> {
        (from..self.changes.len())
            .find(|&at| self.changes[at].deposed.is_none() && counts(self.changes[at].action))
    }

    pub fn is_refresh_only(&self) -> bool {
        self.request.options.mode == PlanMode::RefreshOnly
    }

    pub fn decode(
        &self,
        resource_type: &ResourceType,
        address: &InstanceAddr,
        object: &Object,
    ) -> Result<Value, Diagnostic> {
        resource_type.decode(object, &self.reader).map_err(|why| misfit(address, &why))
    }

    fn attach_stored_objects(&mut self) {
        for own in self.changes.chunk_by_mut(|a, b| a.address.resource == b.address.resource) {
            let Some(resource) = self.state.resources.get(&own[0].address.resource) else { continue };
            for change in own {
                let instance = resource.instances.get(&change.address.key);
                change.stored = instance.and_then(|it| it.object(change.deposed.as_ref())).cloned();
            }
        }
    }

    fn finish(mut self, walked: Vec<bool>, original: &State) -> Plan {
        let outputs = self.plan_outputs(&walked);
        let is_refused = self.is_refresh_only()
            && !self.has_refreshed
            && outputs.iter().any(|it| it.action != Action::NoOp);
        self.changes.order_by(|a, b| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed)));
        self.attach_stored_objects();
        self.reads.order_by(|a, b| a.address.cmp(&b.address));
        self.dropped.order();
        let Request { setting, options, providers, targets, .. } = self.request;
        Plan {
            config: setting.config.clone(),
            mode: options.mode,
            rules: options.rules,
            targets: targets.clone(),
            changes: self.changes,
            outputs,
            order: Order::default(),
            prior: self.state,
            moves: self.moves.into_sorted(),
            reads: self.reads,
            dropped: self.dropped,
            warnings: self.world.diagnostics,
            secret_ids: self.secret_ids,
            cbd: self.cbd,
            ancestry: self.ancestry.for_applying().into(),
            walked,
            refused: is_refused.then(|| original.clone()),
            setting: setting.clone(),
            providers: (*providers).clone(),
            secret_settings: self.world.values.secret_settings(&setting.config),
            values: self.world.values.into_owned(),
            last_results: self.last_results,
        }
    }
}

pub(super) fn misfit(address: &InstanceAddr, why: &str) -> Diagnostic {
    Diagnostic::error("An object in the state does not fit its type", format!("{address}: {why}."))
}

impl Subject<'_> {
    pub fn frame<'a>(&'a self, world: &'a World) -> Frame<'a> {
        world.instance_frame(self.instance, self.each, self.memo)
    }

    /// A change to fill in.
    pub fn change(&self, action: Action, before: Option<Value>, after: Value) -> Change {
        let PreparedBlock { item, provider, resource_type, .. } = self.block;
        let change = Change::new(self.address.clone(), action, provider, resource_type);
        Change { item: Some(*item), before: before.unwrap_or(change.before), after, ..change }
    }

    /// Names the instance, where its line alone does not.
    fn blame(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if self.each.key != Key::None || !self.address.module().is_root() {
            diagnostic.detail = format!("{} (In {}.)", diagnostic.detail, self.address);
        }
        diagnostic.or_at(self.block.resource.header())
    }
}
