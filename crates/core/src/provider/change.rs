//! What a provider would plan, apply, read and import, worked out from its type's description.

use planwalk_lang::{Fields, PathStep, Str, Type, Value};

use super::{Computed, OnChange, Origin, Providers, ResourceType, Seed};
use crate::address::InstanceAddr;

/// None of the values carries marks.
pub struct ChangeRequest<'a> {
    /// `None` for a create.
    pub prior: Option<&'a Value>,
    pub config: &'a Value,
    /// The arguments of the provider's block, if it has one.
    pub provider_config: Option<&'a Value>,
    pub providers: &'a Providers,
}

pub struct Proposal {
    pub value: Value,
    pub replace_paths: Vec<Vec<PathStep>>,
    /// Changed, and nothing says whether that replaces the object.
    pub undecided_paths: Vec<Vec<PathStep>>,
}

pub struct ReadRequest<'a> {
    pub address: &'a InstanceAddr,
    pub config: &'a Value,
    /// What the last read returned.
    pub stored: Option<&'a Value>,
    pub provider_config: Option<&'a Value>,
    pub providers: &'a Providers,
    pub seed: Seed,
}

impl ResourceType {
    pub fn plan(&self, request: &ChangeRequest) -> Proposal {
        let value =
            map_fields(request.config, |name, configured| self.plan_attribute(name, configured, request));
        let (mut replace_paths, mut undecided_paths) = (Vec::new(), Vec::new());
        let attributes = self.schema.attributes.iter().map(|(name, it)| (name, it.on_change));
        for (name, on_change) in
            attributes.chain(self.schema.blocks.iter().map(|(name, it)| (name, it.on_change)))
        {
            if on_change == OnChange::Update
                || request.prior.is_none_or(|prior| same_field(prior, &value, name))
            {
                continue;
            }
            let answer =
                || request.providers.answers.get(&(self.name.to_string(), name.to_string())).copied();
            match if on_change == OnChange::Replace { Some(true) } else { answer() } {
                Some(true) => replace_paths.push(vec![PathStep::Attr(name.clone())]),
                Some(false) => {}
                None => undecided_paths.push(vec![PathStep::Attr(name.clone())]),
            }
        }
        Proposal { value, replace_paths, undecided_paths }
    }

    fn plan_attribute(&self, name: &Str, configured: &Value, request: &ChangeRequest) -> Value {
        let Some(attribute) = self.schema.attributes.get(name).filter(|_| configured.is_null()) else {
            return configured.clone();
        };
        let kept = request.prior.and_then(|prior| prior.get(name));
        match (&attribute.computed, kept) {
            (None, _) => configured.clone(),
            (Some(Computed::Mirror(source)), _) => {
                match (request.prior.zip(kept), request.config.get(source)) {
                    (Some((prior, kept)), _) if same_field(prior, request.config, source) => kept.clone(),
                    (None, Some(input)) if input.is_null() => configured.clone(),
                    (_, input) => Value::unknown(input.map_or(Type::Any, Value::ty)),
                }
            }
            (Some(_), Some(kept)) => kept.clone(),
            (Some(Computed::Uuid), None) => Value::unknown_not_null(attribute.ty.clone()),
            (Some(_), None) => Value::unknown(attribute.ty.clone()),
        }
    }

    /// The object after a create or update: the planned one, with nothing left unknown.
    pub fn complete(&self, planned: &Value, seed: Seed) -> Value {
        map_fields(planned, |name, value| {
            let computed = self.schema.attributes.get(name).and_then(|attribute| attribute.computed.as_ref());
            match computed.filter(|_| !value.is_known()) {
                None => value.clone(),
                Some(Computed::Uuid | Computed::Remote) => Value::string(seed.derive(name).uuid()),
                Some(Computed::Digits) => Value::string(seed.derive(name).digits()),
                Some(Computed::Constant(constant)) => constant.clone(),
                Some(Computed::Mirror(source)) => planned.get(source).unwrap_or(value).clone(),
            }
        })
    }

    /// What a data source returns, or `None` where that cannot be known.
    pub fn read(&self, request: &ReadRequest) -> Option<Value> {
        if self.origin == Origin::BuiltIn {
            return Some(self.complete(&self.unread(request.config), request.seed));
        }
        if let Some(supplied) = request.providers.supplied.get(&request.address.to_string()) {
            return Some(map_fields(request.config, |name, configured| {
                supplied.get(name).unwrap_or(configured).clone()
            }));
        }
        let stored = request.stored?;
        let mut arguments = request.config.fields()?.iter().filter(|(_, value)| !value.is_null());
        arguments.all(|(name, _)| same_field(stored, request.config, name)).then(|| stored.clone())
    }

    /// A data source or ephemeral resource before it is read: its arguments, and the rest unknown.
    pub fn unread(&self, config: &Value) -> Value {
        map_fields(config, |name, value| match self.schema.attributes.get(name) {
            Some(attribute) if attribute.computed.is_some() && value.is_null() => {
                Value::unknown(attribute.ty.clone())
            }
            _ => value.clone(),
        })
    }

    /// The object that an import finds. A remote object is taken to be as `config` describes it.
    pub fn import(&self, id: &str, config: &Value) -> Option<Value> {
        self.importable.then(|| {
            map_fields(config, |name, value| match (&**name, self.origin) {
                ("id", _) => Value::string(id),
                (_, Origin::BuiltIn) => {
                    Value::null(self.schema.ty.attribute(name).cloned().unwrap_or(Type::Any))
                }
                _ => value.clone(),
            })
        })
    }

    /// An object of another type as this one takes it over in a `moved` block, if it can.
    pub fn adopt(&self, from_type: &str, value: &Value) -> Option<Value> {
        if (from_type, &*self.name) != ("null_resource", "terraform_data") {
            return None;
        }
        let null = || Value::null(Type::Any);
        let triggers =
            value.get("triggers").and_then(Value::fields).map_or_else(null, |it| Value::object(it.clone()));
        let fields = [
            ("id", value.get("id")?.clone()),
            ("input", null()),
            ("output", null()),
            ("triggers_replace", triggers),
        ];
        Some(Value::object(fields.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }
}

fn map_fields(object: &Value, change: impl FnMut(&Str, &Value) -> Value) -> Value {
    Value::object(object.fields().map_or_else(Fields::default, |fields| fields.map(change)))
}

fn same_field(a: &Value, b: &Value, name: &str) -> bool {
    a.get(name).zip(b.get(name)).is_some_and(|(a, b)| a.same_as(b))
}
