//! Compiles the WebAssembly modules and generates their bindings.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::process::run;
use crate::{Profile, Site, workspace};

const TARGET: &str = "wasm32-unknown-unknown";

/// Each module's package, and its name in the site.
const MODULES: [(&str, &str); 3] =
    [("planwalk-ui", "ui"), ("planwalk-wasm", "engine"), ("planwalk-extras", "extras")];

/// What an outer Cargo sets for the host's build, and Clippy for its own.
const HOST_SETTINGS: [&str; 4] =
    ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_BUILD_DIR"];

pub fn build(site: &Site) -> Result<()> {
    install_target()?;
    let profile = site.profile.name();
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(workspace()).args(["build", "--locked", "--target", TARGET, "--profile", profile]);
    cargo.arg("--target-dir").arg(&site.cache);
    for (package, _) in MODULES {
        cargo.args(["--package", package]);
    }
    for name in HOST_SETTINGS {
        cargo.env_remove(name);
    }
    run(&mut cargo)?;

    for (package, name) in MODULES {
        let file = format!("{}.wasm", package.replace('-', "_"));
        bind(site, &site.cache.join(TARGET).join(profile).join(file), name)?;
    }
    Ok(())
}

fn install_target() -> Result<()> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if Path::new(String::from_utf8(output.stdout)?.trim()).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", TARGET]))
}

fn bind(site: &Site, module: &Path, name: &str) -> Result<()> {
    let bound = site.bindings().join(format!("{name}_bg.wasm"));
    let compiled_at = fs::metadata(module)?.modified()?;
    if !fs::metadata(&bound).and_then(|file| file.modified()).is_ok_and(|bound_at| bound_at > compiled_at) {
        Bindgen::new()
            .input_path(module)
            .out_name(name)
            .web(true)?
            .omit_default_module_path(true)
            .remove_name_section(site.profile == Profile::Release)
            .remove_producers_section(true)
            .generate(site.bindings())?;
    }
    fs::copy(bound, site.out.join(format!("{name}.wasm")))?;
    Ok(())
}
