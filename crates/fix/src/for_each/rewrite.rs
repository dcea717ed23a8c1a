//! The text edits that take a module's blocks from `count` to `for_each`.

use std::collections::BTreeSet;

use planwalk_core::address::ResourceName;
use planwalk_core::config::layout::folder_of;
use planwalk_lang::{Attribute, Block, Expr, ExprKind, FileId, PathStep, Span, Step, Traversal, parse_file};
use planwalk_view::Files;

use super::Keys;
use crate::text::{Edits, is_editable};

/// These name addresses in the state, which the rewrite must leave as they are.
const ABOUT_THE_STATE: [&str; 3] = ["moved", "removed", "import"];

pub fn rewrite(files: &Files, folder: &str, blocks: &BTreeSet<ResourceName>, keys: &Keys) -> Option<Files> {
    let mut edits = Edits::default();
    for (path, text) in files.iter().filter(|(path, _)| folder_of(path) == folder && is_editable(path)) {
        let mut rewriter = Rewriter { path, text, blocks, keys, edits: &mut edits, is_inside: false };
        let top_level = parse_file(FileId(0), text).ok()?.content(|_| None).blocks;
        top_level
            .iter()
            .filter(|block| !ABOUT_THE_STATE.contains(&&*block.kind))
            .for_each(|block| rewriter.top_level(block));
    }
    edits.apply(files)
}

struct Rewriter<'a> {
    path: &'a str,
    text: &'a str,
    blocks: &'a BTreeSet<ResourceName>,
    keys: &'a Keys,
    edits: &'a mut Edits,
    /// Whether the block at hand is one of `blocks`.
    is_inside: bool,
}

impl Rewriter<'_> {
    fn top_level(&mut self, block: &Block) {
        self.is_inside = matches!((&*block.kind, &block.labels[..]), ("resource", [(kind, _), (label, _)]) if self.is_rewritten(kind, label));
        let content = block.body.content(|_| None);
        for attribute in &content.attributes {
            if self.is_inside && &*attribute.name == "count" {
                self.count(attribute)
            } else {
                self.attribute(attribute)
            }
        }
        content.blocks.iter().for_each(|nested| self.nested(nested));
    }

    fn nested(&mut self, block: &Block) {
        let content = block.body.content(|_| None);
        content.attributes.iter().for_each(|attribute| self.attribute(attribute));
        content.blocks.iter().for_each(|nested| self.nested(nested));
    }

    fn count(&mut self, attribute: &Attribute) {
        // Keeps the `=` in its column where the padding allows.
        let equals = self.text[attribute.span.range()].find('=').unwrap_or(0);
        self.replace(attribute.span, format!("{:equals$}= {}", "for_each ", self.keys.for_each()));
    }

    fn attribute(&mut self, attribute: &Attribute) {
        match (&*attribute.name, attribute.expr.as_list()) {
            // These take addresses, where no expression can look a key up.
            ("depends_on" | "replace_triggered_by", Some(items)) => {
                items.iter().for_each(|item| self.address(item))
            }
            _ => self.expr(&attribute.expr),
        }
    }

    fn address(&mut self, expr: &Expr) {
        match expr.kind() {
            ExprKind::Reference(traversal) if self.names_block(traversal) => {
                if let Some((PathStep::Index(_), _)) = traversal.steps.get(1) {
                    self.replace(traversal.span, self.name_of(traversal));
                }
            }
            _ => self.expr(expr),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr.kind() {
            _ if self.is_own_index(expr) => self.replace(expr.span(), self.keys.own_index()),
            ExprKind::Reference(traversal) if self.names_block(traversal) => self.reference(traversal),
            ExprKind::Access(source, steps) => self.access(source, steps),
            ExprKind::Call(call) => match (&*call.name, &call.arguments[..]) {
                ("element", [list, index]) if self.is_list(list) && self.is_own_index(index) => {
                    self.replace(expr.span(), self.keys.own_item())
                }
                ("length", [only]) if self.is_whole_block(only) => {}
                (_, arguments) => arguments.iter().for_each(|argument| self.expr(argument)),
            },
            other => other.for_each_child(&mut |child| self.expr(child)),
        }
    }

    /// `a.b` or `a.b[0]`, with perhaps more behind it.
    fn reference(&mut self, traversal: &Traversal) {
        match traversal.steps.get(1) {
            Some((PathStep::Index(index), span)) => {
                let (before, after) = self.keys.around_index();
                self.replace(*span, format!("[{before}{index}{after}]"));
            }
            _ => self.replace(
                traversal.span.to(traversal.steps[0].1),
                self.keys.in_list_order(&self.name_of(traversal)),
            ),
        }
    }

    fn access(&mut self, source: &Expr, steps: &[Step]) {
        let mut rest = steps;
        match steps.split_first() {
            Some((Step::Index(index, span), others)) if self.is_list(source) && self.is_own_index(index) => {
                self.replace(source.span().to(*span), self.keys.own_item());
                rest = others;
            }
            Some((Step::Index(index, _), others)) if self.is_whole_block(source) => {
                self.instance_key(index);
                rest = others;
            }
            _ => self.expr(source),
        }
        self.steps(rest);
    }

    fn instance_key(&mut self, index: &Expr) {
        if self.is_own_index(index) {
            return self.replace(index.span(), "each.key");
        }
        let ((before, after), range) = (self.keys.around_index(), index.span().range());
        self.edits.replace(self.path, range.start..range.start, before);
        self.expr(index);
        self.edits.replace(self.path, range.end..range.end, after);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Constant(..) => {}
                Step::Index(key, _) => self.expr(key),
                Step::Splat(each, _) => self.steps(each),
            }
        }
    }

    fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.edits.replace(self.path, span.range(), text);
    }

    fn is_rewritten(&self, kind: &str, label: &str) -> bool {
        self.blocks.iter().any(|name| *name.kind == *kind && *name.label == *label)
    }

    fn names_block(&self, traversal: &Traversal) -> bool {
        traversal
            .steps
            .first()
            .and_then(|(step, _)| step.name())
            .is_some_and(|label| self.is_rewritten(&traversal.root, label))
    }

    fn name_of(&self, traversal: &Traversal) -> String {
        format!("{}{}", traversal.root, traversal.steps[0].0)
    }

    fn is_whole_block(&self, expr: &Expr) -> bool {
        matches!(expr.kind(), ExprKind::Reference(traversal) if traversal.steps.len() == 1 && self.names_block(traversal))
    }

    fn is_own_index(&self, expr: &Expr) -> bool {
        self.is_inside && matches!(expr.kind(), ExprKind::Reference(traversal) if &*traversal.root == "count")
    }

    fn is_list(&self, expr: &Expr) -> bool {
        self.text.get(expr.span().range()) == Some(&self.keys.list)
    }
}
