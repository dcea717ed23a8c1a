//! The state: the objects that exist, as a `terraform.tfstate` of format 4 records them.

mod error;
mod read;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

pub use error::StateError;
use planwalk_lang::{PathStep, Str, Value};
pub use read::offset_in;

use crate::address::{BlockAddr, InstanceAddr, KeyMap, ResourceAddr};
use crate::provider::{ProviderConfigAddr, Seed};

const FORMAT_VERSION: u64 = 4;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub serial: u64,
    /// Empty before the first apply.
    pub lineage: String,
    pub outputs: BTreeMap<Str, Output>,
    pub resources: BTreeMap<ResourceAddr, Resource>,
    /// Carried along unread.
    pub check_results: Option<Json>,
}

/// JSON kept as text: only a resource type's schema gives attributes their meaning.
pub type Json = Str;

#[derive(Clone, Debug)]
pub struct Output {
    pub value: Value,
    pub sensitive: bool,
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub provider: Rc<ProviderConfigAddr>,
    pub instances: KeyMap<Instance>,
}

/// The states before, during and after a run share the objects that it leaves alone.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub current: Option<Rc<Object>>,
    pub deposed: BTreeMap<Str, Rc<Object>>,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// [`crate::provider::ResourceType::decode`] turns these into a value.
    pub attributes: Json,
    pub sensitive_paths: Vec<Vec<PathStep>>,
    pub tainted: bool,
    pub create_before_destroy: bool,
    /// Sorted. Objects with equal lists share one.
    pub dependencies: Rc<[BlockAddr]>,
    pub schema_version: u64,
    pub identity_schema_version: u64,
    pub identity: Option<Json>,
    pub private: Option<Json>,
    pub place: Place,
}

/// Where an object stands in the text that it was read from, as byte ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub attributes: Option<Range<u32>>,
    pub dependencies: Option<Range<u32>>,
    pub create_before_destroy: Option<Range<u32>>,
}

/// How the lineage of a simulated state starts, so that Terraform refuses to push it over a real one.
const SIMULATED_LINEAGE: &str = "51a1a7ed";

impl State {
    pub fn is_simulated(&self) -> bool {
        self.lineage.starts_with(SIMULATED_LINEAGE)
    }

    /// The source of everything that a run from this state invents.
    pub(crate) fn seed(&self) -> Seed {
        Seed::default().derive(format_args!("{} {}", self.lineage, self.serial))
    }

    /// Makes this the state that follows itself in a simulation.
    pub fn advance(&mut self) {
        if !self.is_simulated() {
            self.lineage = format!("{SIMULATED_LINEAGE}{}", &self.seed().uuid()[SIMULATED_LINEAGE.len()..]);
        }
        self.serial = self.serial.saturating_add(1);
    }

    /// Every object with its address and, if it is deposed, its key.
    pub fn objects(&self) -> impl Iterator<Item = (InstanceAddr, Option<&Str>, &Rc<Object>)> {
        self.resources.iter().flat_map(|(address, resource)| {
            resource.instances.iter().flat_map(move |(key, instance)| {
                instance
                    .objects()
                    .map(move |(deposed, object)| (address.instance(key.clone()), deposed, object))
            })
        })
    }

    pub fn instance(&self, address: &InstanceAddr) -> Option<&Instance> {
        self.resources.get(&address.resource)?.instances.get(&address.key)
    }

    fn instance_mut(&mut self, address: &InstanceAddr) -> Option<&mut Instance> {
        self.resources.get_mut(&address.resource)?.instances.get_mut(&address.key)
    }

    pub fn object(&self, address: &InstanceAddr, deposed: Option<&Str>) -> Option<&Rc<Object>> {
        self.instance(address)?.object(deposed)
    }

    pub fn current_mut(&mut self, address: &InstanceAddr) -> Option<&mut Object> {
        self.instance_mut(address)?.current.as_mut().map(Rc::make_mut)
    }

    /// The object's resource takes `provider`.
    pub fn set_current(&mut self, address: &InstanceAddr, provider: &Rc<ProviderConfigAddr>, object: Object) {
        self.ensure_instance(address, provider).current = Some(Rc::new(object));
    }

    /// The instance, added without objects if it is absent. Its resource takes `provider`.
    pub fn ensure_instance(
        &mut self,
        address: &InstanceAddr,
        provider: &Rc<ProviderConfigAddr>,
    ) -> &mut Instance {
        let resource = (self.resources.entry(address.resource.clone()))
            .or_insert_with(|| Resource { provider: provider.clone(), instances: KeyMap::default() });
        resource.provider = provider.clone();
        resource.instances.get_or_insert_with(address.key.clone(), Instance::default)
    }

    pub fn remove_instance(&mut self, address: &InstanceAddr) -> Option<Instance> {
        let resource = self.resources.get_mut(&address.resource)?;
        let removed = resource.instances.remove(&address.key);
        if resource.instances.is_empty() {
            self.resources.remove(&address.resource);
        }
        removed
    }

    /// Removes one object, and its instance and resource once they are empty.
    pub fn remove_object(&mut self, address: &InstanceAddr, deposed: Option<&Str>) -> Option<Rc<Object>> {
        let instance = self.instance_mut(address)?;
        let removed = match deposed {
            Some(key) => instance.deposed.remove(key),
            None => instance.current.take(),
        };
        if instance.objects().next().is_none() {
            self.remove_instance(address);
        }
        removed
    }
}

impl Instance {
    pub fn object(&self, deposed: Option<&Str>) -> Option<&Rc<Object>> {
        deposed.map_or(self.current.as_ref(), |key| self.deposed.get(key))
    }

    pub fn objects(&self) -> impl Iterator<Item = (Option<&Str>, &Rc<Object>)> + Clone {
        let current = self.current.iter().map(|object| (None, object));
        current.chain(self.deposed.iter().map(|(key, object)| (Some(key), object)))
    }
}
