//! The JSON of state format 4. Reading borrows from the text, and writing from the state.

use std::borrow::Cow;
use std::collections::BTreeMap;

use planwalk_lang::{PathStep, Value};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use crate::address::Key;

pub const VERSION: u64 = 4;

/// `D` is a list of dependencies: raw text when reading, so that equal lists are parsed once.
#[derive(Serialize, Deserialize)]
pub struct File<'a, D> {
    pub version: u64,
    #[serde(default)]
    pub terraform_version: Cow<'a, str>,
    #[serde(default)]
    pub serial: u64,
    #[serde(default)]
    pub lineage: Cow<'a, str>,
    pub outputs: Option<BTreeMap<Cow<'a, str>, Output>>,
    pub resources: Option<Vec<Resource<'a, D>>>,
    #[serde(borrow)]
    pub check_results: Option<&'a RawValue>,
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

#[derive(Serialize, Deserialize)]
pub struct Output {
    pub value: Box<RawValue>,
    #[serde(rename = "type")]
    pub ty: Box<RawValue>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Resource<'a, D> {
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub module: Cow<'a, str>,
    pub mode: Mode,
    #[serde(borrow, rename = "type")]
    pub kind: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub provider: Cow<'a, str>,
    #[serde(borrow)]
    pub instances: Option<Box<[Object<'a, D>]>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Data,
    Managed,
}

#[derive(Serialize, Deserialize)]
pub struct Object<'a, D> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_key: Option<IndexKey<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deposed: Option<Cow<'a, str>>,
    #[serde(default)]
    pub schema_version: u64,
    #[serde(borrow)]
    pub attributes: &'a RawValue,
    pub sensitive_attributes: Option<Vec<Vec<Step>>>,
    #[serde(default)]
    pub identity_schema_version: u64,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub identity: Option<&'a RawValue>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub private: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<D>,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    pub create_before_destroy: Option<&'a RawValue>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "index_key must be a whole number from 0 up, or a string")]
pub enum IndexKey<'a> {
    Name(Cow<'a, str>),
    Index(u64),
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Tainted,
    #[serde(rename = "")]
    Ready,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    #[serde(rename = "type")]
    kind: String,
    value: serde_json::Value,
}

impl Step {
    pub fn new(step: &PathStep) -> Option<Self> {
        let (kind, value) = match step {
            PathStep::Attr(name) => ("get_attr", json!(name)),
            PathStep::Index(index) => match Key::from_value(index)? {
                Key::Name(name) => ("index", json!({"value": name, "type": "string"})),
                Key::Index(index) => ("index", json!({"value": index, "type": "number"})),
                Key::None => return None,
            },
        };
        Some(Self { kind: kind.to_owned(), value })
    }

    pub fn to_path_step(&self) -> Option<PathStep> {
        if let Some(name) = self.value.as_str() {
            return Some(PathStep::Attr(name.into()));
        }
        let index = &self.value["value"];
        index.as_str().map(Value::string).or_else(|| index.as_i64().map(Value::int)).map(PathStep::Index)
    }
}
