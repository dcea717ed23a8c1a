//! The playground's files, built into the binary.

use anyhow::{Result, ensure};
use planwalk_share::SiteFile;

const FILES: &[SiteFile] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

pub fn files() -> Result<&'static [SiteFile<'static>]> {
    let has_page = FILES.iter().any(|file| file.path == "index.html");
    ensure!(
        has_page,
        "This binary has no playground in it. Build it with the `site` feature, which is the default."
    );
    Ok(FILES)
}
