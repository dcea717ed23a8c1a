//! Takes a block apart, argument by argument, and reports what is missing or left over.

use planwalk_lang::{
    Attribute, Block, Body, Content, Diagnostic, Expr, Span, Str, Traversal, Type, Value, evaluate_constant,
};

use super::definition::Definition;
use super::escape;

/// The block types that may stand in a body, each with its number of labels.
pub(crate) type BlockTypes = &'static [(&'static str, usize)];

pub(crate) struct Reader<'a> {
    pub attributes: Vec<Attribute>,
    blocks: Vec<Block>,
    block_types: BlockTypes,
    /// The arguments that were asked for and are not there, of which a leftover may be a misspelling.
    absent: Vec<&'static str>,
    pub header: Span,
    end: Option<Span>,
    pub errors: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub fn new(definition: &Definition, block_types: BlockTypes, errors: &'a mut Vec<Diagnostic>) -> Self {
        let content = definition.content(&|name| labels_of(block_types, name));
        Self::from_content(content, definition.block.header, block_types, errors)
    }

    /// For Terraform's own arguments. It leaves the faults of the body to a later reading.
    pub fn of_own(definition: &Definition, errors: &'a mut Vec<Diagnostic>) -> Self {
        let content = definition.content(&|name| labels_of(&[escape::BLOCK], name));
        Self::from_content(Content { errors: Vec::new(), ..content }, definition.block.header, &[], errors)
    }

    /// For all but the `own` arguments, with the `_` block of each file opened.
    pub fn of_arguments(
        definition: &Definition,
        own: &[&'static str],
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let content = definition.arguments(own, &[], &|_| None);
        Self {
            absent: own.into(),
            ..Self::from_content(content, definition.block.header, &[escape::BLOCK], errors)
        }
    }

    pub fn of_block(block: &Block, block_types: BlockTypes, errors: &'a mut Vec<Diagnostic>) -> Self {
        Self::of_body(&block.body, block.header, block_types, errors)
    }

    pub fn of_body(
        body: &Body,
        header: Span,
        block_types: BlockTypes,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self::from_content(
            body.content(|name: &str| labels_of(block_types, name)),
            header,
            block_types,
            errors,
        )
    }

    fn from_content(
        content: Content,
        header: Span,
        block_types: BlockTypes,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        errors.extend(content.errors);
        Self {
            attributes: content.attributes,
            blocks: content.blocks,
            block_types,
            absent: Vec::new(),
            header,
            end: content.end,
            errors,
        }
    }

    /// For a block that no override amends. Call it once Terraform's own arguments are taken.
    pub fn unescape(&mut self) {
        let (attributes, blocks) = (std::mem::take(&mut self.attributes), std::mem::take(&mut self.blocks));
        let mut content = Content { attributes, blocks, ..Content::default() };
        escape::unescape(&mut content, &|_| None);
        (self.attributes, self.blocks) = (content.attributes, content.blocks);
        self.errors.extend(content.errors);
    }

    pub fn error(&mut self, span: Span, summary: &str, detail: impl Into<String>) {
        self.errors.push(Diagnostic::error(summary, detail.into()).at(span));
    }

    /// Keeps a fault for later, so that one reading finds them all.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    pub fn take(&mut self, name: &'static str) -> Option<Attribute> {
        let at = self.attributes.iter().position(|attribute| &*attribute.name == name);
        if at.is_none() && !self.attributes.is_empty() {
            self.absent.push(name);
        }
        Some(self.attributes.remove(at?))
    }

    pub fn expr(&mut self, name: &'static str) -> Option<Expr> {
        self.take(name).map(|attribute| attribute.expr)
    }

    pub fn required(&mut self, name: &'static str) -> Option<Expr> {
        let found = self.expr(name).ok_or_else(|| missing_argument(name, self.end.unwrap_or(self.header)));
        self.keep(found)
    }

    pub fn constant(&mut self, expr: &Expr, ty: &Type) -> Option<Value> {
        let unsuitable = |why: String| Diagnostic::error("Unsuitable value", why).at(expr.span());
        let value = evaluate_constant(expr).and_then(|value| value.convert(ty).map_err(unsuitable));
        let value = self.keep(value)?;
        if value.is_null() {
            return self.keep(Err(unsuitable("This argument cannot be null.".to_owned())));
        }
        Some(value)
    }

    pub fn text(&mut self, expr: &Expr) -> Option<Str> {
        self.constant(expr, &Type::String)?.as_str().map(Str::from)
    }

    pub fn optional_text(&mut self, name: &'static str) -> Option<Str> {
        self.expr(name).and_then(|expr| self.text(&expr))
    }

    pub fn flag(&mut self, name: &'static str) -> Option<super::Flag> {
        let attribute = self.take(name)?;
        let value = self.constant(&attribute.expr, &Type::Bool)?.as_bool()?;
        Some(super::Flag { value, span: attribute.span })
    }

    pub fn is_set(&mut self, name: &'static str) -> bool {
        self.flag(name).is_some_and(|flag| flag.value)
    }

    pub fn list(&mut self, name: &'static str) -> Vec<Expr> {
        let Some(expr) = self.expr(name) else { return Vec::new() };
        self.list_of(name, &expr)
    }

    pub fn list_of(&mut self, name: &str, expr: &Expr) -> Vec<Expr> {
        let items = expr.as_list().map(|items| items.to_vec());
        items.unwrap_or_else(|| {
            self.error(expr.span(), "A list is needed", format!("Write {name} as a plain list in brackets."));
            Vec::new()
        })
    }

    /// A bare reference. Terraform still accepts the quoted form of 0.11 in a few places.
    pub fn reference(&mut self, expr: &Expr) -> Option<Traversal> {
        let found = expr.as_traversal().or_else(|| unquoted(expr)).ok_or_else(|| {
            let detail = "Only a plain reference can stand here, with no calls, operators or computed keys.";
            Diagnostic::error("A plain reference is needed", detail).at(expr.span())
        });
        self.keep(found)
    }

    pub fn depends_on(&mut self) -> Vec<Traversal> {
        self.list("depends_on").iter().filter_map(|expr| self.reference(expr)).collect()
    }

    pub fn blocks(&mut self, kind: &str) -> Vec<Block> {
        self.blocks.extract_if(.., |block| &*block.kind == kind).collect()
    }

    pub fn only_block(&mut self, kind: &str) -> Option<Block> {
        let mut blocks = self.blocks(kind).into_iter();
        let first = blocks.next();
        if let Some(second) = blocks.next() {
            self.error(second.header, &format!("Second {kind} block"), "Only one can stand here.");
        }
        first
    }

    pub fn known_blocks(&mut self) -> Vec<Block> {
        self.blocks.extract_if(.., |block| labels_of(self.block_types, &block.kind).is_some()).collect()
    }

    /// Reports everything that was not taken.
    pub fn finish(self) {
        for attribute in &self.attributes {
            let is_block = labels_of(self.block_types, &attribute.name).is_some();
            let error = unexpected_argument(attribute, is_block);
            self.errors.push(suggest(error, &attribute.name, self.absent.iter().copied()));
        }
        let known = || self.block_types.iter().map(|(kind, _)| *kind);
        self.errors.extend(
            self.blocks.iter().map(|block| suggest(unexpected_block(block, false), &block.kind, known())),
        );
    }
}

