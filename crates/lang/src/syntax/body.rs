//! Bodies, blocks and attributes, the same for HCL and JSON.

use std::rc::Rc;

use super::Expr;
use crate::{Diagnostic, Span, Str};

/// What stands in a file or between a block's braces. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Body(Written);

#[derive(Clone, Debug)]
enum Written {
    Native(Rc<(Vec<Attribute>, Vec<Block>)>),
    Json(Expr),
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Str,
    pub name_span: Span,
    pub expr: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Str,
    pub labels: Vec<(Str, Span)>,
    pub body: Body,
    /// The type and the labels.
    pub header: Span,
    pub span: Span,
}

/// Attributes and blocks, each in source order.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
    pub errors: Vec<Diagnostic>,
    /// In JSON, the closing brace. Terraform reports a missing argument there, and not at the header.
    pub end: Option<Span>,
}

impl Content {
    /// Takes an argument out, and gives its expression.
    pub fn take(&mut self, name: &str) -> Option<Expr> {
        self.attributes.extract_if(.., |it| &*it.name == name).next().map(|it| it.expr)
    }
}

impl Default for Body {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new())
    }
}

impl Body {
    /// A body put together from parts, as when an override file is merged.
    pub fn new(attributes: Vec<Attribute>, blocks: Vec<Block>) -> Self {
        Self(Written::Native(Rc::new((attributes, blocks))))
    }

    pub(super) fn json(value: Expr) -> Self {
        Self(Written::Json(value))
    }

    pub fn is_json(&self) -> bool {
        matches!(self.0, Written::Json(_))
    }

    /// Its place, if it is a JSON array of objects.
    pub fn json_array(&self) -> Option<Span> {
        let Written::Json(value) = &self.0 else { return None };
        value.as_list().map(|_| value.span())
    }

    /// Splits the body. `labels` gives the number of labels for a name that is a block type here.
    ///
    /// A block with another number of labels becomes an error. Everything else is returned as it is written,
    /// also under a name that is not expected: judging names is the caller's job.
    pub fn content(&self, labels: impl Fn(&str) -> Option<usize>) -> Content {
        match &self.0 {
            Written::Json(value) => super::json::content(value, &labels),
            Written::Native(native) => native_content(&native.0, &native.1, &labels),
        }
    }
}

fn native_content(
    attributes: &[Attribute],
    blocks: &[Block],
    labels: &dyn Fn(&str) -> Option<usize>,
) -> Content {
    let mut content = Content { attributes: attributes.to_vec(), ..Content::default() };
    for block in blocks {
        match labels(&block.kind) {
            Some(wanted) if wanted != block.labels.len() => content.errors.push(label_error(block, wanted)),
            _ => content.blocks.push(block.clone()),
        }
    }
    content
}

fn label_error(block: &Block, wanted: usize) -> Diagnostic {
    let count = match wanted {
        0 => "no label".into(),
        1 => "one label".into(),
        _ => format!("{wanted} labels"),
    };
    let detail = format!("A {} block takes {count}, and this one has {}.", block.kind, block.labels.len());
    match block.labels.get(wanted) {
        Some((_, span)) => Diagnostic::error("Too many labels", detail).at(*span),
        None => Diagnostic::error("Missing label", detail).at(block.header),
    }
}
