//! Expressions, the same for HCL and JSON.

use std::fmt;
use std::rc::Rc;

pub use hcl::edit::expr::{BinaryOperator as BinaryOp, UnaryOperator as UnaryOp};

use super::references::Needs;
use crate::{Diagnostic, PathStep, Span, Str, Value};

/// Cheap to clone.
#[derive(Clone)]
pub struct Expr(Rc<Node>);

struct Node {
    kind: ExprKind,
    span: Span,
    needs: Needs,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Value),
    /// A name and the constant steps after it: `var.list[0].name`.
    Reference(Traversal),
    /// A bare word as the key of an object.
    Key(Str),
    /// Steps after anything else, or from the first that is not constant.
    Access(Expr, Vec<Step>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// Parts that are joined as strings.
    Template(Vec<Expr>),
    /// A `%{ for }` directive: the strings that the loop inside gives, joined.
    Join(Expr),
    /// `(x)` or `"${x}"`, which are both just `x`.
    Wrapped(Expr),
    Call(Call),
    Unary(UnaryOp, Expr),
    Binary(Expr, BinaryOp, Expr),
    Conditional {
        condition: Expr,
        if_true: Expr,
        if_false: Expr,
    },
    For(For),
    /// A string in a JSON file. The place where it stands makes it a template, an expression or plain text.
    JsonString {
        text: Str,
        template: Result<Expr, Box<Diagnostic>>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Traversal {
    pub root: Str,
    pub steps: Vec<(PathStep, Span)>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Step {
    Constant(PathStep, Span),
    Index(Expr, Span),
    /// `[*]` or `.*`, and the steps to take from each element.
    Splat(Vec<Step>, Span),
}

#[derive(Debug)]
pub struct Call {
    /// With its namespace, as in `provider::aws::arn_parse`.
    pub name: Str,
    pub name_span: Span,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

#[derive(Debug)]
pub struct For {
    pub key_name: Option<Str>,
    pub value_name: Str,
    pub collection: Expr,
    /// Present if the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// The value is followed by `...`.
    pub groups: bool,
    pub condition: Option<Expr>,
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, span: Span) -> Self {
        Self(Rc::new(Node { needs: Needs::of(&kind), kind, span }))
    }

    pub(crate) fn literal(value: Value, span: Span) -> Self {
        Self::new(ExprKind::Literal(value), span)
    }

    pub fn kind(&self) -> &ExprKind {
        &self.0.kind
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// For places that take syntax rather than a value: a JSON string is read as the expression it spells.
    pub fn as_native(&self) -> Result<Expr, Diagnostic> {
        let ExprKind::JsonString { text, .. } = self.kind() else { return Ok(self.clone()) };
        super::expression(super::json::string_source(text, self.span()))
            .map_err(|mut errors| errors.remove(0))
    }

    /// The expression as an address, such as an item of `depends_on`.
    pub fn as_traversal(&self) -> Option<Traversal> {
        let word = |root: Str| Some(Traversal { root, steps: Vec::new(), span: self.span() });
        match self.as_native().ok()?.kind() {
            ExprKind::Reference(traversal) => Some(traversal.clone()),
            ExprKind::Key(name) => word(name.clone()),
            ExprKind::Literal(value) if value.is_null() || value.as_bool().is_some() => {
                word(value.to_string().into())
            }
            // `null.west` names a configuration of the provider `null`.
            ExprKind::Access(start, steps) if matches!(start.kind(), ExprKind::Literal(_)) => {
                let constant = |step: &Step| match step {
                    Step::Constant(step, span) => Some((step.clone(), *span)),
                    _ => None,
                };
                let steps = steps.iter().map(constant).collect::<Option<_>>()?;
                Some(Traversal { steps, ..word(start.as_keyword()?)? })
            }
            _ => None,
        }
    }

    /// A single bare word, such as `all` in `ignore_changes = all`.
    pub fn as_keyword(&self) -> Option<Str> {
        self.as_traversal().filter(|traversal| traversal.steps.is_empty()).map(|traversal| traversal.root)
    }

    pub fn as_list(&self) -> Option<&[Expr]> {
        if let ExprKind::Tuple(items) = self.kind() { Some(items) } else { None }
    }

    /// Whether it is written as `[]`.
    pub fn is_empty_list(&self) -> bool {
        self.as_list().is_some_and(<[_]>::is_empty)
    }

    pub fn as_map(&self) -> Option<&[(Expr, Expr)]> {
        if let ExprKind::Object(entries) = self.kind() { Some(entries) } else { None }
    }

    /// The text of a quoted string of HCL that has no template in it.
    pub fn as_quoted(&self) -> Option<&str> {
        if let ExprKind::Literal(value) = self.kind() { value.as_str() } else { None }
    }

    /// The first call in it that passes the test.
    pub fn find_call(&self, test: &dyn Fn(&Call) -> bool) -> Option<&Call> {
        let mut found =
            if let ExprKind::Call(call) = self.kind() { Some(call).filter(|it| test(it)) } else { None };
        self.kind().for_each_child(&mut |child| found = found.or_else(|| child.find_call(test)));
        found
    }

    pub(crate) fn needs(&self) -> &Needs {
        &self.0.needs
    }

    /// Tells this node from all others that are alive.
    pub(crate) fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl ExprKind {
    /// Visits the expressions directly inside, in source order.
    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        fn indexes<'a>(steps: &'a [Step], visit: &mut dyn FnMut(&'a Expr)) {
            for step in steps {
                match step {
                    Step::Constant(..) => {}
                    Step::Index(key, _) => visit(key),
                    Step::Splat(each, _) => indexes(each, visit),
                }
            }
        }
        match self {
            Self::Literal(_) | Self::Reference(_) | Self::Key(_) => {}
            Self::Access(source, steps) => {
                visit(source);
                indexes(steps, visit);
            }
            // The `string` in `convert(x, string)` is no reference.
            Self::Call(call) if call.plain_name() == "convert" => {
                call.arguments.iter().take(1).for_each(visit)
            }
            Self::Tuple(items) | Self::Template(items) | Self::Call(Call { arguments: items, .. }) => {
                items.iter().for_each(visit);
            }
            Self::Object(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            Self::Join(inner) | Self::Wrapped(inner) | Self::Unary(_, inner) => visit(inner),
            Self::Binary(left, _, right) => [left, right].into_iter().for_each(visit),
            Self::Conditional { condition, if_true, if_false } => {
                [condition, if_true, if_false].into_iter().for_each(visit)
            }
            Self::For(each) => {
                visit(&each.collection);
                each.body().for_each(visit);
            }
            Self::JsonString { template, .. } => template.iter().for_each(visit),
        }
    }
}

impl Call {
    /// The `aws` of `provider::aws::arn_parse`.
    pub fn provider(&self) -> Option<&str> {
        self.name.strip_prefix("provider::")?.split_once("::").map(|(name, _)| name)
    }

    /// `core::upper` is another name for `upper`.
    pub fn plain_name(&self) -> &str {
        self.name.strip_prefix("core::").filter(|name| !name.contains(':')).unwrap_or(&self.name)
    }
}

impl For {
    /// The parts that can use the loop's names.
    pub fn body(&self) -> impl Iterator<Item = &Expr> {
        self.key.iter().chain([&self.value]).chain(&self.condition)
    }

    pub(crate) fn binds(&self, name: &str) -> bool {
        *self.value_name == *name || self.key_name.as_deref() == Some(name)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

impl fmt::Display for Traversal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.root)?;
        self.steps.iter().try_for_each(|(step, _)| step.fmt(f))
    }
}