pub(super) fn labels_of(block_types: BlockTypes, name: &str) -> Option<usize> {
    block_types.iter().find(|(kind, _)| *kind == name).map(|(_, labels)| *labels)
}

fn unquoted(expr: &Expr) -> Option<Traversal> {
    let mut traversal =
        planwalk_lang::parse_expression(expr.span().file, expr.as_quoted()?).ok()?.as_traversal()?;
    traversal.span = expr.span();
    traversal.steps.iter_mut().for_each(|(_, span)| *span = expr.span());
    Some(traversal)
}

/// Adds a hint if `name` looks like a misspelling of one of `known`.
pub(crate) fn suggest<'a>(
    error: Diagnostic,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match planwalk_lang::nearest(name, known).filter(|_| error.hint.is_none()) {
        Some(meant) => error.hint(format!("Did you mean {meant}?")),
        None => error,
    }
}

pub(crate) fn missing_argument(name: &str, header: Span) -> Diagnostic {
    Diagnostic::error("Missing argument", format!("This block needs the argument \"{name}\".")).at(header)
}

pub(crate) fn unexpected_argument(attribute: &Attribute, is_block: bool) -> Diagnostic {
    let name = &attribute.name;
    let error = Diagnostic::error("Unexpected argument", format!("There is no argument \"{name}\" here."));
    let error = error.at(attribute.name_span);
    if is_block {
        error.hint(format!("It is a block: write {name} {{ … }}, without \"=\"."))
    } else {
        error
    }
}

pub(crate) fn unexpected_block(block: &Block, is_argument: bool) -> Diagnostic {
    let kind = &block.kind;
    let error = Diagnostic::error("Unexpected block", format!("A \"{kind}\" block cannot stand here."));
    let error = error.at(block.header);
    if is_argument {
        error.hint(format!("Since Terraform 0.12 it is an argument: write {kind} = {{ … }}."))
    } else {
        error
    }
}

/// Reports labels that are not identifiers.
pub(super) fn check_names(block: &Block, errors: &mut Vec<Diagnostic>) {
    for (label, span) in block.labels.iter().filter(|(label, _)| !planwalk_lang::is_identifier(label)) {
        let detail = format!(
            "\"{label}\" cannot be a name. A name starts with a letter or underscore, \
             and goes on with letters, digits, underscores and dashes."
        );
        errors.push(Diagnostic::error("Invalid name", detail).at(*span));
    }
}
