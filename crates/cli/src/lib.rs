//! The `planwalk` command. It is the only part of the product that touches the disk.

mod arguments;
mod disk;
mod export;
mod fixes;
mod graph;
mod json_stream;
mod plan;
mod project;
mod reasons;
mod serve;
mod settings;
mod share;
mod shell;
mod simulate;
mod site;
mod snapshot;
mod steps;
mod warnings;
mod why;

use std::ffi::OsString;
use std::io;

use anyhow::Result;
use planwalk_view::Tone;

use arguments::{Arguments, Command};
pub use shell::{Printer, Shell};

/// The parser and the evaluator recurse as deep as the nesting limits allow. Call [`run`] on a stack of this size.
pub const STACK_BYTES: usize = 64 << 20;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;

/// Runs the command that the words after the program's name ask for, and returns its exit status.
pub fn run(words: impl IntoIterator<Item = OsString>, shell: &mut Shell) -> u8 {
    let result = dispatch(words, shell).and_then(|status| Ok(shell.out.writer.flush().map(|()| status)?));
    result.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough, and needs no message.
        if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            _ = shell.err.line(Tone::Delete, &format!("Error: {error:#}"));
        }
        FAILURE
    })
}

fn dispatch(words: impl IntoIterator<Item = OsString>, shell: &mut Shell) -> Result<u8> {
    let arguments = match Arguments::read(words) {
        Ok(arguments) => arguments,
        Err(message) => {
            let (printer, status) =
                if message.use_stderr() { (&mut shell.err, FAILURE) } else { (&mut shell.out, SUCCESS) };
            write!(printer.writer, "{}", message.render())?;
            return Ok(status);
        }
    };
    shell.out.colour &= !arguments.no_color;
    shell.err.colour &= !arguments.no_color;
    match &arguments.command {
        Command::Graph(arguments) => graph::run(arguments, shell),
        Command::Share(arguments) => share::run(arguments, shell),
        Command::Export(arguments) => export::run(arguments, shell),
        Command::Serve(arguments) => serve::run(arguments, shell),
        Command::Plan(arguments) => plan::run(arguments, shell),
        Command::Simulate(arguments) => simulate::run(arguments, shell),
        Command::Why(arguments) => why::run(arguments, shell),
        Command::Fixes(arguments) => fixes::fixes(arguments, shell),
        Command::Moves(arguments) => fixes::moves(arguments, shell),
    }
}
