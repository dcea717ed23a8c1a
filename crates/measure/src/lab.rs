//! Asks a provider for plans of one type, within a budget.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use crate::notes::Notes;
use crate::object::{self, Setting};
use crate::plugin::Plugin;
use crate::samples::Samples;
use crate::schema::{Block, Field, Schema, ancestors, join};
use crate::wire::Diagnostic;

const MAX_CALLS: usize = 600;
/// Each call on a type of more than `MAX_FIELDS` takes the provider long.
const MAX_SLOW_CALLS: usize = 24;
const MAX_CRASHES: usize = 5;
/// Of such a type, only the outer levels are probed.
const MAX_SLOW_FIELDS: usize = 100;
const MAX_FIELDS: usize = 1500;
/// How often a request is repeated with samples that its complaints suggested.
const LESSONS: usize = 4;

pub struct Lab<'a> {
    plugin: &'a mut Plugin,
    kind: &'a str,
    pub block: &'a Block,
    pub samples: Samples<'a>,
    pub seeded: Vec<String>,
    created: HashMap<String, Option<Rc<Planned>>>,
    crashes: usize,
    budget: usize,
    pub calls: usize,
    pub refusal: String,
}

pub struct Planned {
    pub object: Value,
    pub replace: Vec<String>,
    pub legacy: bool,
}

impl<'a> Lab<'a> {
    pub fn new(plugin: &'a mut Plugin, kind: &'a str, schema: &'a Schema, notes: &'a Notes) -> Self {
        Self {
            plugin,
            kind,
            block: &schema.block,
            samples: Samples::new(notes, kind),
            seeded: notes.seeds.get(kind).into_iter().flatten().map(|(path, _)| path.clone()).collect(),
            created: HashMap::new(),
            crashes: 0,
            budget: if schema.block.size() > MAX_FIELDS { MAX_SLOW_CALLS } else { MAX_CALLS },
            calls: 0,
            refusal: String::new(),
        }
    }

    /// Every field worth probing, level by level.
    pub fn fields(&self) -> Vec<(String, &'a Field)> {
        let most = if self.budget == MAX_CALLS { MAX_FIELDS } else { MAX_SLOW_FIELDS };
        let mut found = Vec::new();
        let mut blocks = vec![(String::new(), self.block)];
        while !blocks.is_empty() {
            let level: Vec<_> = blocks
                .iter()
                .flat_map(|(parent, block)| block.fields().map(|(name, field)| (join(parent, name), field)))
                .filter(|(path, field)| field.matters(path))
                .collect();
            if !found.is_empty() && found.len() + level.len() > most {
                break;
            }
            let settable = level.iter().filter(|(_, field)| field.is_settable());
            blocks = settable.filter_map(|(path, field)| Some((path.clone(), field.nested()?.1))).collect();
            found.extend(level);
        }
        found
    }

    pub fn sample(&self, path: &str, which: usize) -> Value {
        match self.block.field(path) {
            Some(field) if field.nested().is_some() => 1.into(),
            field => field.map_or(Value::Null, |field| self.samples.get(path, &field.ty, which)),
        }
    }

