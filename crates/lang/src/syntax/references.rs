//! What an expression takes from outside itself.

use std::rc::Rc;

use super::{Expr, ExprKind, For, Traversal};
use crate::{Sort, Str};

/// Worked out once for each node, to decide quickly whether its value can be kept.
#[derive(Clone, Default)]
pub(crate) struct Needs {
    /// The first names of its references, sorted.
    roots: Option<Rc<[Str]>>,
    /// It calls a function that gives another result each time.
    pub is_random: bool,
}

impl Needs {
    pub fn of(kind: &ExprKind) -> Self {
        if let ExprKind::Reference(traversal) = kind {
            return Self { roots: Some([traversal.root.clone()].into()), is_random: false };
        }
        let mut is_random =
            matches!(kind, ExprKind::Call(call) if matches!(call.plain_name(), "uuid" | "bcrypt"));
        let mut roots: Vec<&Str> = Vec::new();
        let mut widest: Option<&Rc<[Str]>> = None;
        kind.for_each_child(&mut |child| {
            let needs = child.needs();
            is_random |= needs.is_random;
            let is_bound = |name| match kind {
                ExprKind::For(each) => child.id() != each.collection.id() && each.binds(name),
                _ => false,
            };
            roots.extend(needs.roots().iter().filter(|name| !is_bound(name)));
            widest = widest.into_iter().chain(&needs.roots).max_by_key(|roots| roots.len());
        });
        roots.order();
        roots.dedup();
        // Most nodes need just what one of their children needs, and can share its list.
        let roots = match widest {
            Some(widest) if widest.iter().eq(roots.iter().copied()) => Some(widest.clone()),
            _ => (!roots.is_empty()).then(|| roots.into_iter().cloned().collect()),
        };
        Self { roots, is_random }
    }

    pub fn roots(&self) -> &[Str] {
        self.roots.as_deref().unwrap_or_default()
    }
}

impl Expr {
    /// The references that no `for` inside binds, in source order.
    pub fn references(&self) -> Vec<Traversal> {
        let mut found = Vec::new();
        self.walk(&mut Vec::new(), &mut |traversal| found.push(traversal.clone()));
        found
    }

    /// Whether a reference in it starts with `root`, such as `each`.
    pub fn refers_to(&self, root: &str) -> bool {
        self.needs().roots().iter().any(|name| **name == *root)
    }

    fn walk<'a>(&'a self, loops: &mut Vec<&'a For>, visit: &mut dyn FnMut(&'a Traversal)) {
        match self.kind() {
            _ if self.needs().roots().is_empty() => {}
            ExprKind::Reference(traversal) if !loops.iter().any(|each| each.binds(&traversal.root)) => {
                visit(traversal)
            }
            ExprKind::For(each) => {
                each.collection.walk(loops, visit);
                loops.push(each);
                each.body().for_each(|part| part.walk(loops, visit));
                loops.pop();
            }
            kind => kind.for_each_child(&mut |child| child.walk(loops, visit)),
        }
    }
}
