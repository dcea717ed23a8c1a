//! A provider's release in a conda environment, and what is kept of it between runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::sandbox;
use crate::schema::Schemas;

pub struct Release {
    pub name: String,
    pub version: String,
    pub binary: PathBuf,
    prefix: PathBuf,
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
