//! What providers know, as data behind one interface, and the planning that follows from that data.

mod address;
pub(crate) mod builtin;
mod change;
mod complete;
mod computed;
mod copies;
mod disputes;
mod effect;
mod equivalent;
mod infer;
mod invent;
mod nested;
mod offline;
mod read;
mod schema;
mod stored;
mod usage;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use address::{ProviderConfigAddr, ProviderSource};
pub use builtin::type_names as built_in_type_names;
pub use change::{ChangeRequest, Proposal, attribute_name};
pub use effect::{Edit, Effect, OnChange};
pub use equivalent::Spelling;
pub use invent::Seed;
use planwalk_lang::{Value, nearest};
pub(crate) use read::ReadRequest;
pub use schema::{
    AttributeSchema, Computed, Merge, Moot, NestedBlock, Nesting, Origin, Recomputed, ResourceType, Schema,
};
pub(crate) use usage::{Evidence, Missed, Usage};

use crate::address::Mode;

pub trait Catalog {
    fn resource_type(&self, provider: &ProviderSource, mode: Mode, name: &str) -> Option<Rc<ResourceType>>;
    /// The type that `name` is most likely a misspelling of.
    fn nearest_type(&self, provider: &ProviderSource, mode: Mode, name: &str) -> Option<String>;
}

/// All that stands in for real providers. The default knows the built-in types alone.
#[derive(Clone, Default)]
pub struct Providers {
    pub catalog: Option<Rc<dyn Catalog>>,
    /// By resource type and [`attribute_name`], whether a change replaces the object, as the user answered.
    pub answers: BTreeMap<(String, String), bool>,
    /// By instance address, what the user says a data source returns.
    pub supplied: BTreeMap<String, Value>,
}

impl Providers {
    /// A built-in or catalogued type.
    pub fn known_type(&self, provider: &ProviderSource, mode: Mode, name: &str) -> Option<Rc<ResourceType>> {
        let catalogued = || self.catalog.as_ref()?.resource_type(provider, mode, name);
        builtin::resource_type(provider, mode, name).map(Rc::new).or_else(catalogued)
    }

    /// The type to plan with. One that is not known is inferred from how it is used.
    pub(crate) fn resource_type(
        &self,
        provider: &ProviderSource,
        usage: &Usage,
        evidence: &Evidence,
    ) -> Result<Rc<ResourceType>, String> {
        match self.known_type(provider, usage.mode, &usage.name) {
            Some(known) if known.origin == Origin::BuiltIn => Ok(known),
            Some(known) => Ok(infer::extended(known, usage, evidence)),
            None if builtin::is_complete(provider, usage.mode) => {
                let near = nearest(&usage.name, builtin::type_names(usage.mode).iter().copied());
                let advice = near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
                let (mode, name) = (usage.mode.as_str(), &usage.name);
                Err(format!("The provider {} has no {mode} type \"{name}\".{advice}", provider.name))
            }
            None => {
                let near =
                    self.catalog.as_ref().and_then(|it| it.nearest_type(provider, usage.mode, &usage.name));
                Ok(Rc::new(infer::resource_type(usage, evidence, near)))
            }
        }
    }
}
