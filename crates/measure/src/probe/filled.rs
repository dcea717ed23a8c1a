//! The experiments on what a provider fills in by itself.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Probe;
use crate::findings::{Edit, Outcome};
use crate::lab::Lab;
use crate::object::{applied, at};
use crate::wire::UNKNOWN;

impl Probe<'_> {
    /// Plans creates that hold the blocks and nothing optional. A default is what comes back set,
    /// and set alike whatever the required arguments are.
    pub(super) fn find_defaults(&mut self, blocks: &[&str], attributes: &[&str]) {
        let config =
            |lab: &Lab, which| lab.config(&lab.setting(blocks.iter().map(|b| (*b, json!(1)))), which);
        let Some(first) = self.lab.create(|lab| config(lab, 0)) else {
            if !blocks.is_empty() {
                let (left, right) = blocks.split_at(blocks.len() / 2);
                self.find_defaults(left, attributes);
                if blocks.len() > 1 {
                    self.find_defaults(right, attributes);
                }
            }
            return;
        };
        let second = self.lab.create(|lab| config(lab, 1)).unwrap_or(first.clone());
        let (block, given) = (self.lab.block, config(&self.lab, 0));
        for path in attributes {
            let value = at(block, &first.object, path);
            let steady = value == at(block, &second.object, path) && !value.is_null() && value != UNKNOWN;
            if let Some(field) = block.field(path).filter(|_| steady && at(block, &given, path).is_null()) {
                self.lab.samples.avoid(path, &field.ty, value);
                self.found.defaults.entry((*path).to_owned()).or_insert(value.clone());
            }
        }
    }

    /// A provider may overlook a default on create. If that is the first sample, setting it did
    /// nothing, and unsetting the second brings it out.
    pub(super) fn find_hidden_defaults(&mut self, arguments: &[&str]) {
        for path in arguments {
            let is_plain =
                self.lab.block.field(path).is_some_and(|field| !field.computed && field.ty.is_string());
            let set = self.found.outcome(path, Edit::Set);
            if !is_plain || set != Some(Outcome::Ignored) || self.found.defaults.contains_key(*path) {
                continue;
            }
            let config = |lab: &Lab, value| lab.config(&lab.setting([(*path, value)]), 0);
            let Some(created) = self.lab.create(|lab| config(lab, lab.sample(path, 1))) else { continue };
            let block = self.lab.block;
            let prior = applied(block, "", &created.object, &self.lab.samples);
            let Some(planned) = self.lab.plan(&prior, &config(&self.lab, Value::Null)) else { continue };
            let value = at(block, &planned.object, path);
            if *value == self.lab.sample(path, 0) && value != at(block, &prior, path) {
                self.found.defaults.insert((*path).to_owned(), value.clone());
            }
        }
    }

    /// A block that stays when it is removed may keep its arguments, or have them unset.
    pub(super) fn find_emptied(&mut self, blocks: &[&str], arguments: &[&str]) {
        for path in blocks {
            let stays = self.found.outcome(path, Edit::Unset) == Some(Outcome::Ignored);
            if !stays || self.found.filled_in.contains(*path) {
                continue;
            }
            let inside = arguments
                .iter()
                .filter(|inner| inner.rsplit_once('.').is_some_and(|(parent, _)| parent == *path));
            let full = |lab: &Lab| lab.config_with(inside.clone().copied());
            let Some(created) = self.lab.create(full) else { continue };
            let block = self.lab.block;
            let prior = applied(block, "", &created.object, &self.lab.samples);
            let planned = self.lab.plan(&prior, &self.lab.config(&self.lab.setting([(*path, json!(0))]), 0));
            if planned.is_some_and(|planned| at(block, &planned.object, path) != at(block, &prior, path)) {
                self.found.emptied.insert((*path).to_owned());
            }
        }
    }

    /// Finds the computed attributes that an update in place makes unknown.
    pub(super) fn find_recomputed(&mut self, groups: &[Vec<&str>], computed: &[&str]) {
        let (block, legacy) = (self.lab.block, self.found.legacy);
        let unknown = |probe: &mut Self, paths: &[&str], moving: &dyn Fn(&str) -> bool| -> BTreeSet<String> {
            let planned =
                probe.experiment(paths, Edit::Raise, moving).map(|(_, p)| p.object).unwrap_or_default();
            computed
                .iter()
                .filter(|path| at(block, &planned, path) == UNKNOWN)
                .map(|p| (*p).to_owned())
                .collect()
        };
        for group in groups {
            let raise = |path: &str| self.found.outcome(path, Edit::Raise);
            let mut paths: Vec<&str> =
                group.iter().copied().filter(|p| raise(p) == Some(Outcome::Update)).collect();
            if !legacy {
                // The framework recomputes only what the configuration leaves out.
                let plain: Vec<&str> =
                    paths.iter().copied().filter(|path| !computed.contains(path)).collect();
                paths = if plain.is_empty() { paths.into_iter().take(1).collect() } else { plain };
            }
            let all = if paths.is_empty() { BTreeSet::new() } else { unknown(self, &paths, &|_| true) };
            if !legacy {
                self.found.volatile.extend(all);
                continue;
            }
            if all.is_empty() {
                continue;
            }
            let noise = unknown(self, &paths, &|_| false);
            let top = |path: &str| path.split('.').next().unwrap_or_default().to_owned();
            let causes: BTreeSet<String> =
                paths.iter().filter(|_| all != noise).map(|path| top(path)).collect();
            for cause in causes {
                for attribute in unknown(self, &paths, &|path| top(path) == cause).difference(&noise) {
                    self.found.follows.entry(attribute.clone()).or_default().insert(cause.clone());
                }
            }
        }
    }
}
