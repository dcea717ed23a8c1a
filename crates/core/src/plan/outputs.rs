//! Changes to the root module's outputs.

use planwalk_lang::{Sort, Str, Type, Value};

use super::walk::Planner;
use super::{Action, OutputChange};
use crate::config::{ItemKind, Name, Output};
use crate::eval::InstanceId;
use crate::state::{self, State};

impl Planner<'_> {
    pub(super) fn plan_outputs(&mut self, walked: &[bool]) -> Vec<OutputChange> {
        let config = self.world.config;
        let mut changes = Vec::new();
        for &item in config.root().outputs.iter().filter(|item| walked[item.index()]) {
            if let (ItemKind::Output(output), Some(value)) =
                (&config.item(item).kind, self.world.values.named(InstanceId::ROOT, item))
            {
                let change = change(output, self.state.outputs.get(&output.name), value.unmarked_deep());
                // A known output reaches the state even if the apply fails before its turn.
                if value.is_wholly_known() {
                    store(&mut self.state, output, value);
                    self.has_refreshed |= change.action != Action::NoOp;
                }
                changes.push(change);
            }
        }
        if self.request.targets.is_empty() {
            let is_gone = |name: &Str| config.root().find(&Name::Output(name.clone())).is_none();
            changes.extend(
                self.state
                    .outputs
                    .iter()
                    .filter(|(name, _)| is_gone(name))
                    .map(|(name, old)| deletion(name, Some(old))),
            );
        }
        changes.order_by(|a, b| a.name.cmp(&b.name));
        changes
    }
}

fn change(output: &Output, stored: Option<&state::Output>, after: Value) -> OutputChange {
    let action = match stored {
        _ if after.is_null() && stored.is_none_or(|old| old.value.is_null()) => Action::NoOp,
        None => Action::Create,
        Some(old) if old.value.same_as(&after) && old.sensitive == output.sensitive => Action::NoOp,
        Some(_) => Action::Update,
    };
    let removal = deletion(&output.name, stored);
    OutputChange { action, after, sensitive: removal.sensitive || output.sensitive, ..removal }
}

pub(super) fn deletion(name: &Str, stored: Option<&state::Output>) -> OutputChange {
    let null = || Value::null(Type::Any);
    OutputChange {
        name: name.clone(),
        action: Action::Delete,
        before: stored.map_or_else(null, |old| old.value.clone()),
        after: null(),
        sensitive: stored.is_some_and(|old| old.sensitive),
    }
}

/// A null output is not stored.
pub(crate) fn store(state: &mut State, output: &Output, value: &Value) {
    if value.is_null() {
        state.outputs.remove(&output.name);
    } else {
        let value = unknown_as_null(&value.unmarked_deep());
        state.outputs.insert(output.name.clone(), state::Output { value, sensitive: output.sensitive });
    }
}

/// A state cannot hold what is not known.
pub(crate) fn unknown_as_null(value: &Value) -> Value {
    match value.is_known() {
        _ if value.is_wholly_known() => value.clone(),
        true => value.map_children(unknown_as_null),
        false => Value::null(value.ty()).with_marks(value.marks),
    }
}
