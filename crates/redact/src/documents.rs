//! The texts of a scenario that are HCL or its JSON form. They are parsed one by one and not loaded as a
//! configuration, so that a file which the plan does not use, or a configuration with an error, is searched too.

use std::collections::BTreeMap;

use planwalk_core::config::top_level_labels;
use planwalk_lang::{
    Attribute, Body, Content, Expr, ExprKind, FileId, Span, parse_by_name, parse_expression,
};
use planwalk_view::Files;

pub struct Documents<'a> {
    /// By [`FileId`].
    pub parsed: Vec<Document<'a>>,
    pub files: &'a Files,
    pub variables: &'a BTreeMap<String, String>,
}

pub struct Document<'a> {
    pub kind: Kind,
    /// A file's path, or a variable's name.
    pub name: &'a str,
    pub text: &'a str,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Configuration,
    VariableFile,
    /// A list or an object, given as with `-var`. Its content is one attribute.
    Variable,
}

impl<'a> Documents<'a> {
    pub fn parse(files: &'a Files, variables: &'a BTreeMap<String, String>) -> Result<Self, String> {
        let mut parsed = Vec::new();
        for (name, text) in files {
            let kind = match name.trim_end_matches(".json").rsplit('.').next() {
                Some("tf" | "tofu") => Kind::Configuration,
                Some("tfvars") => Kind::VariableFile,
                _ => continue,
            };
            let body =
                parse_by_name(FileId(parsed.len() as u32), name, text).map_err(|_| unreadable(name))?;
            let content =
                content(&body, |block| top_level_labels(block).filter(|_| kind == Kind::Configuration));
            parsed.push(Document { kind, name, text, content });
        }
        for (name, text) in variables.iter().filter(|(_, text)| text.trim_start().starts_with(['[', '{'])) {
            if let Ok(expr) = parse_expression(FileId(parsed.len() as u32), text) {
                let span = expr.span();
                let name_span = Span { end: span.start, ..span };
                let attributes = vec![Attribute { name: name.as_str().into(), name_span, expr, span }];
                let content = Content { attributes, ..Content::default() };
                parsed.push(Document { kind: Kind::Variable, name, text, content });
            }
        }
        Ok(Self { parsed, files, variables })
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.parsed[span.file.0 as usize].text.get(span.range()).unwrap_or_default()
    }
}

/// The text of a bare word, or of a string with no template in it.
pub fn constant_text(expr: &Expr) -> Option<&str> {
    match expr.kind() {
        ExprKind::Key(text) | ExprKind::JsonString { text, .. } => Some(text),
        _ => expr.as_quoted(),
    }
}

pub fn unreadable(name: &str) -> String {
    format!("{name} has an error, so its sensitive values cannot be found. Put that right first.")
}

/// Only JSON needs to be told what is a block. In HCL, one with the wrong labels must not be dropped.
pub fn content(body: &Body, labels: impl Fn(&str) -> Option<usize>) -> Content {
    body.content(|name| labels(name).filter(|_| body.is_json()))
}
