//! Turns what a user opens into a [`Scenario`]: a folder, a zip, a state file, a saved plan, or the output of
//! `terraform show -json`. It takes bytes, and touches no disk.

mod archive;
mod folder;
mod saved_plan;
mod shown_plan;
mod values;
mod wire;

pub use planwalk_core::config::layout::is_configuration;
use planwalk_core::config::layout::is_variable_file;
use planwalk_core::{State, normalize_path};
use planwalk_view::Scenario;

pub use archive::{MAX_ENTRIES, MAX_UNPACKED_BYTES};
pub use folder::{comes_from_plan, wanted};

const ERRORED_PLAN: &str = "Terraform stopped with an error while it made this plan, so it lacks actions.";

/// A path and its content.
pub type File = (String, Vec<u8>);

/// What the user should know about how their files were understood.
pub type Notes = Vec<String>;

/// Opens any mix of files. Configuration starts a new scenario; a state, variables or a JSON plan alone join
/// `current`. An error is in words for the user.
pub fn open(files: Vec<File>, current: &Scenario) -> Result<(Scenario, Notes), String> {
    let (mut project, mut states, mut plans) = (Vec::new(), Vec::new(), Vec::new());
    let has_configuration = files.iter().any(|(path, _)| is_configuration(path));
    for (path, bytes) in files {
        let path = normalize_path(&path);
        // What lies in a folder is known by its name, since an old plan or a lambda's zip may lie there too.
        if path.contains('/') || is_configuration(&path) || is_variable_file(&path) {
            project.push((path, bytes));
        } else if archive::is_zip(&bytes) {
            let archive = archive::Archive::open(&bytes).map_err(about(&path))?;
            if saved_plan::is_one(&archive) {
                plans.push((path, bytes));
            } else if !has_configuration {
                project.extend(archive.unpack(wanted).map_err(about(&path))?);
            }
        } else if shown_plan::is_shown_plan(&bytes) {
            plans.push((path, bytes));
        } else if path.contains(".tfstate") || !has_configuration {
            states.push((path, bytes));
        } else {
            project.push((path, bytes));
        }
    }
    if states.len() > 1 {
        states.retain(|(path, _)| !path.ends_with(".backup"));
    }

    let mut notes = Notes::new();
    let mut scenario = current.clone();
    if project.iter().any(|(path, _)| is_configuration(path)) {
        scenario = folder::open(project, &mut notes)?;
    } else if project.iter().any(|(path, _)| is_variable_file(path)) {
        folder::add_variables(project, &mut scenario)?;
    } else if states.is_empty() && plans.is_empty() {
        return Err("There is no .tf file, state or saved plan in what you opened.".into());
    }
    if let Some((path, bytes)) = at_most_one(states, "state")? {
        parse_state(&bytes).map_err(about(&path))?;
        scenario.state = text(&path, bytes)?.into();
        scenario.applied_files.clear();
    }
    if let Some((path, bytes)) = at_most_one(plans, "plan")? {
        notes.extend(add_plan(&bytes, &mut scenario).map_err(about(&path))?);
    }
    Ok((scenario, notes))
}

/// Gives a scenario the actions of a saved plan or of its JSON form. A saved plan also brings its own configuration
/// and state. Of the scenario's files only those stay that `file()` might read, since no plan holds them.
pub fn add_plan(bytes: &[u8], scenario: &mut Scenario) -> Result<Notes, String> {
    let add = if is_saved_plan(bytes) { saved_plan::add } else { shown_plan::add };
    let notes = add(bytes, scenario)?;
    scenario.saved_for = scenario.fingerprint();
    Ok(notes)
}

/// Whether a plan is in the form that holds its configuration and state.
pub fn is_saved_plan(bytes: &[u8]) -> bool {
    archive::is_zip(bytes)
}

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn at_most_one(mut files: Vec<File>, what: &str) -> Result<Option<File>, String> {
    match files.as_slice() {
        [(first, _), (second, _), ..] => {
            Err(format!("Open one {what} at a time, either {first} or {second}."))
        }
        _ => Ok(files.pop()),
    }
}

fn parse_state(bytes: &[u8]) -> Result<State, String> {
    State::parse(bytes).map_err(|error| format!("{}. {}", error.summary, error.detail))
}

fn about(path: &str) -> impl Fn(String) -> String {
    move |error| format!("{path}: {error}")
}

fn text(path: &str, bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes)
        .map_err(|_| format!("{path} is not UTF-8 text. Save it as UTF-8, as Terraform requires."))
}
