//! `cargo run -p planwalk-site [-- --release]` builds the playground into `target/site/dist`.

use std::{env, path};

use anyhow::Result;
use planwalk_site::{Profile, Site};

fn main() -> Result<()> {
    let profile = if env::args().any(|flag| flag == "--release") { Profile::Release } else { Profile::Dev };
    let cache = path::absolute("target/site")?;
    let site = Site { out: cache.join("dist"), cache, profile };
    site.build()?;
    println!("{}", site.out.display());
    Ok(())
}
