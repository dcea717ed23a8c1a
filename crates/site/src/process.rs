use std::io;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Runs a tool. Its output goes to stderr, since Cargo reads a build script's stdout.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command
        .stdout(io::stderr())
        .status()
        .with_context(|| format!("cannot run {program}, which building the playground needs"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
