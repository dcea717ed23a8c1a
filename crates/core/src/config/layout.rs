//! Which files hold a configuration, and in which folders its modules lie.

use serde::{Deserialize, Serialize};

use crate::sources::join_path;

/// Where `terraform init` lists the modules that it installed.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Manifest {
    pub modules: Vec<InstalledModule>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct InstalledModule {
    /// The names of the calls that lead to it, joined with dots.
    pub key: String,
    pub source: String,
    pub dir: String,
}

impl Manifest {
    /// One that cannot be read lists nothing.
    pub fn parse(bytes: &[u8]) -> Self {
        serde_json::from_slice(bytes).unwrap_or_default()
    }
}

pub fn is_configuration(path: &str) -> bool {
    configuration_stem(path).is_some()
}

/// A configuration file's name without its extension.
pub(super) fn configuration_stem(name: &str) -> Option<&str> {
    name.strip_suffix(".tf").or_else(|| name.strip_suffix(".tf.json"))
}

pub fn is_variable_file(path: &str) -> bool {
    path.ends_with(".tfvars") || path.ends_with(".tfvars.json")
}

/// For a variable file that is read without being named, its place among those. A later one wins.
pub fn automatic_rank(path: &str) -> Option<u8> {
    match path.strip_suffix(".json").unwrap_or(path) {
        "terraform.tfvars" => Some(0),
        other => (other.ends_with(".auto.tfvars") && !other.contains('/')).then_some(1),
    }
}

/// The root module's folder is `""`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folder that a call in `caller` leads to, unless its source has to be installed.
pub fn local_folder(caller: &str, source: &str) -> Option<String> {
    let is_local = ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix));
    is_local.then(|| join_path(caller, source))
}
