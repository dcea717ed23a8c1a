//! `terraform` blocks. Backends and cloud settings load, and are then left alone.

use std::collections::BTreeMap;

use planwalk_lang::{Attribute, Block, Diagnostic, Expr, Span, Str, evaluate_constant};

use super::ProviderName;
use super::provider::check_local_name;
use super::reader::{BlockTypes, Reader};
use super::versions::{is_provider_constraint, meets};
use crate::TERRAFORM_VERSION;
use crate::provider::ProviderSource;

const BLOCKS: BlockTypes =
    &[("required_providers", 0), ("backend", 1), ("cloud", 0), ("provider_meta", 1), ("encryption", 0)];

#[derive(Debug, Default)]
pub struct Settings {
    pub required_providers: BTreeMap<Str, ProviderSource>,
    pub(crate) provider_versions: BTreeMap<Str, (Str, Span)>,
    /// The aliased providers that a caller must pass in.
    pub configuration_aliases: Vec<(ProviderName, Span)>,
    required_versions: Vec<(Str, Span)>,
    /// The kind of `backend`, or `cloud`, and where it is set.
    pub backend: Option<(Str, Span)>,
    pub(crate) provider_meta: BTreeMap<Str, Span>,
    pub(super) encryption: Option<Span>,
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
        for nested in reader.blocks("provider_meta") {
            self.add_provider_meta(&nested, is_override, reader.errors);
        }
        self.encryption = reader.blocks("encryption").first().map(|it| it.header).or(self.encryption);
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
        read_language(&mut reader);
        reader.finish();
    }

    fn add_provider_meta(&mut self, block: &Block, is_override: bool, errors: &mut Vec<Diagnostic>) {
        let mut reader = Reader::of_block(block, &[], errors);
        let name = &block.labels[0].0;
        reader.keep(check_local_name(name, block.header));
        if self.provider_meta.insert(name.clone(), block.header).is_some() && !is_override {
            reader.error(block.header, "Second provider_meta block", "A provider can have only one.");
        }
        for attribute in std::mem::take(&mut reader.attributes) {
            reader.keep(evaluate_constant(&attribute.expr));
        }
    }

    fn require(&mut self, requirement: &Attribute, reader: &mut Reader) {
        let mut source = ProviderSource::implied(&requirement.name);
        let (pairs, mut version) = (requirement.expr.as_map(), None);
        reader.keep(check_local_name(&requirement.name, requirement.name_span));
        if pairs.is_none() {
            version = read_provider_version(&requirement.expr, reader);
        }
        for (key, value) in pairs.iter().flat_map(|pairs| pairs.iter()) {
            match evaluate_constant(key).ok().as_ref().and_then(|key| key.as_str()) {
                Some("version") => {
                    version = strict_text(value, reader).map(|text| provider_version(text, value, reader))
                }
                Some("source") => match strict_text(value, reader).map(|text| text.parse()) {
                    Some(Ok(parsed)) => source = parsed,
                    Some(Err(why)) => reader.error(value.span(), "Invalid provider source", why),
                    None => {}
                },
                Some("configuration_aliases") => {
                    for expr in reader.list_of("configuration_aliases", value) {
                        let alias = ProviderName::read(&expr, reader);
                        if alias.as_ref().is_some_and(|alias| alias.local != requirement.name) {
                            let detail = format!("An alias here starts with {}.", requirement.name);
                            reader.error(expr.span(), "Alias of another provider", detail);
                        }
                        self.configuration_aliases.extend(alias.map(|alias| (alias, expr.span())));
                    }
                }
                _ => {
                    let detail = "A provider requirement has source, version and configuration_aliases.";
                    reader.error(key.span(), "Unexpected argument", detail);
                }
            }
        }
        let fault = match &*source.namespace {
            "-" => Some("A source needs its namespace, such as hashicorp."),
            "builtin" if version.is_some() => Some("A built-in provider has no version."),
            _ => None,
        };
        if let Some(detail) = fault {
            reader.error(requirement.name_span, "Invalid provider requirement", detail);
        }
        self.provider_versions.remove(&requirement.name);
        self.provider_versions.extend(version.map(|version| (requirement.name.clone(), version)));
        self.required_providers.insert(requirement.name.clone(), source);
    }
}

/// Refuses what only converts to a string, too.
fn strict_text(expr: &Expr, reader: &mut Reader) -> Option<Str> {
    let text = reader.keep(evaluate_constant(expr))?.as_str().map(Str::from);
    if text.is_none() {
        reader.error(expr.span(), "Unsuitable value", "It must be a string in quotes.");
    }
    text
}

pub(super) fn read_provider_version(expr: &Expr, reader: &mut Reader) -> Option<(Str, Span)> {
    reader.text(expr).map(|text| provider_version(text, expr, reader))
}

fn provider_version(text: Str, expr: &Expr, reader: &mut Reader) -> (Str, Span) {
    if !is_provider_constraint(&text) {
        reader.error(expr.span(), "Invalid version constraint", "Write it like \">= 5.0, < 7.0\".");
    }
    (text, expr.span())
}

fn read_language(reader: &mut Reader) {
    if let Some(experiments) = reader.take("experiments") {
        reader.error(
            experiments.name_span,
            "Experiments",
            "Only alpha builds of Terraform take experiments.",
        );
    }
    if let Some(edition) = reader.expr("language").filter(|it| it.as_keyword().as_deref() != Some("TF2021")) {
        reader.error(edition.span(), "Unknown language edition", "The only one is TF2021, without quotes.");
    }
}
