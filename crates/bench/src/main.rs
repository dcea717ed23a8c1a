//! Times the `planwalk` binary and real Terraform side by side, and prints a Markdown table.

mod measure;
mod shapes;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use planwalk_conformance::case;
use planwalk_conformance::terraform::{Terraform, succeed};

use measure::measure;
use shapes::Shape;

/// Times planwalk, and the binaries at $TERRAFORM and $OPENTOFU where those are set.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// Shapes of configuration [default: all]
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// Numbers of instances
    #[arg(long, value_delimiter = ',', default_value = "10,100,1000,2000,20000")]
    sizes: Vec<usize>,
    /// Commands of planwalk. The first is compared with `terraform plan`
    #[arg(long, value_delimiter = ',', default_value = "plan --json,plan,simulate,fixes,graph")]
    commands: Vec<String>,
    /// Time a configuration of your own too, with planwalk alone
    #[arg(long)]
    dir: Vec<PathBuf>,
    /// The most runs to take the median of. A slow command gets fewer
    #[arg(long, default_value_t = 21)]
    runs: usize,
    /// The shapes on which Terraform runs
    #[arg(long, value_delimiter = ',', default_value = "layers,new")]
    terraform_shapes: Vec<Shape>,
    /// The largest size at which Terraform runs
    #[arg(long, default_value_t = 1000)]
    terraform_up_to: usize,
    /// Time the page in Chromium too
    #[arg(long)]
    page: bool,
    /// Keep each configuration and its state in a folder under this one, for profiling
    #[arg(long)]
    keep: Option<PathBuf>,
    #[arg(long, default_value = "target/release/planwalk")]
    planwalk: PathBuf,
}

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    arguments.planwalk = std::path::absolute(&arguments.planwalk)?;
    if arguments.shapes.is_empty() {
        arguments.shapes = Shape::value_variants().to_vec();
    }
    let named = ["TERRAFORM", "OPENTOFU"].into_iter().filter_map(env::var_os);
    let rivals: Vec<_> = named.map(|binary| Terraform::at(binary.as_ref())).collect::<Result<_>>()?;

    let mut head = vec!["shape".to_owned(), "instances".to_owned()];
    head.extend(arguments.commands.iter().map(|command| format!("`{command}`")));
    head.extend(rivals.iter().map(|rival| format!("{} (times as slow)", rival.version)));
    println!("| {} |\n|{}", head.join(" | "), " --- |".repeat(head.len()));

    let scratch = tempfile::tempdir()?;
    for &shape in &arguments.shapes {
        let name = shape.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        for &size in arguments.sizes.iter().filter(|&&size| shape.allows(size)) {
            let folder = arguments.keep.as_deref().unwrap_or(scratch.path()).join(format!("{name}-{size}"));
            arguments.prepare(shape, size, &folder)?;
            let compared = size <= arguments.terraform_up_to && arguments.terraform_shapes.contains(&shape);
            println!(
                "| {name} | {size} | {} |",
                arguments.row(&folder, if compared { &rivals } else { &[] })?
            );
        }
    }
    for folder in &arguments.dir {
        println!("| {} | | {} |", folder.display(), arguments.row(folder, &[])?);
    }
    if arguments.page {
        let mut node = Command::new("node");
        node.arg("tests/browser/bench/main.mjs").env("PLANWALK", &arguments.planwalk);
        ensure!(node.status()?.success(), "the page's benchmark failed");
    }
    Ok(())
}

impl Arguments {
    fn planwalk(&self, folder: &Path, words: &str) -> Command {
        let mut command = Command::new(&self.planwalk);
        command.current_dir(folder).args(words.split(' '));
        command
    }

    /// The prior state is a simulated one, since a real apply of the large sizes would take hours.
    fn prepare(&self, shape: Shape, size: usize, folder: &Path) -> Result<()> {
        case::lay_out(&shape.files(size), folder)?;
        if shape.has_state() && !folder.join("terraform.tfstate").exists() {
            measure(&mut self.planwalk(folder, "simulate --var release=1 --state-out next.tfstate"), 1)?;
            std::fs::rename(folder.join("next.tfstate"), folder.join("terraform.tfstate"))?;
        }
        Ok(())
    }

    fn row(&self, folder: &Path, rivals: &[Terraform]) -> Result<String> {
        let ours = self.commands.iter().map(|words| measure(&mut self.planwalk(folder, words), self.runs));
        let ours: Vec<_> = ours.collect::<Result<_>>()?;
        let mut cells: Vec<_> = ours.iter().map(ToString::to_string).collect();
        for rival in rivals {
            succeed(&mut rival.init(folder))?;
            let theirs = measure(&mut rival.command(folder, &["plan"]), self.runs)?;
            cells.push(format!("{theirs} ({:.0})", theirs.time.div_duration_f64(ours[0].time)));
        }
        Ok(cells.join(" | "))
    }
}
