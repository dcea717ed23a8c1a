//! Which arguments and attributes are sensitive in themselves: by their schema, or else by their name.

use std::rc::Rc;

use planwalk_core::Providers;
use planwalk_core::address::Mode;
use planwalk_core::config::ProviderName;
use planwalk_core::provider::{ProviderSource, ResourceType, Schema};

/// Provider blocks, backends and types outside the catalogue have no schema here, so names must tell.
const CREDENTIALS: [&str; 17] = [
    "password",
    "passwords",
    "passphrase",
    "secret",
    "token",
    "credentials",
    "authorization",
    "access_key",
    "api_key",
    "apikey",
    "app_key",
    "client_key",
    "encryption_key",
    "private_key",
    "secret_key",
    "conn_str",
    "connection_string",
];

pub fn names_a_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    let stem = name.trim_end_matches("_wo").trim_end_matches("_pem");
    CREDENTIALS.iter().any(|word| stem.ends_with(word))
}

pub fn known_type(providers: &Providers, mode: Mode, name: &str) -> Option<Rc<ResourceType>> {
    providers.known_type(&ProviderSource::implied(&ProviderName::implied_by(name).local), mode, name)
}

pub fn is_sensitive(schema: Option<&Schema>, name: &str) -> bool {
    match schema.and_then(|schema| schema.attributes.get(name)) {
        Some(known) => known.sensitive || known.write_only,
        None => names_a_credential(name),
    }
}
