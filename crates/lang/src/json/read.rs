//! Reading values from JSON text, with no tree in between.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::raw::{self, Level, Text, message};
use super::type_from_json;
use crate::convert::with_one_type;
use crate::limits::MAX_VALUE_DEPTH;
use crate::value::normalized;
use crate::{Fields, Number, Str, Type, Value};

/// Reads any JSON: arrays become tuples, and objects become objects.
pub fn from_plain(text: &str) -> Result<Value, String> {
    let raw = serde_json::from_str(text).map_err(|error| error.to_string())?;
    plain(raw, 0).map_err(|error| message(&error))
}

/// Reads one value of a state. For many, keep a [`Reader`].
pub fn from_typed(text: &str, ty: &Type) -> Result<Value, String> {
    Reader::default().typed(text, ty)
}

/// Reads typed JSON, and parses each distinct `"type"` in it only once.
#[derive(Default)]
pub struct Reader {
    types: RefCell<FxHashMap<Box<str>, Type>>,
}

impl Reader {
    /// Attributes that the text lacks are null, and those that the type lacks are dropped.
    pub fn typed(&self, text: &str, ty: &Type) -> Result<Value, String> {
        Seed { reader: self, ty, depth: 0 }.read(text).map_err(|error| message(&error))
    }

    fn type_of(&self, text: &str) -> Result<Type, String> {
        if let Some(ty) = self.types.borrow().get(text) {
            return Ok(ty.clone());
        }
        let ty = type_from_json(text)?;
        self.types.borrow_mut().insert(text.into(), ty.clone());
        Ok(ty)
    }
}

fn plain(raw: &RawValue, depth: usize) -> serde_json::Result<Value> {
    check_depth(depth)?;
    Ok(match raw::open(raw)? {
        Level::Null => Value::null(Type::Any),
        Level::Bool(value) => Value::bool(value),
        Level::Number(text) => number(text)?,
        Level::String(text) => Value::string(text),
        Level::Array(items) => {
            Value::tuple(items.into_iter().map(|item| plain(item, depth + 1)).collect::<Result<Vec<_>, _>>()?)
        }
        Level::Object(entries) => {
            let field = |(key, value)| Ok((normalized(raw::string(key)?.into()), plain(value, depth + 1)?));
            Value::object(entries.into_iter().map(field).collect::<serde_json::Result<_>>()?)
        }
    })
}

fn number<E: Error>(text: &str) -> Result<Value, E> {
    Number::parse(text).map(Value::number).ok_or_else(|| E::custom("a number is out of range"))
}

fn check_depth<E: Error>(depth: usize) -> Result<(), E> {
    if depth <= MAX_VALUE_DEPTH {
        return Ok(());
    }
    Err(E::custom(format_args!("the value has more than {MAX_VALUE_DEPTH} levels")))
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    reader: &'a Reader,
    ty: &'a Type,
    depth: usize,
}

/// The value comes before its type, so it is read second.
#[derive(Deserialize)]
#[serde(expecting = "an object with a value and its type")]
struct Wrapper<'a> {
    #[serde(borrow)]
    value: &'a RawValue,
    #[serde(borrow, rename = "type")]
    ty: &'a RawValue,
}

impl<'a> Seed<'a> {
    fn read(self, text: &str) -> serde_json::Result<Value> {
        let mut json = serde_json::Deserializer::from_str(text);
        let value = self.deserialize(&mut json)?;
        json.end().map(|()| value)
    }

    fn inner(self, ty: &'a Type) -> Self {
        Self { ty, depth: self.depth + 1, ..self }
    }

    fn unwrapped<E: Error>(self, wrapper: Wrapper) -> Result<Value, E> {
        match wrapper.ty.get() {
            "\"string\"" => return self.inner(&Type::String).primitive(wrapper.value),
            "\"number\"" => return self.inner(&Type::Number).primitive(wrapper.value),
            _ => {}
        }
        let ty = self.reader.type_of(wrapper.ty.get()).map_err(E::custom)?;
        self.inner(&ty).read(wrapper.value.get()).map_err(|error| E::custom(message(&error)))
    }

