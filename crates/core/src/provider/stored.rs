//! Between an object's value and its entry in the state.

use planwalk_lang::{Marks, PathStep, Value, json};
use serde_json::value::to_raw_value;

use super::{Origin, ResourceType};
use crate::state::Object;

impl ResourceType {
    /// The object's value, with its sensitive parts marked.
    pub fn decode(&self, object: &Object, reader: &json::Reader) -> Result<Value, String> {
        let value = match self.origin {
            Origin::Inferred => json::from_plain(object.attributes.get())?,
            _ => reader.typed(object.attributes.get(), &self.schema.ty)?,
        };
        let marked =
            object.sensitive_paths.iter().fold(value, |value, path| value.mark_path(path, Marks::SENSITIVE));
        Ok(self.mark_sensitive(marked))
    }

    /// A state entry for a value, with no dependencies or flags yet.
    pub fn encode(&self, value: &Value) -> Object {
        let attributes = match self.origin {
            Origin::Inferred => to_raw_value(&json::Plain(value)),
            _ => to_raw_value(&json::Typed(value, &self.schema.ty)),
        };
        Object {
            sensitive_paths: value.sensitive_paths(),
            schema_version: self.schema_version,
            ..Object::new(attributes.unwrap_or_default().into())
        }
    }

    /// Marks what the schema calls sensitive.
    pub fn mark_sensitive(&self, value: Value) -> Value {
        (self.schema.attributes.iter().filter(|(_, attribute)| attribute.sensitive))
            .fold(value, |value, (name, _)| {
                value.mark_path(&[PathStep::Attr(name.clone())], Marks::SENSITIVE)
            })
    }
}
