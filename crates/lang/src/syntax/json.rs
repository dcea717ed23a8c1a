//! Terraform's JSON syntax, for `.tf.json` and `.tfvars.json`.

use rustc_hash::FxHashSet;

use super::{Attribute, Block, Body, Content, Expr, ExprKind, Origin, Source};
use crate::json::{self, Cursor, Next};
use crate::limits::MAX_SYNTAX_DEPTH;
use crate::{Diagnostic, FileId, Span, Str, Type, Value};

pub fn parse_json_file(file: FileId, text: &str) -> Result<Body, Vec<Diagnostic>> {
    let source = Source { text, origin: Origin::At(file, 0) }.without_bom();
    source.check_size()?;

    let value = Cursor::whole(source.text, |json| lower(source, json, 0)).map_err(|fault| match fault {
        Fault::Syntax(error) => super::json_errors::explain(source, &error),
        Fault::Refused(error) => vec![error],
    })?;
    if value.as_map().is_none() && value.as_list().is_none() {
        return Err(vec![shape_error(&value, "The file must hold an object.")]);
    }
    Ok(Body::json(value))
}

enum Fault {
    Syntax(json::Error),
    Refused(Diagnostic),
}

impl From<json::Error> for Fault {
    fn from(error: json::Error) -> Self {
        Self::Syntax(error)
    }
}

fn lower(source: Source, json: &mut Cursor, depth: usize) -> Result<Expr, Fault> {
    let (next, start) = (json.peek()?, json.offset());
    let span = |json: &Cursor| source.span(start..json.offset());
    let kind = match next {
        _ if depth > MAX_SYNTAX_DEPTH => {
            return Err(Fault::Refused(super::errors::too_deep(source.span_at(start))));
        }
        Next::Null => ExprKind::Literal(json.null().map(|_| Value::null(Type::Any))?),
        Next::Bool => ExprKind::Literal(Value::bool(json.bool()?)),
        Next::Number => {
            ExprKind::Literal(super::literal::number(json.raw()?, span(json)).map_err(Fault::Refused)?)
        }
        Next::String => string(json.string()?.into(), span(json)),
        Next::Array => ExprKind::Tuple(json.array(|json| lower(source, json, depth + 1))?),
        Next::Object => {
            let (mut entries, mut done) = (Vec::new(), start);
            json.object(|json, key| {
                // Nothing but the key is quoted between the last value and this one.
                let passed = &source.text[done..json.offset()];
                let [open, close] = [passed.find('"'), passed.rfind('"')].map(|at| done + at.unwrap_or(0));
                let span = source.span(open..close + 1);
                entries.push((Expr::new(string(key.into(), span), span), lower(source, json, depth + 1)?));
                done = json.offset();
                Ok::<_, Fault>(())
            })?;
            ExprKind::Object(entries)
        }
    };
    Ok(Expr::new(kind, span(json)))
}

fn string(text: Str, span: Span) -> ExprKind {
    let template = if text.contains("${") || text.contains("%{") {
        super::template(string_source(&text, span)).map_err(|mut errors| Box::new(errors.remove(0)))
    } else {
        Ok(Expr::literal(Value::string(text.clone()), span))
    };
    ExprKind::JsonString { text, template }
}

/// Offsets inside a string hold only if it had no escapes.
pub(super) fn string_source(text: &str, span: Span) -> Source<'_> {
    let is_verbatim = span.range().len() == text.len() + 2;
    let origin =
        if is_verbatim { Origin::At(span.file, span.range().start + 1) } else { Origin::Within(span) };
    Source { text, origin }
}

pub(super) fn content(body: &Expr, labels: &dyn Fn(&str) -> Option<usize>) -> Content {
    let end = Span { start: body.span().end - 1, ..body.span() };
    let mut content = Content { end: Some(end), ..Content::default() };
    let mut seen = FxHashSet::default();
    for (name, name_span, value) in properties(body, &mut content.errors) {
        match labels(name) {
            _ if &**name == "//" => {}
            Some(count) => unpack_blocks(&(name.clone(), name_span), Vec::new(), count, value, &mut content),
            None if seen.insert(name) => {
                let span = name_span.to(value.span());
                content.attributes.push(Attribute {
                    name: name.clone(),
                    name_span,
                    expr: value.clone(),
                    span,
                });
            }
            None => content.errors.push(super::errors::repeated_argument(name, name_span)),
        }
    }
    content
}

/// Each label is one level of objects. At the last level, an array holds several blocks.
fn unpack_blocks(
    kind: &(Str, Span),
    labels: Vec<(Str, Span)>,
    count: usize,
    value: &Expr,
    content: &mut Content,
) {
    if labels.len() < count {
        let named = properties(value, &mut content.errors);
        if named.is_empty() {
            content
                .errors
                .push(shape_error(value, "An object with a property for each block label belongs here."));
        }
        for (label, span, inner) in named {
            unpack_blocks(kind, [&labels[..], &[(label.clone(), span)]].concat(), count, inner, content);
        }
        return;
    }
    let bodies = match value.kind() {
        ExprKind::Literal(value) if value.is_null() => &[],
        ExprKind::Object(_) => std::slice::from_ref(value),
        ExprKind::Tuple(items) => &items[..],
        _ => return content.errors.push(shape_error(value, "A block is an object, or an array of objects.")),
    };
    // Terraform places a block at the bracket that opens its value.
    let header = Span { end: value.span().start + 1, ..value.span() };
    content.blocks.extend(bodies.iter().map(|body| Block {
        kind: kind.0.clone(),
        labels: labels.clone(),
        body: Body::json(body.clone()),
        header,
        span: labels.last().unwrap_or(kind).1.to(body.span()),
    }));
}

/// The properties of an object, or of each object in an array.
fn properties<'a>(value: &'a Expr, errors: &mut Vec<Diagnostic>) -> Vec<(&'a Str, Span, &'a Expr)> {
    let mut found = Vec::new();
    for object in value.as_list().unwrap_or(std::slice::from_ref(value)) {
        match object.kind() {
            ExprKind::Object(entries) => {
                found.extend(entries.iter().filter_map(|(key, value)| match key.kind() {
                    ExprKind::JsonString { text, .. } => Some((text, key.span(), value)),
                    _ => None,
                }))
            }
            ExprKind::Literal(literal) if literal.is_null() && value.as_list().is_none() => {}
            _ => errors.push(shape_error(object, "An object, or an array of objects, belongs here.")),
        }
    }
    found
}

fn shape_error(value: &Expr, detail: &str) -> Diagnostic {
    Diagnostic::error("Wrong kind of JSON value", detail).at(value.span())
}
