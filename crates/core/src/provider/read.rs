//! What a provider would find: the result of a data source, an imported object, a moved one.

use planwalk_lang::{Type, Value};

use super::change::map_fields;
use super::stored::conform;
use super::{ChangeRequest, Origin, Providers, ResourceType, Seed, offline};
use crate::address::InstanceAddr;

pub(crate) struct ReadRequest<'a> {
    pub address: &'a InstanceAddr,
    pub config: &'a Value,
    /// What the last read returned.
    pub stored: Option<&'a Value>,
    pub provider_config: Option<&'a Value>,
    pub providers: &'a Providers,
    pub seed: Seed,
}

impl ResourceType {
    /// What a data source returns, or `None` where that cannot be known.
    pub(crate) fn read(&self, request: &ReadRequest) -> Option<Value> {
        let ReadRequest { config, provider_config, providers, .. } = *request;
        if self.origin == Origin::BuiltIn {
            return Some(self.complete(&self.unread(config), request.seed));
        }
        let plan = |prior| self.plan(&ChangeRequest { prior, config, provider_config, providers }).value;
        let overlay = |base: Value, found: &Value| {
            let conformed = conform(&self.schema, found);
            map_fields(&base, |name, value| found.get(name).and(conformed.get(name)).unwrap_or(value).clone())
        };
        let unchanged = request.stored.filter(|stored| plan(Some(stored)).same_as(stored));
        match (providers.supplied.get(&request.address.to_string()), unchanged) {
            (Some(supplied), _) => Some(overlay(unchanged.cloned().unwrap_or_else(|| plan(None)), supplied)),
            (None, Some(stored)) => Some(stored.clone()),
            (None, None) => {
                let arguments = plan(None);
                let found = offline::read(&self.name, &arguments, provider_config)?;
                Some(overlay(arguments, &found))
            }
        }
    }

    /// A data source or ephemeral resource before it is read: its arguments, and the rest unknown.
    pub fn unread(&self, config: &Value) -> Value {
        unread(&self.schema, config)
    }

    /// The object that an import finds. A remote object is taken to be as `config` describes it.
    pub fn import(&self, id: &str, config: &Value) -> Option<Value> {
        let found = match self.origin {
            _ if !self.importable => return None,
            Origin::BuiltIn => conform(&self.schema, &Value::object(Default::default())),
            _ => {
                let request = ChangeRequest {
                    prior: None,
                    config,
                    provider_config: None,
                    providers: &Providers::default(),
                };
                self.complete(&self.plan(&request).value, Seed::default().derive(id))
            }
        };
        Some(map_fields(
            &found,
            |name, value| if &**name == "id" { Value::string(id) } else { value.clone() },
        ))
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

fn unread(schema: &super::Schema, config: &Value) -> Value {
    map_fields(config, |name, value| match (schema.attributes.get(name), schema.blocks.get(name)) {
        (Some(attribute), _) if attribute.computed.is_some() && value.is_null() => {
            Value::unknown(attribute.ty.clone())
        }
        (_, Some(block)) => block.map(value, |object| unread(&block.schema, object)),
        _ => value.clone(),
    })
}
