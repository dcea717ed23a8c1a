//! The project's development commands. They only start other programs, so that this crate builds at once.

mod checks;
mod release;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "\
Usage: cargo xtask COMMAND [ARGUMENTS]

  serve [DIR]       build the playground and serve it
  test              install what is missing, then run every check and test
  test-hosts        test embeds and graphs in other programs; mdbook, mkdocs and dot must be on PATH
  release           build the static site, the npm tarball and an archive of the binary into dist
  check PATH...     replay recorded cases
  generate DIR      write random cases
  record PATH...    record cases with the binary at $TERRAFORM
  compare           compare random edit histories with $TERRAFORM, live
  bench             time planwalk, and $TERRAFORM if it is set

Those that take arguments also take --help.";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.first().map_or("help", String::as_str) {
        "serve" => run(cargo("run --release --package planwalk --").args(&arguments)),
        "test" => checks::run_all(),
        "test-hosts" => checks::run_hosts(),
        "release" => release::build(),
        "check" | "generate" | "record" | "compare" => {
            run(cargo("run --quiet --package planwalk-conformance --").args(&arguments))
        }
        "bench" => {
            run(&mut cargo("build --release --package planwalk"))?;
            run(cargo("run --quiet --package planwalk-bench --").args(&arguments[1..]))
        }
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        other => bail!("there is no command `{other}`\n\n{USAGE}"),
    }
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in crates/xtask")
}

fn cargo(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(words.split(' '));
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status =
        command.status().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}
