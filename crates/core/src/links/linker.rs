//! Finds each item's references, checks them, and turns them into links.

use planwalk_lang::{Diagnostic, Expr, PathStep, Span, Traversal};
use rustc_hash::FxHashSet;

use super::body;
use super::faults::{check_context, check_import_provider, check_trigger, undeclared};
use super::{AttributeUse, Link, LinkKind, Links, Reference, Subject};
use crate::address::{Key, Mode, ResourceAddr};
use crate::config::{Condition, Config, ItemId, ItemKind, ModuleId, Name, Repetition, Resource, dynamic};

pub(super) fn link(config: &Config) -> Result<Links, Vec<Diagnostic>> {
    let mut linker =
        Linker { config, links: Links::default(), made: FxHashSet::default(), errors: Vec::new() };
    for _ in &config.items {
        linker.links.graph.add_node(());
    }
    let spare = config.spare_providers();
    for item in config.item_ids() {
        linker.link_to_module(item);
        let earlier = linker.errors.len();
        linker.link_references(item);
        if spare.contains(&item) {
            linker.links.spare_providers.insert(item, linker.errors.split_off(earlier));
        }
    }
    linker.link_imports();
    if linker.errors.is_empty() { Ok(linker.links) } else { Err(linker.errors) }
}

struct Linker<'a> {
    config: &'a Config,
    links: Links,
    made: FxHashSet<(ItemId, ItemId, LinkKind, Key)>,
    errors: Vec<Diagnostic>,
}

/// Where a reference stands, which decides what it may name.
#[derive(Clone, Copy)]
struct Site<'a> {
    user: ItemId,
    module: ModuleId,
    kind: LinkKind,
    repetition: &'a Repetition,
    has_self: bool,
    /// Whether the item may name itself here.
    may_recur: bool,
    /// False in an action, which may use the very resource that triggers it. Its references are only checked.
    links: bool,
}

impl<'a> Linker<'a> {
    fn add(&mut self, used: ItemId, user: ItemId, kind: LinkKind, span: Span, key: Key) {
        if self.made.insert((used, user, kind, key.clone())) {
            self.links.graph.add_edge(used, user, Link { kind, span, key });
        }
    }

