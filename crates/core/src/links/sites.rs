//! Where each kind of item has references, and what they may name there.

use planwalk_lang::{Diagnostic, Span, Traversal};

use super::faults::{check_import_provider, check_passed_provider, check_trigger, missing_aliases};
use super::linker::{Linker, Site};
use super::{Check, LinkKind, Links};
use crate::address::{Key, Mode, ResourceAddr};
use crate::config::{
    ActionBlock, Condition, Config, ItemId, ItemKind, ModuleId, ProviderName, Repetition, Resource, dynamic,
};
use crate::provider::builtin;

pub(super) fn link(config: &Config) -> Result<Links, Vec<Diagnostic>> {
    let mut linker = Linker::new(config);
    linker.links.spare_providers.extend(config.spare_providers().into_iter().map(|item| (item, Vec::new())));
    for item in config.item_ids() {
        linker.link_to_module(item);
        let earlier = linker.errors.len();
        linker.link_references(item);
        if let Some(faults) = linker.links.spare_providers.get_mut(&item) {
            *faults = linker.errors.split_off(earlier);
        }
    }
    linker.link_imports();
    linker.errors.extend(missing_aliases(config));
    if linker.errors.is_empty() { Ok(linker.links) } else { Err(linker.errors) }
}

impl<'a> Linker<'a> {
    fn link_to_module(&mut self, id: ItemId) {
        let item = self.config.item(id);
        if let ItemKind::ModuleStart(call, child) = &item.kind
            && let Some(caller) = &self.config.module(*child).caller
        {
            self.add(id, caller.end, LinkKind::InModule, call.header, Key::None);
        }
        if let Some(caller) = &self.config.module(item.module).caller {
            self.add(caller.start, id, LinkKind::InModule, caller.call.header, Key::None);
            self.add(id, caller.end, LinkKind::ModuleContents, item.kind.span(), Key::None);
        }
    }

    fn link_references(&mut self, user: ItemId) {
        let config = self.config;
        let module = config.item(user).module;
        let site = Site::new(user, module);
        match &config.item(user).kind {
            ItemKind::Variable(variable) => {
                if let Some(caller) = &config.module(module).caller
                    && let Some(argument) = caller.call.arguments.get(&variable.name)
                {
                    self.expr(
                        Site { module: caller.parent, repetition: &caller.call.repetition, ..site },
                        &argument.expr,
                    );
                }
                self.conditions(Site { may_recur: true, ..site }, &variable.validations);
            }
            ItemKind::Local(local) => self.expr(site, &local.expr),
            ItemKind::Output(output) => {
                self.expr(site, &output.expr);
                self.depends_on(site, &output.depends_on);
                self.conditions(site, &output.preconditions);
            }
            ItemKind::Resource(resource) => self.link_resource(site, resource),
            ItemKind::Provider(provider) => {
                self.errors.extend(provider.faults.iter().cloned());
                self.body(site, &provider.arguments(&dynamic::labels))
            }
            ItemKind::Check(check) => self.conditions(site, &check.asserts),
            ItemKind::Action(action) => self.link_action(site, action),
            ItemKind::ModuleEnd(..) => {}
            ItemKind::ModuleStart(call, child) => {
                self.repetition(site, &call.repetition);
                self.depends_on(site, &call.depends_on);
                for (inner, (outer, span)) in &call.providers {
                    let fault = check_passed_provider(config, (module, outer), (*child, inner)).err();
                    self.errors.extend(fault.map(|error| error.at(*span)));
                }
            }
        }
    }

