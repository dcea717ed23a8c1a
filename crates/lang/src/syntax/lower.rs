//! From hcl-rs's tree of the repaired copy to our own.

use std::iter::Peekable;
use std::ops::Range;

use hcl::edit::expr::{self as parsed, Expression, TraversalOperator};
use hcl::edit::structure::{self, BlockLabel, Structure};
use hcl::edit::{Decorated, Span as Spanned};

use super::repair::Repaired;
use super::{Attribute, Block, Body, Call, Expr, ExprKind, For, Source, Step, Traversal, UnaryOp, literal};
use crate::{Diagnostic, PathStep, Span, Str, Type, Value};

pub(super) struct Lowering<'a> {
    pub source: Source<'a>,
    pub repaired: &'a Repaired,
}

type Lowered<T> = Result<T, Diagnostic>;
type Operators<'a> = Peekable<std::slice::Iter<'a, Decorated<TraversalOperator>>>;

/// In `a.*.id[count.index]`, the splat gets a node of its own, so that all instances can share its value.
fn access(source: Expr, mut steps: Vec<Step>) -> ExprKind {
    let splat = steps.iter().enumerate().find_map(|(index, step)| match step {
        Step::Splat(_, span) if index + 1 < steps.len() => Some((index, *span)),
        _ => None,
    });
    let Some((index, end)) = splat else { return ExprKind::Access(source, steps) };
    let (span, later) = (source.span().to(end), steps.split_off(index + 1));
    ExprKind::Access(Expr::new(ExprKind::Access(source, steps), span), later)
}

pub(super) fn range(node: &impl Spanned) -> Range<usize> {
    node.span().unwrap_or_default()
}