    fn refer(&mut self, site: Site, used: ItemId, span: Span, key: Key) {
        if site.links {
            self.add(used, site.user, site.kind, span, key);
        }
    }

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
        let repetition = &Repetition::Single;
        let site = Site {
            user,
            module,
            kind: LinkKind::Reference,
            repetition,
            has_self: false,
            may_recur: false,
            links: true,
        };
        let depends_on = Site { kind: LinkKind::DependsOn, may_recur: true, ..site };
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
                self.all(depends_on, &output.depends_on);
                self.conditions(site, &output.preconditions);
            }
            ItemKind::Resource(resource) => self.link_resource(site, resource),
            ItemKind::Provider(provider) => {
                self.errors.extend(provider.faults.iter().cloned());
                self.all(site, &body::references(&provider.arguments(&dynamic::labels)))
            }
            ItemKind::Check(check) => self.conditions(site, &check.asserts),
            ItemKind::Action(action) => {
                let (repetition, content) = action.parts();
                let site = Site { links: false, ..site };
                self.repetition(site, &repetition);
                self.all(Site { repetition: &repetition, ..site }, &body::references(&content));
            }
            ItemKind::ModuleEnd(..) => {}
            ItemKind::ModuleStart(call, child) => {
                self.repetition(site, &call.repetition);
                self.all(depends_on, &call.depends_on);
                for (inner, (name, span)) in &call.providers {
                    let source = |module: ModuleId, local| {
                        config.module(module).declarations.settings.provider_source(local)
                    };
                    let (wanted, given) = (source(*child, &inner.local), source(module, &name.local));
                    if !wanted.same_provider(&given) {
                        let detail = format!("The module means {wanted} by {inner}, and {name} is {given}.");
                        self.errors.push(Diagnostic::error("Another provider is passed", detail).at(*span));
                    }
                    let missing = config.resolve_provider(module, name).err();
                    self.errors
                        .extend(missing.map(|why| Diagnostic::error("No such provider", why).at(*span)));
                }
            }
        }
    }

    fn link_resource(&mut self, outside: Site<'a>, resource: &'a Resource) {
        self.repetition(outside, &resource.repetition);
        let site = Site { repetition: &resource.repetition, ..outside };
        self.all(site, &body::references(&resource.arguments(&dynamic::labels)));
        self.all(Site { kind: LinkKind::DependsOn, may_recur: true, ..site }, &resource.depends_on);
        self.conditions(site, &resource.lifecycle.preconditions);
        self.conditions(Site { has_self: true, ..site }, &resource.lifecycle.postconditions);
        resource
            .hooks
            .iter()
            .for_each(|hook| self.expr(Site { has_self: true, may_recur: true, ..site }, hook));
        for trigger in &resource.lifecycle.replace_triggered_by {
            self.errors.extend(check_trigger(trigger).err());
            self.expr(Site { kind: LinkKind::TriggeredBy, may_recur: true, ..site }, trigger);
        }
        match self.config.resolve_provider(site.module, &resource.provider) {
            Ok((_, Some(block))) => {
                self.add(block, site.user, LinkKind::Provider, resource.provider_span, Key::None)
            }
            Ok((_, None)) => {}
            Err(why) => {
                self.errors.push(Diagnostic::error("No such provider", why).at(resource.provider_span))
            }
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
            let site = Site {
                user,
                module: ModuleId::ROOT,
                kind: LinkKind::Import,
                repetition,
                has_self: false,
                may_recur: false,
                links: true,
            };
            import.expressions().for_each(|expr| self.expr(site, expr));
        }
    }

    fn expr(&mut self, site: Site, expr: &Expr) {
        self.all(site, &expr.references());
    }

    fn repetition(&mut self, site: Site, repetition: &Repetition) {
        if let Some(expr) = repetition.expr() {
            self.expr(site, expr);
        }
    }

    fn conditions(&mut self, site: Site, conditions: &[Condition]) {
        self.all(site, &conditions.iter().flat_map(Condition::references).collect::<Vec<_>>());
    }

    fn all(&mut self, site: Site, traversals: &[Traversal]) {
        for traversal in traversals {
            let fault = self.one(site, traversal).err();
            self.errors.extend(fault.map(|error| error.or_at(traversal.span)));
        }
    }

    fn one(&mut self, site: Site, traversal: &Traversal) -> Result<(), Diagnostic> {
        let config = self.config;
        let reference = Reference::parse(traversal)?;
        let Subject::Declared(name) = &reference.subject else {
            return check_context(&reference.subject, site.repetition, site.has_self);
        };
        let used =
            config.module(site.module).find(name).ok_or_else(|| undeclared(config, site.module, name))?;
        let (key, attribute) = reference.selection(traversal);
        match &config.item(used).kind {
            ItemKind::ModuleStart(_, child) => {
                let child = config.module(*child);
                let whole =
                    || child.outputs.iter().copied().chain(child.caller.as_ref().map(|it| it.end)).collect();
                let named =
                    |name: &planwalk_lang::Str| child.find(&Name::Output(name.clone())).into_iter().collect();
                let parts: Vec<ItemId> = attribute.map_or_else(whole, named);
                parts.into_iter().for_each(|part| self.refer(site, part, traversal.span, Key::None));
                return Ok(());
            }
            ItemKind::Resource(resource) => {
                self.check_resource_use(site, resource, &key, attribute.is_some())?;
                let steps = traversal.steps[reference.used..].iter().map(|(step, _)| step.clone());
                let rest = steps.skip_while(|step| matches!(step, PathStep::Index(_))).skip(1);
                let named = attribute.map(|name| AttributeUse {
                    user: site.user,
                    resource: used,
                    name: name.clone(),
                    rest: rest.collect(),
                    span: traversal.span,
                });
                self.links.attribute_uses.extend(named);
            }
            _ => {}
        }
        if used != site.user {
            let key = if config.resource(used).is_some() { key } else { Key::None };
            self.refer(site, used, traversal.span, key);
        } else if !site.may_recur {
            return Err(Diagnostic::error(
                "Reference to itself",
                format!("{name} cannot be defined by its own value."),
            ));
        }
        Ok(())
    }

    fn check_resource_use(
        &self,
        site: Site,
        used: &Resource,
        key: &Key,
        names_attribute: bool,
    ) -> Result<(), Diagnostic> {
        let name = &used.name;
        let inside =
            |check: &_| matches!(&self.config.item(site.user).kind, ItemKind::Check(it) if it.name == *check);
        if used.check.as_ref().is_some_and(|check| !inside(check)) {
            return Err(Diagnostic::error(
                "Data source of a check",
                format!("Only its own check block can use {name}."),
            ));
        }
        if site.kind == LinkKind::DependsOn && names_attribute {
            let error = Diagnostic::error("Attribute in depends_on", "depends_on names whole objects.");
            return Err(error.hint(format!("Write {name}{key}.")));
        }
        match (used.repetition.expr(), key) {
            (Some(_), Key::None) if names_attribute => {
                let detail =
                    format!("{name} has count or for_each, so its attributes belong to its instances.");
                Err(Diagnostic::error("Missing instance key", detail)
                    .hint(format!("Pick one first: {name}[…].")))
            }
            (None, Key::Index(_) | Key::Name(_)) => {
                let detail = format!("{name} has neither count nor for_each, so it has no instance {key}.");
                Err(Diagnostic::error("Unexpected instance key", detail))
            }
            _ => Ok(()),
        }
    }
}
