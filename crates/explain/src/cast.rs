//! Everything that takes part in a run: its entries, and the real objects behind them.

use std::rc::Rc;

use petgraph::graph::NodeIndex;
use planwalk_core::address::{BlockAddr, InstanceAddr, Mode};
use planwalk_core::config::ItemId;
use planwalk_core::plan::Verb;
use planwalk_core::provider::{Origin, ResourceType};
use planwalk_core::state::Object;
use planwalk_core::{Action, ChangeId, Config, Plan, State};
use planwalk_lang::{PathStep, Sort, Str, Value};

pub struct Cast {
    config: Rc<Config>,
    /// In the order of their addresses.
    pub entries: Vec<Entry>,
    pub things: Vec<Thing>,
    /// By node of the order, the thing that its step acts on.
    pub thing_at: Vec<Option<usize>>,
}

/// An instance or a deposed object: one that the plan changes, reads, drops or leaves alone.
pub struct Entry {
    pub address: InstanceAddr,
    pub deposed: Option<Str>,
    pub change: Option<ChangeId>,
    pub item: Option<ItemId>,
    /// Its object in the state that the apply starts from.
    pub stored: Option<Rc<Object>>,
    /// A data source that leaves the state.
    pub is_dropped: bool,
    pub resource_type: Option<Rc<ResourceType>>,
    /// A replacement has two things, the old one first.
    pub things: std::ops::Range<usize>,
}

pub struct Thing {
    pub entry: usize,
    /// `None` if it does not exist yet.
    pub before: Option<Value>,
    /// What its create, update or read is planned to make of it.
    pub planned: Option<Value>,
    pub write: Option<NodeIndex>,
    /// Its delete or forget.
    pub removal: Option<NodeIndex>,
    /// As the state has them.
    pub dependencies: Rc<[BlockAddr]>,
}

impl Cast {
    pub fn new(plan: &Plan, state: &State) -> Self {
        let mut cast = Self {
            config: plan.config.clone(),
            entries: entries(plan),
            things: Vec::with_capacity(2 * plan.changes.len()),
            thing_at: vec![None; plan.order.graph.node_count()],
        };
        let nothing: Rc<[BlockAddr]> = Rc::default();
        let mut nodes = vec![[None; 2]; plan.changes.len()];
        plan.order.steps().for_each(|(node, step)| {
            nodes[step.change.0 as usize][usize::from(step.verb.removes())] = Some(node)
        });
        for (at, entry) in cast.entries.iter_mut().enumerate() {
            let change = entry.change.map(|id| plan.change(id));
            let [write, removal] = entry.change.map_or([None; 2], |id| nodes[id.0 as usize]);
            let stored = || {
                [&plan.prior, state]
                    .into_iter()
                    .find_map(|state| plan.decode(state, &entry.address, entry.deposed.as_ref()))
            };
            let read = || {
                plan.reads
                    .binary_search_by(|read| read.address.cmp(&entry.address))
                    .ok()
                    .map(|at| plan.reads[at].value.clone())
            };
            let before = change
                .map_or_else(|| read().or_else(stored), |change| Some(change.before.clone()))
                .filter(|value| !value.is_null());
            let planned = change
                .filter(|change| change.action != Action::NoOp && !change.after.is_null())
                .map(|change| change.after.clone());
            let dependencies =
                entry.stored.as_ref().map_or_else(|| nothing.clone(), |it| it.dependencies.clone());
            let first = cast.things.len();
            let thing = Thing { entry: at, before, planned, write, removal, dependencies };
            if change.is_some_and(|change| change.action.is_replace()) {
                let new = Thing {
                    entry: at,
                    before: None,
                    planned: thing.planned.clone(),
                    write,
                    removal: None,
                    dependencies: nothing.clone(),
                };
                cast.things.extend([Thing { planned: None, write: None, ..thing }, new]);
            } else {
                cast.things.push(thing);
            }
            entry.things = first..cast.things.len();
        }
        for (at, thing) in cast.things.iter().enumerate() {
            thing.write.iter().chain(&thing.removal).for_each(|node| cast.thing_at[node.index()] = Some(at));
        }
        cast
    }

    /// Whether the API may have put a value in this attribute, as a role lists the policies attached to it.
    pub fn may_echo(&self, thing: usize, name: &str) -> bool {
        let entry = self.entry_of(thing);
        let Some(kind) = entry.resource_type.as_ref().filter(|it| it.origin == Origin::Catalog) else {
            return false;
        };
        let is_computed = kind.schema.attributes.get(name).is_some_and(|it| it.computed.is_some())
            || kind.schema.blocks.get(name).is_some_and(|it| it.computed);
        let ignored =
            entry.item.and_then(|item| self.config.resource(item)).map(|it| &it.lifecycle.ignore_changes);
        is_computed
            || ignored.is_some_and(|it| {
                it.all || it.paths.iter().any(|(path, _)| path.first().and_then(PathStep::name) == Some(name))
            })
    }

    pub fn entry_of(&self, thing: usize) -> &Entry {
        &self.entries[self.things[thing].entry]
    }

    /// The things that exist in the world outside, unlike data sources.
    pub fn managed(&self) -> impl Iterator<Item = (usize, &Thing)> {
        self.things
            .iter()
            .enumerate()
            .filter(|(_, thing)| self.entries[thing.entry].address.mode() == Mode::Managed)
    }

    /// The step that ends a thing. Forgetting it does not.
    pub fn delete_of(&self, plan: &Plan, thing: usize) -> Option<NodeIndex> {
        self.things[thing]
            .removal
            .filter(|&node| plan.order.step(node).is_some_and(|step| step.verb == Verb::Delete))
    }
}

fn entries(plan: &Plan) -> Vec<Entry> {
    let other = |address: &InstanceAddr, deposed: Option<&Str>, is_dropped| Entry {
        address: address.clone(),
        deposed: deposed.cloned(),
        change: None,
        item: plan.config.find_block(&address.block()),
        stored: plan.prior.object(address, deposed).cloned(),
        is_dropped,
        resource_type: plan.type_of(address),
        things: 0..0,
    };
    let changed = plan.change_ids().zip(&plan.changes).map(|(id, change)| Entry {
        address: change.address.clone(),
        deposed: change.deposed.clone(),
        change: Some(id),
        item: change.item,
        stored: change.stored.clone(),
        is_dropped: false,
        resource_type: Some(change.resource_type.clone()),
        things: 0..0,
    });
    let mut entries: Vec<Entry> = changed.collect();
    let planned = entries.len();
    entries.extend(plan.dropped.iter().map(|address| other(address, None, true)));
    entries.extend(plan.reads.iter().map(|read| other(&read.address, None, false)));
    // Only these plans can leave a managed object without a change.
    if !plan.targets.is_empty() || plan.mode == planwalk_core::PlanMode::RefreshOnly {
        entries.extend(plan.prior.objects().map(|(address, deposed, _)| other(&address, deposed, false)));
    }
    if entries.len() > planned {
        entries.order_by(|a, b| (&a.address, &a.deposed).cmp(&(&b.address, &b.deposed)));
        entries.dedup_by(|later, first| later.address == first.address && later.deposed == first.deposed);
    }
    entries
}
