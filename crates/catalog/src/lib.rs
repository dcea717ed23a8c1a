//! The catalogue of resource types: one file for each provider, of which only the lines that a
//! configuration needs are ever parsed.

mod describe;
pub mod format;
mod shelf;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planwalk_core::address::Mode;
use planwalk_core::provider::{Catalog, ProviderSource, ResourceType};
use planwalk_lang::{Gather, nearest};

use crate::shelf::Shelf;

macro_rules! catalogues {
    ($($name:literal),*) => {
        /// The providers that have a file in `data`.
        pub const PROVIDERS: &[&str] = &[$($name),*];
        const TEXTS: &[&str] = &[$(include_str!(concat!("../data/", $name, ".txt"))),*];
    };
}
catalogues!("aws", "azurerm", "google", "kubernetes", "local", "pagerduty", "random", "time", "tls");

/// The catalogues that have been loaded.
pub struct Library {
    shelves: RefCell<BTreeMap<&'static str, Shelf>>,
    missing: RefCell<BTreeSet<&'static str>>,
}

/// Holds only what the built-in examples need. The page adds the rest when it is asked for.
impl Default for Library {
    fn default() -> Self {
        Self::of([("pagerduty", include_str!("../data/pagerduty.txt"))])
    }
}

impl Library {
    /// Every catalogue, from inside the binary.
    pub fn embedded() -> Self {
        Self::of(PROVIDERS.iter().copied().zip(TEXTS.iter().copied()))
    }

    fn of(texts: impl IntoIterator<Item = (&'static str, &'static str)>) -> Self {
        let shelves = texts.into_iter().map(|(name, text)| (name, Shelf::new(Cow::Borrowed(text))));
        Self { shelves: RefCell::new(shelves.gather()), missing: RefCell::default() }
    }

    /// Takes the text of a provider's file.
    pub fn add(&self, name: &str, text: String) {
        if let Some(name) = PROVIDERS.iter().find(|known| **known == name) {
            self.shelves.borrow_mut().insert(name, Shelf::new(Cow::Owned(text)));
        }
    }

    /// The providers that were asked for since the last call, and whose files are not loaded.
    pub fn take_missing(&self) -> Vec<&'static str> {
        self.missing.take().into_iter().collect()
    }

    pub fn type_names(&self, provider: &ProviderSource, mode: Mode) -> Vec<String> {
        self.with_shelf(provider, |shelf| shelf.type_names(mode)).unwrap_or_default()
    }

    fn with_shelf<T>(&self, provider: &ProviderSource, read: impl FnOnce(&mut Shelf) -> T) -> Option<T> {
        // google-beta is built from the same source as google, with more attributes.
        let name = PROVIDERS.iter().find(|name| **name == provider.name.trim_end_matches("-beta"))?;
        if !["hashicorp", "opentofu", name].contains(&&*provider.namespace) {
            return None;
        }
        let found = self.shelves.borrow_mut().get_mut(name).map(read);
        if found.is_none() {
            self.missing.borrow_mut().insert(name);
        }
        found
    }
}

impl Catalog for Library {
    fn resource_type(&self, provider: &ProviderSource, mode: Mode, name: &str) -> Option<Rc<ResourceType>> {
        self.with_shelf(provider, |shelf| shelf.resource_type(mode, name))?
    }

    fn nearest_type(&self, provider: &ProviderSource, mode: Mode, name: &str) -> Option<String> {
        nearest(name, self.type_names(provider, mode).iter().map(String::as_str)).map(str::to_owned)
    }
}