    /// Terraform reads `"1"` as a number and `1` as a string too.
    fn primitive<E: Error>(self, raw: &RawValue) -> Result<Value, E> {
        let text = raw.get().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        if let Some(text) = text.filter(|text| *self.ty == Type::String && !text.contains('\\')) {
            return Ok(Value::string(text));
        }
        let value = match raw::open(raw).map_err(E::custom)? {
            Level::Null => return Ok(Value::null(self.ty.clone())),
            Level::Number(text) if *self.ty == Type::String => Value::string(text),
            Level::Number(text) => number(text)?,
            _ => plain(raw, self.depth).map_err(E::custom)?,
        };
        value.convert(self.ty).map_err(E::custom)
    }

    fn elements<E: Error>(element: &Type, items: Vec<Value>) -> Result<(Type, Vec<Value>), E> {
        if items.is_empty() || !element.has_any() {
            return Ok((element.clone(), items));
        }
        with_one_type(items).ok_or_else(|| E::custom("the elements of a collection differ in type"))
    }

    fn object<'de, A: MapAccess<'de>>(
        self,
        attributes: &'a [(Str, Type)],
        mut map: A,
    ) -> Result<Value, A::Error> {
        let null = |(name, ty): &(Str, Type)| (name.clone(), Value::null(ty.clone()));
        let mut fields = Vec::with_capacity(attributes.len());
        while let Some(Text(key)) = map.next_key()? {
            // Terraform writes attributes in order, so the next one is nearly always it.
            let found = match attributes.get(fields.len()) {
                Some((next, _)) if **next == *key => Ok(fields.len()),
                _ => attributes.binary_search_by(|(name, _)| (**name).cmp(&key)),
            };
            let Ok(index) = found else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let (name, ty) = &attributes[index];
            let field = (name.clone(), map.next_value_seed(self.inner(ty))?);
            if index < fields.len() {
                fields[index] = field;
            } else {
                fields.extend(attributes[fields.len()..index].iter().map(null));
                fields.push(field);
            }
        }
        fields.extend(attributes[fields.len()..].iter().map(null));
        Ok(Value::object(Fields::from_sorted(fields)))
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        check_depth(self.depth)?;
        match self.ty {
            Type::Any => match Option::<Wrapper>::deserialize(json)? {
                Some(wrapper) => self.unwrapped(wrapper),
                None => Ok(Value::null(Type::Any)),
            },
            Type::Bool | Type::Number | Type::String => self.primitive(<&RawValue>::deserialize(json)?),
            _ => json.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.ty.describe())
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::null(self.ty.clone()))
    }

    /// The default message would quote the string, which may be a secret.
    fn visit_str<E: Error>(self, _: &str) -> Result<Value, E> {
        Err(E::custom(format_args!("{} is required, not a string", self.ty.describe())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        match self.ty {
            Type::List(element) | Type::Set(element) => {
                while let Some(item) = seq.next_element_seed(self.inner(element))? {
                    items.push(item);
                }
                let (element, items) = Self::elements(element, items)?;
                Ok(if matches!(self.ty, Type::Set(_)) {
                    Value::set(element, items)
                } else {
                    Value::list(element, items)
                })
            }
            Type::Tuple(types) => {
                for ty in types.iter() {
                    let item = seq.next_element_seed(self.inner(ty))?;
                    items.push(item.ok_or_else(|| A::Error::custom("a tuple has too few elements"))?);
                }
                Ok(Value::tuple(items))
            }
            _ => Err(A::Error::custom(format_args!("{} is required, not an array", self.ty.describe()))),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        match self.ty {
            Type::Object(attributes) => self.object(attributes, map),
            Type::Map(element) => {
                let (mut keys, mut items) = (Vec::new(), Vec::new());
                while let Some(Text(key)) = map.next_key()? {
                    keys.push(normalized(key.into()));
                    items.push(map.next_value_seed(self.inner(element))?);
                }
                let (element, items) = Self::elements(element, items)?;
                Ok(Value::map(element, keys.into_iter().zip(items).collect()))
            }
            _ => Err(A::Error::custom(format_args!("{} is required, not an object", self.ty.describe()))),
        }
    }
}
