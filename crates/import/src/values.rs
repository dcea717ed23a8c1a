//! The values in a plan.

use std::collections::BTreeMap;

use planwalk_core::config::Variable;
use planwalk_core::{Config, Reason, Sources};
use planwalk_lang::json::{self, Pairs, Plain, type_from_json};
use planwalk_lang::{Gather, Number, Type, Value};
use planwalk_view::{BehavesLike, SavedChange, Scenario};
use rmpv::Value as Packed;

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
            // Where the schema allows any type, the value follows its type. Only that tells a
            // number such as 0.1, which is packed as text, from a string.
            [Packed::Binary(ty), value] => {
                let (ty, value) = (type_from_json(str::from_utf8(ty).ok()?).ok()?, unpack(value)?);
                value.convert(&ty).unwrap_or(value)
            }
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

/// A value goes where `-var` text goes, which the page masks if it is sensitive. What that text cannot express goes
/// into a file.
pub fn set_variables(values: BTreeMap<&str, Value>, scenario: &mut Scenario) {
    scenario.variables.clear();
    scenario.variable_files.clear();
    let config = Config::load(&Sources::in_memory(&scenario.files)).ok();
    let declared: BTreeMap<_, _> = config
        .iter()
        .flat_map(|config| config.root().declarations.variables())
        .map(|it| (&*it.name, it))
        .gather();
    let mut rest = Vec::new();
    for (name, value) in &values {
        match declared.get(name).and_then(|variable| flag_text(variable, value)) {
            Some(text) => drop(scenario.variables.insert((*name).into(), text)),
            None => rest.push((name, value)),
        }
    }
    if !rest.is_empty() {
        let file = json::to_text(&Pairs(rest.iter().map(|(name, value)| (name, Plain(value)))));
        scenario.files.insert(VARIABLES_FILE.into(), json::indented(&file));
        scenario.variable_files.push(VARIABLES_FILE.into());
    }
}

/// `-var` takes a string as it stands, unless the variable's type calls for an expression.
fn flag_text(variable: &Variable, value: &Value) -> Option<String> {
    match variable.constraint.as_ref().map(|constraint| constraint.ty()) {
        None => value.as_str().map(String::from),
        Some(Type::String | Type::Number | Type::Bool) => {
            value.convert(&Type::String).ok()?.as_str().map(String::from)
        }
        Some(_) => Some(value.to_string()),
    }
}

/// A plan does not say which program made it, but each takes providers from a registry of its own.
pub fn note_opentofu<'a>(mut providers: impl Iterator<Item = &'a str>, scenario: &mut Scenario) {
    if providers.any(|provider| provider.contains("registry.opentofu.org/")) {
        scenario.behaviour.like = BehavesLike::OpenTofu;
    }
}

pub fn requested_replacements(changes: &[SavedChange]) -> Vec<String> {
    let requested =
        changes.iter().filter(|change| change.reason.as_deref() == Some(Reason::Requested.as_str()));
    requested.map(|change| change.address.clone()).collect()
}
