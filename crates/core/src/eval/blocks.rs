//! Joins each resource block with its type and its provider.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planwalk_lang::{Diagnostic, Gather, Str, Value, check_steps};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Arguments;
use super::{Frame, World};
use crate::State;
use crate::address::{Mode, ResourceName};
use crate::config::{Config, ItemId, KeyedAddress, ProviderName, Resource};
use crate::links::{AttributeUse, Check, ContentFaults};
use crate::provider::{
    Evidence, Missed, Origin, ProviderConfigAddr, ProviderSource, Providers, ResourceType, Usage, builtin,
};

#[derive(Debug)]
pub(crate) struct Blocks {
    /// By item.
    prepared: Vec<Option<PreparedBlock>>,
    /// Every type of the configuration and the state.
    types: BTreeMap<TypeKey, Result<Rc<ResourceType>, String>>,
    pub missed: RefCell<BTreeSet<Missed>>,
    pub content_faults: ContentFaults,
}

/// The provider's namespace and name, the mode, and the type's name.
type TypeKey = (Str, Str, Mode, Str);

#[derive(Debug)]
pub(crate) struct PreparedBlock {
    pub item: ItemId,
    pub resource: Rc<Resource>,
    pub resource_type: Rc<ResourceType>,
    pub provider: Rc<ProviderConfigAddr>,
    /// `replace_triggered_by`
    pub triggers: Vec<KeyedAddress>,
    provider_block: Option<ItemId>,
    arguments: Arguments,
}

fn type_key(source: &ProviderSource, name: &ResourceName) -> TypeKey {
    (source.namespace.clone(), source.name.clone(), name.mode, name.kind.clone())
}

impl Blocks {
    pub fn prepare(
        config: &Config,
        state: &State,
        providers: &Providers,
        evidence: &Evidence,
    ) -> Result<Self, Vec<Diagnostic>> {
        // Linking has reported the providers that do not resolve.
        let mut known = FxHashMap::default();
        let mut resolve = |module, name: &ProviderName| {
            let found = || {
                config.resolve_provider(module, name).ok().map(|(address, block)| (Rc::new(address), block))
            };
            known.entry((module, name.clone())).or_insert_with(found).clone()
        };
        let resolved: BTreeMap<ItemId, _> = (config.resources())
            .filter_map(|(id, it)| Some((id, (it, resolve(config.item(id).module, &it.provider)?))))
            .gather();
        let mut usages = Usages::default();
        for (resource, (provider, _)) in resolved.values() {
            usages.of(&provider.source, &resource.name).blocks.push(Rc::clone(resource));
        }
        for AttributeUse { resource, name, rest, span, .. } in &config.links.attribute_uses {
            let (resource, (provider, _)) = &resolved[resource];
            usages.of(&provider.source, &resource.name).read_attributes.push((
                name.clone(),
                rest.clone(),
                *span,
            ));
        }
        for (address, resource) in &state.resources {
            let first = resource.instances.values().flat_map(|instance| instance.objects()).next();
            let usage = usages.of(&resource.provider.source, &address.name);
            first.into_iter().for_each(|(_, object)| usage.add_stored(object));
        }
        let constraints = config.version_constraints();
        let types = usages.0.into_iter().map(|(key, (source, mut usage))| {
            let own = constraints.iter().filter(|(other, _)| other.same_provider(&source));
            usage.constraints.extend(own.map(|(_, wanted)| wanted.clone()));
            (key, providers.resource_type(&source, &usage, evidence))
        });
        let mut blocks = Self {
            prepared: config.item_ids().map(|_| None).collect(),
            types: types.gather(),
            missed: RefCell::default(),
            content_faults: config.links.content_faults.clone(),
        };

        let mut errors = Vec::new();
        for (item, (resource, (provider, provider_block))) in resolved {
            let found = blocks.type_of(&provider.source, &resource.name);
            let Ok(resource_type) = found.map_err(|error| errors.push(error.at(resource.header()))) else {
                continue;
            };
            let schema = &resource_type.schema;
            let arguments = Arguments::read(
                resource.arguments(&|name| schema.written_labels(name)),
                resource.header(),
                schema,
                &mut errors,
            );
            let triggers = resource.lifecycle.replace_triggered_by.iter().map(KeyedAddress::read);
            let triggers =
                triggers.filter_map(|read| read.map_err(|error| errors.push(error)).ok()).collect();
            let resource = resource.clone();
            blocks.prepared[item.index()] = Some(PreparedBlock {
                item,
                resource,
                resource_type,
                provider,
                triggers,
                provider_block,
                arguments,
            });
        }
        if errors.is_empty() {
            blocks.check_attributes(config, &mut errors);
        }
        if errors.is_empty() { Ok(blocks) } else { Err(errors) }
    }

