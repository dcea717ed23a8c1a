//! A saved plan holds what the real provider decided, which beats what we work out.

use planwalk_lang::{Value, json};
use rustc_hash::FxHashMap;

use super::decide::copy_marks;
use super::walk::Planner;
use super::{Action, Change, Reason};

impl Planner<'_> {
    /// `replace` is the kind of replacement that the configuration now calls for.
    pub fn defer_to_given(&self, own: Change, config: &Value, replace: Action) -> Change {
        if self.request.given.is_empty() {
            return own;
        }
        let Some(given) = self.request.given.get(&*own.address.to_string()) else { return own };
        let fits_state = match given.action {
            Action::Create => own.before.is_null(),
            Action::Delete | Action::Forget | Action::Read => false,
            _ => !own.before.is_null(),
        };
        let after = given.after.as_ref().filter(|after| !after.is_null());
        let after = after.map(|after| {
            after
                .convert(&own.resource_type.schema.ty)
                .ok()
                .filter(|it| same_keys(it, after))
                .unwrap_or_else(|| after.clone())
        });
        let still_holds = || {
            let asked =
                |reason| matches!(reason, Some(Reason::Tainted | Reason::Requested | Reason::Triggered));
            asked(own.reason) == asked(given.reason)
                && after.as_ref().is_some_and(|after| agrees(config, &own.after, after))
        };
        if !fits_state || (self.request.options.edited_since_given && !still_holds()) {
            return own;
        }
        let after = match (given.action, after) {
            (Action::NoOp, _) => own.before.clone(),
            (_, Some(after)) => own
                .resource_type
                .mark_sensitive(copy_marks(&own.after, with_missing_fields(after, &own.after))),
            (_, None) => own.after.clone(),
        };
        let action = if given.action.is_replace() { replace } else { given.action };
        Change {
            action,
            after,
            reason: given.reason,
            replace_paths: given.replace_paths.clone(),
            undecided_paths: Vec::new(),
            ..own
        }
    }
}

fn same_keys(a: &Value, b: &Value) -> bool {
    a.fields().zip(b.fields()).is_some_and(|(a, b)| a.keys().eq(b.keys()))
}

/// Another release of the provider may lack attributes that ours has, and that references expect.
fn with_missing_fields(after: Value, own: &Value) -> Value {
    let (Some(given), Some(own)) = (after.fields(), own.fields()) else { return after };
    Value::object(own.iter().chain(given.iter()).map(|(name, value)| (name.clone(), value.clone())).collect())
}

/// Whether `given` can be what the provider made of `config`. `own` is what we make of it.
fn agrees(config: &Value, own: &Value, given: &Value) -> bool {
    let Some(arguments) = config.fields() else { return false };
    arguments.iter().all(|(name, argument)| match (own.get(name), given.get(name)) {
        (Some(own), Some(given)) if is_empty(argument) => !is_empty(own) || is_empty(given),
        (Some(own), Some(given)) => contains(given, argument) || contains(given, own),
        _ => is_empty(argument),
    })
}

fn is_empty(value: &Value) -> bool {
    let is_collection = value.items().is_some() || value.fields().is_some();
    value.is_null() || (is_collection && value.children().next().is_none()) || value.as_str() == Some("")
}

/// Equality that lets the provider fill in what `argument` leaves null.
fn contains(given: &Value, argument: &Value) -> bool {
    match (argument.items().zip(given.items()), argument.fields().zip(given.fields())) {
        _ if is_empty(argument) => true,
        _ if !argument.is_known() => !given.is_wholly_known(),
        (Some((ours, theirs)), _) => ours.len() == theirs.len() && contains_each(theirs, ours),
        (_, Some((ours, theirs))) => {
            ours.len() == theirs.len()
                && ours.iter().all(|(name, a)| theirs.get(name).is_some_and(|b| contains(b, a)))
        }
        _ => argument.convert(&given.ty()).is_ok_and(|converted| converted.same_as(given)),
    }
}

/// In any order. Most elements are found in their own place or by their text, which spares the search.
fn contains_each(given: &[Value], arguments: &[Value]) -> bool {
    let text = |value: &Value| value.is_wholly_known().then(|| json::to_plain(value));
    let by_text: FxHashMap<_, _> = given.iter().filter_map(|it| Some((text(it)?, it))).collect();
    arguments.iter().zip(given).all(|(argument, beside)| {
        let twin = text(argument).and_then(|text| by_text.get(&text).copied());
        twin.into_iter().chain([beside]).chain(given).any(|it| contains(it, argument))
    })
}
