//! Runs a real Terraform or OpenTofu binary, with providers from a local folder only.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub struct Terraform {
    binary: PathBuf,
    plugins: PathBuf,
    pub version: String,
}

impl Terraform {
    /// The binary at `$TERRAFORM`.
    pub fn from_environment() -> Result<Self> {
        let binary =
            env::var_os("TERRAFORM").context("set TERRAFORM to a binary's path: see docs/fidelity.md")?;
        Self::at(binary.as_ref())
    }

    /// Providers come from `$TF_PLUGIN_DIR`, or from `plugins` beside the binary's folder.
    pub fn at(binary: &Path) -> Result<Self> {
        let binary = std::path::absolute(binary)?;
        let beside = || binary.ancestors().nth(2).unwrap_or(&binary).join("plugins");
        let plugins = env::var_os("TF_PLUGIN_DIR").map_or_else(beside, PathBuf::from);
        let mut terraform = Self { binary, plugins, version: String::new() };
        let about = String::from_utf8(succeed(&mut terraform.command(Path::new("."), &["version"]))?.stdout)?;
        terraform.version =
            about.split_whitespace().nth(1).unwrap_or_default().trim_start_matches('v').into();
        Ok(terraform)
    }

    pub fn command(&self, folder: &Path, words: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.current_dir(folder).args(words).envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("TF_CLI_CONFIG_FILE", "/dev/null"),
            ("TF_INPUT", "0"),
        ]);
        command
    }

    pub fn init(&self, folder: &Path) -> Command {
        self.command(folder, &["init", "-json", &self.plugin_flag()])
    }

    pub(crate) fn plugin_flag(&self) -> String {
        format!("-plugin-dir={}", self.plugins.display())
    }
}

/// Runs a command that must not fail.
pub fn succeed(command: &mut Command) -> Result<Output> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{:?} failed: {}", command.get_args(), printed(&output));
    Ok(output)
}

pub(crate) fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[output.stderr.as_slice(), &output.stdout].concat()).into_owned()
}

/// The lines of a `-json` log.
pub(crate) fn events(output: &Output) -> Vec<Value> {
    output.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}
