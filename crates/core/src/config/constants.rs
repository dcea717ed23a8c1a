//! What a module's `source` may use, before anything is planned: locals, `const` variables, paths and files.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use planwalk_lang::{Budget, Diagnostic, Expr, Scope, Traversal, Value, evaluate};
use rustc_hash::FxHashMap;

use super::{Config, ItemId, ItemKind, ModuleId, Variable};
use crate::Input;
use crate::eval::{RootInputs, collect_inputs};
use crate::links::{Reference, Subject};

/// Locals that refer to each other are not found until later, so their depth is bounded here.
const MAX_DEPTH: usize = 32;

/// Shared by all calls of a configuration, so that each value is worked out once and on one budget.
#[derive(Default)]
pub(super) struct Constants<'a> {
    inputs: &'a [Input],
    root_inputs: OnceCell<RootInputs>,
    known: RefCell<FxHashMap<ItemId, Value>>,
    budget: Budget,
    depth: Cell<usize>,
}

impl<'a> Constants<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, ..Self::default() }
    }

    pub fn evaluate(&self, config: &Config, module: ModuleId, expr: &Expr) -> Result<Value, Diagnostic> {
        self.depth.set(self.depth.get() + 1);
        let value = evaluate(expr, &InModule { constants: self, config, module });
        self.depth.set(self.depth.get() - 1);
        value
    }
}

struct InModule<'a> {
    constants: &'a Constants<'a>,
    config: &'a Config,
    module: ModuleId,
}

impl InModule<'_> {
    /// `None` if the item is no constant.
    fn item(&self, item: ItemId) -> Result<Option<Value>, Diagnostic> {
        let Self { constants, config, module } = *self;
        if let Some(known) = constants.known.borrow().get(&item) {
            return Ok(Some(known.clone()));
        }
        let value = match &config.item(item).kind {
            _ if constants.depth.get() > MAX_DEPTH => None,
            ItemKind::Local(local) => Some(constants.evaluate(config, module, &local.expr)?),
            ItemKind::Variable(variable) if variable.constant => self.variable(variable)?,
            _ => None,
        };
        constants.known.borrow_mut().extend(value.clone().map(|value| (item, value)));
        Ok(value)
    }

    fn variable(&self, variable: &Variable) -> Result<Option<Value>, Diagnostic> {
        let Self { constants, config, module } = *self;
        let given = match &config.module(module).caller {
            None => {
                // Planning collects them again, and reports their faults.
                let collect = || collect_inputs(config, constants.inputs, &mut Vec::new());
                constants.root_inputs.get_or_init(collect).get(&variable.name).map(|(value, _)| value.clone())
            }
            Some(caller) => {
                let argument = caller.call.arguments.get(&variable.name);
                argument.map(|it| constants.evaluate(config, caller.parent, &it.expr)).transpose()?
            }
        };
        Ok(given.and_then(|value| variable.convert(&value).ok()).or(variable.default.clone()))
    }
}

impl Scope for InModule<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let module = self.config.module(self.module);
        let reference = Reference::parse(traversal)?;
        let value = match &reference.subject {
            Subject::Declared(name) => module.find(name).map_or(Ok(None), |item| self.item(item))?,
            other => other.folder(module, &self.config.sources),
        };
        value.map(|value| (value, reference.used)).ok_or_else(|| {
            let detail = format!(
                "{traversal} has no value while modules are loaded. \
                 Only locals, paths and variables with const = true do."
            );
            Diagnostic::error("The module source is not constant", detail)
        })
    }

    fn budget(&self) -> &Budget {
        &self.constants.budget
    }

    fn read_file(&self, path: &str) -> Option<Rc<[u8]>> {
        self.config.sources.read_named(path)
    }

    fn list_files(&self, folder: &str) -> Vec<String> {
        self.config.sources.files_below(folder)
    }

    fn working_directory(&self) -> &str {
        self.config.sources.file_system().working_folder()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Config, Sources};

    #[test]
    fn each_constant_is_worked_out_once() {
        let doubling: String = (1..30).map(|n| format!("l{n} = local.l{0} && local.l{0}\n", n - 1)).collect();
        let call = |n| format!("module \"m{n}\" {{ source = local.l29 ? var.folder : null }}\n");
        let calls: String = (0..10).map(call).collect();
        let main =
            format!("variable \"folder\" {{ const = true }}\nlocals {{\nl0 = true\n{doubling}}}\n{calls}");
        let sources = Sources::in_memory([
            ("main.tf", &*main),
            ("m/main.tf", ""),
            ("terraform.tfvars", "folder = \"./m\""),
        ]);
        Config::load(&sources).unwrap();
        assert_eq!(sources.opened().len(), 3);
    }
}
