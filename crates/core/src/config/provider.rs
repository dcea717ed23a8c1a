//! `provider` blocks, and which of them serves a resource.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use planwalk_lang::{Content, Diagnostic, Expr, Gather, PathStep, Str};

use super::definition::Definition;
use super::reader::Reader;
use super::{Config, ItemId, ItemKind, ModuleId, Name, Settings, escape};
use crate::address::ModulePath;
use crate::provider::{ProviderConfigAddr, ProviderSource};

const META_ARGUMENTS: [&str; 2] = ["alias", "version"];

/// `aws` or `aws.west`, as one module calls it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderName {
    pub local: Str,
    pub alias: Option<Str>,
}

#[derive(Debug)]
pub struct Provider {
    pub name: ProviderName,
    pub definition: Definition,
    /// What is wrong with its arguments. Terraform minds only where the provider is used.
    pub(crate) faults: Vec<Diagnostic>,
}

impl ProviderName {
    /// A type starts with the name of its provider.
    pub fn implied_by(resource_type: &str) -> Self {
        Self { local: resource_type.split('_').next().unwrap_or_default().into(), alias: None }
    }

    pub(super) fn read(expr: &Expr, reader: &mut Reader) -> Option<Self> {
        let traversal = reader.reference(expr)?;
        let alias = match &traversal.steps[..] {
            [] => None,
            [(PathStep::Attr(alias), _)] => Some(alias.clone()),
            _ => {
                reader.error(
                    expr.span(),
                    "Not a provider",
                    "Name a provider, with an alias at most: aws.west.",
                );
                return None;
            }
        };
        Some(Self { local: traversal.root, alias })
    }

    pub(super) fn of_block(definition: &Definition, errors: &mut Vec<Diagnostic>) -> Self {
        Self { local: definition.label(0), alias: Reader::of_own(definition, errors).optional_text("alias") }
    }
}

impl Provider {
    pub(super) fn read(
        name: ProviderName,
        definition: Definition,
        settings: &Settings,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        errors.extend(definition.second_escapes());
        let mut reader = Reader::new(&definition, &[escape::BLOCK], errors);
        for reserved in ["count", "for_each", "depends_on", "source"] {
            if let Some(attribute) = reader.take(reserved) {
                reader.error(
                    attribute.name_span,
                    "Reserved argument",
                    format!("A provider cannot have {reserved}."),
                );
            }
        }
        let mut faults = Vec::new();
        let reader = Reader::of_arguments(&definition, &META_ARGUMENTS, &mut faults);
        // These two are known to have no arguments.
        let source = settings.provider_source(&name.local);
        if ["null", "terraform"].iter().any(|known| source.same_provider(&ProviderSource::implied(known))) {
            reader.finish();
        }
        Self { name, definition, faults }
    }

    /// What the block says to the provider.
    pub fn arguments(&self, block_labels: &dyn Fn(&str) -> Option<usize>) -> Content {
        self.definition.arguments(&META_ARGUMENTS, &[], block_labels)
    }

    pub(super) fn is_empty(&self) -> bool {
        let content = self.arguments(&|_| None);
        content.attributes.is_empty() && content.blocks.is_empty()
    }
}

impl Config {
    /// The configuration that a module means by `name`, and its block if it has one.
    pub(crate) fn resolve_provider(
        &self,
        module: ModuleId,
        name: &ProviderName,
    ) -> Result<(ProviderConfigAddr, Option<ItemId>), String> {
        let here = self.module(module);
        let source = here.declarations.settings.provider_source(&name.local);
        if let Some(caller) = &here.caller
            && let Some((given, _)) = caller.call.providers.get(name)
        {
            return self.resolve_provider(caller.parent, given);
        }
        let block = here.find(&Name::Provider(name.clone()));
        if block.is_none() && name.alias.is_some() {
            return Err(format!("No provider block has this alias, and no module call passes {name} in."));
        }
        match &here.caller {
            Some(caller) if block.is_none() => self.inherit_provider(caller.parent, source),
            _ => Ok((
                ProviderConfigAddr { module: here.path.clone(), source, alias: name.alias.clone() },
                block,
            )),
        }
    }

    /// The provider blocks that no declaration uses. Objects in a state still may.
    pub(crate) fn spare_providers(&self) -> BTreeSet<ItemId> {
        // Which provider serves an action is not worked out, so any may.
        if self.items.iter().any(|item| matches!(item.kind, ItemKind::Action(_))) {
            return BTreeSet::new();
        }
        let mut spare: BTreeSet<_> = self.item_ids().filter(|id| self.provider(*id).is_some()).gather();
        for (id, resource) in self.resources() {
            if spare.is_empty() {
                break;
            }
            if let Ok((_, Some(block))) = self.resolve_provider(self.item(id).module, &resource.provider) {
                spare.remove(&block);
            }
        }
        spare
    }

    /// A default configuration is inherited by its source, whatever each module calls it.
    fn inherit_provider(
        &self,
        module: ModuleId,
        source: ProviderSource,
    ) -> Result<(ProviderConfigAddr, Option<ItemId>), String> {
        for id in self.lineage(module) {
            if let Some(local) = self.module(id).declarations.settings.local_name(&source) {
                return self.resolve_provider(id, &ProviderName { local, alias: None });
            }
        }
        Ok((ProviderConfigAddr { module: ModulePath::default(), source, alias: None }, None))
    }

    /// The block behind a provider that a state names: `Some(None)` for a default that needs no block.
    pub(crate) fn find_provider(&self, address: &ProviderConfigAddr) -> Option<Option<ItemId>> {
        let module = self.module(self.find_module(&address.module)?);
        let name = module
            .declarations
            .settings
            .local_name(&address.source)
            .map(|local| Name::Provider(ProviderName { local, alias: address.alias.clone() }));
        let block = name.and_then(|name| module.find(&name));
        (block.is_some() || (address.module.is_root() && address.alias.is_none())).then_some(block)
    }

    pub fn provider(&self, id: ItemId) -> Option<&Provider> {
        if let ItemKind::Provider(provider) = &self.item(id).kind { Some(provider) } else { None }
    }
}

impl Display for ProviderName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.local)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}
