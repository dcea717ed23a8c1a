//! `resource_changes` and `output_changes`.

use planwalk_core::address::Key;
use planwalk_core::plan::OutputChange;
use planwalk_core::{Action, Change, Plan};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Each, Known, Pairs, Paths, Sensitive, Unknown};
use crate::Masking;

/// Each entry that has an action also gets a `why`.
pub fn resource_changes<W: Serialize>(
    plan: &Plan,
    masking: Masking,
    why: impl Fn(&Change) -> W + Copy,
) -> impl Serialize {
    Each(plan.changes.iter().map(move |change| {
        Entry(Difference(plan, change, masking), (change.action != Action::NoOp).then(|| why(change)))
    }))
}

pub fn output_changes(plan: &Plan, masking: Masking) -> impl Serialize {
    Pairs(plan.outputs.iter().map(move |output| (&output.name, Output(output, masking))))
}

struct Entry<'a, W>(Difference<'a>, Option<W>);
struct Difference<'a>(&'a Plan, &'a Change, Masking);
struct Output<'a>(&'a OutputChange, Masking);

impl<W: Serialize> Serialize for Entry<'_, W> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let Self(difference @ Difference(_, change, _), why) = self;
        let (address, name) = (&change.address, &change.address.resource.name);
        let mut entry = json.serialize_map(None)?;
        entry.serialize_entry("address", &format_args!("{address}"))?;
        if let Some(previous) = &change.previous_address {
            entry.serialize_entry("previous_address", &format_args!("{previous}"))?;
        }
        if !address.module().is_root() {
            entry.serialize_entry("module_address", &format_args!("{}", address.module()))?;
        }
        entry.serialize_entry("mode", name.mode.as_str())?;
        entry.serialize_entry("type", &name.kind)?;
        entry.serialize_entry("name", &name.label)?;
        match &address.key {
            Key::None => {}
            Key::Index(index) => entry.serialize_entry("index", index)?,
            Key::Name(key) => entry.serialize_entry("index", key)?,
        }
        entry.serialize_entry("provider_name", &format_args!("{}", change.provider.source))?;
        if let Some(key) = &change.deposed {
            entry.serialize_entry("deposed", key)?;
        }
        entry.serialize_entry("change", difference)?;
        if let Some(reason) = change.reason {
            entry.serialize_entry("action_reason", reason.as_str())?;
        }
        if let Some(why) = why {
            entry.serialize_entry("why", why)?;
        }
        entry.end()
    }
}

impl Serialize for Difference<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Importing<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            id: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            identity: Option<Known<'a>>,
        }
        let Self(plan, change, masking) = *self;
        let [before, after] = masking.sides(plan, change);
        let mut entry = json.serialize_map(None)?;
        entry.serialize_entry("actions", &Each(change.action.words()))?;
        entry.serialize_entry("before", &Known::masked(&before))?;
        entry.serialize_entry("after", &Known::masked(&after))?;
        if after.is_wholly_known() {
            entry.serialize_entry("after_unknown", &Pairs([((), ()); 0].into_iter()))?;
        } else {
            entry.serialize_entry("after_unknown", &Unknown(&after))?;
        }
        entry.serialize_entry("before_sensitive", &Sensitive(&change.before))?;
        entry.serialize_entry("after_sensitive", &Sensitive(&change.after))?;
        for (key, paths) in
            [("replace_paths", &change.replace_paths), ("undecided_paths", &change.undecided_paths)]
        {
            if !paths.is_empty() {
                entry.serialize_entry(key, &Paths(paths))?;
            }
        }
        if let Some(import) = &change.importing {
            let identity = import.identity.as_ref().map(Known::masked);
            entry.serialize_entry("importing", &Importing { id: import.id.as_deref(), identity })?;
        }
        entry.end()
    }
}

impl Serialize for Output<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        let Self(output, masking) = *self;
        let mut entry = json.serialize_map(None)?;
        entry.serialize_entry("actions", &Each(output.action.words()))?;
        entry.serialize_entry("before", &Known::masked(&masking.output(&output.before, output.sensitive)))?;
        if output.after.is_known() {
            entry
                .serialize_entry("after", &Known::masked(&masking.output(&output.after, output.sensitive)))?;
        }
        if output.after.is_wholly_known() {
            entry.serialize_entry("after_unknown", &false)?;
        } else {
            entry.serialize_entry("after_unknown", &Unknown(&output.after))?;
        }
        entry.serialize_entry("before_sensitive", &output.sensitive)?;
        entry.serialize_entry("after_sensitive", &output.sensitive)?;
        entry.end()
    }
}
