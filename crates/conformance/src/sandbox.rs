//! Runs the `planwalk` command inside this process, in a folder of its own.

use std::path::Path;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow};
use planwalk::{Printer, STACK_BYTES, Shell};
use serde_json::Value;
use tempfile::TempDir;

use crate::case::{self, Files};

const NEXT_STATE: &str = "next.tfstate";

pub struct Sandbox(TempDir);

pub struct Answer {
    pub status: u8,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// `state` is the text of `terraform.tfstate`, or empty.
    pub fn new(files: &Files, state: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        case::lay_out(files, folder.path())?;
        if !state.is_empty() {
            fs::write(folder.path().join("terraform.tfstate"), state)?;
        }
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// A panic is an error.
    pub fn run(&self, words: &[&str], flags: &[String]) -> Result<Answer> {
        let run = || {
            let (mut out, mut err) = (Vec::new(), Vec::new());
            let mut shell = Shell {
                folder: self.path().into(),
                variables: Default::default(),
                is_short_lived: false,
                out: Printer { writer: &mut out, colour: false },
                err: Printer { writer: &mut err, colour: false },
            };
            let status =
                planwalk::run(words.iter().map(Into::into).chain(flags.iter().map(Into::into)), &mut shell);
            Ok(Answer { status, out: String::from_utf8(out)?, err: String::from_utf8(err)? })
        };
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)?;
            worker.join().map_err(|_| anyhow!("planwalk {} panicked", words.join(" ")))?
        })
    }

    /// The JSON plan, or the diagnostics.
    pub fn plan(&self, flags: &[String]) -> Result<(u8, Value)> {
        let answer = self.run(&["plan", "--json", "--show-sensitive"], flags)?;
        let plan = serde_json::from_str(&answer.out)
            .with_context(|| format!("plan gave no JSON: {}", answer.err))?;
        Ok((answer.status, plan))
    }

    /// Also gives the next state, if one was written.
    pub fn simulate(&self, flags: &[String]) -> Result<(Answer, Option<String>)> {
        let answer = self.run(&["simulate", "--state-out", NEXT_STATE], flags)?;
        Ok((answer, fs::read_to_string(self.path().join(NEXT_STATE)).ok()))
    }
}
