//! The playground's files, built into the binary.

use anyhow::{Result, ensure};

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

/// Each file's path and content.
pub fn files() -> Result<&'static [(&'static str, &'static [u8])]> {
    let has_page = FILES.iter().any(|(path, _)| *path == "index.html");
    ensure!(
        has_page,
        "This binary has no playground in it. Build it with the `site` feature, which is the default."
    );
    Ok(FILES)
}
