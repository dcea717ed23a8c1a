//! What a plan costs, added up over the runs of a fix.

use planwalk_core::address::Mode;
use planwalk_core::plan::Verb;
use planwalk_core::{Action, Change, Plan};
use planwalk_lang::{Str, sentence};
use planwalk_view::{HazardKind, When};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Warning;

/// Names an object across plans in which it has different addresses: its type, and its id or else its address.
type Identity = (Str, Str);

#[derive(Default)]
pub struct Score {
    pub has_cycle: bool,
    pub hazards: usize,
    pub steps: usize,
    pub destroyed: FxHashSet<Identity>,
    /// The worst hazard of each kind on each object that a hazard's first step acts on.
    worst: FxHashMap<(HazardKind, Identity), When>,
}

impl Score {
    pub fn add(&mut self, plan: &Plan, warnings: &[Warning]) {
        self.hazards += warnings.len();
        for warning in warnings {
            let key = (warning.kind, identity(plan.change(warning.step)));
            self.worst.entry(key).and_modify(|it| *it = warning.when.min(*it)).or_insert(warning.when);
        }
        for change in plan.changes.iter().filter(|change| change.address.mode() == Mode::Managed) {
            self.steps += change.action.verbs().len();
            self.destroyed.extend(change.action.verbs().contains(&Verb::Delete).then(|| identity(change)));
        }
    }

    /// Whether a hazard of another plan is one that this score lacks, or has only as a race.
    pub fn is_worsened_by(&self, plan: &Plan, warning: &Warning) -> bool {
        let was = self.worst.get(&(warning.kind, identity(plan.change(warning.step))));
        was.is_none_or(|was| warning.when < *was)
    }

    /// How this is better than `before`, in words.
    pub fn gains_over(&self, before: &Self) -> String {
        let fewer = |now: usize, then: usize, noun: &str| {
            let plural = if now == 1 { "" } else { "s" };
            (now < then).then(|| match now {
                0 => format!("no {noun}"),
                _ => format!("{now} {noun}{plural} instead of {then}"),
            })
        };
        let gains = [
            before.has_cycle.then(|| "no cycle".to_owned()),
            fewer(self.hazards, before.hazards, "hazard"),
            fewer(self.destroyed.len(), before.destroyed.len(), "delete"),
            fewer(self.steps, before.steps, "step"),
        ];
        gains.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

fn identity(change: &Change) -> Identity {
    let id = change.before.get("id").and_then(|id| id.as_str()).filter(|_| change.action != Action::Create);
    let address = || sentence!("{}", change.previous_address.as_ref().unwrap_or(&change.address)).into();
    (change.address.resource.name.kind.clone(), id.map_or_else(address, Str::from))
}
