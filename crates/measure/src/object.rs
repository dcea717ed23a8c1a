//! The objects that a probe sends: a configuration, a made-up prior state, a proposed new state.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::samples::Samples;
use crate::schema::{Block, Field, Schema, ancestors, join};
use crate::wire::UNKNOWN;

/// What a configuration sets beyond what is required: values of attributes and counts of blocks.
#[derive(Clone, Default)]
pub struct Setting(BTreeMap<String, Value>);

impl Setting {
    pub fn set(&mut self, path: &str, value: Value) {
        for block in ancestors(path) {
            self.0.entry(block.to_owned()).or_insert(json!(1));
        }
        self.0.insert(path.to_owned(), value);
    }

    /// The configuration, with the first or second samples for whatever is required.
    pub fn config(&self, block: &Block, parent: &str, samples: &Samples, which: usize) -> Value {
        let value = |name: &str, field: &Field| {
            let path = join(parent, name);
            let given = self.0.get(&path);
            let Some((mode, inner)) = field.nested() else {
                let needed = || field.required.then(|| samples.get(&path, &field.ty, which));
                return given.cloned().or_else(needed).unwrap_or_default();
            };
            let count = given.and_then(Value::as_u64).unwrap_or(field.is_needed().into());
            let element = |n| {
                let mut element = self.config(inner, &path, samples, (which + n) % 2);
                if samples.fills_sets && mode == "set" {
                    self.fill(&mut element, inner, &path, samples);
                }
                element
            };
            nest(field, (0..count as usize).map(element).collect())
        };
        block.fields().map(|(name, field)| (name, value(name, field))).collect()
    }

    /// Gives an empty block one argument.
    fn fill(&self, element: &mut Value, block: &Block, parent: &str, samples: &Samples) {
        let is_empty = block.fields().all(|(name, field)| field.is_block() || element[name].is_null());
        let is_free =
            |(name, field): &(&String, &Field)| field.optional && !self.0.contains_key(&join(parent, name));
        if let Some((name, field)) = block.fields().find(is_free).filter(|_| is_empty) {
            element[name] = samples.get(&join(parent, name), &field.ty, 0);
        }
    }
}

fn nest(field: &Field, elements: Vec<Value>) -> Value {
    match field.nested() {
        _ if elements.is_empty() && !field.is_block() => Value::Null,
        Some(("list" | "set", _)) => elements.into(),
        Some(("map", _)) => {
            elements.into_iter().enumerate().map(|(n, one)| (format!("key{n}"), one)).collect()
        }
        _ => elements.into_iter().next().unwrap_or_default(),
    }
}

fn elements<'v>(field: &Field, value: &'v Value) -> Vec<&'v Value> {
    match (field.nested(), value) {
        (Some(("map", _)), Value::Object(fields)) => fields.values().collect(),
        (_, Value::Array(items)) => items.iter().collect(),
        (_, Value::Object(_)) => vec![value],
        _ => Vec::new(),
    }
}

pub fn provider_settings(schema: &Schema, given: &Value) -> Value {
    fn complete(block: &Block, given: &Value) -> Value {
        let value = |given: &Value, field: &Field| match field.nested() {
            Some((_, inner)) => {
                nest(field, elements(field, given).iter().map(|e| complete(inner, e)).collect())
            }
            None => given.clone(),
        };
        block.fields().map(|(name, field)| (name, value(&given[name], field))).collect()
    }
    complete(&schema.block, given)
}

/// The value at a dotted path, through the first element of each block.
pub fn at<'v>(block: &Block, object: &'v Value, path: &str) -> &'v Value {
    let Some((name, rest)) = path.split_once('.') else { return &object[path] };
    let inside = |field: &Field| Some(at(field.nested()?.1, elements(field, &object[name]).first()?, rest));
    block.field(name).and_then(inside).unwrap_or(&Value::Null)
}

/// A planned object as it might be after an apply.
pub fn applied(block: &Block, parent: &str, planned: &Value, samples: &Samples) -> Value {
    let value = |path: String, planned: &Value, field: &Field| match field.nested() {
        Some((_, inner)) => {
            nest(field, elements(field, planned).iter().map(|e| applied(inner, &path, e, samples)).collect())
        }
        None if planned != UNKNOWN => planned.clone(),
        None => samples.stored(&path, &field.ty),
    };
    block.fields().map(|(name, field)| (name, value(join(parent, name), &planned[name], field))).collect()
}

/// The configuration, with computed attributes that it leaves out taken from the prior state.
pub fn proposed(block: &Block, prior: &Value, config: &Value) -> Value {
    let value = |prior: &Value, config: &Value, field: &Field| match field.nested() {
        _ if field.computed && config.is_null() => prior.clone(),
        None => config.clone(),
        Some((_, inner)) => {
            let before = elements(field, prior);
            let merged =
                |(n, element)| proposed(inner, before.get(n).copied().unwrap_or(&Value::Null), element);
            nest(field, elements(field, config).into_iter().enumerate().map(merged).collect())
        }
    };
    block.fields().map(|(name, field)| (name, value(&prior[name], &config[name], field))).collect()
}
