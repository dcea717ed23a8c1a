//! `cargo xtask release`: the static site, the npm tarball and an archive of the binary, all in `dist`.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::{cargo, run, workspace};

const BESIDE_THE_BINARY: [&str; 4] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "docs"];

pub fn build() -> Result<()> {
    env::set_current_dir(workspace())?;
    run(&mut cargo("build --release --locked --package planwalk"))?;
    let built = env::var_os("CARGO_TARGET_DIR").map_or("target".into(), PathBuf::from).join("release");
    let name = format!("planwalk{EXE_SUFFIX}");
    let binary = built.join(&name);

    if fs::exists("dist")? {
        fs::remove_dir_all("dist")?;
    }
    // All three come from the one binary, so they cannot be of different builds.
    run(Command::new(&binary).args(["export", "--site", "dist/site"]))?;
    run(Command::new("node").arg("www/pack.mjs").arg(&binary).arg("dist"))?;
    let archive = format!("dist/planwalk-{}-{ARCH}-{OS}.tar.gz", env!("CARGO_PKG_VERSION"));
    run(Command::new("tar").args(["-czf", &archive]).args(BESIDE_THE_BINARY).arg("-C").arg(built).arg(name))?;
    println!("{archive}");
    Ok(())
}
