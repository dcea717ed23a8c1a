use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use planwalk_conformance::{case, generate, record, terraform::Terraform};

#[derive(Parser)]
enum Task {
    Generate { folder: PathBuf, seed: u64, count: u64 },
    Record { paths: Vec<PathBuf> },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate { folder, seed, count } => {
            fs::create_dir_all(&folder)?;
            for seed in seed..seed + count {
                fs::write(folder.join(format!("wide-{seed}.case")), generate::case(seed))?;
            }
        }
        Task::Record { paths } => {
            let terraform = Terraform::from_environment()?;
            for path in case::find(&paths)? {
                if path.with_extension("json").exists() {
                    continue;
                }
                match record::record(&terraform, &fs::read_to_string(&path)?) {
                    Ok(recording) => recording.write(&path.with_extension("json"))?,
                    Err(error) => println!("{}: {error:#}", path.display()),
                }
            }
        }
    }
    Ok(())
}
