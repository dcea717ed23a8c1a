//! What cannot be measured: `providers/NAME.overrides.toml`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use planwalk_catalog::format::{Details, Fields};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::schema::Field;

/// A field is named `TYPE.PATH` or `data:TYPE.PATH`. The type and the path may each hold one `*`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// By type, the attributes that together no two objects can share.
    unique: BTreeMap<String, Vec<Vec<String>>>,
    /// By type, the attributes besides `id`, `arn` and `self_link` by which others refer to an object.
    identifying: BTreeMap<String, Vec<String>>,
    /// By field, the form of its made-up value.
    forms: BTreeMap<String, String>,
    /// By field, details that overrule what was measured.
    fields: BTreeMap<String, Map<String, Value>>,
    /// By field, details that give way to what was measured.
    fallbacks: BTreeMap<String, Map<String, Value>>,
    #[serde(skip)]
    used: RefCell<BTreeSet<String>>,
}

impl Overrides {
    pub fn apply(&self, kind: &str, path: &str, field: &Field, measured: Details) -> Result<Details> {
        let name = format!("{kind}.{path}");
        let is_match = |key: &str| key.split_once('.').is_some_and(|(a, b)| fits(a, kind) && fits(b, path));
        let is_fitting = |details: &Map<String, Value>| {
            let holds_text = field.ty.to_string().contains("string") && (field.required || field.optional);
            !(details.contains_key("setting") && field.required)
                && (holds_text || !details.contains_key("spelling"))
        };
        let matching = |table: &BTreeMap<String, Map<String, Value>>| {
            let mut found = Map::new();
            for (key, details) in table.iter().filter(|(key, details)| is_match(key) && is_fitting(details)) {
                self.used.borrow_mut().insert(key.clone());
                found.extend(details.clone());
            }
            found
        };
        let mut all = matching(&self.fallbacks);
        all.extend(serde_json::from_value::<Map<_, _>>(serde_json::to_value(measured)?)?);
        all.extend(matching(&self.fields));
        all.extend(self.look_up(&self.forms, &name).map(|form| ("form".to_owned(), form.as_str().into())));
        Ok(serde_json::from_value(all.into())?)
    }

    /// A type's unique keys and identifying attributes.
    pub fn keys(&self, kind: &str, fields: &Fields) -> Result<(Vec<Vec<String>>, Vec<String>)> {
        let unique = self.look_up(&self.unique, kind).cloned().unwrap_or_default();
        let own = ["arn", "self_link"].into_iter().filter(|name| {
            !kind.contains(':') && fields.get(*name).is_some_and(|field| field.0.starts_with('c'))
        });
        let listed = self.look_up(&self.identifying, kind).into_iter().flatten().cloned();
        let identifying: Vec<String> = own.map(str::to_owned).chain(listed).collect();
        for name in unique.iter().flatten().chain(&identifying) {
            ensure!(fields.contains_key(name.split('.').next().unwrap_or(name)), "{kind} has no {name}");
        }
        Ok((unique, identifying))
    }

    fn look_up<'a, T>(&self, table: &'a BTreeMap<String, T>, key: &str) -> Option<&'a T> {
        let found = table.get(key)?;
        self.used.borrow_mut().insert(key.to_owned());
        Some(found)
    }

    /// A new release may have dropped what an override speaks of.
    pub fn check_all_used(&self) -> Result<()> {
        let keys = self
            .unique
            .keys()
            .chain(self.identifying.keys())
            .chain(self.forms.keys())
            .chain(self.fields.keys())
            .chain(self.fallbacks.keys());
        let unused: Vec<_> = keys.filter(|key| !self.used.borrow().contains(*key)).collect();
        ensure!(unused.is_empty(), "these overrides match nothing: {unused:?}");
        Ok(())
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    pattern
        .split_once('*')
        .map_or(pattern == name, |(start, end)| name.starts_with(start) && name.ends_with(end))
}
