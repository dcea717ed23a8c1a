//! The module instances of a run, and the values found in each so far.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use planwalk_lang::{Fields, Type, Value};

use super::{Each, InstanceId, Table};
use crate::address::{Key, KeyMap, ModulePath};
use crate::config::{Config, ItemId, ItemKind, ModuleId, Repetition};
use crate::limits::MAX_INSTANCES;

#[derive(Clone, Debug)]
pub(crate) struct ModuleInstance {
    pub module: ModuleId,
    pub path: ModulePath,
    pub parent: InstanceId,
    pub each: Each,
}

#[derive(Clone, Debug)]
pub(crate) struct Values {
    instances: Vec<ModuleInstance>,
    by_module: Vec<Vec<InstanceId>>,
    named: Table<Value>,
    resources: Table<Members<Value>>,
    calls: Table<Members<InstanceId>>,
    /// The provider blocks of the objects whose own blocks are gone.
    pub leavers_providers: BTreeSet<ItemId>,
}

/// The instances of a resource or call. Their joint value is built once, however many read it.
#[derive(Clone, Debug)]
struct Members<T> {
    by_key: KeyMap<T>,
    whole: OnceCell<Value>,
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { by_key: KeyMap::default(), whole: OnceCell::new() }
    }
}

impl Values {
    pub fn new(config: &Config) -> Self {
        let root = ModuleInstance {
            module: ModuleId::ROOT,
            path: ModulePath::default(),
            parent: InstanceId::ROOT,
            each: Each::default(),
        };
        let mut by_module = vec![Vec::new(); config.modules.len()];
        by_module[0].push(InstanceId::ROOT);
        Self {
            instances: vec![root],
            by_module,
            named: Table::default(),
            resources: Table::default(),
            calls: Table::default(),
            leavers_providers: BTreeSet::new(),
        }
    }

    pub fn instance(&self, id: InstanceId) -> &ModuleInstance {
        &self.instances[id.index as usize]
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len()
    }

    pub fn instances_of(&self, module: ModuleId) -> &[InstanceId] {
        &self.by_module[module.0 as usize]
    }

    pub fn find_instance(&self, config: &Config, path: &ModulePath) -> Option<InstanceId> {
        path.0.iter().try_fold(InstanceId::ROOT, |parent, step| {
            let child = config.module(self.instance(parent).module).child(&step.name)?;
            self.child(parent, config.module(child).caller.as_ref()?.start, &step.key)
        })
    }

    pub fn child(&self, parent: InstanceId, call: ItemId, key: &Key) -> Option<InstanceId> {
        self.calls.get(parent, call)?.by_key.get(key).copied()
    }

    /// Adds a module instance, or renews the `each` of one that exists.
    pub fn set_child(&mut self, call: ItemId, child: ModuleInstance) {
        let members = &mut self.calls.get_or_default(child.parent, call).by_key;
        let next = InstanceId {
            index: self.instances.len() as u32,
            rank: self.by_module[child.module.0 as usize].len() as u32,
        };
        let id = *members.get_or_insert_with(child.each.key.clone(), || next);
        if id == next {
            self.by_module[child.module.0 as usize].push(id);
            self.instances.push(child);
        } else {
            self.instances[id.index as usize] = child;
        }
    }

    pub fn named(&self, instance: InstanceId, item: ItemId) -> Option<&Value> {
        self.named.get(instance, item)
    }

    /// The arguments of the provider blocks that hold something sensitive.
    pub fn secret_settings(&self, config: &Config) -> Vec<Value> {
        let providers =
            config.item_ids().filter(|item| matches!(config.item(*item).kind, ItemKind::Provider(_)));
        let settings = providers
            .filter_map(|item| self.named(*self.instances_of(config.item(item).module).first()?, item));
        settings.filter(|it| it.deep_marks().sensitive).cloned().collect()
    }

    pub fn set_named(&mut self, config: &Config, instance: InstanceId, item: ItemId, value: Value) {
        self.named.insert(instance, item, value);
        if let ItemKind::Output(_) = config.item(item).kind
            && let Some(caller) = &config.module(config.item(item).module).caller
            && let Some(call) =
                self.calls.get_mut(self.instances[instance.index as usize].parent, caller.start)
        {
            call.whole.take();
        }
    }

    pub fn set_object(&mut self, instance: InstanceId, resource: ItemId, key: Key, value: Value) {
        let members = self.resources.get_or_default(instance, resource);
        members.by_key.insert(key, value);
        members.whole.take();
    }

    /// What a reference to a whole resource gives.
    pub fn resource(&self, instance: InstanceId, item: ItemId, repetition: &Repetition, ty: &Type) -> Value {
        match self.resources.get(instance, item) {
            Some(members) => {
                members.whole.get_or_init(|| gather(&members.by_key, repetition, ty, Value::clone)).clone()
            }
            None => gather(&KeyMap::default(), repetition, &Type::Any, Value::clone),
        }
    }

    /// What a reference to a whole module call gives. An output that is not evaluated yet is unknown.
    pub fn call(&self, config: &Config, parent: InstanceId, call: ItemId, repetition: &Repetition) -> Value {
        let outputs = |child: &InstanceId| self.outputs(config, *child);
        match self.calls.get(parent, call) {
            Some(members) => {
                members.whole.get_or_init(|| gather(&members.by_key, repetition, &Type::Any, outputs)).clone()
            }
            None => gather(&KeyMap::default(), repetition, &Type::Any, outputs),
        }
    }

    fn outputs(&self, config: &Config, instance: InstanceId) -> Value {
        let field = |&item: &ItemId| {
            let ItemKind::Output(output) = &config.item(item).kind else { return None };
            Some((
                output.name.clone(),
                self.named(instance, item).cloned().unwrap_or_else(|| Value::unknown(Type::Any)),
            ))
        };
        Value::object(
            config.module(self.instance(instance).module).outputs.iter().filter_map(field).collect(),
        )
    }
}

/// One value, a tuple or an object. Members with the wrong kind of key are left out, and gaps are unknown.
fn gather<T>(members: &KeyMap<T>, repetition: &Repetition, ty: &Type, value: impl Fn(&T) -> Value) -> Value {
    let at = |key: Key| members.get(&key).map_or_else(|| Value::unknown(ty.clone()), &value);
    match repetition {
        Repetition::Single => at(Key::None),
        Repetition::Count(_) => match members.keys().rfind(|key| **key < Key::Index(MAX_INSTANCES as u64)) {
            Some(Key::Index(last)) => Value::tuple((0..=*last).map(|index| at(Key::Index(index)))),
            _ => Value::tuple([]),
        },
        Repetition::ForEach(_) => {
            let field = |(key, member): (&Key, &T)| {
                if let Key::Name(name) = key { Some((name.clone(), value(member))) } else { None }
            };
            Value::object(Fields::from_sorted(members.iter().filter_map(field).collect()))
        }
    }
}
