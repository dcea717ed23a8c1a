use std::env;
use std::io::{self, BufWriter};
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use planwalk::{Printer, STACK_BYTES, Shell};

/// A plan makes many small, short-lived values, and this allocator takes about a quarter off its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BUFFER_BYTES: usize = 64 << 10;

fn main() -> anyhow::Result<ExitCode> {
    let folder = env::current_dir()?;
    let status = stacker::grow(STACK_BYTES, || {
        let (stdout, stderr) = (io::stdout(), io::stderr());
        let variables =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut shell = Shell {
            folder,
            variables: variables.collect(),
            is_short_lived: true,
            out: Printer {
                colour: AutoStream::choice(&stdout) != ColorChoice::Never,
                writer: &mut BufWriter::with_capacity(BUFFER_BYTES, stdout.lock()),
            },
            err: Printer {
                colour: AutoStream::choice(&stderr) != ColorChoice::Never,
                writer: &mut stderr.lock(),
            },
        };
        planwalk::run(env::args_os().skip(1), &mut shell)
    });
    Ok(status.into())
}
