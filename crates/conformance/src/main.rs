//! The conformance commands of `cargo xtask`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};
use planwalk_conformance::hand_over::hand_over;
use planwalk_conformance::replay::{Product, replay_file};
use planwalk_conformance::terraform::Terraform;
use planwalk_conformance::{case, generate, record, record_012};

/// Differences shown for one case.
const SHOWN: usize = 6;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Replay recorded cases through planwalk, and print each difference
    Check(Cases),
    /// Run cases through $TERRAFORM, and write a recording beside each
    Record(Cases),
    /// Write random cases
    Generate {
        folder: PathBuf,
        #[command(flatten)]
        seeds: Seeds,
    },
    /// Generate random cases, record them with $TERRAFORM and check them
    Compare {
        /// Where the cases and recordings stay
        #[arg(default_value = "target/compare")]
        folder: PathBuf,
        #[command(flatten)]
        seeds: Seeds,
        /// Instead, check that Terraform plans no change on each state that planwalk simulates
        #[arg(long)]
        hand_over: bool,
    },
}

#[derive(Args)]
struct Cases {
    /// Cases, or folders to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Whose recordings these are
    #[arg(long, default_value = "terraform")]
    like: Product,
}

#[derive(Args)]
struct Seeds {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 20)]
    count: u64,
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Check(cases) => {
            for_each(&case::find(&cases.paths)?, |case| replay_file(case, cases.like, cases.like))
        }
        Task::Record(cases) => {
            let terraform = Terraform::from_environment()?;
            for_each(&case::find(&cases.paths)?, |case| {
                record_file(&terraform, case, cases.like).map(|()| Vec::new())
            })
        }
        Task::Generate { folder, seeds } => seeds.write(&folder).map(|_| ExitCode::SUCCESS),
        Task::Compare { folder, seeds, hand_over: true } => {
            let terraform = Terraform::from_environment()?;
            for_each(&seeds.write(&folder)?, |case| hand_over(&terraform, &fs::read_to_string(case)?))
        }
        Task::Compare { folder, seeds, hand_over: false } => {
            let terraform = Terraform::from_environment()?;
            for_each(&seeds.write(&folder)?, |case| {
                record_file(&terraform, case, Product::Terraform)?;
                replay_file(case, Product::Terraform, Product::Terraform)
            })
        }
    }
}

fn record_file(terraform: &Terraform, case: &Path, product: Product) -> Result<()> {
    let record = if product == Product::Terraform012 { record_012::record } else { record::record };
    record(terraform, &fs::read_to_string(case)?)?.write(&case.with_extension(product.extension()))
}

fn for_each(cases: &[PathBuf], differences: impl Fn(&Path) -> Result<Vec<String>>) -> Result<ExitCode> {
    let mut failed = 0;
    for case in cases {
        let found = differences(case).unwrap_or_else(|error| vec![format!("{error:#}")]);
        failed += usize::from(!found.is_empty());
        found.iter().take(SHOWN).for_each(|difference| println!("{}: {difference:.900}", case.display()));
    }
    println!("{} passed, {failed} failed", cases.len() - failed);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Seeds {
    fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(folder)?;
        let write = |seed| {
            let path = folder.join(format!("wide-{seed}.case"));
            fs::write(&path, generate::case(seed))?;
            Ok(path)
        };
        (self.seed..self.seed + self.count).map(write).collect()
    }
}
