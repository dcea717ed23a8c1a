//! Variables, locals, outputs, checks, and the conditions that they carry.

use planwalk_lang::{
    Block, Call, Diagnostic, Expr, Span, Str, Traversal, Type, TypeConstraint, Value, evaluate_constant,
};

use super::definition::Definition;
use super::reader::Reader;

/// A module call uses these for itself, so no variable can have them as its name.
const RESERVED_VARIABLE_NAMES: [&str; 10] = [
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
    "provider",
    "_",
];

#[derive(Debug)]
pub struct Variable {
    pub name: Str,
    pub header: Span,
    pub constraint: Option<TypeConstraint>,
    pub default: Option<Value>,
    pub nullable: bool,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// `const = true`: a module's source may use it.
    pub constant: bool,
    pub validations: Vec<Condition>,
}

#[derive(Debug)]
pub struct Local {
    pub name: Str,
    pub span: Span,
    pub expr: Expr,
}

#[derive(Debug)]
pub struct Output {
    pub name: Str,
    pub header: Span,
    pub expr: Expr,
    pub constraint: Option<TypeConstraint>,
    pub sensitive: bool,
    pub ephemeral: bool,
    pub deprecated: Option<Span>,
    pub depends_on: Vec<Traversal>,
    pub preconditions: Vec<Condition>,
}

#[derive(Debug)]
pub struct Check {
    pub name: Str,
    pub header: Span,
    pub asserts: Vec<Condition>,
}

/// A `validation`, `precondition`, `postcondition` or `assert` block.
#[derive(Debug)]
pub struct Condition {
    pub header: Span,
    pub test: Expr,
    pub message: Expr,
    /// A call in it that only a provider can answer. Such a condition is taken to hold.
    pub(crate) provider_call: Option<Span>,
}

impl Variable {
    pub(super) fn read(definition: &Definition, errors: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader::new(definition, &[("validation", 0)], errors);
        let (name, header) = (definition.label(0), definition.block.header);
        if RESERVED_VARIABLE_NAMES.contains(&&*name) {
            let detail =
                format!("\"{name}\" has a meaning in module blocks, so no variable can be called that.");
            reader.error(header, "Reserved variable name", detail);
        }
        let mut variable = Self {
            name,
            header,
            constraint: read_type(&mut reader),
            default: None,
            nullable: reader.flag("nullable").is_none_or(|flag| flag.value),
            sensitive: reader.is_set("sensitive"),
            ephemeral: reader.is_set("ephemeral"),
            constant: reader.is_set("const"),
            validations: Condition::read_all(&mut reader, "validation"),
        };
        reader.optional_text("description");
        reader.optional_text("deprecated");
        if variable.constant && (variable.sensitive || variable.ephemeral) {
            let detail = "A module's source is no secret, so a variable with const = true cannot be either.";
            reader.error(header, "Constant that is sensitive or ephemeral", detail);
        }
        variable.default =
            reader.expr("default").and_then(|expr| reader.keep(variable.read_default(&expr, definition)));
        for validation in &variable.validations {
            let names_it = |reference: &Traversal| {
                &*reference.root == "var"
                    && reference.steps.first().is_some_and(|(step, _)| step.name() == Some(&variable.name))
            };
            if !validation.test.references().iter().any(names_it) {
                let detail = format!("The condition must use var.{}.", variable.name);
                reader.error(validation.test.span(), "The validation ignores its variable", detail);
            }
        }
        reader.finish();
        variable
    }

    fn read_default(&self, expr: &Expr, definition: &Definition) -> Result<Value, Diagnostic> {
        let blamed = definition.overrides.last().map_or(expr.span(), |last| last.header);
        let invalid = |why: String| Diagnostic::error("Invalid default", why).at(blamed);
        let value = self.convert(&evaluate_constant(expr)?).map_err(invalid)?;
        if value.is_null() && !self.nullable {
            return Err(invalid("With nullable = false, the default cannot be null.".to_owned()));
        }
        Ok(value)
    }

    pub fn ty(&self) -> Type {
        self.constraint.as_ref().map_or(Type::Any, |constraint| constraint.ty().clone())
    }

    pub fn convert(&self, value: &Value) -> Result<Value, String> {
        self.constraint.as_ref().map_or_else(|| Ok(value.clone()), |constraint| constraint.apply(value))
    }
}

fn read_type(reader: &mut Reader) -> Option<TypeConstraint> {
    let expr = reader.expr("type")?;
    reader.keep(TypeConstraint::parse(&expr))
}

impl Output {
    pub(super) fn read(definition: &Definition, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::new(definition, &[("precondition", 0)], errors);
        reader.optional_text("description");
        let deprecated = reader.expr("deprecated").and_then(|expr| reader.text(&expr).map(|_| expr.span()));
        let expr = reader.required("value");
        let constraint = read_type(&mut reader);
        let (sensitive, ephemeral) = (reader.is_set("sensitive"), reader.is_set("ephemeral"));
        let depends_on = reader.depends_on();
        let preconditions = Condition::read_all(&mut reader, "precondition");
        reader.finish();
        let (name, header) = (definition.label(0), definition.block.header);
        Some(Self {
            name,
            header,
            expr: expr?,
            constraint,
            sensitive,
            ephemeral,
            deprecated,
            depends_on,
            preconditions,
        })
    }
}

impl Check {
    /// Also gives the check's own data source, if it has one.
    pub(super) fn read(definition: &Definition, errors: &mut Vec<Diagnostic>) -> (Self, Option<Block>) {
        let mut reader = Reader::new(definition, &[("assert", 0), ("data", 2)], errors);
        let header = definition.block.header;
        let data = reader.only_block("data");
        let asserts = Condition::read_all(&mut reader, "assert");
        if asserts.is_empty() {
            reader.error(header, "Nothing to check", "A check block needs at least one assert block.");
        }
        reader.finish();
        (Self { name: definition.label(0), header, asserts }, data)
    }
}

impl Condition {
    pub(super) fn read_all(outer: &mut Reader, kind: &str) -> Vec<Self> {
        let blocks = outer.blocks(kind);
        let own_file = outer.header.file;
        for overriding in blocks.iter().filter(|block| block.header.file != own_file) {
            let detail = format!("An override file cannot have a {kind} block.");
            outer.error(overriding.header, "Cannot be overridden", detail);
        }
        blocks.iter().filter_map(|block| Self::read(block, outer.errors)).collect()
    }

    fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_block(block, &[], errors);
        let (test, message) = (reader.required("condition"), reader.required("error_message"));
        if let Some(test) = test.as_ref().filter(|test| test.references().is_empty()) {
            let detail = "A condition must refer to something in the configuration, or it checks nothing.";
            reader.error(test.span(), "Constant condition", detail);
        }
        reader.finish();
        let (test, message) = (test?, message?);
        let needs_provider = |call: &Call| call.provider().is_some_and(|name| name != "terraform");
        let provider_call =
            [&test, &message].iter().find_map(|it| Some(it.find_call(&needs_provider)?.name_span));
        Some(Self { header: block.header, test, message, provider_call })
    }

    pub fn references(&self) -> impl Iterator<Item = Traversal> {
        self.test.references().into_iter().chain(self.message.references())
    }
}
