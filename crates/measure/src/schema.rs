//! A provider's release and its schemas, as `terraform providers schema -json` prints them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::sandbox;

pub struct Release {
    pub name: String,
    pub version: String,
    pub binary: PathBuf,
    prefix: PathBuf,
}

#[derive(Deserialize)]
pub struct Schemas {
    pub provider: Schema,
    #[serde(default, rename = "resource_schemas")]
    pub resources: BTreeMap<String, Schema>,
    #[serde(default, rename = "data_source_schemas")]
    pub data_sources: BTreeMap<String, Schema>,
    #[serde(default, rename = "ephemeral_resource_schemas")]
    pub ephemerals: BTreeMap<String, Schema>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Schema {
    pub version: u64,
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    attributes: BTreeMap<String, Field>,
    block_types: BTreeMap<String, Field>,
}

/// An attribute or a nested block.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "type")]
    pub ty: Value,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    sensitive: bool,
    pub write_only: bool,
    pub min_items: usize,
    pub max_items: usize,
    nesting_mode: String,
    block: Option<Block>,
    nested_type: Option<NestedType>,
}

#[derive(Deserialize)]
struct NestedType {
    nesting_mode: String,
    #[serde(flatten)]
    block: Block,
}

impl Field {
    /// The nesting mode and content of a nested block or nested attribute.
    pub fn nested(&self) -> Option<(&str, &Block)> {
        let attribute = self.nested_type.as_ref().map(|nested| (nested.nesting_mode.as_str(), &nested.block));
        attribute.or(self.block.as_ref().map(|block| (self.nesting_mode.as_str(), block)))
    }

    pub fn is_block(&self) -> bool {
        self.block.is_some()
    }

    /// Whether a configuration can set it, and a change of it can matter.
    pub fn is_probed(&self, path: &str) -> bool {
        let is_bookkeeping = ["id", "timeouts", "tags_all"].contains(&path.split('.').next().unwrap_or(path));
        (self.is_block() || self.required || self.optional) && !self.write_only && !is_bookkeeping
    }

    /// A nested attribute is described as a whole, so it hides all of itself if any part is secret.
    pub fn is_sensitive(&self) -> bool {
        let inner = self.nested_type.iter().flat_map(|nested| nested.block.fields());
        self.sensitive || inner.map(|(_, field)| field).any(Self::is_sensitive)
    }

    pub fn is_needed(&self) -> bool {
        self.required || self.min_items > 0
    }
}

impl Block {
    pub fn fields(&self) -> impl Iterator<Item = (&String, &Field)> {
        self.attributes.iter().chain(&self.block_types)
    }

    /// The number of fields at all levels.
    pub fn size(&self) -> usize {
        self.fields().map(|(_, field)| 1 + field.nested().map_or(0, |(_, inner)| inner.size())).sum()
    }

    /// The field at a dotted path.
    pub fn field(&self, path: &str) -> Option<&Field> {
        match path.split_once('.') {
            Some((name, rest)) => self.field(name)?.nested()?.1.field(rest),
            None => self.attributes.get(path).or_else(|| self.block_types.get(path)),
        }
    }
}

pub fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

pub fn is_inside(path: &str, parent: &str) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}

/// The paths of the blocks around a path, outermost first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('.').map(|(dot, _)| &path[..dot])
}

impl Release {
    pub fn find(prefix: &Path, name: &str) -> Result<Self> {
        let only_entry = |folder: &Path| -> Result<PathBuf> {
            let missing = || format!("install terraform-provider-{name}: nothing is in {}", folder.display());
            Ok(fs::read_dir(folder).with_context(missing)?.next().with_context(missing)??.path())
        };
        let prefix = prefix.canonicalize()?;
        let folder = only_entry(&prefix.join("plugins/registry.terraform.io/hashicorp").join(name))?;
        let version = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name: name.to_owned(), version, binary: only_entry(&only_entry(&folder)?)?, prefix })
    }

    pub fn findings_path(&self, work: &Path) -> PathBuf {
        work.join(format!("{}-{}.jsonl", self.name, self.version))
    }

    fn schemas_path(&self, work: &Path) -> PathBuf {
        work.join(format!("{}-{}/schemas.json", self.name, self.version))
    }

    /// Asks Terraform for the schemas, unless an earlier run kept them.
    pub fn schemas(&self, work: &Path, stub: &str) -> Result<Schemas> {
        let path = self.schemas_path(work);
        if !path.exists() {
            let folder = path.with_file_name("");
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("main.tf"), format!("provider \"{}\" {{}}\n", self.name))?;
            let terraform = |words: &[&str]| {
                let mut command = sandbox::command(&self.prefix.join("bin/terraform"), stub);
                let done = command.args(words).current_dir(&folder).output()?;
                ensure!(done.status.success(), "terraform: {}", String::from_utf8_lossy(&done.stderr));
                Ok(done.stdout)
            };
            terraform(&["init", &format!("-plugin-dir={}", self.prefix.join("plugins").display())])?;
            fs::write(&path, terraform(&["providers", "schema", "-json"])?)?;
        }
        self.kept_schemas(work)
    }

    pub fn kept_schemas(&self, work: &Path) -> Result<Schemas> {
        #[derive(Deserialize)]
        struct Printed {
            provider_schemas: BTreeMap<String, Schemas>,
        }
        let text = fs::read(self.schemas_path(work)).with_context(|| format!("probe {} first", self.name))?;
        let printed: Printed = serde_json::from_slice(&text)?;
        printed.provider_schemas.into_values().next().context("Terraform printed no schema")
    }
}
