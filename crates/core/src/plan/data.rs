//! Reads a data source while planning, or puts the read off until apply.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::EdgeRef;
use planwalk_lang::{Diagnostic, Marks, Span, Value};
use rustc_hash::FxHashSet;

use super::decide::copy_marks;
use super::managed::check_absent_self;
use super::walk::{Planner, Subject};
use super::{Action, Cause, Change, DataRead, Reason};
use crate::Failure;
use crate::Providers;
use crate::address::{InstanceAddr, Mode};
use crate::config::{Config, ItemId, ItemKind};
use crate::eval::{NOT_KNOWN_YET, PreparedBlock, World};
use crate::links::LinkKind;
use crate::provider::{ReadRequest, Seed};
use crate::traversal::Reached;

impl Planner<'_> {
    pub fn plan_data(&mut self, subject: &Subject) -> Result<Option<Value>, Diagnostic> {
        let Subject { block, address, .. } = subject;
        let config = self.arguments_after_preconditions(subject)?;
        let unread = unread(block, &config);
        let cause = self.pending_dependency(subject);
        let reason = (!config.is_wholly_known())
            .then_some(Reason::ConfigUnknown)
            .or(cause.as_ref().map(|_| Reason::DependencyPending));
        let (stored, previous_address) = (self.stored_value(subject), self.moves.origin_of(address));
        self.last_results.extend(stored.clone().map(|stored| (address.clone(), stored)));
        if reason.is_some() {
            self.has_refreshed |= self.state.remove_instance(address).is_some();
            if self.is_refresh_only() {
                return check_absent_self(subject).map(|()| None);
            }
            self.changes.push(Change {
                reason,
                cause,
                previous_address,
                ..subject.change(Action::Read, None, unread.clone())
            });
            return Ok(Some(unread));
        }

        // The state in a saved plan holds what that very plan read.
        let is_fresh = !self.request.given.is_empty() && !self.request.options.edited_since_given;
        let result =
            stored.clone().filter(|_| is_fresh).map(|stored| copy_marks(&config, stored)).or_else(|| {
                read(&self.world, self.request.providers, block, address, &config, stored.as_ref(), self.seed)
            });
        self.has_refreshed |= result.as_ref().is_some_and(|value| stored.is_none_or(|it| !it.same_as(value)));
        match &result {
            Some(value) => {
                self.state.set_current(address, &block.provider, block.resource_type.encode(value))
            }
            None => self.world.diagnostics.push(unknown_result(address, block)),
        }
        let (is_known, value) = (result.is_some(), result.unwrap_or(unread));
        if block.resource.check.is_some() && !self.is_refresh_only() {
            self.changes.push(Change {
                reason: Some(Reason::CheckNested),
                previous_address,
                ..subject.change(Action::Read, None, value.clone())
            });
        }
        self.reads.push(DataRead {
            address: address.clone(),
            item: block.item,
            value: value.clone(),
            is_known,
        });
        Ok(Some(value))
    }

    /// An error may be only for want of a result that Terraform would have read.
    /// `culprits` are the items that failed, each with the place of its error.
    pub fn failure(&self, mut diagnostics: Vec<Diagnostic>, culprits: &[(ItemId, usize)]) -> Failure {
        let graph = &self.world.config.links.graph;
        let unread_items = self.reads.iter().filter(|read| !read.is_known).map(|read| read.item);
        let users = Reached::search(graph, unread_items, Outgoing);
        for &(item, at) in culprits {
            let error = &mut diagnostics[at];
            if users.contains(item) && error.summary.ends_with(NOT_KNOWN_YET) {
                error.detail =
                    "It depends on a data source that only Terraform can read while planning.".into();
                error.hint = Some("Supply the data source's result, or use a saved plan.".into());
            }
        }
        let used = Reached::search(graph, culprits.iter().map(|(item, _)| *item), Incoming);
        let mut unread = Vec::new();
        for read in self.reads.iter().filter(|read| !read.is_known && used.contains(read.item)) {
            let block = self.world.setting.blocks.get(read.item);
            diagnostics.push(unknown_result(&read.address, block));
            unread.push((read.address.clone(), block.resource.header()));
        }
        Failure { diagnostics, cycle: None, unread }
    }

    /// Nothing is opened, so the results stay unknown.
    pub fn open_ephemeral(&mut self, subject: &Subject) -> Result<Option<Value>, Diagnostic> {
        let config = self.arguments_after_preconditions(subject)?;
        Ok(Some(unread(subject.block, &config).with_marks(Marks::EPHEMERAL)))
    }

    fn arguments_after_preconditions(&mut self, subject: &Subject) -> Result<Value, Diagnostic> {
        self.check_preconditions(subject)?;
        subject.block.evaluate(&subject.frame(&self.world))
    }

    /// An entry that no longer fits its type is just read again.
    fn stored_value(&self, subject: &Subject) -> Option<Value> {
        let object = self.state.object(&subject.address, None)?;
        self.decode(&subject.block.resource_type, &subject.address, object).ok()
    }

    /// A pending change that the read has to wait for. In its own module, only its own instance counts.
    fn pending_dependency(&mut self, subject: &Subject) -> Option<Cause> {
        let config = self.world.config;
        let own = subject.block.item;
        let watched = self.watched.entry(own).or_insert_with(|| watched_items(config, own));
        watched.iter().find_map(|&(item, span)| {
            let at = match &config.item(item).kind {
                ItemKind::ModuleEnd(_, module) => self.pending_leavers.get(module).copied(),
                _ if config.item(item).module == config.item(own).module => {
                    self.expansions.get(subject.instance, item)?.pending
                }
                _ => self.pending.get(&item).copied(),
            };
            Some(Cause { span, instance: Some(self.changes[at?].address.clone()) })
        })
    }
}

