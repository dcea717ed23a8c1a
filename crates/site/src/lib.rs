//! Builds the playground into a folder of static files. It writes nothing outside the folders it is given.

mod bundle;
mod process;
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// One build of the site.
pub struct Site {
    /// Holds what is kept between builds: compiled WebAssembly, generated bindings and npm packages.
    pub cache: PathBuf,
    /// Receives the finished files.
    pub out: PathBuf,
    pub profile: Profile,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Compiles quickly.
    Dev,
    /// Small and fast.
    Release,
}

impl Profile {
    /// The Cargo profile.
    fn name(self) -> &'static str {
        match self {
            Self::Dev => "wasm-dev",
            Self::Release => "wasm",
        }
    }
}

impl Site {
    pub fn build(&self) -> Result<()> {
        fs::create_dir_all(&self.cache)?;
        // Builds with different features or profiles share the cache.
        let lock = fs::File::create(self.cache.join("lock"))?;
        lock.lock()?;

        fs::create_dir_all(&self.out)?;
        wasm::build(self)?;
        bundle::build(self)?;
        copy_folder(&workspace().join("crates/catalog/data"), &self.out.join("catalog"))?;
        copy_folder(&workspace().join("www/public"), &self.out)?;
        bundle::stamp(self)
    }

    /// Where wasm-bindgen's JavaScript goes.
    fn bindings(&self) -> PathBuf {
        self.cache.join("bindings").join(self.profile.name())
    }
}

/// The files and folders that the site is made from, for a build script to watch.
pub fn inputs() -> Vec<PathBuf> {
    let www = [
        "src",
        "styles",
        "public",
        "examples",
        "lessons",
        "bundle.mjs",
        "prepare.mjs",
        "stamp.mjs",
        "package-lock.json",
    ]
    .map(|name| format!("www/{name}"));
    let rust = ["Cargo.toml", "Cargo.lock", "crates"].map(String::from);
    www.iter().chain(&rust).map(|path| workspace().join(path)).collect()
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/site")
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
