//! Lists of dependencies as a prefix tree. The state lists dependencies transitively, so a chain of n blocks
//! has n²/2 of them, but its tree has n branches.

use rustc_hash::FxHashMap;

use super::lists::Group;
use crate::plan::ChangeId;

#[derive(Default)]
pub struct Tree {
    /// Each comes after its parent.
    pub branches: Vec<Branch>,
    children: FxHashMap<(Option<usize>, Group), usize>,
}

/// Stands for its own group and those of its ancestors.
pub struct Branch {
    pub parent: Option<usize>,
    pub group: Group,
    /// A change whose dependencies list all of them.
    pub witness: ChangeId,
    /// Its children, and the steps whose lists end here.
    pub users: u32,
}

impl Tree {
    /// The branch at which the list ends, unless it is empty.
    pub fn insert(&mut self, list: impl Iterator<Item = Group>, witness: ChangeId) -> Option<usize> {
        list.fold(None, |parent, group| {
            // A list that was new here went on with the next branch, and most lists follow an earlier one.
            let next = parent.map_or(0, |parent| parent + 1);
            if self.branches.get(next).is_some_and(|it| (it.parent, it.group) == (parent, group)) {
                return Some(next);
            }
            Some(*self.children.entry((parent, group)).or_insert_with(|| {
                parent.inspect(|&parent| self.branches[parent].users += 1);
                self.branches.push(Branch { parent, group, witness, users: 0 });
                self.branches.len() - 1
            }))
        })
    }
}

impl Branch {
    /// Whether a junction for it saves edges.
    pub fn is_shared(&self) -> bool {
        self.parent.is_some() && self.users > 1
    }
}
