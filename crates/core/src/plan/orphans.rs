//! Objects that the configuration no longer asks for: orphans and deposed ones.

use std::rc::Rc;

use planwalk_lang::{Diagnostic, Str};

use super::managed::check_prevent_destroy;
use super::walk::Planner;
use super::{Action, Cause, Change, Reason, is_targeted};
use crate::PlanMode;
use crate::address::{InstanceAddr, Key, Mode, ResourceAddr};
use crate::config::{ItemId, Name, Repetition};
use crate::eval::{InstanceId, PreparedBlock};
use crate::provider::{ProviderConfigAddr, ResourceType};

impl Planner<'_> {
    /// Plans the resources whose blocks are gone.
    pub fn plan_leavers(&mut self, selection: &[bool]) -> Vec<Diagnostic> {
        let config = self.world.config;
        let leavers =
            self.state.resources.keys().filter(|address| config.find_block(&address.block()).is_none());
        let leavers: Vec<ResourceAddr> = leavers.cloned().collect();
        let mut errors: Vec<Diagnostic> =
            leavers.iter().filter_map(|address| self.plan_leaver(address, selection).err()).collect();
        errors.dedup();
        errors
    }

    fn plan_leaver(&mut self, resource: &ResourceAddr, selection: &[bool]) -> Result<(), Diagnostic> {
        let config = self.world.config;
        let module = config.find_module(&resource.module);
        // A target that waits for a whole module brings in what has left that module too.
        let whole_module = module
            .and_then(|id| config.module(id).caller.as_ref())
            .is_some_and(|caller| selection[caller.end.index()]);
        let provider = self.state.resources[resource].provider.clone();
        let first = self.changes.len();
        for (address, deposed) in self.objects_of(resource) {
            if !self.is_in_reach(&address, &deposed, || {
                whole_module || is_targeted(&self.request.targets, &address)
            }) {
                continue;
            }
            if address.mode() == Mode::Data {
                self.drop_data(address);
                continue;
            }
            let block =
                config.find_provider(&provider).ok_or_else(|| provider_is_gone(&provider, resource))?;
            self.world.values.to_mut().leavers_providers.extend(block);
            let resource_type = self.world.setting.blocks.type_of(&provider.source, &resource.name)?;
            let reason =
                self.moves.origin_of(&address).map_or(Reason::NoResourceConfig, |_| Reason::NoMoveTarget);
            let change = self.removal(address, deposed, reason, &provider, &resource_type)?;
            self.changes.extend(change);
        }
        if let Some((module, first)) = module.zip(self.first_change(first, |_| true)) {
            self.pending_leavers.entry(module).or_insert(first);
        }
        Ok(())
    }

    /// Plans what the state holds for a block besides the instances that were just planned.
    pub fn plan_leftovers(
        &mut self,
        block: &PreparedBlock,
        resource: &ResourceAddr,
        wanted: &dyn Fn(&InstanceAddr) -> bool,
    ) -> Result<(), Diagnostic> {
        let instance = self.world.values.find_instance(self.world.config, &resource.module);
        let first = self.changes.len();
        if self.request.targets.is_empty()
            && self.has_no_leftovers(resource, instance.map(|it| (it, block.item)))
        {
            return Ok(());
        }
        for (address, deposed) in self.objects_of(resource) {
            let expansion = instance.and_then(|instance| self.expansions.get(instance, block.item));
            let is_configured =
                expansion.is_some_and(|expansion| expansion.keys.binary_search(&address.key).is_ok());
            let is_wanted = self.is_in_reach(&address, &deposed, || wanted(&address));
            let stays =
                !is_wanted || (self.is_refresh_only() && address.mode() == Mode::Managed && !is_configured);
            if let (true, None, Some(instance), Some(object)) =
                (stays, &deposed, instance, self.state.object(&address, None))
            {
                let value = self.decode(&block.resource_type, &address, object)?;
                self.world.values.to_mut().set_object(instance, block.item, address.key.clone(), value);
            }
            if stays || (is_configured && deposed.is_none()) {
                continue;
            }
            if address.mode() == Mode::Data {
                self.drop_data(address);
                continue;
            }
            let reason = if instance.is_some() {
                reason_for_key(&block.resource.repetition, &address.key)
            } else {
                Reason::NoModule
            };
            if let Some(change) =
                self.removal(address, deposed, reason, &block.provider, &block.resource_type)?
            {
                if self.request.options.mode != PlanMode::Destroy {
                    check_prevent_destroy(&block.resource, &change)?;
                }
                self.changes.push(Change { item: Some(block.item), ..change });
            }
        }
        if let Some(first) = self.first_change(first, |_| true)
            && let Some(expansion) =
                instance.and_then(|instance| self.expansions.get_mut(instance, block.item))
        {
            expansion.pending.get_or_insert(first);
        }
        Ok(())
    }

    /// The usual case: the state has just the configured keys, and nothing deposed.
    fn has_no_leftovers(&self, resource: &ResourceAddr, block: Option<(InstanceId, ItemId)>) -> bool {
        let found = block
            .and_then(|(instance, item)| self.expansions.get(instance, item))
            .zip(self.state.resources.get(resource));
        found.is_some_and(|(expansion, stored)| {
            stored.instances.keys().eq(&expansion.keys)
                && stored.instances.values().all(|it| it.deposed.is_empty())
        })
    }

    /// A deposed object can be deleted although `--target` leaves its block out.
    pub fn plan_untargeted_deposed(&mut self, selection: &[bool]) -> Result<(), Diagnostic> {
        for (item, _) in self.world.config.resources().filter(|(item, _)| !selection[item.index()]) {
            for resource in self.stored.remove(&item).unwrap_or_default() {
                self.plan_leftovers(self.world.setting.blocks.get(item), &resource, &|_| false)?;
            }
        }
        Ok(())
    }

    fn is_in_reach(
        &self,
        address: &InstanceAddr,
        deposed: &Option<Str>,
        if_current: impl Fn() -> bool,
    ) -> bool {
        if deposed.is_some() { self.deposed_in_reach.contains(address) } else { if_current() }
    }

    fn objects_of(&self, resource: &ResourceAddr) -> Vec<(InstanceAddr, Option<Str>)> {
        let instances =
            self.state.resources.get(resource).into_iter().flat_map(|stored| stored.instances.iter());
        instances
            .flat_map(|(key, it)| {
                it.objects().map(|(deposed, _)| (resource.instance(key.clone()), deposed.cloned()))
            })
            .collect()
    }

    fn drop_data(&mut self, address: InstanceAddr) {
        self.state.remove_instance(&address);
        self.has_refreshed = true;
        self.dropped.push(address);
    }

    /// A refresh-only plan removes nothing.
    fn removal(
        &self,
        address: InstanceAddr,
        deposed: Option<Str>,
        reason: Reason,
        provider: &Rc<ProviderConfigAddr>,
        resource_type: &Rc<ResourceType>,
    ) -> Result<Option<Change>, Diagnostic> {
        let Some(object) = self.state.object(&address, deposed.as_ref()).filter(|_| !self.is_refresh_only())
        else {
            return Ok(None);
        };
        let cause = self.forgetting.covering(&address.resource).map(|span| Cause { span, instance: None });
        let action = if cause.is_some() { Action::Forget } else { Action::Delete };
        Ok(Some(Change {
            before: self.decode(resource_type, &address, object)?,
            previous_address: self.moves.origin_of(&address),
            reason: deposed.is_none().then_some(reason),
            deposed,
            cause,
            ..Change::new(address, action, provider, resource_type)
        }))
    }

    /// A `removed` block must not name what is still declared.
    pub fn check_removed(&self) -> Vec<Diagnostic> {
        let config = self.world.config;
        let all = config.modules.iter().flat_map(|module| {
            module.declarations.removed.iter().map(move |it| (it, it.from.under(&module.path)))
        });
        all.filter_map(|(removed, from)| {
            let module = config.find_module(&from.module)?;
            let item = match &from.resource {
                Some((name, _)) => config.module(module).find(&Name::Resource(name.clone()))?,
                None => config.module(module).caller.as_ref()?.start,
            };
            let error = Diagnostic::error(
                "Removed, but still declared",
                format!("The configuration still has {from}."),
            );
            let hint = format!(
                "Delete this block, or the removed block at {}.",
                config.sources.describe(removed.header)
            );
            Some(error.at(config.item(item).kind.span()).hint(hint))
        })
        .collect()
    }
}

fn reason_for_key(repetition: &Repetition, key: &Key) -> Reason {
    match (repetition, key) {
        (Repetition::Count(_), Key::Index(_)) => Reason::CountIndex,
        (Repetition::ForEach(_), Key::Name(_)) => Reason::EachKey,
        _ => Reason::WrongRepetition,
    }
}

pub(super) fn provider_is_gone(provider: &ProviderConfigAddr, resource: &ResourceAddr) -> Diagnostic {
    let detail = format!("{resource} was made by {provider}, and only that configuration can delete it.");
    Diagnostic::error("A provider configuration is gone", detail)
        .hint("Put the provider block back until its objects are deleted.")
}
