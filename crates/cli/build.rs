//! Builds the playground, and packs and lists its files for `src/site.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let entry = |(name, path): &(String, PathBuf)| {
        format!("SiteFile {{ path: {name:?}, packed: include_bytes!({path:?}) }},\n")
    };
    let entries: String = site_files(&out)?.iter().map(entry).collect();
    Ok(fs::write(out.join("site.rs"), format!("&[\n{entries}]"))?)
}

#[cfg(not(feature = "site"))]
fn site_files(_out: &Path) -> Result<Vec<(String, PathBuf)>> {
    Ok(Vec::new())
}

#[cfg(feature = "site")]
fn site_files(out: &Path) -> Result<Vec<(String, PathBuf)>> {
    use planwalk_site::{Profile, Site};

    for input in planwalk_site::inputs() {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    // OUT_DIR is target/PROFILE/build/PACKAGE/out. It changes with the features, and the cache need not.
    let cache = out.ancestors().nth(4).unwrap_or(out).join("site");
    let profile = if env::var("PROFILE")? == "release" { Profile::Release } else { Profile::Dev };
    let site = Site { cache, out: out.join("site"), profile };
    if site.out.exists() {
        fs::remove_dir_all(&site.out)?;
    }
    site.build()?;

    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&site.out).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            let level = if profile == Profile::Release { 9 } else { 1 };
            fs::write(&path, miniz_oxide::deflate::compress_to_vec(&fs::read(&path)?, level))?;
            files.push((path.strip_prefix(&site.out)?.to_string_lossy().replace('\\', "/"), path));
        }
    }
    Ok(files)
}
