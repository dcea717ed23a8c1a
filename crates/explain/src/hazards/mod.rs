//! What can break during an apply, judged over every schedule that the order allows.

mod clash;
pub(crate) mod holding;
mod in_use;
mod precedence;
mod words;

pub(crate) use in_use::Targets;
use petgraph::graph::NodeIndex;
use planwalk_core::address::InstanceAddr;
use planwalk_core::{Action, ChangeId, Plan};
use planwalk_lang::{Sort, Value};
use planwalk_view::{ApiRule, HazardKind, When};
use precedence::Precedence;

use crate::Planned;
use crate::cast::Cast;

/// It strikes if `step` starts before `guard` has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hazard {
    pub kind: HazardKind,
    pub when: When,
    /// In use and gap: the delete. Name clash: the create.
    pub step: NodeIndex,
    /// In use: the step that lets go. Name clash: the one that frees the value. Gap: the create.
    pub guard: Option<NodeIndex>,
    /// The thing that holds the id or the value; in a gap, the successor.
    pub(crate) other: usize,
    /// The attributes that hold it.
    pub(crate) attribute: String,
}

pub(crate) fn find(plan: &Plan, cast: &Cast, rules: &[ApiRule]) -> Vec<Hazard> {
    let mut suspects = in_use::suspects(plan, cast, rules);
    suspects.extend(clash::suspects(plan, cast, rules));
    let pairs: Vec<_> = suspects.iter().filter_map(|suspect| Some((suspect.guard?, suspect.step))).collect();
    let mut verdicts = precedence::compare(&plan.order, &pairs).into_iter();
    suspects.retain_mut(|suspect| {
        let verdict = suspect.guard.and_then(|_| verdicts.next());
        suspect.when = if verdict == Some(Precedence::Either) { When::Race } else { When::Always };
        verdict != Some(Precedence::Before)
    });
    suspects.order_by_key(|hazard| (hazard.kind, hazard.when, hazard.step, hazard.guard));
    suspects.extend(gaps(plan, cast));
    suspects
}

fn gaps(plan: &Plan, cast: &Cast) -> impl Iterator<Item = Hazard> {
    let replaced = cast
        .entries
        .iter()
        .filter(|entry| entry.change.is_some_and(|id| plan.change(id).action == Action::DeleteThenCreate));
    replaced.filter_map(|entry| {
        let (old, new) = (entry.things.start, entry.things.start + 1);
        Some(Hazard::suspect(
            HazardKind::Gap,
            cast.things[old].removal?,
            Some(cast.things[new].write?),
            new,
            String::new(),
        ))
    })
}

impl Hazard {
    fn suspect(
        kind: HazardKind,
        step: NodeIndex,
        guard: Option<NodeIndex>,
        other: usize,
        attribute: String,
    ) -> Self {
        Self { kind, when: When::Always, step, guard, other, attribute }
    }

    /// The change of the object that holds the id or the value, if that object exists before the run.
    pub fn existing_rival(&self, run: &Planned) -> Option<ChangeId> {
        run.cast().things[self.other].before.as_ref().and(run.cast().entry_of(self.other).change)
    }

    /// The ids of its steps.
    pub fn steps(&self, plan: &Plan) -> Vec<String> {
        [self.step]
            .into_iter()
            .chain(self.guard)
            .filter_map(|node| plan.order.step(node))
            .map(|step| plan.step_id(step))
            .collect()
    }
}

/// Whether a rule's name for a resource, which is a type or a block, covers an instance.
fn covers(name: &str, address: &InstanceAddr) -> bool {
    let own = &address.resource.name;
    *own.kind == *name
        || (name.ends_with(&*own.label) && (own.to_string() == name || address.block().as_str() == name))
}

/// The values at a dotted path, through any lists on the way.
fn values_at<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    fn flatten<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
        match value.items() {
            Some(items) => items.iter().for_each(|item| flatten(item, found)),
            None => found.push(value),
        }
    }
    path.split('.').fold(vec![value], |outer, name| {
        let mut found = Vec::new();
        // What is unknown as a whole is unknown in every part.
        outer
            .into_iter()
            .filter_map(|it| if it.is_known() { it.get(name) } else { Some(it) })
            .for_each(|inner| flatten(inner, &mut found));
        found
    })
}
