//! A few characters that tell one object from another. Nothing sensitive gets into them.

use planwalk_core::plan::SecretIds;
use planwalk_lang::{Kind, Value};

use crate::Planned;
use crate::hazards::holding::Directory;

/// The attributes that say most about an object, in that order.
const TELLING: [&str; 16] = [
    "name",
    "bucket",
    "identifier",
    "function_name",
    "cidr_block",
    "user_id",
    "filename",
    "display_name",
    "metadata",
    "input",
    "triggers",
    "triggers_replace",
    "keepers",
    "inputs",
    "key",
    "tags",
];
const MAX_CHARACTERS: usize = 40;
const MAX_PARTS: usize = 3;
const SHORT_ID: usize = 8;

pub struct Captions<'a> {
    /// Ids show as arrows instead.
    ids: Directory<'a>,
    secret_ids: &'a SecretIds,
}

impl<'a> Captions<'a> {
    pub fn new(run: &'a Planned) -> Self {
        let mut ids = Directory::default();
        let cast = run.cast();
        let made = run
            .simulation()
            .applied
            .steps
            .iter()
            .filter_map(|it| Some((cast.thing_at[it.node.index()]?, it.object.as_ref()?)));
        cast.managed()
            .filter_map(|(at, thing)| Some((at, thing.before.as_ref()?)))
            .chain(made)
            .for_each(|(thing, value)| ids.add(cast, thing, value));
        Self { ids, secret_ids: &run.plan.secret_ids }
    }

    /// Its telling value, or else the start of its id.
    pub fn of(&self, object: &Value) -> String {
        let object = &*self.secret_ids.mark(object);
        let value = self.value_of(object);
        if value.is_empty() { public_id(object).chars().take(SHORT_ID).collect() } else { value }
    }

    fn value_of(&self, object: &Value) -> String {
        let mut parts = Vec::new();
        let attributes =
            TELLING.iter().filter(|_| !object.marks.sensitive).filter_map(|name| object.get(name));
        for value in attributes {
            self.collect(
                value.items().and_then(|items| items.first()?.get("name")).unwrap_or(value),
                &mut parts,
            );
            if !parts.is_empty() {
                break;
            }
        }
        let text = parts.join(", ");
        match text.char_indices().nth(MAX_CHARACTERS) {
            Some((cut, _)) => format!("{}…", &text[..cut]),
            None => text,
        }
    }

    fn collect(&self, value: &Value, parts: &mut Vec<String>) {
        match &value.kind {
            _ if parts.len() == MAX_PARTS || value.marks.sensitive => {}
            Kind::String(text) if text.len() > 2 * SHORT_ID && self.ids.knows(text) => {}
            Kind::String(text) => parts.push(text.chars().take(2 * MAX_CHARACTERS).collect()),
            Kind::Number(_) | Kind::Bool(_) => parts.push(value.to_string()),
            _ => value.children().take(4 * MAX_PARTS).for_each(|child| self.collect(child, parts)),
        }
    }
}

pub fn public_id(object: &Value) -> &str {
    object
        .get("id")
        .filter(|id| !id.marks.sensitive && !object.marks.sensitive)
        .and_then(Value::as_str)
        .unwrap_or_default()
}
