//! Finds the root module in a tree of files, and keeps what its plan may need.

use std::collections::BTreeSet;

use planwalk_core::config::layout::{MANIFEST, Manifest, folder_of, is_configuration, is_variable_file};
use planwalk_core::normalize_path;
use planwalk_lang::Gather;
use planwalk_view::Scenario;

use crate::{File, Notes, text};

const STATE: &str = "terraform.tfstate";
const INSTALLED: &str = ".terraform/modules/";

/// Whether a file is worth reading at all. Version control, provider binaries and other hidden things are not.
pub fn wanted(path: &str) -> bool {
    let outside = path.replace('\\', "/").replacen(INSTALLED, "", 1);
    let hidden = |part: &str| part.starts_with('.') && part != "." && part != "..";
    !outside.split('/').any(|part| hidden(part) || part == "node_modules" || part == "__MACOSX")
}

/// Whether a saved plan holds this kind of file, or its effect.
pub fn comes_from_plan(path: &str) -> bool {
    is_configuration(path) || is_variable_file(path) || path == MANIFEST
}

pub(crate) fn open(mut files: Vec<File>, notes: &mut Notes) -> Result<Scenario, String> {
    files.retain(|(path, _)| wanted(path));
    let root = root_folder(&files, notes).ok_or("The only .tf files there are hidden, or in .terraform.")?;
    let files: Vec<File> = files.into_iter().map(|(path, bytes)| (seen_from(&root, &path), bytes)).collect();
    let manifest = files.iter().find(|(path, _)| path == MANIFEST);
    let manifest = manifest.map(|(_, bytes)| Manifest::parse(bytes)).unwrap_or_default();
    let in_use: BTreeSet<_> = manifest.modules.iter().map(|module| normalize_path(&module.dir)).gather();

    let mut scenario = Scenario::default();
    let mut others = Vec::new();
    for (path, bytes) in files {
        if path == STATE {
            scenario.state = text(&path, bytes)?.into();
        } else if !comes_from_plan(&path) {
            others.push((path, bytes));
        } else if !path.contains(INSTALLED) || path == MANIFEST || in_use.contains(folder_of(&path)) {
            scenario.files.insert(path.clone(), text(&path, bytes)?);
        }
    }
    add_mentioned(others, &mut scenario, notes);
    Ok(scenario)
}

/// Variable files that are opened alone count as given with `-var-file`.
pub(crate) fn add_variables(files: Vec<File>, scenario: &mut Scenario) -> Result<(), String> {
    for (path, bytes) in files.into_iter().filter(|(path, _)| is_variable_file(path)) {
        scenario.files.insert(path.clone(), text(&path, bytes)?);
        scenario.variable_files.retain(|other| *other != path);
        scenario.variable_files.push(path);
    }
    Ok(())
}

/// A folder that Terraform has run in, else one outside `modules`, else the shallowest.
fn root_folder(files: &[File], notes: &mut Notes) -> Option<String> {
    let paths = || files.iter().map(|(path, _)| path.as_str());
    let used: BTreeSet<_> =
        paths().filter_map(|path| path.strip_suffix(STATE).or(path.strip_suffix(MANIFEST))).gather();
    let rank = |folder: &str| {
        let was_used = used.contains(format!("{folder}/").trim_start_matches('/'));
        let parts = || folder.split_terminator('/');
        (!was_used, parts().any(|part| part == "modules"), parts().count())
    };
    let folders = paths().filter(|path| is_configuration(path) && !path.contains(INSTALLED)).map(folder_of);
    let mut ranked = folders.map(|folder| (rank(folder), folder)).gather::<BTreeSet<_>>().into_iter();
    let (best, root) = ranked.next()?;
    if let Some((_, other)) = ranked.next().filter(|(rank, _)| *rank == best) {
        notes.push(format!(
            "{root} is taken as the root module. For another, such as {other}, open that folder."
        ));
    }
    Some(root.to_owned())
}

/// Adds the files that `file()` or `templatefile()` may read: those whose name or extension ends a string.
fn add_mentioned(others: Vec<File>, scenario: &mut Scenario, notes: &mut Notes) {
    let pieces = scenario.files.values().flat_map(|text| text.split('"'));
    let mentioned: BTreeSet<String> = pieces.map(|piece| ending(piece).to_owned()).gather();
    for (path, bytes) in others {
        let name = ending(&path);
        let patterns = name.match_indices('.').map(|(dot, _)| &name[dot..]);
        if path.contains(".tfstate") || !patterns.chain([name]).any(|ending| mentioned.contains(ending)) {
            continue;
        }
        match String::from_utf8(bytes) {
            Ok(text) => drop(scenario.files.insert(path, text)),
            Err(_) => notes.push(format!("{path} is not text, so it is left out.")),
        }
    }
}

/// What follows the last folder, interpolation or wildcard.
fn ending(text: &str) -> &str {
    text.rsplit(['/', '}', '*']).next().unwrap_or(text)
}

/// `path`, relative to the folder `root`.
fn seen_from(root: &str, path: &str) -> String {
    let shared = root.split_terminator('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
    let up = root.split_terminator('/').skip(shared).map(|_| "..");
    up.chain(path.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}
