//! A zip that real Terraform can run.

use std::collections::BTreeMap;
use std::io::Write;

use planwalk_view::{DEFAULT_PARALLELISM, RunMode, Scenario};
use rawzip::{CompressionMethod, ZipArchiveWriter};

const TOP: &str = "planwalk";
const STATE: &str = "terraform.tfstate";
const NOTES: &str = "PLANWALK.md";
pub(crate) const NOTES_TITLE: &str = "# A scenario from planwalk";
const OVERRIDE: &str = "zz_planwalk_override.tf";

const LOCAL_BACKEND: &str = "\
# This state is a copy. It must never reach the real backend.
terraform {
  backend \"local\" {}
}
";

/// The scenario's files and state, and a note with the commands that plan it.
pub fn terraform_zip(scenario: &Scenario) -> Result<Vec<u8>, String> {
    // A module at ../shared lies beside the root module, so that one goes as deep as any path climbs.
    let climb = |path: &String| path.split('/').take_while(|part| *part == "..").count();
    let mut root = vec![TOP];
    root.resize(1 + scenario.files.keys().map(climb).max().unwrap_or(0), "root");

    let state_path = match &scenario.workspace {
        Some(name) => format!("{STATE}.d/{name}/{STATE}"),
        None => STATE.to_owned(),
    };
    let notes = notes(scenario)?;
    let added = [
        (!scenario.state.trim().is_empty()).then_some((state_path.as_str(), scenario.state.as_str())),
        may_have_backend(scenario).then_some((OVERRIDE, LOCAL_BACKEND)),
        Some((NOTES, notes.as_str())),
    ];
    let files = scenario.files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
    let entries =
        files.chain(added.into_iter().flatten()).map(|(path, text)| Ok((place(&root, path)?, text)));
    write(entries.collect::<Result<_, String>>()?).map_err(|error| format!("Cannot write the zip: {error}"))
}

/// Where a file goes in the archive, which is always below the top folder.
fn place(root: &[&str], path: &str) -> Result<String, String> {
    let mut parts = root.to_vec();
    for part in path.split('/') {
        // Version control runs what it finds in its own folder.
        let is_unsafe =
            part.is_empty() || part.eq_ignore_ascii_case(".git") || part.contains(['\\', ':', '\0']);
        match part {
            "." => {}
            ".." if parts.len() > 1 => drop(parts.pop()),
            _ if is_unsafe || part == ".." => {
                return Err(format!("A zip cannot safely hold {path:?}. Rename it."));
            }
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// An override where there is no backend does no harm, so a mention is enough.
fn may_have_backend(scenario: &Scenario) -> bool {
    let mut in_root = scenario.files.iter().filter(|(path, _)| !path.contains('/'));
    in_root.any(|(_, text)| text.contains("backend") || text.contains("cloud"))
}

fn notes(scenario: &Scenario) -> Result<String, String> {
    let run = &scenario.run;
    let mut plan = vec!["terraform".to_owned(), "plan".to_owned()];
    match run.mode {
        RunMode::Normal => {}
        RunMode::Destroy => plan.push("-destroy".to_owned()),
        RunMode::RefreshOnly => plan.push("-refresh-only".to_owned()),
    }
    plan.extend(scenario.variable_files.iter().map(|path| format!("-var-file={path}")));
    plan.extend(scenario.variables.iter().map(|(name, value)| format!("-var={name}={value}")));
    plan.extend(run.targets.iter().map(|address| format!("-target={address}")));
    plan.extend(run.replace.iter().map(|address| format!("-replace={address}")));
    if scenario.schedule.parallelism != DEFAULT_PARALLELISM {
        plan.push(format!("-parallelism={}", scenario.schedule.parallelism));
    }

    let select = scenario
        .workspace
        .as_deref()
        .map(|name| vec!["terraform", "workspace", "select", "-or-create", name]);
    let commands = [Some(vec!["terraform", "init"]), select, Some(plan.iter().map(String::as_str).collect())];
    let lines: Result<Vec<_>, _> = commands.into_iter().flatten().map(shlex::try_join).collect();
    let lines = lines.map_err(|_| "A variable or an address holds a character that no shell can pass on.")?;
    Ok(format!(
        "{NOTES_TITLE}\n\nIn this folder, run:\n\n{}\n\
         Real Terraform runs providers, provisioners and data sources, so read the files first. Sensitive values \
         are stand-ins: do not apply this to infrastructure that you care about.\n",
        crate::summary::fenced("sh", &lines.join("\n")),
    ))
}

fn write(entries: BTreeMap<String, &str>) -> Result<Vec<u8>, rawzip::Error> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, text) in entries {
        let (mut entry, config) =
            archive.new_file(&path).compression_method(CompressionMethod::STORE).start()?;
        let mut writer = config.wrap(&mut entry);
        writer.write_all(text.as_bytes())?;
        let (_, descriptor) = writer.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()
}
