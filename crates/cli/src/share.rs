//! `planwalk share`, `graph` and `export`: what is handed to others. None of it holds a sensitive value.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Error, Result, ensure};
use clap::{Args, ValueEnum};
use planwalk_catalog::Library;
use planwalk_core::provider::Catalog;
use planwalk_explain::Run;
use planwalk_lesson::Course;
use planwalk_share::{Format, Link};
use planwalk_view::{Position, Tone, ViewKind};

use crate::arguments::ProjectArguments;
use crate::project::Project;
use crate::reasons::Citer;
use crate::serve::DEFAULT_PORT;
use crate::{FAILURE, SUCCESS, Shell, site};

#[derive(Args)]
pub struct ShareArguments {
    /// The address of the playground that opens the link
    #[arg(long, value_name = "URL", default_value_t = format!("http://127.0.0.1:{DEFAULT_PORT}/"))]
    base: String,
    #[command(flatten)]
    opening: OpeningArguments,
}

#[derive(Args)]
pub struct GraphArguments {
    /// dot is for Graphviz
    #[arg(long, default_value = "dot")]
    format: GraphFormat,
    #[command(flatten)]
    project: ProjectArguments,
}

#[derive(Args)]
pub struct ExportArguments {
    /// An HTML page; or by its ending, a summary (.md), a zip for Terraform (.zip) or a scenario (.json)
    #[arg(long, value_name = "FILE", required_unless_present = "site")]
    out: Option<PathBuf>,
    /// Write the playground as a static site instead, with no scenario in it
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["out", "dir", "course"])]
    site: Option<PathBuf>,
    #[command(flatten)]
    opening: OpeningArguments,
}

#[derive(Args)]
struct OpeningArguments {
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
    project: ProjectArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum GraphFormat {
    Dot,
    Mermaid,
    Svg,
}

fn view(name: &str) -> Result<ViewKind, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "it is one of objects, order, addresses and plan")
}

pub fn share(arguments: &ShareArguments, shell: &mut Shell) -> Result<u8> {
    let link = link(&arguments.opening, shell)?.context("There is no .tf file here to share.")?;
    let base = arguments.base.split('#').next().unwrap_or_default();
    shell.out.line(Tone::Plain, &format!("{base}{}", link.to_fragment().map_err(Error::msg)?))?;
    Ok(SUCCESS)
}

pub fn graph(arguments: &GraphArguments, shell: &mut Shell) -> Result<u8> {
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

pub fn export(arguments: &ExportArguments, shell: &mut Shell) -> Result<u8> {
    let Some(out) = &arguments.out else {
        let folder = shell.folder.join(arguments.site.clone().unwrap_or_default());
        return site::files()?
            .iter()
            .try_for_each(|file| write(&folder.join(file.path), &file.bytes()))
            .map(|()| SUCCESS);
    };
    check_writable(out, &arguments.opening.project, shell)?;
    let format =
        match out.extension().map(|extension| extension.to_ascii_lowercase()).unwrap_or_default().to_str() {
            Some("md") => Some(Format::Markdown),
            Some("zip") => Some(Format::Zip),
            Some("json") => Some(Format::Scenario),
            _ => None,
        };
    let bytes = match (format, link(&arguments.opening, shell)?) {
        (None, link) => planwalk_share::standalone_page(site::files()?, link.as_ref()).into_bytes(),
        (Some(format), Some(Link { scenario, course: None, .. })) => {
            let picture = format.needs_picture().then(|| Run::new(&scenario, &catalog()).picture()).flatten();
            planwalk_share::export(format, &scenario, picture.as_ref()).map_err(Error::msg)?
        }
        _ => anyhow::bail!("{} is made from a folder with .tf files in it.", out.display()),
    };
    write(&shell.folder.join(out), &bytes).map(|()| SUCCESS)
}

/// Gives `None` for a folder with no configuration. What the link holds is said on standard error.
fn link(arguments: &OpeningArguments, shell: &mut Shell) -> Result<Option<Link>> {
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
    let redacted = planwalk_redact::redact(&project.scenario()?, &catalog()).map_err(Error::msg)?;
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

fn catalog() -> Rc<dyn Catalog> {
    Rc::new(Library::embedded())
}

fn check_writable(out: &Path, project: &ProjectArguments, shell: &Shell) -> Result<()> {
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    let is_same = |input: &PathBuf| {
        same_file::is_same_file(shell.folder.join(input), shell.folder.join(out)).unwrap_or(false)
    };
    let is_input = planwalk_import::comes_from_plan(&name)
        || name.contains(".tfstate")
        || [&project.state, &project.plan, &project.behaviour.api_rules].into_iter().flatten().any(is_same);
    ensure!(!is_input, "Will not write {}, which is a file that Terraform or planwalk reads.", out.display());
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("Cannot write {}", path.display()))
}
