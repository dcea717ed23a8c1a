//! Holds the evaluator against what Terraform 1.15.5 planned for the expressions in `recorded/*.txt`.
//!
//! An entry is an expression and then a line that starts with `=>`: the value, its type and the paths of its
//! sensitive parts, as Terraform's saved plan has them for the `input` of a `terraform_data`. For an error it
//! has the lines that Terraform pointed at, counted from the expression's first.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use planwalk_lang::*;

/// Where planwalk does not follow Terraform. The docs on fidelity give the kinds.
const KNOWN_DIFFERENCES: &str = include_str!("recorded/known-differences");

struct Setting {
    locals: Vec<Attribute>,
    budget: Budget,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded")
}

impl Scope for Setting {
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let name =
            reference.steps.first().and_then(|(step, _)| step.name()).filter(|_| &*reference.root == "local");
        match self.locals.iter().find(|local| Some(&*local.name) == name) {
            Some(local) => Ok((evaluate(&local.expr, self)?, 1)),
            None if name == Some("any") => Ok((Value::unknown(Type::Any), 1)),
            None => Err(Diagnostic::error("No such thing", "")),
        }
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn read_file(&self, path: &str) -> Option<Rc<[u8]>> {
        fs::read(folder().join(path)).ok().map(Rc::from)
    }

    fn list_files(&self, under: &str) -> Vec<String> {
        let mut found = Vec::new();
        for entry in fs::read_dir(folder().join(under)).into_iter().flatten().flatten() {
            let name = entry.file_name().into_string().unwrap();
            found.extend(
                self.list_files(&format!("{under}/{name}")).iter().map(|inner| format!("{name}/{inner}")),
            );
            found.extend(entry.path().is_file().then_some(name));
        }
        found
    }
}

fn written(value: &Value) -> String {
    let text = |text: &str| serde_json::to_string(text).unwrap();
    match &value.kind {
        Kind::Unknown(unknown) => {
            let bound = |bound: &Option<Bound>, sign| {
                bound
                    .as_ref()
                    .map(|bound| format!("{sign}{}{}", if bound.inclusive { "=" } else { "" }, bound.limit))
            };
            let facts = [
                unknown.not_null.then(|| "set".into()),
                (!unknown.prefix.is_empty()).then(|| text(&unknown.prefix)),
                bound(&unknown.lower, '>'),
                bound(&unknown.upper, '<'),
                (unknown.min_length > 0).then(|| format!("min {}", unknown.min_length)),
                unknown.max_length.map(|most| format!("max {most}")),
            ];
            format!("?({})", facts.into_iter().flatten().collect::<Vec<_>>().join(" "))
        }
        Kind::Map(_, fields) | Kind::Object(fields) => {
            let entries: Vec<_> =
                fields.iter().map(|(key, field)| format!("{}:{}", text(key), written(field))).collect();
            format!("{{{}}}", entries.join(","))
        }
        // The saved plan drops the sign of zero.
        Kind::Number(number) => number.as_i64().map_or_else(|| number.to_string(), |small| small.to_string()),
        _ if value.items().is_some() => {
            format!("[{}]", value.children().map(written).collect::<Vec<_>>().join(","))
        }
        _ => json::to_plain(value),
    }
}

/// The result as the files write it, or the lines of the errors.
fn answer(expression: &str, locals: &[Attribute]) -> Result<String, Vec<usize>> {
    let text = format!("block {{\ninput = {expression}\n}}\n");
    let lines = |errors: Vec<Diagnostic>| -> Vec<_> {
        errors.iter().map(|error| text[..error.span.unwrap().range().start].matches('\n').count()).collect()
    };
    let content =
        parse_file(FileId(0), &text).map_err(lines)?.content(|_| None).blocks[0].body.content(|_| None);
    let setting = Setting { locals: locals.into(), budget: Budget::default() };
    let expr = &content.attributes[0].expr;
    expr.references().iter().try_for_each(|reference| {
        setting.resolve(reference).map(drop).map_err(|error| lines(vec![error.at(reference.span)]))
    })?;
    let value = evaluate(expr, &setting).map_err(|error| lines(vec![error]))?;
    let paths = value.sensitive_paths();
    let mut marks: Vec<_> = paths
        .iter()
        .map(|path| {
            path.iter()
                .map(|step| format!("/{}", step.name().map_or_else(|| step.to_string(), Into::into)))
                .collect::<String>()
        })
        .collect();
    marks.sort();
    Ok(format!(
        "{} {}{}",
        written(&value),
        value.ty(),
        marks.iter().map(|path| format!(" sensitive{path}")).collect::<String>()
    ))
}

#[test]
fn expressions_give_what_terraform_gave() {
    let setting = parse_file(FileId(1), &fs::read_to_string(folder().join("setting.tf")).unwrap()).unwrap();
    let locals = setting.content(|_| None).blocks[0].body.content(|_| None).attributes;
    let (mut count, mut differences) = (0, Vec::new());
    for path in fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()) {
        let text = if path.extension().is_some_and(|e| e == "txt") {
            fs::read_to_string(path).unwrap()
        } else {
            continue;
        };
        let mut rest = text.as_str();
        while let Some((expression, after)) = rest.split_once("\n=> ") {
            let expected;
            (expected, rest) = after.split_once('\n').unwrap();
            let found = answer(expression, &locals);
            let agrees = match (&found, expected.strip_prefix("error ")) {
                (Err(lines), Some(wanted)) => {
                    lines.iter().any(|line| wanted.split(' ').any(|wanted| wanted == line.to_string()))
                }
                (found, _) => found.as_deref() == Ok(expected),
            };
            count += 1;
            if agrees == KNOWN_DIFFERENCES.lines().any(|known| known == expression) {
                differences.push(format!(
                    "{expression:.300}\n   terraform {expected:.300}\n   planwalk  {:.300}",
                    found.unwrap_or_else(|lines| format!("error {lines:?}"))
                ));
            }
        }
    }
    assert!(count > 1000, "only {count} expressions were found");
    assert!(differences.is_empty(), "{} of {count} differ:\n{}", differences.len(), differences.join("\n"));
}
