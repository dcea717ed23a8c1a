//! The few messages of the plugin protocol that probing needs. Versions 5 and 6 number them alike.

use anyhow::Result;
use prost::Message;
use rmpv::Value as Packed;
use serde_json::Value;

/// Stands for an unknown value among JSON values.
pub const UNKNOWN: &str = "\0unknown";
const SEVERITY_ERROR: i32 = 1;

/// A request to configure (where `name` is Terraform's version) or to validate (a type's name).
#[derive(Message)]
pub struct ConfigRequest {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, tag = 2)]
    pub config: Option<Dynamic>,
}

#[derive(Message)]
pub struct ConfigResponse {
    #[prost(message, repeated, tag = 1)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Message)]
pub struct PlanRequest {
    #[prost(string, tag = 1)]
    pub name: String,
    #[prost(message, tag = 2)]
    pub prior: Option<Dynamic>,
    #[prost(message, tag = 3)]
    pub proposed: Option<Dynamic>,
    #[prost(message, tag = 4)]
    pub config: Option<Dynamic>,
}

#[derive(Message)]
pub struct PlanResponse {
    #[prost(message, tag = 1)]
    pub planned: Option<Dynamic>,
    #[prost(message, repeated, tag = 2)]
    pub requires_replace: Vec<Path>,
    #[prost(message, repeated, tag = 4)]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(bool, tag = 5)]
    pub legacy: bool,
}

#[derive(Message)]
pub struct Diagnostic {
    #[prost(int32, tag = 1)]
    severity: i32,
    #[prost(string, tag = 2)]
    pub summary: String,
    #[prost(string, tag = 3)]
    pub detail: String,
    #[prost(message, tag = 4)]
    pub path: Option<Path>,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == SEVERITY_ERROR
    }
}

#[derive(Message)]
pub struct Path {
    #[prost(message, repeated, tag = 1)]
    steps: Vec<Step>,
}

#[derive(Message)]
struct Step {
    #[prost(string, optional, tag = 1)]
    attribute: Option<String>,
}

impl Path {
    /// The names along the path, without indexes: `rule.action`.
    pub fn dotted(&self) -> String {
        self.steps.iter().filter_map(|step| step.attribute.as_deref()).collect::<Vec<_>>().join(".")
    }
}

#[derive(Message)]
pub struct Dynamic {
    #[prost(bytes, tag = 1)]
    msgpack: Vec<u8>,
}

impl Dynamic {
    pub fn of(value: &Value) -> Option<Self> {
        let mut msgpack = Vec::new();
        rmpv::encode::write_value(&mut msgpack, &pack(value)).ok()?;
        Some(Self { msgpack })
    }

    pub fn value(&self) -> Result<Value> {
        Ok(unpack(rmpv::decode::read_value(&mut self.msgpack.as_slice())?))
    }
}

fn pack(value: &Value) -> Packed {
    match value {
        Value::Null => Packed::Nil,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(n) => n.as_i64().map_or_else(|| n.as_f64().unwrap_or_default().into(), Packed::from),
        Value::String(text) if text == UNKNOWN => Packed::Ext(0, vec![0]),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Packed::Array(items.iter().map(pack).collect()),
        Value::Object(fields) => {
            Packed::Map(fields.iter().map(|(k, v)| (k.as_str().into(), pack(v))).collect())
        }
    }
}

fn unpack(packed: Packed) -> Value {
    match packed {
        Packed::Nil | Packed::Binary(_) => Value::Null,
        Packed::Boolean(flag) => flag.into(),
        Packed::Integer(n) => n.as_i64().into(),
        Packed::F32(n) => n.into(),
        Packed::F64(n) => n.into(),
        Packed::String(text) => text.into_str().into(),
        Packed::Array(items) => items.into_iter().map(unpack).collect(),
        Packed::Map(fields) => {
            fields.into_iter().map(|(k, v)| (k.as_str().unwrap_or_default().to_owned(), unpack(v))).collect()
        }
        Packed::Ext(..) => UNKNOWN.into(),
    }
}
