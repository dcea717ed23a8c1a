//! The values that a scenario holds as JSON: its state, its saved plan and the results of data sources.
//!
//! They are read with no schema, so that an attribute which the catalogue lacks is neither missed nor lost.

use planwalk_core::address::{InstanceAddr, Mode};
use planwalk_core::provider::Schema;
use planwalk_core::state::Object;
use planwalk_core::{Providers, State};
use planwalk_lang::{Marks, PathStep, Value, json};
use planwalk_view::{SavedChange, Scenario};
use serde_json::value::to_raw_value;
use std::rc::Rc;

use crate::documents::unreadable;
use crate::leaves;
use crate::sinks::{known_type, names_a_credential};
use crate::stand_ins::{Secrets, StandIns};

pub struct Stored {
    state: State,
    /// The attributes of each of the state's objects, in their order, with the sensitive parts marked.
    objects: Vec<Value>,
    saved: Vec<(SavedChange, Value)>,
    supplied: Vec<(String, Value)>,
}

impl Stored {
    pub fn read(scenario: &Scenario, providers: &Providers) -> Result<Self, String> {
        let state = State::parse(scenario.state.as_bytes()).map_err(|_| unreadable("The prior state"))?;
        let read = |address: Option<&InstanceAddr>, text: &str, paths: &[Vec<PathStep>]| {
            let value = json::from_plain(if text.is_empty() { "null" } else { text }).ok()?;
            let name = address.map(|address| &address.resource.name);
            let known = name.and_then(|name| known_type(providers, name.mode, &name.kind));
            let value = marked(
                &value,
                &paths.iter().map(Vec::as_slice).collect::<Vec<_>>(),
                known.as_ref().map(|it| &it.schema),
            );
            let is_echo =
                name.is_some_and(|name| name.mode == Mode::Managed && &*name.kind == "terraform_data");
            Some(if is_echo { with_output_marked(value) } else { value })
        };
        let object = |(address, _, it): (_, _, &Rc<Object>)| {
            read(Some(&address), it.attributes.get(), &it.sensitive_paths)
        };
        let saved = |change: &SavedChange| {
            let mut paths = Vec::new();
            json::from_plain(&change.after_sensitive)
                .iter()
                .for_each(|flags| true_paths(flags, &[], &mut paths));
            Some((change.clone(), read(change.address.parse().ok().as_ref(), &change.after, &paths)?))
        };
        let supplied = |(address, text): (&String, &String)| {
            Some((address.clone(), read(address.parse().ok().as_ref(), text, &[])?))
        };
        let all = |what| move || unreadable(what);
        Ok(Self {
            objects: state.objects().map(object).collect::<Option<_>>().ok_or_else(all("The prior state"))?,
            saved: scenario
                .saved_changes
                .iter()
                .map(saved)
                .collect::<Option<_>>()
                .ok_or_else(all("The saved plan"))?,
            supplied: scenario
                .data_values
                .iter()
                .map(supplied)
                .collect::<Option<_>>()
                .ok_or_else(all("A supplied value"))?,
            state,
        })
    }

    pub fn add_to(&self, secrets: &mut Secrets) {
        let others =
            self.saved.iter().map(|(_, value)| value).chain(self.supplied.iter().map(|(_, value)| value));
        self.objects.iter().chain(others).for_each(|value| secrets.add_marked(value));
        for output in self.state.outputs.values().filter(|output| output.sensitive) {
            secrets.add_value(&output.value, true);
        }
    }

    /// What a provider keeps for itself is opaque, so it is never passed on.
    pub fn has_private_data(&self) -> bool {
        self.state.objects().any(|(_, _, object)| object.private.is_some())
    }

    pub fn write(&self, scenario: &mut Scenario, stand_ins: &StandIns) {
        let hide = |value: &Value, is_sensitive| {
            leaves::map(value, is_sensitive, &|text, within| stand_ins.stored(text, within), &|key| {
                stand_ins.sweep_name(key)
            })
        };
        let text = |value: &Value| json::to_plain(&hide(value, false));
        let saved = |(change, after): &(SavedChange, Value)| SavedChange {
            address: stand_ins.sweep_address(&change.address),
            after: if change.after.is_empty() { String::new() } else { text(after) },
            after_unknown: stand_ins.sweep_name(&change.after_unknown),
            after_sensitive: stand_ins.sweep_name(&change.after_sensitive),
            replace_paths: stand_ins.sweep_name(&change.replace_paths),
            ..change.clone()
        };
        scenario.saved_changes = self.saved.iter().map(saved).collect();
        let supplied =
            self.supplied.iter().map(|(address, value)| (stand_ins.sweep_address(address), text(value)));
        scenario.data_values = supplied.collect();
        if !scenario.state.trim().is_empty() {
            scenario.state = self.state(stand_ins, hide).to_json();
        }
    }