    fn link_resource(&mut self, outside: Site<'a>, resource: &'a Resource) {
        self.repetition(outside, &resource.repetition);
        let site = Site { repetition: &resource.repetition, ..outside };
        self.body(site, &resource.arguments(&dynamic::labels));
        self.depends_on(outside, &resource.depends_on);
        self.conditions(site, &resource.lifecycle.preconditions);
        self.conditions(Site { has_self: true, ..site }, &resource.lifecycle.postconditions);

        let hook = Site { has_self: true, may_recur: true, ..site };
        for argument in resource.provisioners.all.iter().flat_map(|it| &it.arguments) {
            self.expr(hook, &argument.expr);
        }
        for argument in resource.provisioners.connection.iter().flat_map(|it| &it.arguments) {
            self.expr(Site { check: Check::Never, ..hook }, &argument.expr);
        }
        for trigger in &resource.lifecycle.action_triggers {
            // An action that runs afterwards may use the very resource that triggers it.
            let site = Site {
                kind: LinkKind::Action,
                links: trigger.runs_before,
                may_recur: !trigger.runs_before,
                ..site
            };
            trigger.condition.iter().for_each(|condition| self.expr(site, condition));
            trigger.actions.iter().for_each(|action| self.expr(Site { names_actions: true, ..site }, action));
        }
        // What a trigger names is looked for only when an instance is planned.
        let triggered = Site { kind: LinkKind::TriggeredBy, may_recur: true, check: Check::Never, ..site };
        for trigger in &resource.lifecycle.replace_triggered_by {
            self.errors.extend(check_trigger(trigger).err());
            self.expr(triggered, trigger);
        }
        self.link_provider(site, &resource.provider, resource.provider_span);
    }

    fn link_action(&mut self, site: Site<'a>, action: &'a ActionBlock) {
        self.repetition(site, &action.repetition);
        if let Some(block) = &action.config {
            self.body(Site { repetition: &action.repetition, ..site }, &block.body.content(dynamic::labels));
        }
        self.link_provider(site, &action.provider, action.header);
        let settings = &self.config.module(site.module).declarations.settings;
        if builtin::is_plain(&settings.provider_source(&action.provider.local)) {
            let detail = format!("The provider {} has no actions.", action.provider.local);
            self.errors.push(Diagnostic::error("Unknown action type", detail).at(action.header));
        }
    }

    fn link_provider(&mut self, site: Site, name: &ProviderName, span: Span) {
        match self.config.resolve_provider(site.module, name) {
            Ok((_, Some(block))) => self.add(block, site.user, LinkKind::Provider, span, Key::None),
            Ok((_, None)) => {}
            Err(why) => self.errors.push(Diagnostic::error("No such provider", why).at(span)),
        }
    }

    fn link_imports(&mut self) {
        for (at, import) in self.config.root().declarations.imports.iter().enumerate() {
            let target = import.to.block().and_then(|pattern| {
                let (name, _) = pattern.resource.filter(|(name, _)| name.mode == Mode::Managed)?;
                self.config.find_block(&ResourceAddr { module: pattern.module, name }.block())
            });
            let Some(user) = target else {
                let detail = "An import needs a resource block at this address.";
                self.errors.push(Diagnostic::error("Nothing to import into", detail).at(import.to.span));
                continue;
            };
            self.errors.extend(check_import_provider(self.config, import, user).err());
            self.links.imports.entry(user).or_default().push(at);
            let repetition = &import.for_each.clone().map_or(Repetition::Single, Repetition::ForEach);
            let site = Site { kind: LinkKind::Import, repetition, ..Site::new(user, ModuleId::ROOT) };
            import.expressions().for_each(|expr| self.expr(site, expr));
        }
    }

    fn depends_on(&mut self, site: Site, references: &[Traversal]) {
        self.all(Site { kind: LinkKind::DependsOn, may_recur: true, ..site }, references);
    }

    fn repetition(&mut self, site: Site, repetition: &Repetition) {
        if let Some(expr) = repetition.expr() {
            self.expr(site, expr);
        }
    }

    fn conditions(&mut self, site: Site, conditions: &[Condition]) {
        self.all(site, &conditions.iter().flat_map(Condition::references).collect::<Vec<_>>());
    }
}
