//! An address whose keys may be expressions, such as `aws_instance.a[each.key]`.

use planwalk_lang::{Diagnostic, Expr, ExprKind, PathStep, Span, Str, Traversal, Value};

use super::refactoring::not_an_address;
use crate::address::{Key, Pattern};

#[derive(Debug)]
pub(crate) struct KeyedAddress {
    pub span: Span,
    pub root: Str,
    steps: Vec<Step>,
}

#[derive(Debug)]
enum Step {
    Fixed(PathStep),
    Computed(Expr),
}

impl KeyedAddress {
    pub fn read(expr: &Expr) -> Result<Self, Diagnostic> {
        Self::from_expr(expr).ok_or_else(|| not_an_address(expr))
    }

    fn from_expr(expr: &Expr) -> Option<Self> {
        let native = expr.as_native().ok()?;
        let (start, rest) = match native.kind() {
            ExprKind::Access(start, rest) => (start.as_traversal()?, &rest[..]),
            _ => (native.as_traversal()?, &[][..]),
        };
        let mut steps: Vec<Step> = start.steps.into_iter().map(|(step, _)| Step::Fixed(step)).collect();
        for step in rest {
            steps.push(match step {
                planwalk_lang::Step::Constant(step, _) => Step::Fixed(step.clone()),
                planwalk_lang::Step::Index(key, _) => Step::Computed(key.clone()),
                planwalk_lang::Step::Splat(..) => return None,
            });
        }
        Some(Self { span: expr.span(), root: start.root, steps })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().filter_map(|step| if let Step::Computed(expr) = step { Some(expr) } else { None })
    }

    /// The block that it names, with every key left out.
    pub fn block(&self) -> Option<Pattern> {
        let root = PathStep::Attr(self.root.clone());
        let names = self
            .steps
            .iter()
            .filter_map(|step| if let Step::Fixed(it @ PathStep::Attr(_)) = step { Some(it) } else { None });
        Pattern::from_steps([&root].into_iter().chain(names))
    }

    /// What it names, if none of its keys is computed.
    pub fn literal(&self) -> Option<Pattern> {
        Pattern::from_traversal(&self.resolve(|key| Err(not_an_address(key))).ok()?).ok()
    }

    /// The plain traversal that it stands for, once `evaluate` has given its keys.
    pub fn resolve(
        &self,
        evaluate: impl Fn(&Expr) -> Result<Value, Diagnostic>,
    ) -> Result<Traversal, Diagnostic> {
        let fixed = |step: &Step| match step {
            Step::Fixed(step) => Ok((step.clone(), self.span)),
            Step::Computed(expr) => {
                let key = evaluate(expr)?;
                if Key::from_value(&key).is_none() || !key.marks.is_empty() {
                    let detail =
                        "A key here is a string or a whole number, known while planning and not sensitive.";
                    return Err(Diagnostic::error("Invalid instance key", detail).at(expr.span()));
                }
                Ok((PathStep::Index(key), self.span))
            }
        };
        Ok(Traversal {
            root: self.root.clone(),
            steps: self.steps.iter().map(fixed).collect::<Result<_, _>>()?,
            span: self.span,
        })
    }
}
