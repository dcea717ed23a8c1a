//! Between an object's value and its entry in the state.

use planwalk_lang::{Marks, Type, Value, json};

use super::change::map_fields;
use super::{Origin, ResourceType, Schema};
use crate::state::Object;

impl ResourceType {
    /// The object's value, with its sensitive parts marked.
    pub fn decode(&self, object: &Object, reader: &json::Reader) -> Result<Value, String> {
        let text = &*object.attributes;
        let lenient = || json::from_plain(text).map(|value| conform(&self.schema, &value));
        let value = match self.origin {
            _ if self.schema.has_inferred => lenient()?,
            Origin::BuiltIn => reader.typed(text, &self.schema.ty)?,
            // Another release of the provider may have stored an attribute with another type.
            _ => reader.typed(text, &self.schema.ty).or_else(|_| lenient())?,
        };
        Ok(self.mark_sensitive(value.mark_paths(&object.sensitive_paths, Marks::SENSITIVE)))
    }

    /// A state entry for a value, with no dependencies or flags yet.
    pub fn encode(&self, value: &Value) -> Object {
        let attributes = match self.schema.has_inferred {
            true => json::to_plain(value),
            false => json::to_typed(value, &self.schema.ty),
        };
        Object {
            sensitive_paths: value.sensitive_paths(),
            schema_version: self.schema_version,
            attributes: attributes.into(),
            ..Object::default()
        }
    }

    /// Marks what the schema calls sensitive.
    pub fn mark_sensitive(&self, value: Value) -> Value {
        mark_sensitive(&self.schema, value)
    }
}

fn mark_sensitive(schema: &Schema, object: Value) -> Value {
    if !schema.has_sensitive {
        return object;
    }
    map_fields(&object, |name, value| match (schema.attributes.get(name), schema.blocks.get(name)) {
        (Some(attribute), _) if attribute.sensitive => value.clone().with_marks(Marks::SENSITIVE),
        (_, Some(block)) if block.schema.has_sensitive && !value.is_null() => {
            block.map(value, |inner| mark_sensitive(&block.schema, inner.clone()))
        }
        _ => value.clone(),
    })
}

/// Plain JSON as an object of the schema. What is missing, or cannot be made to fit, is null.
pub(super) fn conform(schema: &Schema, object: &Value) -> Value {
    let null = Value::null(Type::Any);
    let field = |name: &str| object.get(name).unwrap_or(&null);
    let attributes = schema.attributes.iter().map(|(name, it)| (name.clone(), fit(field(name), &it.ty)));
    let blocks = schema.blocks.iter().map(|(name, it)| {
        let stored = field(name);
        let is_as_stored = it.inferred && !stored.is_null();
        (
            name.clone(),
            if is_as_stored { stored.clone() } else { it.map(stored, |inner| conform(&it.schema, inner)) },
        )
    });
    Value::object(attributes.chain(blocks).collect())
}

fn fit(value: &Value, ty: &Type) -> Value {
    with_all_attributes(value, ty).convert(ty).unwrap_or_else(|_| Value::null(ty.clone()))
}

/// Gives each object the attributes of its type that it lacks, as nulls.
fn with_all_attributes(value: &Value, ty: &Type) -> Value {
    let filled = match (ty, value.fields(), value.items()) {
        (Type::Object(parts), Some(fields), _) => {
            let part = |name: &str, ty: &Type| {
                fields.get(name).map_or(Value::null(ty.clone()), |it| with_all_attributes(it, ty))
            };
            Value::object(parts.iter().map(|(name, ty)| (name.clone(), part(name, ty))).collect())
        }
        (Type::List(element) | Type::Set(element), _, Some(items)) if !element.is_primitive() => {
            Value::tuple(items.iter().map(|item| with_all_attributes(item, element)))
        }
        _ => return value.clone(),
    };
    filled.with_marks(value.marks)
}