    /// The seeds and the given values.
    pub fn setting<'p>(&self, values: impl IntoIterator<Item = (&'p str, Value)>) -> Setting {
        let mut setting = Setting::default();
        self.seeded.iter().for_each(|path| setting.set(path, self.sample(path, 0)));
        values.into_iter().for_each(|(path, value)| setting.set(path, value));
        setting
    }

    pub fn config(&self, setting: &Setting, which: usize) -> Value {
        setting.config(self.block, "", &self.samples, which)
    }

    /// The configuration that gives each of `paths` its first sample.
    pub fn config_with<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Value {
        self.config(&self.setting(paths.into_iter().map(|path| (path, self.sample(path, 0)))), 0)
    }

    /// Plans the smallest create. While that is refused, seeds an argument that the refusal names.
    pub fn first_create(&mut self, paths: &[&str]) -> Option<Rc<Planned>> {
        let written = self.seeded.len();
        for _ in 0..LESSONS * 2 {
            if let Some(planned) = self.create(|lab| lab.config_with([])) {
                self.drop_needless_seeds(written);
                return Some(planned);
            }
            let is_new = |path: &&&str| {
                !self.seeded.iter().any(|seed| seed == **path)
                    && self.block.field(path).is_some_and(|f| !f.required)
            };
            let mut words = self.refusal.split(|c: char| !c.is_alphanumeric() && c != '_');
            let named = words
                .find_map(|word| paths.iter().filter(is_new).find(|p| p.rsplit('.').next() == Some(word)))?;
            self.seeded.push((*named).to_owned());
        }
        None
    }

    /// A seed hides its attribute's default.
    fn drop_needless_seeds(&mut self, written: usize) {
        for n in (written..self.seeded.len()).rev() {
            let seed = self.seeded.remove(n);
            if self.create(|lab| lab.config_with([])).is_none() {
                self.seeded.insert(n, seed);
            }
        }
    }

    /// Improves the samples by what validation says about a configuration that sets all of `paths`.
    pub fn study(&mut self, paths: &[&str]) {
        let config = self.config_with(paths.iter().copied());
        self.calls += 1;
        if let Ok(diagnostics) = self.plugin.validate(self.kind, &config) {
            self.learn(&diagnostics);
        }
    }

    fn learn(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let mut learned = false;
        for error in diagnostics.iter().filter(|d| d.is_error()) {
            let path = error.path.as_ref().map(|path| path.dotted()).unwrap_or_default();
            let is_set = |block: &&str| self.block.field(block).is_some_and(Field::is_set_of_blocks);
            let complaint = format!("{} {}", error.summary, error.detail);
            // The older SDK cuts a path at a set, but its message spells the path out.
            let spelled = || {
                let start = ancestors(&path).chain([path.as_str()]).find(is_set)?.split('.').next()?;
                let word = complaint.split([' ', '"', ':']).find(|w| w.starts_with(&format!("{start}.")))?;
                Some(
                    word.split('.').filter(|step| step.parse::<u64>().is_err()).collect::<Vec<_>>().join("."),
                )
            };
            learned |= self.samples.learn(&spelled().unwrap_or(path.clone()), &complaint);
        }
        learned
    }

    /// Plans a create, again and again while the provider's complaints improve the samples.
    pub fn create(&mut self, config: impl Fn(&Self) -> Value) -> Option<Rc<Planned>> {
        for _ in 0..LESSONS {
            let config = config(self);
            let key = config.to_string();
            if let Some(known) = self.created.get(&key) {
                return known.clone();
            }
            let planned = self.plan(&Value::Null, &config).map(Rc::new);
            self.created.insert(key, planned);
        }
        None
    }

    pub fn plan(&mut self, prior: &Value, config: &Value) -> Option<Planned> {
        if self.calls >= self.budget || self.crashes >= MAX_CRASHES {
            return None;
        }
        self.calls += 1;
        let proposed = object::proposed(self.block, prior, config);
        match self.plugin.plan(self.kind, [prior, &proposed, config]) {
            Ok(response) => match response.diagnostics.iter().find(|d| d.is_error()) {
                None => {
                    let replace = response.requires_replace.iter().map(|path| path.dotted()).collect();
                    let object = response.planned?.value().ok()?;
                    return Some(Planned { object, replace, legacy: response.legacy });
                }
                Some(error) => {
                    self.refusal = format!("{} {}", error.summary, error.detail).replace('\n', " ");
                    self.learn(&response.diagnostics);
                }
            },
            Err(error) => {
                self.crashes += 1;
                self.samples.fills_sets = true;
                self.refusal = format!("the provider crashed: {error}");
            }
        }
        if self.plugin.verbose {
            eprintln!("  {}", self.refusal);
        }
        None
    }
}