    /// What the configuration uses and no catalogue describes.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        // The types of one provider share a warning about its release.
        let mut seen = FxHashSet::default();
        let all = self.types.values().flatten().flat_map(|described| described.warnings.clone());
        all.filter(move |warning| seen.insert((warning.span, warning.summary.clone())))
    }

    /// Remembers an attribute that an expression wanted, if an inferred type may have to learn it.
    pub fn note_missed(&self, object: &Value, attribute: &str) {
        let mut inferred = self.types.values().flatten().filter(|it| it.origin == Origin::Inferred);
        if let Some(fields) = object.fields().filter(|fields| inferred.any(|it| it.schema.describes(fields)))
        {
            self.missed
                .borrow_mut()
                .insert(Missed { among: fields.keys().cloned().collect(), name: attribute.into() });
        }
    }

    pub fn get(&self, item: ItemId) -> &PreparedBlock {
        self.prepared[item.index()].as_ref().expect("the item is a resource")
    }

    pub fn type_of(
        &self,
        source: &ProviderSource,
        name: &ResourceName,
    ) -> Result<Rc<ResourceType>, Diagnostic> {
        let found = self.types.get(&type_key(source, name)).cloned();
        let found = found.unwrap_or_else(|| Err(format!("Nothing declares the type {}.", name.kind)));
        found.map_err(|why| Diagnostic::error("Unknown resource type", why))
    }

    /// Holds the attributes that references and `ignore_changes` name against the built-in types.
    fn check_attributes(&mut self, config: &Config, errors: &mut Vec<Diagnostic>) {
        let uses = config.links.attribute_uses.iter();
        let read = uses.map(|it| (it.resource, &*it.name, &it.rest[..], it.span, it.check));
        let ignored = config.resources().flat_map(|(item, resource)| {
            let paths = resource.lifecycle.ignore_changes.paths.iter();
            paths.filter_map(move |(path, span)| {
                Some((item, path.first()?.name()?, &path[1..], *span, Check::AtOnce))
            })
        });
        for (item, name, rest, span, check) in read.chain(ignored) {
            let described = &self.get(item).resource_type;
            let fault = match described.schema.attributes.get(name) {
                _ if described.origin != Origin::BuiltIn => None,
                Some(attribute) => check_steps(&attribute.ty, rest, span).err(),
                None => Some(described.unknown_attribute(name).at(span)),
            };
            fault.into_iter().for_each(|fault| check.file(fault, errors, &mut self.content_faults));
        }
    }
}

#[derive(Default)]
struct Usages(BTreeMap<TypeKey, (ProviderSource, Usage)>);

impl Usages {
    fn of(&mut self, source: &ProviderSource, name: &ResourceName) -> &mut Usage {
        let empty = || Usage {
            mode: name.mode,
            name: name.kind.clone(),
            blocks: Vec::new(),
            constraints: Vec::new(),
            read_attributes: Vec::new(),
            stored: Vec::new(),
            secrets: BTreeSet::new(),
        };
        &mut self.0.entry(type_key(source, name)).or_insert_with(|| (source.clone(), empty())).1
    }
}

impl PreparedBlock {
    /// One instance's arguments, as an object of the resource's type.
    pub fn evaluate(&self, frame: &Frame) -> Result<Value, Diagnostic> {
        let value = self.arguments.evaluate(&self.resource_type.schema, frame)?;
        if self.resource.name.mode == Mode::Ephemeral {
            return Ok(value);
        }
        let culprit = |test: fn(&Value) -> bool| {
            let argument = value.fields().and_then(|fields| fields.iter().find(|(_, it)| test(it)));
            argument.and_then(|(name, _)| self.arguments.span_of(name)).unwrap_or(self.resource.header())
        };
        if value.deep_marks().ephemeral {
            let detail = "This argument is stored in the state, so it cannot be ephemeral.";
            return Err(Diagnostic::error("Ephemeral value in a resource", detail)
                .at(culprit(|it| it.deep_marks().ephemeral)));
        }
        frame.world.check_finite(&value).map_err(|error| error.at(culprit(Value::has_infinity)))?;
        Ok(value)
    }

    pub fn check_provider_meta(&self, config: &Config) -> Result<(), Diagnostic> {
        let settings = &config.module(config.item(self.item).module).declarations.settings;
        match settings.provider_meta.get(&self.resource.provider.local) {
            Some(header) if builtin::is_plain(&self.provider.source) => {
                Err(Diagnostic::error("Unexpected block", "This provider takes no provider_meta.")
                    .at(*header))
            }
            _ => Ok(()),
        }
    }

    pub fn provider_config<'a>(&self, world: &'a World) -> Option<&'a Value> {
        let block = self.provider_block?;
        world.values.named(*world.values.instances_of(world.config.item(block).module).first()?, block)
    }
}
