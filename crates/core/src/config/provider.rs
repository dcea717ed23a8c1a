//! `provider` blocks, and which of them serves a resource.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use planwalk_lang::{Content, Diagnostic, Expr, Gather, PathStep, Span, Str};
use rustc_hash::FxHashSet;

use super::definition::Definition;
use super::reader::Reader;
use super::{Config, ItemId, ItemKind, ModuleId, Name, Settings, escape};
use crate::address::ModulePath;
use crate::provider::{ProviderConfigAddr, ProviderSource, builtin};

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
        reader.keep(check_local_name(&traversal.root, reader.header))?;
        Some(Self { local: traversal.root, alias })
    }

    pub(super) fn of_block(definition: &Definition, errors: &mut Vec<Diagnostic>) -> Self {
        Self { local: definition.label(0), alias: Reader::of_own(definition, errors).optional_text("alias") }
    }
}

pub(super) fn check_local_name(name: &str, span: Span) -> Result<(), Diagnostic> {
    if ProviderSource::is_part(name) && !name.contains(char::is_uppercase) {
        return Ok(());
    }
    let detail = format!(
        "\"{name}\" cannot name a provider. Use small letters and digits, with single dashes between."
    );
    Err(Diagnostic::error("Invalid provider name", detail).at(span))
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
        for reserved in ["lifecycle", "locals"] {
            for block in reader.blocks(reserved) {
                reader.error(block.header, "Reserved block", format!("A provider cannot have {reserved}."));
            }
        }
        reader.keep(check_local_name(&name.local, reader.header));
        if let Some(alias) = name.alias.as_ref().filter(|alias| !planwalk_lang::is_identifier(alias)) {
            reader.error(reader.header, "Invalid name", format!("\"{alias}\" cannot be an alias."));
        }
        if let Some(version) = reader.expr("version") {
            super::settings::read_provider_version(&version, &mut reader);
        }
        let mut faults = Vec::new();
        let reader = Reader::of_arguments(&definition, &META_ARGUMENTS, &mut faults);
        if builtin::is_plain(&settings.provider_source(&name.local)) {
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
        let mut spare: BTreeSet<_> = self.item_ids().filter(|id| self.provider(*id).is_some()).gather();
        for item in &self.items {
            if spare.is_empty() {
                break;
            }
            let name = match &item.kind {
                ItemKind::Resource(resource) => &resource.provider,
                ItemKind::Action(action) => &action.provider,
                _ => continue,
            };
            if let Ok((_, Some(block))) = self.resolve_provider(item.module, name) {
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

    /// Each version that a module asks of a provider, once.
    pub(crate) fn version_constraints(&self) -> Vec<(ProviderSource, (Str, Span))> {
        let mut seen = FxHashSet::default();
        let settings = self.modules.iter().map(|module| &module.declarations.settings);
        let all = settings.flat_map(|it| {
            it.provider_versions.iter().map(|(local, wanted)| (it.provider_source(local), wanted.clone()))
        });
        all.filter(|(source, (text, _))| seen.insert((source.clone(), text.clone()))).collect()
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
