//! `planwalk share`, and the link that `export` starts from too. It holds no sensitive value.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::Args;
use planwalk_lesson::Course;
use planwalk_share::Link;
use planwalk_view::{Position, Tone, ViewKind};

use crate::arguments::ProjectArguments;
use crate::project::Project;
use crate::serve::DEFAULT_PORT;
use crate::{SUCCESS, Shell};

#[derive(Args)]
pub struct ShareArguments {
    /// The address of the playground that opens the link
    #[arg(long, value_name = "URL", default_value_t = format!("http://127.0.0.1:{DEFAULT_PORT}/"))]
    base: String,
    #[command(flatten)]
    opening: OpeningArguments,
}

#[derive(Args)]
pub struct OpeningArguments {
    /// The position on the timeline to open at
    #[arg(long, value_name = "N")]
    step: Option<Position>,
    /// objects, order, addresses or plan
    #[arg(long, value_name = "NAME", value_parser = view)]
    view: Option<ViewKind>,
    /// Open on this Markdown file of lessons, and not on DIR
    #[arg(long, value_name = "FILE", conflicts_with = "dir")]
    course: Option<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArguments,
}

fn view(name: &str) -> Result<ViewKind, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "it is one of objects, order, addresses and plan")
}

pub fn run(arguments: &ShareArguments, shell: &mut Shell) -> Result<u8> {
    let link = link(&arguments.opening, shell)?.context("There is no .tf file here to share.")?;
    let base = arguments.base.split('#').next().unwrap_or_default();
    shell.out.line(Tone::Plain, &format!("{base}{}", link.to_fragment().map_err(Error::msg)?))?;
    Ok(SUCCESS)
}

/// Gives `None` for a folder with no configuration. What the link holds is said on standard error.
pub fn link(arguments: &OpeningArguments, shell: &mut Shell) -> Result<Option<Link>> {
    if let Some(path) = &arguments.course {
        let text = fs::read_to_string(shell.folder.join(path))
            .with_context(|| format!("Cannot read {}", path.display()))?;
        Course::read(&text).map_err(Error::msg).with_context(|| path.display().to_string())?;
        return Ok(Some(Link { course: Some(text), ..Link::default() }));
    }
    let project = Project::open(&arguments.project, shell)?;
    if !project.has_configuration() {
        return Ok(None);
    }
    let redacted = planwalk_redact::redact(&project.scenario()?, &project.catalog).map_err(Error::msg)?;
    shell.err.line(Tone::Heading, "This is made from:")?;
    for line in planwalk_share::contents(&redacted) {
        shell.err.line(Tone::Comment, &format!("  {line}"))?;
    }
    Ok(Some(Link {
        scenario: redacted.scenario,
        step: arguments.step,
        view: arguments.view,
        ..Link::default()
    }))
}