/// The managed resources, and the modules, whose changes put a read off; each with the line to blame.
/// Those are the resources that it names, and what `depends_on` names here or on a module around it.
/// All that is further up counts too, unless a data source without conditions names a resource itself.
fn watched_items(config: &Config, data: ItemId) -> Vec<(ItemId, Span)> {
    let graph = &config.links.graph;
    let has_conditions = config.item(data).kind.conditions().next().is_some();
    let is_managed = |item| config.resource(item).is_some_and(|resource| resource.name.mode == Mode::Managed);
    let calls = config
        .lineage(config.item(data).module)
        .filter_map(|id| Some(config.module(id).caller.as_ref()?.start));
    let counts = |user, used, kind| kind == LinkKind::DependsOn || (user == data && is_managed(used));
    let direct = [data].into_iter().chain(calls).flat_map(|user| graph.edges_directed(user, Incoming));
    let mut pending: Vec<(ItemId, Span, bool)> = (direct
        .filter(|edge| has_conditions || counts(edge.target(), edge.source(), edge.weight().kind)))
    .map(|edge| {
        let goes_on = has_conditions || edge.target() != data || config.resource(edge.source()).is_none();
        (edge.source(), edge.weight().span, goes_on)
    })
    .collect();
    let (mut seen, mut watched) = (FxHashSet::default(), Vec::new());
    while let Some((item, span, goes_on)) = pending.pop() {
        if !seen.insert((item, goes_on)) {
            continue;
        }
        if is_managed(item) || matches!(config.item(item).kind, ItemKind::ModuleEnd(..)) {
            watched.push((item, span));
        }
        pending.extend(
            graph.neighbors_directed(item, Incoming).filter(|_| goes_on).map(|used| (used, span, true)),
        );
    }
    watched
}

fn unread(block: &PreparedBlock, config: &Value) -> Value {
    block
        .resource_type
        .mark_sensitive(copy_marks(config, block.resource_type.unread(&config.unmarked_deep())))
}

/// What the data source returns, with its marks, or `None` where that cannot be known.
pub(crate) fn read(
    world: &World,
    providers: &Providers,
    block: &PreparedBlock,
    address: &InstanceAddr,
    config: &Value,
    stored: Option<&Value>,
    seed: Seed,
) -> Option<Value> {
    let value = block.resource_type.read(&ReadRequest {
        address,
        config: &config.unmarked_deep(),
        stored: stored.map(Value::unmarked_deep).as_ref(),
        provider_config: block.provider_config(world),
        providers,
        seed: seed.derive(address),
    })?;
    let is_stored = |stored: &&Value| {
        block.resource_type.origin != crate::provider::Origin::BuiltIn && stored.same_as(&value)
    };
    Some(
        block
            .resource_type
            .mark_sensitive(copy_marks(config, stored.filter(is_stored).cloned().unwrap_or(value))),
    )
}

pub(crate) fn unknown_result(address: &InstanceAddr, block: &PreparedBlock) -> Diagnostic {
    let detail = "Only the remote API knows its result, and the state has none for these arguments. \
                  What uses it counts as not known.";
    Diagnostic::warning(format!("{address} cannot be read here"), detail)
        .at(block.resource.header())
        .hint("Supply its result, or use a saved plan.")
}
