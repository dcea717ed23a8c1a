//! The values that a scenario holds as JSON: its state, its saved plan and the results of data sources.
//!
//! They are read with no schema, so that an attribute which the catalogue lacks is neither missed nor lost.

use planwalk_core::address::{BlockAddr, InstanceAddr};
use planwalk_core::state::{Object, Output};
use planwalk_core::{Providers, State};
use planwalk_lang::{Gather, Value, json};
use planwalk_view::{SavedChange, Scenario};

use crate::documents::unreadable;
use crate::leaves;
use crate::marking::{read_marked, true_paths};
use crate::secrets::Secrets;
use crate::stand_ins::StandIns;

pub struct Stored {
    state: State,
    /// The attributes of each of the state's objects, in their order, with the sensitive parts marked.
    objects: Vec<Value>,
    /// Of the objects, the saved changes and the supplied values, in that order.
    addresses: Vec<Option<InstanceAddr>>,
    saved: Vec<(SavedChange, Value)>,
    supplied: Vec<(String, Value)>,
}

impl Stored {
    pub fn read(scenario: &Scenario, providers: &Providers) -> Result<Self, String> {
        let state = State::parse(scenario.state.as_bytes()).map_err(|_| unreadable("The prior state"))?;
        let objects = state.objects().map(|(address, _, object)| {
            read_marked(&object.attributes, Some(address), &object.sensitive_paths, providers)
        });
        let objects = objects.collect::<Option<_>>().ok_or_else(|| unreadable("The prior state"))?;

        let saved = scenario.saved_changes.iter().map(|change| {
            let paths =
                json::from_plain(&change.after_sensitive).map(|flags| true_paths(&flags)).unwrap_or_default();
            Some((
                change.clone(),
                read_marked(&change.after, change.address.parse().ok(), &paths, providers)?,
            ))
        });
        let saved = saved.collect::<Option<_>>().ok_or_else(|| unreadable("The saved plan"))?;

        let supplied = scenario.data_values.iter().map(|(address, text)| {
            Some((address.clone(), read_marked(text, address.parse().ok(), &[], providers)?))
        });
        let supplied = supplied.collect::<Option<_>>().ok_or_else(|| unreadable("A supplied value"))?;
        let named = scenario.saved_changes.iter().map(|it| &it.address).chain(scenario.data_values.keys());
        let addresses = state
            .objects()
            .map(|(address, ..)| Some(address))
            .chain(named.map(|it| it.parse().ok()))
            .collect();
        Ok(Self { state, objects, addresses, saved, supplied })
    }

    /// Every object of the state, the saved plan and the supplied values, with its address if that can be read.
    pub fn objects(&self) -> impl Iterator<Item = (Option<&InstanceAddr>, &Value)> {
        let others =
            self.saved.iter().map(|(_, value)| value).chain(self.supplied.iter().map(|(_, value)| value));
        self.addresses.iter().map(Option::as_ref).zip(self.objects.iter().chain(others))
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Value> {
        self.state.outputs.values().map(|output| &output.value)
    }

    pub fn dependencies(&self) -> impl Iterator<Item = (BlockAddr, &[BlockAddr])> {
        self.state.objects().map(|(address, _, object)| (address.block(), &*object.dependencies))
    }

    pub fn is_empty(&self) -> bool {
        self.addresses.is_empty() && self.state.outputs.is_empty()
    }

    pub fn add_to(&self, secrets: &mut Secrets) {
        self.objects().for_each(|(_, value)| secrets.add_marked(value));
        let all = self.objects().map(|(_, value)| value).chain(self.outputs());
        all.flat_map(leaves::texts).for_each(|text| secrets.skip_stand_in(&text));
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
        scenario.data_values = supplied.gather();
        if !scenario.state.trim().is_empty() {
            scenario.state = self.state(stand_ins, hide).to_json().into();
        }
    }

    fn state(&self, stand_ins: &StandIns, hide: impl Fn(&Value, bool) -> Value) -> State {
        let raw = |value: &Value| json::to_plain(&hide(value, false)).into();
        // With a lineage of its own, Terraform refuses to push the copy over the real state.
        let mut state =
            State { lineage: self.state.lineage.clone(), serial: self.state.serial, ..State::default() };
        state.advance();
        state.serial = self.state.serial;

        for (name, output) in &self.state.outputs {
            let hidden = hide(&output.value, output.sensitive);
            let value = hidden.convert(&output.value.ty()).unwrap_or(hidden);
            state.outputs.insert(name.clone(), Output { value, ..output.clone() });
        }
        for ((address, deposed, object), attributes) in self.state.objects().zip(&self.objects) {
            let identity = object.identity.as_ref().and_then(|identity| json::from_plain(identity).ok());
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
