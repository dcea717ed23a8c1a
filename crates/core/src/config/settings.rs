//! `terraform` blocks. Backends and cloud settings load, and are then left alone.

use std::collections::BTreeMap;

use planwalk_lang::{Attribute, Block, Diagnostic, Span, Str, evaluate_constant};

use super::ProviderName;
use super::reader::{BlockTypes, Reader};
use super::versions::meets;
use crate::TERRAFORM_VERSION;
use crate::provider::ProviderSource;

const BLOCKS: BlockTypes =
    &[("required_providers", 0), ("backend", 1), ("cloud", 0), ("provider_meta", 1), ("encryption", 0)];

#[derive(Debug, Default)]
pub struct Settings {
    pub required_providers: BTreeMap<Str, ProviderSource>,
    /// The aliased providers that a caller must pass in.
    pub configuration_aliases: Vec<ProviderName>,
    required_versions: Vec<(Str, Span)>,
    /// The kind of `backend`, or `cloud`, and where it is set.
    pub backend: Option<(Str, Span)>,
    has_required_providers: bool,
}

impl Settings {
    pub(crate) fn provider_source(&self, local: &str) -> ProviderSource {
        self.required_providers.get(local).cloned().unwrap_or_else(|| ProviderSource::implied(local))
    }

    /// Each `required_version` that a release does not meet.
    pub(crate) fn unmet_versions(&self, release: &str) -> impl Iterator<Item = &(Str, Span)> {
        self.required_versions.iter().filter(move |(wanted, _)| meets(wanted, release) == Some(false))
    }

    /// What this module calls a provider, if any name of it leads there.
    pub(crate) fn local_name(&self, source: &ProviderSource) -> Option<Str> {
        let mut names = self.required_providers.keys().chain([&source.name]);
        names.find(|local| self.provider_source(local).same_provider(source)).cloned()
    }

    pub(super) fn add(&mut self, block: &Block, is_override: bool, errors: &mut Vec<Diagnostic>) {
        let mut reader = Reader::of_block(block, BLOCKS, errors);
        if let Some(expr) = reader.expr("required_version")
            && let Some(text) = reader.text(&expr)
        {
            if is_override {
                self.required_versions.clear();
            }
            match meets(&text, TERRAFORM_VERSION) {
                Some(_) => self.required_versions.push((text, expr.span())),
                None => reader.error(
                    expr.span(),
                    "Invalid version constraint",
                    "Write it like \">= 1.5, < 2.0\", with no prerelease.",
                ),
            }
        }
        for nested in reader.blocks("required_providers") {
            if std::mem::replace(&mut self.has_required_providers, true) && !is_override {
                reader.error(nested.header, "Second required_providers block", "A module can have only one.");
            }
            let mut inner = Reader::of_block(&nested, &[], reader.errors);
            for requirement in std::mem::take(&mut inner.attributes) {
                self.require(&requirement, &mut inner);
            }
            inner.finish();
        }
        for nested in
            reader.known_blocks().iter().filter(|nested| matches!(&*nested.kind, "backend" | "cloud"))
        {
            let kind = nested.labels.first().map_or(&nested.kind, |(label, _)| label);
            if self.backend.replace((kind.clone(), nested.header)).is_some() && !is_override {
                reader.error(
                    nested.header,
                    "Second backend",
                    "A module can have one backend or cloud block.",
                );
            }
        }
        reader.take("experiments");
        reader.take("language");
        reader.finish();
    }

    fn require(&mut self, requirement: &Attribute, reader: &mut Reader) {
        let mut source = ProviderSource::implied(&requirement.name);
        let pairs = requirement.expr.as_map();
        if pairs.is_none() {
            reader.text(&requirement.expr);
        }
        for (key, value) in pairs.iter().flat_map(|pairs| pairs.iter()) {
            match evaluate_constant(key).ok().as_ref().and_then(|key| key.as_str()) {
                Some("version") => drop(reader.text(value)),
                Some("source") => match reader.text(value).map(|text| text.parse()) {
                    Some(Ok(parsed)) => source = parsed,
                    Some(Err(why)) => reader.error(value.span(), "Invalid provider source", why),
                    None => {}
                },
                Some("configuration_aliases") => {
                    let aliases = reader.list_of("configuration_aliases", value);
                    self.configuration_aliases
                        .extend(aliases.iter().filter_map(|it| ProviderName::read(it, reader)));
                }
                _ => {
                    let detail = "A provider requirement has source, version and configuration_aliases.";
                    reader.error(key.span(), "Unexpected argument", detail);
                }
            }
        }
        self.required_providers.insert(requirement.name.clone(), source);
    }
}