impl Lowering<'_> {
    pub fn body(&self, body: &structure::Body) -> Lowered<Body> {
        let (mut attributes, mut blocks) = (Vec::with_capacity(body.attributes().count()), Vec::new());
        for item in body {
            match item {
                Structure::Attribute(attribute) => {
                    let (name_span, expr) = (self.span(&attribute.key), self.expr(&attribute.value)?);
                    let span = name_span.to(expr.span());
                    attributes.push(Attribute { name: attribute.key.as_str().into(), name_span, expr, span });
                }
                Structure::Block(block) => blocks.push(self.block(block)?),
            }
        }
        Ok(Body::new(attributes, blocks))
    }

    fn block(&self, block: &structure::Block) -> Lowered<Block> {
        let labels: Vec<(Str, Span)> =
            block.labels.iter().map(|label| (self.label(label), self.span(label))).collect();
        let kind_span = self.span(&block.ident);
        let header = labels.last().map_or(kind_span, |(_, last)| kind_span.to(*last));
        let body = self.body(&block.body)?;
        Ok(Block { kind: block.ident.as_str().into(), labels, body, header, span: self.span(block) })
    }

    fn label(&self, label: &BlockLabel) -> Str {
        let Range { start, end } = range(label);
        match label {
            BlockLabel::Ident(name) => name.as_str().into(),
            BlockLabel::String(_) => literal::decode(&self.source.text[start + 1..end - 1], true).into(),
        }
    }

    pub fn expr(&self, expr: &Expression) -> Lowered<Expr> {
        let mut span = self.span(expr);
        let kind = match expr {
            Expression::Null(_) => ExprKind::Literal(Value::null(Type::Any)),
            Expression::Bool(value) => ExprKind::Literal(Value::bool(**value)),
            Expression::Number(_) => self.number(range(expr))?,
            Expression::String(_) => self.string(range(expr), None)?,
            Expression::StringTemplate(template) => self.string(range(expr), Some(template))?,
            Expression::Array(items) if self.source.text[range(expr)].starts_with('{') => {
                self.object(items)?
            }
            Expression::Array(items) => ExprKind::Tuple(self.all(items.iter())?),
            Expression::Parenthesis(inner) => ExprKind::Wrapped(self.expr(inner.inner())?),
            Expression::Variable(name) => {
                ExprKind::Reference(Traversal { root: name.as_str().into(), steps: Vec::new(), span })
            }
            Expression::Traversal(traversal) => self.traversal(traversal, span)?,
            Expression::FuncCall(call) => self.call(call, range(expr).start)?,
            Expression::ForExpr(each) => self.for_expr(each)?,
            Expression::UnaryOp(op) => ExprKind::Unary(*op.operator.value(), self.expr(&op.expr)?),
            Expression::BinaryOp(op) => {
                let (left, right) = (self.expr(&op.lhs_expr)?, self.expr(&op.rhs_expr)?);
                span = left.span().to(right.span());
                ExprKind::Binary(left, *op.operator.value(), right)
            }
            Expression::Conditional(choice) => ExprKind::Conditional {
                condition: self.expr(&choice.cond_expr)?,
                if_true: self.expr(&choice.true_expr)?,
                if_false: self.expr(&choice.false_expr)?,
            },
            // The repaired copy has neither.
            Expression::Object(_) | Expression::HeredocTemplate(_) => {
                return Err(Diagnostic::error("Invalid syntax", "This is not an expression.").at(span));
            }
        };
        Ok(Expr::new(kind, span))
    }

    fn all<'e>(&self, exprs: impl Iterator<Item = &'e Expression>) -> Lowered<Vec<Expr>> {
        exprs.map(|expr| self.expr(expr)).collect()
    }

    pub fn span(&self, node: &impl Spanned) -> Span {
        self.source.span(range(node))
    }

    /// hcl-rs counts a minus sign as part of the number.
    fn number(&self, whole: Range<usize>) -> Lowered<ExprKind> {
        let digits = whole.start + self.repaired.text[whole.clone()].find('0').unwrap_or(0)..whole.end;
        let span = self.source.span(digits.clone());
        let value = literal::number(&self.source.text[digits.clone()], span)?;
        Ok(if digits == whole {
            ExprKind::Literal(value)
        } else {
            ExprKind::Unary(UnaryOp::Neg, Expr::literal(value, span))
        })
    }

    /// Keys and values take turns in `items`.
    fn object(&self, items: &parsed::Array) -> Lowered<ExprKind> {
        let mut entries = Vec::with_capacity(items.len() / 2);
        let mut items = items.iter();
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            let key = match key {
                Expression::Variable(_) | Expression::Null(_) | Expression::Bool(_) => Expr::new(
                    ExprKind::Key(crate::value::normalized(self.source.text[range(key)].into())),
                    self.span(key),
                ),
                _ => self.expr(key)?,
            };
            entries.push((key, self.expr(value)?));
        }
        Ok(ExprKind::Object(entries))
    }

    fn call(&self, call: &parsed::FuncCall, start: usize) -> Lowered<ExprKind> {
        let parts: Vec<&str> =
            call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str()).collect();
        Ok(ExprKind::Call(Call {
            name: parts.join("::").into(),
            name_span: self.source.span(start..range(&call.name.name).end),
            arguments: self.all(call.args.iter())?,
            expands_last: call.args.expand_final(),
        }))
    }

    fn for_expr(&self, each: &parsed::ForExpr) -> Lowered<ExprKind> {
        Ok(ExprKind::For(For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.intro.value_var.as_str().into(),
            collection: self.after_keyword(&each.intro.collection_expr)?,
            key: each.key_expr.as_ref().map(|key| self.expr(key)).transpose()?,
            value: self.expr(&each.value_expr)?,
            groups: each.grouping,
            condition: each.cond.as_ref().map(|condition| self.after_keyword(&condition.expr)).transpose()?,
        }))
    }

    /// hcl-rs reads `inlist` as `in list`.
    pub fn after_keyword(&self, expr: &Expression) -> Lowered<Expr> {
        let (before, rest) = self.repaired.text.split_at(range(expr).start);
        if before.ends_with(char::is_alphabetic) && super::repair::name_length(rest) > 0 {
            return Err(
                Diagnostic::error("Missing space", "A space must follow in and if.").at(self.span(expr))
            );
        }
        self.expr(expr)
    }

    /// The constant steps after a name belong to the reference.
    fn traversal(&self, traversal: &parsed::Traversal, span: Span) -> Lowered<ExprKind> {
        let steps = self.steps(&mut traversal.operators.iter().peekable(), 0)?;
        let Expression::Variable(root) = &traversal.expr else {
            return Ok(access(self.expr(&traversal.expr)?, steps));
        };
        let root_span = Span { end: self.span(&traversal.expr).end, ..span };
        let mut reference = Traversal { root: root.as_str().into(), steps: Vec::new(), span: root_span };
        let mut rest = Vec::new();
        for step in steps {
            match step {
                Step::Constant(step, span) if rest.is_empty() => {
                    reference.span = reference.span.to(span);
                    reference.steps.push((step, span));
                }
                step => rest.push(step),
            }
        }
        let span = reference.span;
        let reference = ExprKind::Reference(reference);
        Ok(if rest.is_empty() { reference } else { access(Expr::new(reference, span), rest) })
    }

    /// `[*]` applies all later steps to each element, and `.*` only those written with a dot.
    fn steps(&self, operators: &mut Operators, depth: usize) -> Lowered<Vec<Step>> {
        let mut steps = Vec::new();
        while let Some(operator) = operators.next() {
            let span = self.span(operator);
            steps.push(match operator.value() {
                TraversalOperator::FullSplat(_) if depth == crate::limits::MAX_SYNTAX_DEPTH => {
                    return Err(super::errors::too_deep(span));
                }
                TraversalOperator::FullSplat(_) => Step::Splat(self.steps(operators, depth + 1)?, span),
                TraversalOperator::AttrSplat(_) => Step::Splat(self.dotted_steps(operators)?, span),
                _ => self.step(operator)?,
            });
        }
        Ok(steps)
    }

    fn dotted_steps(&self, operators: &mut Operators) -> Lowered<Vec<Step>> {
        let is_dotted = |operator: &&Decorated<TraversalOperator>| {
            !matches!(operator.value(), TraversalOperator::Index(_) | TraversalOperator::FullSplat(_))
        };
        std::iter::from_fn(|| operators.next_if(is_dotted)).map(|operator| self.step(operator)).collect()
    }

    fn step(&self, operator: &Decorated<TraversalOperator>) -> Lowered<Step> {
        let span = self.span(operator);
        Ok(match operator.value() {
            TraversalOperator::GetAttr(name) => Step::Constant(PathStep::Attr(name.as_str().into()), span),
            TraversalOperator::LegacyIndex(_) => {
                let digits = &self.source.text[range(operator)][1..];
                let digits = &digits[super::repair::first_token(digits)..];
                Step::Constant(PathStep::Index(literal::number(digits, span)?), span)
            }
            TraversalOperator::Index(key) => {
                let key = self.expr(key)?;
                match key.kind() {
                    ExprKind::Literal(value) => Step::Constant(PathStep::Index(value.clone()), span),
                    _ => Step::Index(key, span),
                }
            }
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                let error = Diagnostic::error("Nested splat", "A .* cannot follow another .* directly.");
                return Err(error.at(span).hint("Write [*] instead."));
            }
        })
    }
}
