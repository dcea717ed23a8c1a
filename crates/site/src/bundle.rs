//! Bundles the TypeScript and the styles, and stores the first answers.
//! What goes into each bundle is in `www/bundle.mjs`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::run;
use crate::{Profile, Site, workspace};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn build(site: &Site) -> Result<()> {
    let packages = install_packages(site)?;
    let mut node = Command::new("node");
    node.arg(workspace().join("www/bundle.mjs")).arg(packages).arg(site.bindings()).arg(&site.out);
    if site.profile == Profile::Release {
        node.arg("--minify");
    }
    run(&mut node)?;
    run(Command::new("node").arg(workspace().join("www/prepare.mjs")).arg(site.bindings()).arg(&site.out))
}

/// Writes the release's name into the files that ask for others. It comes last, since the name is a hash of all.
pub fn stamp(site: &Site) -> Result<()> {
    run(Command::new("node").arg(workspace().join("www/stamp.mjs")).arg(&site.out))
}

/// Installs into the cache, since `cargo install` must leave the sources as they are.
fn install_packages(site: &Site) -> Result<PathBuf> {
    let www = workspace().join("www");
    let folder = site.cache.join("npm");
    let wanted = fs::read(www.join("package-lock.json"))?;
    let stamp = folder.join("installed-lock.json");
    if !fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
        fs::create_dir_all(&folder)?;
        for name in ["package.json", "package-lock.json"] {
            fs::copy(www.join(name), folder.join(name))?;
        }
        run(Command::new(NPM).current_dir(&folder).args(["ci", "--omit=dev", "--no-audit", "--no-fund"]))?;
        fs::write(stamp, wanted)?;
    }
    Ok(folder.join("node_modules"))
}
