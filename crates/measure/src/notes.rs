//! What probing a provider needs to be told: `providers/NAME.toml`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Two legal values for each dotted path.
pub type Pairs = BTreeMap<String, [Value; 2]>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The provider block, with dummy credentials. Without one, the provider is not configured.
    pub settings: Option<Value>,
    /// Values for attributes of these names, in any type.
    pub samples: Pairs,
    /// By type, what every probe sets, because the provider refuses to plan without it.
    pub seeds: BTreeMap<String, Pairs>,
    /// By type, values for attributes that the provider refuses made-up ones for.
    pub values: BTreeMap<String, Pairs>,
}

/// A file of `providers`. A provider that needs nothing written has none.
pub fn read<T: Default + DeserializeOwned>(stem: &str) -> Result<T> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("providers/{stem}.toml"));
    if !path.exists() {
        return Ok(T::default());
    }
    toml::from_str(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())
}
