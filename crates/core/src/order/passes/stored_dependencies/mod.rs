//! Deletes are ordered by the dependencies in the state, since their configuration may be gone.
//!
//! With X a dependency of Y:
//! - Y's create or update waits for X's delete;
//! - X's delete waits for Y's delete;
//! - X's create or update waits for Y's delete.
//!
//! Different instances of one module do not wait for each other in this way.

mod lane;
mod lists;
mod tree;

use std::collections::BTreeSet;

use lane::Lane;
use lists::Lists;
use planwalk_lang::{Diagnostic, Gather, Sort};

use crate::order::Rule;
use crate::order::draft::{Draft, Member, WRITES};

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let (deletes, writes) = (draft.removals(), draft.steps(WRITES));
    if deletes.is_empty() {
        return Ok(());
    }
    let lists = Lists::new(draft, &[&deletes[..], &writes].concat())?;
    Lane::new(Rule::DependentDeleteFirst, &lists, &deletes).join(draft, &deletes);
    // Each junction serves deletes of one kind, so that it can be turned around as a whole.
    let kinds: BTreeSet<_> = deletes.iter().map(kind_of).gather();
    for kind in kinds {
        let alike: Vec<Member> = deletes.iter().copied().filter(|delete| kind_of(delete) == kind).collect();
        Lane::new(Rule::DependentDeleteBeforeChange, &lists, &writes).join(draft, &alike);
        Lane::new(Rule::DependencyDeleteFirst, &lists, &alike).join(draft, &writes);
    }
    draft.doubtful.order_by_key(|(delete, ..)| *delete);
    Ok(())
}

fn kind_of((_, step, change): &Member) -> (bool, bool) {
    (step.cbd, change.action.is_replace())
}
