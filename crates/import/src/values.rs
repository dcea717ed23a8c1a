//! The values in a plan.

use std::collections::BTreeMap;

use planwalk_lang::json::Plain;
use planwalk_lang::{Number, Type, Value};
use planwalk_view::{BehavesLike, SavedChange, Scenario};
use rmpv::Value as Packed;
use serde::Serialize;

pub const REQUESTED: &str = "replace_by_request";
const VARIABLES_FILE: &str = "plan.tfvars.json";
/// As the decoder counts, which is two for each level of a value.
const MAX_DEPTH: usize = 256;

/// Without a schema, every sequence is a tuple and every mapping an object.
pub fn from_msgpack(mut bytes: &[u8]) -> Result<Value, String> {
    let packed = rmpv::decode::read_value_with_max_depth(&mut bytes, MAX_DEPTH).ok();
    packed
        .as_ref()
        .and_then(unpack)
        .ok_or_else(|| "A value in this plan is damaged, or nested too deeply.".into())
}

fn unpack(packed: &Packed) -> Option<Value> {
    Some(match packed {
        Packed::Nil => Value::null(Type::Any),
        Packed::Ext(..) => Value::unknown(Type::Any),
        Packed::Boolean(value) => Value::bool(*value),
        Packed::Integer(_) | Packed::F32(_) | Packed::F64(_) => {
            Value::number(Number::parse(&packed.to_string())?)
        }
        Packed::String(text) => Value::string(text.as_str()?),
        Packed::Array(items) => match items.as_slice() {
            // Where the schema allows any type, the value follows its type.
            [Packed::Binary(_), value] => unpack(value)?,
            _ => Value::tuple(items.iter().map(unpack).collect::<Option<Vec<_>>>()?),
        },
        Packed::Map(entries) => Value::object(
            entries
                .iter()
                .map(|(key, value)| Some((key.as_str()?.into(), unpack(value)?)))
                .collect::<Option<_>>()?,
        ),
        Packed::Binary(_) => return None,
    })
}

/// The plan's variables go into a file, since `-var` text cannot hold every value.
pub fn set_variables(variables: BTreeMap<&str, Value>, scenario: &mut Scenario) {
    scenario.variables.clear();
    scenario.variable_files.clear();
    if !variables.is_empty() {
        let plain: BTreeMap<_, _> = variables.iter().map(|(name, value)| (name, Plain(value))).collect();
        scenario.files.insert(VARIABLES_FILE.into(), pretty(&plain));
        scenario.variable_files.push(VARIABLES_FILE.into());
    }
}

/// A plan does not say which program made it, but each takes providers from a registry of its own.
pub fn note_opentofu<'a>(mut providers: impl Iterator<Item = &'a str>, scenario: &mut Scenario) {
    if providers.any(|provider| provider.contains("registry.opentofu.org/")) {
        scenario.behaviour.like = BehavesLike::OpenTofu;
    }
}

pub fn requested_replacements(changes: &[SavedChange]) -> Vec<String> {
    let requested = changes.iter().filter(|change| change.reason.as_deref() == Some(REQUESTED));
    requested.map(|change| change.address.clone()).collect()
}

pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
