//! Measures what `terraform providers schema` leaves out, by asking provider binaries for plans.

mod findings;
mod lab;
mod notes;
mod object;
mod overrides;
mod plugin;
mod probe;
mod release;
mod samples;
mod sandbox;
mod schema;
mod verdict;
mod wire;
mod write;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser};

use crate::notes::Notes;
use crate::plugin::Plugin;
use crate::release::Release;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Probes the types that have no findings yet, in a network namespace with only loopback.
    Probe {
        #[command(flatten)]
        place: Place,
        /// Probes these types again.
        #[arg(long, value_delimiter = ',')]
        again: Vec<String>,
        /// Prints the provider's log and its refusals.
        #[arg(long)]
        verbose: bool,
    },
    /// Writes the catalogue's files from the findings, and prints how much of each provider they cover.
    Write(Place),
}

#[derive(Args)]
struct Place {
    /// A conda environment that holds terraform and the providers.
    #[arg(long)]
    prefix: PathBuf,
    /// Where schemas and findings are kept between runs.
    #[arg(long, default_value = "target/measure")]
    work: PathBuf,
    #[arg(required = true)]
    providers: Vec<String>,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Probe { place, again, verbose } => {
            let stub = sandbox::enter()?;
            place.providers.iter().try_for_each(|name| probe_provider(&place, name, &again, verbose, &stub))
        }
        Command::Write(place) => place.providers.iter().try_for_each(|name| write_provider(&place, name)),
    }
}

fn probe_provider(place: &Place, name: &str, again: &[String], verbose: bool, stub: &str) -> Result<()> {
    fs::create_dir_all(&place.work)?;
    let release = Release::find(&place.prefix, name)?;
    let schemas = release.schemas(&place.work, stub)?;
    let notes = notes::read::<Notes>(name)?;
    let log = release.findings_path(&place.work);
    let mut log_file = File::options().create(true).append(true).open(&log)?;
    let done = findings::read(&log)?;
    let settings = notes.settings.as_ref().map(|given| object::provider_settings(&schemas.provider, given));
    let mut plugin = Plugin::new(release.binary.clone(), stub, settings)?;
    plugin.verbose = verbose;
    for (kind, block) in &schemas.resources {
        let is_wanted = if again.is_empty() { !done.contains_key(kind) } else { again.contains(kind) };
        if !is_wanted {
            continue;
        }
        plugin.start()?;
        let found = probe::measure(lab::Lab::new(&mut plugin, kind, block, &notes));
        eprintln!("{kind}: {} calls {}", found.calls, found.failure.as_deref().unwrap_or_default());
        log_file.write_all(format!("{}\n", serde_json::to_string(&(kind, found))?).as_bytes())?;
    }
    Ok(())
}

fn write_provider(place: &Place, name: &str) -> Result<()> {
    let release = Release::find(&place.prefix, name)?;
    let schemas = release.kept_schemas(&place.work)?;
    let findings = findings::read(&release.findings_path(&place.work))?;
    let text = write::catalogue(&write::Sources {
        version: &release.version,
        schemas: &schemas,
        findings: &findings,
        settings: &notes::read::<Notes>(name)?.settings.unwrap_or_default(),
        overrides: &notes::read(&format!("{name}.overrides"))?,
    })?;
    fs::write(format!("{}/../catalog/data/{name}.txt", env!("CARGO_MANIFEST_DIR")), text)?;

    let (mut types, mut decided, mut arguments) = (0, 0, 0);
    let unprobed = findings::Findings::default();
    for (kind, schema) in &schemas.resources {
        let found = findings.get(kind).unwrap_or(&unprobed);
        let own: Vec<_> = schema.block.fields().filter(|(path, field)| field.is_probed(path)).collect();
        let known = own.iter().filter(|(path, field)| verdict::edits(found, field, path).is_some()).count();
        types += usize::from(found.calls > 0 && found.failure.is_none() && known * 2 >= own.len());
        (decided, arguments) = (decided + known, arguments + own.len());
    }
    let (version, all) = (release.version, schemas.resources.len());
    println!("{name} {version}: {types} of {all} types, {decided} of {arguments} top-level arguments");
    Ok(())
}
