//! Checks a reference, and turns it into a link.

use planwalk_lang::{Content, Diagnostic, Expr, PathStep, Span, Str, Traversal};
use rustc_hash::FxHashSet;

use super::faults::{check_context, check_depends_on, check_instance_use, check_resource_use, undeclared};
use super::{AttributeUse, Check, Link, LinkKind, Links, Reference, Subject, body};
use crate::address::Key;
use crate::config::{Config, ItemId, ItemKind, ModuleId, Name, Repetition};

pub(super) struct Linker<'a> {
    pub config: &'a Config,
    pub links: Links,
    pub errors: Vec<Diagnostic>,
    made: FxHashSet<(ItemId, ItemId, LinkKind, Key)>,
}

/// Where a reference stands, which decides what it may name.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub user: ItemId,
    pub module: ModuleId,
    pub kind: LinkKind,
    pub repetition: &'a Repetition,
    pub has_self: bool,
    /// Whether the item may name itself here.
    pub may_recur: bool,
    pub names_actions: bool,
    /// Whether a reference here orders anything.
    pub links: bool,
    pub check: Check,
}

impl Site<'_> {
    pub fn new(user: ItemId, module: ModuleId) -> Self {
        Self {
            user,
            module,
            kind: LinkKind::Reference,
            repetition: &Repetition::Single,
            has_self: false,
            may_recur: false,
            names_actions: false,
            links: true,
            check: Check::AtOnce,
        }
    }
}

impl<'a> Linker<'a> {
    pub fn new(config: &'a Config) -> Self {
        let mut links = Links::default();
        for _ in &config.items {
            links.graph.add_node(());
        }
        Self { config, links, errors: Vec::new(), made: FxHashSet::default() }
    }

    pub fn add(&mut self, used: ItemId, user: ItemId, kind: LinkKind, span: Span, key: Key) {
        if self.made.insert((used, user, kind, key.clone())) {
            self.links.graph.add_edge(used, user, Link { kind, span, key });
        }
    }

    pub fn expr(&mut self, site: Site, expr: &Expr) {
        self.all(site, &expr.references());
    }

    pub fn all(&mut self, site: Site, traversals: &[Traversal]) {
        for traversal in traversals {
            if let Err(fault) = self.one(site, traversal) {
                site.check.file(
                    fault.or_at(traversal.span),
                    &mut self.errors,
                    &mut self.links.content_faults,
                );
            }
        }
    }

    pub fn body(&mut self, site: Site, content: &Content) {
        for (traversal, check) in body::references(content, site.check) {
            self.all(Site { check, ..site }, &[traversal]);
        }
    }

    fn one(&mut self, site: Site, traversal: &Traversal) -> Result<(), Diagnostic> {
        let config = self.config;
        let reference = Reference::parse(traversal)?;
        if site.kind == LinkKind::DependsOn {
            check_depends_on(&reference, traversal)?;
        }
        let Subject::Declared(name) = &reference.subject else {
            check_context(&reference.subject, site.repetition, site.has_self)?;
            if matches!(reference.subject, Subject::Own) {
                self.note_attribute(site, site.user, &reference, traversal);
            }
            return Ok(());
        };
        let used =
            config.module(site.module).find(name).ok_or_else(|| undeclared(config, site.module, name))?;
        let (key, attribute) = reference.selection(traversal);
        match &config.item(used).kind {
            ItemKind::ModuleStart(_, child) => {
                check_instance_use(&reference, traversal)?;
                self.refer_to_module(site, *child, attribute, traversal.span);
                return Ok(());
            }
            ItemKind::Resource(resource) => {
                check_instance_use(&reference, traversal)?;
                check_resource_use(config, site.user, resource, &key, attribute.is_some())?;
                self.note_attribute(site, used, &reference, traversal);
            }
            ItemKind::Action(_) if !site.names_actions => {
                let detail = "Only the actions of an action_trigger can name an action.";
                return Err(Diagnostic::error("Not available here", detail));
            }
            _ => {}
        }
        if used != site.user {
            let key = if config.resource(used).is_some() { key } else { Key::None };
            self.refer(site, used, traversal.span, key);
        } else if !site.may_recur {
            let detail = format!("{name} cannot be defined by its own value.");
            self.errors.push(Diagnostic::error("Reference to itself", detail).at(traversal.span));
        }
        Ok(())
    }

    /// A name that is no output, such as the key in `module.a.blue`, stands for the whole module.
    fn refer_to_module(&mut self, site: Site, module: ModuleId, name: Option<&Str>, span: Span) {
        let module = self.config.module(module);
        if let Some(output) = name.and_then(|name| module.find(&Name::Output(name.clone()))) {
            return self.refer(site, output, span, Key::None);
        }
        for part in module.outputs.iter().copied().chain(module.caller.as_ref().map(|it| it.end)) {
            self.refer(site, part, span, Key::None);
        }
    }

    fn refer(&mut self, site: Site, used: ItemId, span: Span, key: Key) {
        if site.links {
            self.add(used, site.user, site.kind, span, key);
        }
    }

    fn note_attribute(&mut self, site: Site, resource: ItemId, reference: &Reference, traversal: &Traversal) {
        let (_, Some(name)) = reference.selection(traversal) else { return };
        let steps = traversal.steps[reference.used..].iter().map(|(step, _)| step.clone());
        self.links.attribute_uses.push(AttributeUse {
            resource,
            name: name.clone(),
            rest: steps.skip_while(|step| matches!(step, PathStep::Index(_))).skip(1).collect(),
            span: traversal.span,
            check: if self.links.spare_providers.contains_key(&site.user) {
                Check::Never
            } else {
                site.check
            },
        });
    }
}
