//! Holds the plan of the scenario with stand-ins against the original's.

use std::collections::{BTreeMap, BTreeSet};

use planwalk_core::{Action, Plan};
use planwalk_lang::{Gather, Kind, Value};

use crate::leaves;
use crate::secrets::Secrets;
use crate::stand_ins::StandIns;

pub fn add_secrets(plan: &Plan, secrets: &mut Secrets) {
    for change in &plan.changes {
        secrets.add_marked(&change.before);
        secrets.add_marked(&change.after);
        // An older state has no marks, and an argument may only now have become sensitive.
        for path in change.after.sensitive_paths() {
            path.iter().try_fold(&change.before, Value::step).inspect(|old| secrets.add_value(old, true));
        }
    }
    plan.reads.iter().for_each(|read| secrets.add_marked(&read.value));
    for output in plan.outputs.iter().filter(|output| output.sensitive) {
        secrets.add_value(&output.before, true);
        secrets.add_value(&output.after, true);
    }
}

/// A change to an object or an output, or a data source that was read.
struct Entry<'a> {
    action: Action,
    before: Option<&'a Value>,
    after: &'a Value,
    is_sensitive: bool,
}

fn entries(plan: &Plan, rename: impl Fn(String) -> String) -> BTreeMap<String, Entry<'_>> {
    let changes = plan.changes.iter().map(|change| {
        let deposed = change.deposed.as_ref().map(|key| format!(" (deposed {key})")).unwrap_or_default();
        let entry = Entry {
            action: change.action,
            before: Some(&change.before),
            after: &change.after,
            is_sensitive: false,
        };
        (format!("{}{deposed}", change.address), entry)
    });
    let outputs = plan.outputs.iter().map(|output| {
        let (before, after) = (Some(&output.before), &output.after);
        (
            format!("output.{}", output.name),
            Entry { action: output.action, before, after, is_sensitive: output.sensitive },
        )
    });
    let reads = plan.reads.iter().map(|read| {
        (
            read.address.to_string(),
            Entry { action: Action::Read, before: None, after: &read.value, is_sensitive: false },
        )
    });
    changes.chain(outputs).chain(reads).map(|(name, entry)| (rename(name), entry)).gather()
}

/// The order follows from the actions and the references, and stand-ins change no reference.
pub fn difference(original: &Plan, redacted: Option<&Plan>, stand_ins: &StandIns) -> Option<String> {
    let Some(redacted) = redacted else {
        return Some(
            "With the stand-ins it does not plan, since it needs a real value. It opens on that error."
                .into(),
        );
    };
    let actions = |entries: BTreeMap<String, Entry>| {
        entries.into_iter().map(|(name, entry)| (name, entry.action)).gather()
    };
    let old: BTreeSet<_> = actions(entries(original, |name| stand_ins.sweep_address(&name)));
    let new: BTreeSet<_> = actions(entries(redacted, |name| name));
    // An original address may be made from a secret, so only the new ones are named.
    let place = new.difference(&old).next().map(|(name, _)| format!(", first at {name}"));
    (old != new)
        .then(|| format!("With the stand-ins its plan differs from yours{}.", place.unwrap_or_default()))
}

/// Notes what the configuration now computes in place of each value. Returns whether any of that is news.
pub fn learn(original: &Plan, redacted: &Plan, stand_ins: &mut StandIns) -> bool {
    let new = entries(redacted, |name| name);
    let mut computed = BTreeMap::new();
    for (name, old) in entries(original, |name| stand_ins.sweep_address(&name)) {
        if let Some(new) = new.get(&name) {
            pair(old.after, new.after, new.before, old.is_sensitive, stand_ins, &mut computed);
        }
    }
    let has_news = !computed.is_empty();
    stand_ins.learn(computed);
    has_news
}

/// Walks an old and a new planned value side by side, except where the new one agrees with its `stored` one.
fn pair(
    old: &Value,
    new: &Value,
    stored: Option<&Value>,
    within: bool,
    stand_ins: &StandIns,
    computed: &mut BTreeMap<(String, bool), String>,
) {
    let within = within || old.marks.sensitive;
    if stored.is_some_and(|stored| stored.same_as(new)) {
        return;
    }
    if let (Some(text), Some(now)) = (leaves::text_of(old), leaves::text_of(new)) {
        if stand_ins.stored(&text, within) != now {
            computed.entry((text, within)).or_insert(now);
        }
    } else if let Some(fields) = old.fields() {
        for (name, old) in fields.iter() {
            let name = stand_ins.sweep_name(name);
            if let Some(new) = new.get(&name) {
                pair(old, new, stored.and_then(|stored| stored.get(&name)), within, stand_ins, computed);
            }
        }
    } else if let (Some(olds), Some(news)) = (old.items(), new.items()) {
        let is_set = matches!(old.kind, Kind::Set(..));
        let stored = stored.and_then(Value::items).filter(|_| !is_set);
        let (olds, news) =
            if is_set { unmatched(olds, news, within, stand_ins) } else { (olds.to_vec(), news.to_vec()) };
        for (at, (old, new)) in olds.iter().zip(&news).enumerate() {
            pair(old, new, stored.and_then(|items| items.get(at)), within, stand_ins, computed);
        }
    }
}

/// Stand-ins sort otherwise than their secrets, so the elements of two sets that already agree are set aside.
fn unmatched(olds: &[Value], news: &[Value], within: bool, stand_ins: &StandIns) -> (Vec<Value>, Vec<Value>) {
    let hidden = |old: &Value| {
        leaves::map(old, within, &|text, within| stand_ins.stored(text, within), &str::to_owned).to_string()
    };
    let plain = |new: &Value| leaves::map(new, false, &|text, _| text.to_owned(), &str::to_owned).to_string();
    let (expected, found): (BTreeSet<_>, BTreeSet<_>) =
        (olds.iter().map(hidden).gather(), news.iter().map(plain).gather());
    (
        olds.iter().filter(|old| !found.contains(&hidden(old))).cloned().collect(),
        news.iter().filter(|new| !expected.contains(&plain(new))).cloned().collect(),
    )
}
