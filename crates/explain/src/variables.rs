//! The root module's variables, as the page offers them to be set.

use planwalk_core::SourceFile;
use planwalk_core::config::Variable;
use planwalk_core::config::layout::{automatic_rank, is_variable_file};
use planwalk_lang::{FileId, Str, Value, parse_by_name};
use planwalk_view as view;

use crate::Run;

pub fn controls(run: &Run) -> Vec<view::Variable> {
    let mut files = run.sources.opened();
    files.retain(|file| is_variable_file(&file.path));
    let names = |file: &SourceFile| names_set(&file.path, &file.text);
    let contents: Vec<_> = files.iter().map(|file| (&file.path, names(file))).collect();
    let control = |variable: &Variable| view::Variable {
        name: variable.name.to_string(),
        set_in: contents
            .iter()
            .rfind(|(_, set)| set.contains(&variable.name))
            .map(|(path, _)| path.to_string()),
        default: variable.default.as_ref().filter(|_| !variable.sensitive).map(as_flag),
        required: variable.default.is_none(),
        sensitive: variable.sensitive,
    };
    let declared = run.config.iter().flat_map(|config| config.root().declarations.variables());
    declared.map(|it| control(it)).collect()
}

pub fn files(scenario: &view::Scenario) -> Vec<view::VariableFile> {
    let file = |path: &String| view::VariableFile {
        path: path.clone(),
        is_automatic: automatic_rank(path).is_some(),
    };
    scenario.files.keys().filter(|path| is_variable_file(path)).map(file).collect()
}

/// The variables that a variable file sets.
pub fn names_set(path: &str, text: &str) -> Vec<Str> {
    let body = parse_by_name(FileId::default(), path, text).ok();
    body.iter().flat_map(|body| body.content(|_| None).attributes).map(|attribute| attribute.name).collect()
}

fn as_flag(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
