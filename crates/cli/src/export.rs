//! `planwalk export`. It writes over nothing but an earlier export.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Error, Result, bail, ensure};
use clap::Args;
use planwalk_catalog::Library;
use planwalk_core::provider::Catalog;
use planwalk_explain::Run;
use planwalk_share::{Format, Link};

use crate::arguments::ProjectArguments;
use crate::share::{OpeningArguments, link};
use crate::{SUCCESS, Shell, site};

#[derive(Args)]
pub struct ExportArguments {
    /// By its ending, a page (.html), a summary (.md), a zip for Terraform (.zip) or a scenario (.json)
    #[arg(long, value_name = "FILE", required_unless_present = "site")]
    out: Option<PathBuf>,
    /// Write the playground as a static site instead, with no scenario in it
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["out", "dir", "course"])]
    site: Option<PathBuf>,
    #[command(flatten)]
    opening: OpeningArguments,
}

pub fn run(arguments: &ExportArguments, shell: &mut Shell) -> Result<u8> {
    let Some(out) = &arguments.out else {
        return write_site(&shell.folder.join(arguments.site.clone().unwrap_or_default())).map(|()| SUCCESS);
    };
    check_writable(out, &arguments.opening.project, shell)
        .with_context(|| format!("Will not write {}", out.display()))?;
    let bytes = match (format_of(out)?, link(&arguments.opening, shell)?) {
        (None, link) => planwalk_share::standalone_page(site::files()?, link.as_ref()).into_bytes(),
        (Some(format), Some(link @ Link { course: None, .. })) => {
            let catalog: Rc<dyn Catalog> = Rc::new(Library::embedded());
            let picture =
                format.needs_picture().then(|| Run::new(&link.scenario, &catalog).picture()).flatten();
            planwalk_share::export(format, &link, picture.as_ref()).map_err(Error::msg)?
        }
        _ => bail!("{} is made from a folder with .tf files in it.", out.display()),
    };
    write(&shell.folder.join(out), &bytes).map(|()| SUCCESS)
}

/// `None` for a page.
fn format_of(out: &Path) -> Result<Option<Format>> {
    match &*out.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "md" => Ok(Some(Format::Markdown)),
        "zip" => Ok(Some(Format::Zip)),
        "json" => Ok(Some(Format::Scenario)),
        other @ ("pdf" | "png" | "jpg" | "jpeg" | "svg" | "dot" | "mmd" | "txt") => bail!(
            "planwalk exports no .{other} file. End the name in .html, .md, .zip or .json, or see `planwalk graph` for pictures."
        ),
        _ => Ok(None),
    }
}

fn write_site(folder: &Path) -> Result<()> {
    let files = site::files()?;
    if !fs::read(folder.join("index.html")).is_ok_and(|page| planwalk_share::is_playground(&page)) {
        for file in files {
            let path = folder.join(file.path);
            ensure!(
                !path.exists() || fs::read(&path).is_ok_and(|bytes| bytes == file.bytes()),
                "Will not write {}: it is no part of an earlier export. Name another folder, or remove it.",
                path.display()
            );
        }
    }
    files.iter().try_for_each(|file| write(&folder.join(file.path), &file.bytes()))
}

fn check_writable(out: &Path, project: &ProjectArguments, shell: &Shell) -> Result<()> {
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    let is_same = |input: &PathBuf| {
        same_file::is_same_file(shell.folder.join(input), shell.folder.join(out)).unwrap_or(false)
    };
    let is_input = planwalk_import::comes_from_plan(&name)
        || name.contains(".tfstate")
        || [&project.state, &project.plan, &project.behaviour.api_rules].into_iter().flatten().any(is_same);
    ensure!(!is_input, "it is a file that Terraform or planwalk reads.");
    let path = shell.folder.join(out);
    if path.is_file() {
        let bytes = fs::read(path)?;
        ensure!(
            bytes.is_empty() || planwalk_share::is_export(&bytes),
            "it holds something other than an earlier export. Name another file, or remove it."
        );
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.with_context(|| format!("Cannot write {}", path.display()))
}
