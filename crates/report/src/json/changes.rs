//! `resource_changes` and `output_changes`.

use planwalk_core::address::Key;
use planwalk_core::plan::{Importing, OutputChange};
use planwalk_core::{Action, Change, Plan};
use planwalk_lang::Value;
use planwalk_lang::json::{Each, Object, Pairs, Raw, ToJson};
use planwalk_lang::sentence;

use super::{Known, Paths, Sensitive, Unknown};
use crate::Masking;

/// The list's entries. Each that has an action also gets a `why`.
pub fn resource_changes<W: ToJson>(
    plan: &Plan,
    masking: Masking,
    why: impl Fn(&Change) -> W + Copy,
) -> impl Iterator<Item: ToJson> {
    plan.changes.iter().map(move |change| {
        Object(move |json| {
            let (address, name) = (&change.address, &change.address.resource.name);
            json.entry("address", &sentence!("{address}"));
            json.entry_if_some("previous_address", change.previous_address.as_ref().map(ToString::to_string));
            json.entry_if_some(
                "module_address",
                (!address.module().is_root()).then(|| address.module().to_string()),
            );
            json.entry("mode", name.mode.as_str());
            json.entry("type", &name.kind);
            json.entry("name", &name.label);
            json.entry_if_some("index", Some(&address.key).filter(|key| **key != Key::None));
            json.entry("provider_name", &sentence!("{}", change.provider.source));
            json.entry_if_some("deposed", change.deposed.as_ref());
            json.entry("change", &difference(plan, change, masking));
            json.entry_if_some("action_reason", change.reason.map(|reason| reason.as_str()));
            json.entry_if_some("why", (change.action != Action::NoOp).then(|| why(change)));
        })
    })
}

pub fn output_changes(plan: &Plan, masking: Masking) -> impl ToJson {
    Pairs(plan.outputs.iter().map(move |change| (&change.name, output(plan, change, masking))))
}

fn difference(plan: &Plan, change: &Change, masking: Masking) -> impl ToJson {
    Object(move |json| {
        let [before, after] = masking.sides(plan, change);
        json.entry("actions", &Each(change.action.words()));
        json.entry("before", &Known::masked(&before));
        json.entry("after", &Known::masked(&after));
        if after.is_wholly_known() {
            json.entry("after_unknown", &Raw("{}"));
        } else {
            json.entry("after_unknown", &Unknown(&after));
        }
        json.entry("before_sensitive", &Sensitive(&change.before));
        json.entry("after_sensitive", &Sensitive(&change.after));
        for (key, paths) in
            [("replace_paths", &change.replace_paths), ("undecided_paths", &change.undecided_paths)]
        {
            json.entry_if_some(key, (!paths.is_empty()).then_some(Paths(paths)));
        }
        json.entry_if_some("importing", change.importing.as_ref().map(|it| importing(plan, it, masking)));
    })
}

fn importing(plan: &Plan, import: &Importing, masking: Masking) -> impl ToJson {
    Object(move |json| {
        let id = import.id.clone().map(Value::string);
        for (key, value) in [("id", &id), ("identity", &import.identity)] {
            let value = value.as_ref().map(|it| masking.lone(plan, it, false));
            json.entry_if_some(key, value.as_ref().map(Known::masked));
        }
    })
}

fn output(plan: &Plan, output: &OutputChange, masking: Masking) -> impl ToJson {
    Object(move |json| {
        let [before, after] =
            [&output.before, &output.after].map(|side| masking.lone(plan, side, output.sensitive));
        json.entry("actions", &Each(output.action.words()));
        json.entry("before", &Known::masked(&before));
        json.entry_if_some("after", after.is_known().then(|| Known::masked(&after)));
        if after.is_wholly_known() {
            json.entry("after_unknown", &false);
        } else {
            json.entry("after_unknown", &Unknown(&after));
        }
        json.entry("before_sensitive", &output.sensitive);
        json.entry("after_sensitive", &output.sensitive);
    })
}
