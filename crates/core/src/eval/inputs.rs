//! The values that a run gives the root module's variables, by their precedence.

use std::cell::Cell;
use std::collections::BTreeMap;

use planwalk_lang::{Diagnostic, Gather, Sort, Span, Str, Value, parse_expression};

use crate::config::layout::automatic_rank;
use crate::config::reader::unexpected_block;
use crate::config::{Config, ItemKind, Name, Variable, parse_source};
use crate::{Input, normalize_path};
use planwalk_lang::evaluate_constant;

/// Each value with its place, if it comes from a file.
pub(crate) type RootInputs = BTreeMap<Str, (Value, Option<Span>)>;

enum Raw<'a> {
    Text(&'a str),
    Typed(Value, Span),
}

/// Faults go to `diagnostics`, and leave their variable without a value.
pub(crate) fn collect_inputs(
    config: &Config,
    inputs: &[Input],
    diagnostics: &mut Vec<Diagnostic>,
) -> RootInputs {
    let automatic: Vec<Input> =
        automatic_files(config).into_iter().map(|path| Input::File { path }).collect();
    let is_environment = |input: &&Input| matches!(input, Input::Environment { .. });
    let ordered = inputs
        .iter()
        .filter(is_environment)
        .chain(&automatic)
        .chain(inputs.iter().filter(|it| !is_environment(it)));
    let bytes_read = Cell::new(config.source_bytes);
    let mut winners: BTreeMap<Str, Raw> = BTreeMap::new();
    for input in ordered {
        match input {
            Input::Flag { name, .. } if declared(config, name).is_none() => {
                let detail =
                    format!("A value is given for \"{name}\", which the root module does not declare.");
                diagnostics.push(Diagnostic::error("Undeclared variable", detail));
            }
            Input::Environment { name, text } | Input::Flag { name, text } => {
                drop(winners.insert(name.as_str().into(), Raw::Text(text)))
            }

            Input::File { path } => winners.extend(read_file(config, path, &bytes_read, diagnostics)),
        }
    }
    let typed = |(name, raw): (Str, Raw)| match (declared(config, &name)?, raw) {
        (_, Raw::Typed(value, span)) => Some((name, (value, Some(span)))),
        (variable, Raw::Text(text)) => parse_text(config, variable, text)
            .map_err(|error| diagnostics.push(error))
            .ok()
            .map(|value| (name, (value, None))),
    };
    winners.into_iter().filter_map(typed).gather()
}

fn declared<'a>(config: &'a Config, name: &str) -> Option<&'a Variable> {
    let item = config.root().find(&Name::Variable(name.into()))?;
    if let ItemKind::Variable(variable) = &config.item(item).kind { Some(variable) } else { None }
}

fn automatic_files(config: &Config) -> Vec<String> {
    let entries = config.sources.file_system().list("").unwrap_or_default();
    let mut files: Vec<_> = entries
        .into_iter()
        .filter(|it| !it.is_folder)
        .filter_map(|it| Some((automatic_rank(&it.name)?, it.name)))
        .collect();
    files.order();
    files.into_iter().map(|(_, name)| name).collect()
}

fn read_file(
    config: &Config,
    path: &str,
    bytes_read: &Cell<usize>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Str, Raw<'static>)> {
    let parsed = parse_source(&config.sources, &normalize_path(path), bytes_read);
    let Ok((body, _)) = parsed.map_err(|errors| diagnostics.extend(errors)) else { return Vec::new() };
    if let Some(span) = body.json_array() {
        diagnostics.push(Diagnostic::error("Invalid variable file", "It must hold one object.").at(span));
    }
    let content = body.content(|_| None);
    diagnostics.extend(content.errors);
    let hint = "A variable file holds only lines of name = value.";
    diagnostics.extend(content.blocks.iter().map(|block| unexpected_block(block, false).hint(hint)));
    let mut found = Vec::new();
    for attribute in content.attributes {
        if declared(config, &attribute.name).is_none() {
            let detail = format!(
                "The root module does not declare \"{}\", so this value is not used.",
                attribute.name
            );
            diagnostics.push(Diagnostic::warning("Undeclared variable", detail).at(attribute.name_span));
            continue;
        }
        match evaluate_constant(&attribute.expr) {
            Ok(value) => found.push((attribute.name, Raw::Typed(value, attribute.expr.span()))),
            Err(error) => diagnostics.push(error),
        }
    }
    found
}

/// Text is a string as it stands, unless the variable has a type that is not primitive.
fn parse_text(config: &Config, variable: &Variable, text: &str) -> Result<Value, Diagnostic> {
    if variable.constraint.is_none() || variable.ty().is_primitive() {
        return Ok(Value::string(text));
    }
    let name = &variable.name;
    // Diagnostics quote their source, which must not give a secret away.
    let shown = if variable.sensitive { "" } else { text };
    let file = config.sources.add(&format!("<value for var.{name}>"), shown.into());
    let parsed = parse_expression(file, text).map_err(|errors| errors.into_iter().next());
    parsed.and_then(|expr| evaluate_constant(&expr).map_err(Some)).map_err(|cause| {
        let ty = variable.ty();
        let example = if ty.is_keyed() { "{ size = \"small\" }" } else { "[\"a\", \"b\"]" };
        let detail = format!("It has the type {ty}, so write it as in a variable file, such as {example}.");
        let span = cause.and_then(|cause| cause.span).filter(|_| !variable.sensitive);
        Diagnostic::error(format!("Invalid value for var.{name}"), detail)
            .at(span.unwrap_or(Span { file, start: 0, end: 0 }))
            .hint("Strings need double quotes. In a shell, put single quotes around the whole value.")
    })
}
