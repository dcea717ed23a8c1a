//! `planwalk graph`

use anyhow::Result;
use clap::{Args, ValueEnum};
use planwalk_report::text::summary;
use planwalk_share::{GraphFormat, draw};

use crate::arguments::ProjectArguments;
use crate::project::Project;
use crate::{SUCCESS, Shell};

#[derive(Args)]
pub struct GraphArguments {
    /// dot is for Graphviz
    #[arg(long, default_value = "dot")]
    format: Format,
    #[command(flatten)]
    project: ProjectArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Dot,
    Mermaid,
    Svg,
}

pub fn run(arguments: &GraphArguments, shell: &mut Shell) -> Result<u8> {
    let format = match arguments.format {
        Format::Dot => GraphFormat::Dot,
        Format::Mermaid => GraphFormat::Mermaid,
        Format::Svg => GraphFormat::Svg,
    };
    Project::open(&arguments.project, shell)?.with_plan(shell, |planned, _, shell| {
        shell.out.writer.write_all(draw(format, &planned.order(), &summary(&planned.plan)).as_bytes())?;
        Ok(SUCCESS)
    })
}
