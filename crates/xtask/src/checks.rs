//! `cargo xtask test`: every check and test, on a machine that may have only Rust and Node.js.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::{cargo, run, workspace};

/// The folders with a `package-lock.json`.
const NPM_FOLDERS: [&str; 2] = ["www", "tests/browser"];

/// A browser's command, its Debian package, and the npm command that downloads it for any user.
type Browser = (&'static str, &'static str, &'static str);
const CHROMIUM: Browser = ("chromium", "chromium", "exec -- playwright-core install chromium");
const FIREFOX: Browser =
    ("firefox", "firefox-esr", "exec -- browsers install firefox@stable --path ../../target/browsers");

pub fn run_all() -> Result<()> {
    env::set_current_dir(workspace())?;
    NPM_FOLDERS.into_iter().try_for_each(install_packages)?;
    install_browser(CHROMIUM)?;
    install_browser(FIREFOX)?;
    let checks = [
        cargo("fmt --all --check"),
        npm("www", "run check"),
        // This builds the site into the binary, and for that adds the wasm32 target if it is missing.
        cargo("test --locked --workspace --no-fail-fast"),
        cargo("clippy --locked --workspace --all-targets -- -D warnings"),
        npm("tests/browser", "test"),
    ];
    let failures: Vec<_> =
        checks.into_iter().filter_map(|mut check| Some(run(&mut check).err()?.to_string())).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// These need mdBook, MkDocs and Graphviz, so they are no part of [`run_all`].
pub fn run_hosts() -> Result<()> {
    env::set_current_dir(workspace())?;
    install_packages("tests/browser")?;
    install_browser(CHROMIUM)?;
    run(&mut cargo("build --locked --package planwalk"))?;
    run(&mut npm("tests/browser", "run test:hosts"))
}

fn npm(folder: &str, words: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(folder).args(words.split(' '));
    command
}

fn install_packages(folder: &str) -> Result<()> {
    let changed = |file| fs::metadata(Path::new(folder).join(file)).and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(&mut npm(folder, "ci --no-audit --no-fund"))?;
    }
    Ok(())
}

/// Debian's package where this user may install it, and else a download.
fn install_browser((name, package, download): Browser) -> Result<()> {
    if env::var_os(name.to_uppercase()).is_some() || on_path(name) || on_path(package) {
        return Ok(());
    }
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    if is_root && on_path("apt-get") {
        run(Command::new("apt-get").arg("update"))?;
        let install = ["install", "--yes", "--no-install-recommends", package, "fonts-dejavu-core"];
        run(Command::new("apt-get").args(install).env("DEBIAN_FRONTEND", "noninteractive"))
    } else {
        run(&mut npm("tests/browser", download))
    }
}

fn on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
