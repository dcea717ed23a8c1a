//! Evaluating expressions, one file to each form.

mod access;
mod call;
mod collection;
mod conditional;
mod loops;
mod operator;
mod scope;
mod template;

use std::rc::Rc;

pub use access::check_steps;
pub use scope::{EmptyScope, Impure, Memo, Scope};

use crate::{Budget, Diagnostic, Expr, ExprKind, Fields, Kind, Span, Str, Type, Value};

pub fn evaluate(expr: &Expr, scope: &dyn Scope) -> Result<Value, Diagnostic> {
    Evaluator::new(scope).run(expr)
}

/// For places that allow neither references nor calls, such as a variable's default or a `.tfvars` file.
/// There a JSON string is plain text.
pub fn evaluate_constant(expr: &Expr) -> Result<Value, Diagnostic> {
    evaluate_constant_within(expr, &Budget::default())
}

pub(crate) fn evaluate_constant_within(expr: &Expr, budget: &Budget) -> Result<Value, Diagnostic> {
    Evaluator { is_constant: true, budget, ..Evaluator::new(&EmptyScope::default()) }.run(expr)
}

pub(crate) struct Evaluator<'a> {
    pub scope: &'a dyn Scope,
    pub budget: &'a Budget,
    is_constant: bool,
    /// The names that enclosing loops bind, innermost last.
    locals: Vec<(Str, Value)>,
    /// Serves loops where the scope has no memo.
    own_memo: Memo,
    /// Whether the expression at hand may be evaluated again, so that keeping its value can pay.
    may_repeat: bool,
    /// Set inside a template, whose variables are the `locals`.
    rendering: Option<Rendering>,
    /// How many random values were drawn.
    pub draws: u64,
}

/// Where a template came from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rendering {
    File,
    String,
}

pub(crate) type Outcome = Result<Value, Failure>;

/// An error, and what the expression counts as where the error is passed over. The type of that stand-in
/// still shapes the result of `true ? [] : [broken]`.
#[derive(Clone)]
pub(crate) struct Failure {
    pub error: Rc<Diagnostic>,
    stand_in: Option<Box<Value>>,
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self { error: Rc::new(error), stand_in: None }
    }
}

impl Failure {
    pub fn new(span: Span, summary: &str, detail: impl Into<String>) -> Self {
        Diagnostic::error(summary, detail).at(span).into()
    }

    fn counting_as(self, stand_in: Value) -> Self {
        Self { stand_in: Some(Box::new(stand_in)), ..self }
    }

    /// The error of a part, as that of a whole about which nothing is known.
    fn untyped(self) -> Self {
        Self { stand_in: None, ..self }
    }
}

fn value_or_stand_in(outcome: &Outcome) -> Value {
    match outcome {
        Ok(value) => value.clone(),
        Err(failure) => failure.stand_in.as_deref().cloned().unwrap_or_else(|| Value::unknown(Type::Any)),
    }
}

impl<'a> Evaluator<'a> {
    fn new(scope: &'a dyn Scope) -> Self {
        Self {
            scope,
            budget: scope.budget(),
            is_constant: false,
            locals: Vec::new(),
            own_memo: Memo::default(),
            may_repeat: scope.memo().is_some(),
            rendering: None,
            draws: 0,
        }
    }

    fn run(mut self, expr: &Expr) -> Result<Value, Diagnostic> {
        let budget = self.budget;
        budget
            .rationed(|| self.eval(expr))
            .map_err(|failure| Rc::unwrap_or_clone(failure.error).or_at(expr.span()))
    }

    pub fn eval(&mut self, expr: &Expr) -> Outcome {
        self.spend(1, expr.span())?;
        match expr.kind() {
            ExprKind::Literal(value) => return Ok(value.clone()),
            ExprKind::Key(name) => return Ok(Kind::String(name.clone()).into()),
            _ if !self.may_repeat || !self.is_invariant(expr) => return self.compute(expr),
            _ => {}
        }
        if let Some(outcome) = self.memo().get(expr) {
            return outcome;
        }
        self.may_repeat = false;
        let outcome = self.compute(expr);
        self.may_repeat = true;
        self.memo().keep(expr, &outcome);
        outcome
    }

    /// Evaluates where Terraform may pass over an error. Going past one of our limits still ends everything.
    pub fn attempt(&mut self, expr: &Expr) -> Result<Outcome, Failure> {
        match self.eval(expr) {
            Err(failure) if self.budget.is_exceeded() => Err(failure),
            outcome => Ok(outcome),
        }
    }

    /// Evaluates a template that can see `variables` and nothing else.
    pub fn render(&mut self, template: &Expr, variables: &Fields, rendering: Rendering) -> Outcome {
        let (locals, rendering, draws) = (variables.as_slice().to_vec(), Some(rendering), self.draws);
        let mut inner =
            Evaluator { locals, rendering, draws, may_repeat: false, ..Evaluator::new(self.scope) };
        let outcome = inner.eval(template);
        self.draws = inner.draws;
        outcome
    }

    fn compute(&mut self, expr: &Expr) -> Outcome {
        let span = expr.span();
        let value = match expr.kind() {
            ExprKind::Reference(reference) => return self.reference(reference),
            ExprKind::Access(source, steps) => return self.access(source, steps),
            ExprKind::Literal(_) | ExprKind::Key(_) => return self.eval(expr),
            ExprKind::Wrapped(inner) => return self.eval(inner),
            ExprKind::JsonString { text, .. } if self.is_constant => Value::string(text.clone()),
            ExprKind::JsonString { template: Ok(template), .. } => return self.eval(template),
            ExprKind::JsonString { template: Err(error), .. } => return Err(Diagnostic::clone(error).into()),
            ExprKind::Tuple(items) => self.tuple(items)?,
            ExprKind::Object(entries) => self.object(entries)?,
            ExprKind::Template(parts) => self.template(parts, span)?,
            ExprKind::Join(each) => self.join(each)?,
            ExprKind::Call(call) => self.call(call, span).map_err(Failure::untyped)?,
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span)?,
            ExprKind::Binary(left, op, right) => self.binary(left, *op, right)?,
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.conditional(condition, if_true, if_false)?
            }
            ExprKind::For(each) => self.for_expr(each)?,
        };
        at(span, self.budget.allow_value(&value))?;
        Ok(value)
    }

    fn memo(&self) -> &Memo {
        self.scope.memo().filter(|_| self.rendering.is_none()).unwrap_or(&self.own_memo)
    }

    fn is_invariant(&self, expr: &Expr) -> bool {
        let needs = expr.needs();
        !needs.is_random
            && !needs.roots().iter().any(|root| self.local(root).is_some() || self.scope.varies(root))
    }

    fn local(&self, name: &str) -> Option<&Value> {
        self.locals.iter().rfind(|(local, _)| **local == *name).map(|(_, value)| value)
    }

    #[inline]
    fn spend(&self, steps: usize, span: Span) -> Result<(), Failure> {
        at(span, self.budget.spend(steps))
    }
}

/// Places the refusal of a limit.
fn at(span: Span, allowed: Result<(), Diagnostic>) -> Result<(), Failure> {
    allowed.map_err(|error| error.at(span).into())
}

/// `value` as a primitive that is not null. `role` names its place, as in "The condition".
fn required(value: &Value, ty: &Type, span: Span, summary: &str, role: &str) -> Outcome {
    if value.is_null() {
        return Err(Failure::new(span, summary, format!("{role} is null.")));
    }
    value.convert(ty).map_err(|error| Failure::new(span, summary, format!("{role} does not fit: {error}.")))
}
