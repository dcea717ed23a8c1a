//! `planwalk graph`

use anyhow::{Error, Result};
use clap::{Args, ValueEnum};
use planwalk_share::Format;

use crate::arguments::ProjectArguments;
use crate::project::Project;
use crate::reasons::Citer;
use crate::{FAILURE, SUCCESS, Shell};

#[derive(Args)]
pub struct GraphArguments {
    /// dot is for Graphviz
    #[arg(long, default_value = "dot")]
    format: GraphFormat,
    #[command(flatten)]
    project: ProjectArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum GraphFormat {
    Dot,
    Mermaid,
    Svg,
}

pub fn run(arguments: &GraphArguments, shell: &mut Shell) -> Result<u8> {
    let project = Project::open(&arguments.project, shell)?;
    let run = project.plan();
    if let Err(failure) = &run.outcome {
        return Ok(Citer(&run).print_failure(&mut shell.err, failure).map(|()| FAILURE)?);
    }
    let format = match arguments.format {
        GraphFormat::Dot => Format::Dot,
        GraphFormat::Mermaid => Format::Mermaid,
        GraphFormat::Svg => Format::Svg,
    };
    shell.out.writer.write_all(
        &planwalk_share::export(format, &project.settings, run.picture().as_ref()).map_err(Error::msg)?,
    )?;
    Ok(SUCCESS)
}
