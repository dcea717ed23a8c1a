//! What a module's `source` may use, before anything is planned: locals and `const` variables.

use std::cell::Cell;

use planwalk_lang::{Budget, Diagnostic, Expr, Scope, Traversal, Value, evaluate};

use super::{Config, ItemKind, ModuleId, Variable};
use crate::Input;
use crate::eval::collect_inputs;
use crate::links::{Reference, Subject};

/// Locals that refer to each other are not found until later, so their depth is bounded here.
const MAX_DEPTH: usize = 32;

pub(super) fn evaluate_early(
    config: &Config,
    inputs: &[Input],
    module: ModuleId,
    expr: &Expr,
) -> Result<Value, Diagnostic> {
    evaluate(expr, &Constants { config, inputs, module, budget: &Budget::default(), depth: &Cell::new(0) })
}

#[derive(Clone, Copy)]
struct Constants<'a> {
    config: &'a Config,
    inputs: &'a [Input],
    module: ModuleId,
    budget: &'a Budget,
    depth: &'a Cell<usize>,
}

impl Constants<'_> {
    fn nested(self, expr: &Expr) -> Result<Value, Diagnostic> {
        self.depth.set(self.depth.get() + 1);
        let value = evaluate(expr, &self);
        self.depth.set(self.depth.get() - 1);
        value
    }

    fn variable(&self, variable: &Variable) -> Result<Option<Value>, Diagnostic> {
        let given = match &self.config.module(self.module).caller {
            None => collect_inputs(self.config, self.inputs, &mut Vec::new())
                .remove(&variable.name)
                .map(|(value, _)| value),
            Some(caller) => {
                let argument = caller.call.arguments.get(&variable.name);
                argument.map(|it| Self { module: caller.parent, ..*self }.nested(&it.expr)).transpose()?
            }
        };
        Ok(given.and_then(|value| variable.convert(&value).ok()).or(variable.default.clone()))
    }
}

impl Scope for Constants<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let reference = Reference::parse(traversal)?;
        let item = match &reference.subject {
            Subject::Declared(name) if self.depth.get() < MAX_DEPTH => {
                self.config.module(self.module).find(name)
            }
            _ => None,
        };
        let value = match item.map(|item| &self.config.item(item).kind) {
            Some(ItemKind::Local(local)) => Some(self.nested(&local.expr)?),
            Some(ItemKind::Variable(variable)) if variable.constant => self.variable(variable)?,
            _ => None,
        };
        let detail = format!(
            "{traversal} has no value while modules are loaded. Only locals and variables with const = true do."
        );
        value
            .map(|value| (value, reference.used))
            .ok_or_else(|| Diagnostic::error("The module source is not constant", detail))
    }

    fn budget(&self) -> &Budget {
        self.budget
    }
}
