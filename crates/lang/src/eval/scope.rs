//! The world outside an expression.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Outcome;
use crate::{Budget, Diagnostic, Expr, Traversal, Value};

pub trait Scope {
    /// The value of a reference's leading part (`var.x`, `aws_vpc.main`, `data.t.n`), and how many steps
    /// after the root that used up.
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostic>;

    fn budget(&self) -> &Budget;

    /// A file for `file`, `templatefile` and the like. The path is clean, and relative to the root module
    /// unless the configuration gave an absolute one.
    fn read_file(&self, _path: &str) -> Option<Rc<[u8]>> {
        None
    }

    /// All files under a folder, at any depth, relative to it. The root module's folder is `.`.
    fn list_files(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// The absolute path of the root module, for `abspath`.
    fn working_directory(&self) -> &str {
        "/"
    }

    /// What `~` stands for in a path, if that is known.
    fn home_directory(&self) -> Option<&str> {
        None
    }

    /// Whether the module's `required_providers` has this name, which a call of `provider::name::…` needs.
    fn requires_provider(&self, _name: &str) -> bool {
        true
    }

    /// When the plan is made, in seconds since 1970. Without it, `plantimestamp` is unknown.
    fn plan_time(&self) -> Option<i64> {
        None
    }

    /// `None` while planning, when `timestamp`, `uuid` and `bcrypt` are unknown.
    fn impure(&self) -> Option<Impure> {
        None
    }

    /// Told whenever an object is asked for an attribute that it lacks, even inside `try`.
    fn missed(&self, _object: &Value, _attribute: &str) {}

    /// Where to keep values that all instances of a block share.
    fn memo(&self) -> Option<&Memo> {
        None
    }

    /// Whether references that start with `root` can differ between evaluations that share the memo.
    /// The scope inside a `dynamic` block adds its iterator.
    fn varies(&self, root: &str) -> bool {
        matches!(root, "each" | "count" | "self")
    }
}

/// Stands in for the clock and for chance during a simulated apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impure {
    /// Seconds since 1970.
    pub time: i64,
    /// Should differ between instances and between runs.
    pub seed: u64,
}

/// Keeps the values of sub-expressions that use nothing that [`Scope::varies`], so that n instances that
/// each read n others cost O(n). Use one for as long as everything else that the scope resolves stays the same.
#[derive(Default)]
pub struct Memo(RefCell<FxHashMap<usize, (Expr, Outcome)>>);

impl Memo {
    pub(super) fn get(&self, expr: &Expr) -> Option<Outcome> {
        self.0.borrow().get(&expr.id()).map(|(_, outcome)| outcome.clone())
    }

    /// Holding the expression keeps its id from being used again.
    pub(super) fn keep(&self, expr: &Expr, outcome: &Outcome) {
        self.0.borrow_mut().insert(expr.id(), (expr.clone(), outcome.clone()));
    }
}

/// A scope with nothing in it, where functions still work.
#[derive(Default)]
pub struct EmptyScope(Budget);

impl Scope for EmptyScope {
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let detail = format!("Only a constant can stand here, so {reference} is out of reach.");
        let error = Diagnostic::error("References are not allowed here", detail).at(reference.span);
        Err(if reference.steps.is_empty() {
            error.hint("To make it a string, put it in double quotes.")
        } else {
            error
        })
    }

    fn budget(&self) -> &Budget {
        &self.0
    }
}