    fn state(&self, stand_ins: &StandIns, hide: impl Fn(&Value, bool) -> Value) -> State {
        let raw = |value: &Value| to_raw_value(&json::Plain(&hide(value, false))).unwrap_or_default().into();
        // With a lineage of its own, Terraform refuses to push the copy over the real state.
        let mut state =
            State { lineage: self.state.lineage.clone(), serial: self.state.serial, ..State::default() };
        state.advance();
        state.serial = self.state.serial;

        for (name, output) in &self.state.outputs {
            let hidden = hide(&output.value, output.sensitive);
            let value = hidden.convert(&output.value.ty()).unwrap_or(hidden);
            state.outputs.insert(name.clone(), planwalk_core::state::Output { value, ..output.clone() });
        }
        for ((address, deposed, object), attributes) in self.state.objects().zip(&self.objects) {
            let identity =
                object.identity.as_ref().and_then(|identity| json::from_plain(identity.get()).ok());
            let identity = identity.as_ref().map(raw);
            let object =
                Object { attributes: raw(attributes), identity, private: None, ..Object::clone(object) }
                    .into();
            let provider = &self.state.resources[&address.resource].provider;
            let address = stand_ins.sweep_address(&address.to_string()).parse().unwrap_or(address);
            let instance = state.ensure_instance(&address, provider);
            match deposed {
                Some(key) => drop(instance.deposed.insert(key.clone(), object)),
                None => instance.current = Some(object),
            }
        }
        state
    }
}

/// Marks what `paths` lead to, what the schema calls sensitive and, where it is silent, what a name gives away.
fn marked(value: &Value, paths: &[&[PathStep]], schema: Option<&Schema>) -> Value {
    let leads_nowhere = |path: &&[PathStep]| path.first().is_none_or(|step| value.step(step).is_none());
    if let (Some(wrapped), Some(fields)) = (leaves::unwrapped(value), value.fields()) {
        return Value::object(fields.with("value", marked(wrapped, paths, None)));
    }
    if paths.iter().any(|path| path.is_empty() || value.children().next().is_none() && leads_nowhere(path)) {
        return value.clone().with_marks(Marks::SENSITIVE);
    }
    let below = |is_step: &dyn Fn(&PathStep) -> bool| -> Vec<&[PathStep]> {
        paths.iter().filter(|path| is_step(&path[0])).map(|path| &path[1..]).collect()
    };
    if let Some(items) = value.items() {
        let is_at = |at: usize| move |step: &PathStep| *step == PathStep::Index(Value::int(at as i64));
        return Value::tuple(
            items.iter().enumerate().map(|(at, item)| marked(item, &below(&is_at(at)), schema)),
        );
    }
    let Some(fields) = value.fields() else { return value.clone() };
    Value::object(fields.map(|name, field| {
        let is_sensitive = match schema.and_then(|schema| schema.attributes.get(name)) {
            Some(known) => known.sensitive,
            None => names_a_credential(name),
        };
        if is_sensitive {
            return field.clone().with_marks(Marks::SENSITIVE);
        }
        let inner = schema.and_then(|schema| schema.block(name)).map(|nested| &*nested.schema);
        marked(field, &below(&|step| step.name() == Some(name)), inner)
    }))
}

/// The `output` of a `terraform_data` is a copy of its `input`, which Terraform leaves unmarked.
fn with_output_marked(object: Value) -> Value {
    let paths = object.get("input").map(Value::sensitive_paths).unwrap_or_default();
    let mark = |object: Value, path: Vec<_>| {
        object.mark_path(&[vec![PathStep::Attr("output".into())], path].concat(), Marks::SENSITIVE)
    };
    paths.into_iter().fold(object, mark)
}

/// The paths to each `true` in a JSON plan's `after_sensitive`.
fn true_paths(flags: &Value, path: &[PathStep], paths: &mut Vec<Vec<PathStep>>) {
    if flags.as_bool() == Some(true) {
        paths.push(path.to_vec());
    }
    for (at, child) in flags.children().enumerate() {
        let name = flags.fields().map(|fields| PathStep::Attr(fields.as_slice()[at].0.clone()));
        true_paths(child, &[path, &[name.unwrap_or(PathStep::Index(Value::int(at as i64)))]].concat(), paths);
    }
}
