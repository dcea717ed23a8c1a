//! Reading values from JSON text, with no tree in between.

use std::cell::RefCell;

use jiter::LinePosition;
use rustc_hash::FxHashMap;

use super::{Cursor, Error, ErrorKind, Next, type_from_json};
use crate::convert::with_one_type;
use crate::limits::MAX_VALUE_DEPTH;
use crate::value::normalized;
use crate::{Fields, Number, Str, Type, Value};

/// Reads any JSON: arrays become tuples, and objects become objects.
pub fn from_plain(text: &str) -> Result<Value, String> {
    Cursor::whole(text, |json| plain(json, 0)).map_err(|Error { kind, message, offset }| match kind {
        ErrorKind::Content => message,
        _ => format!("{message} at {}", LinePosition::find(text.as_bytes(), offset)),
    })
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
        Cursor::whole(text, |json| self.value(json, ty, 0)).map_err(|error| error.message)
    }

    fn value(&self, json: &mut Cursor, ty: &Type, depth: usize) -> Result<Value, Error> {
        check_depth(json, depth)?;
        match (json.peek()?, ty) {
            (Next::Null, _) => json.null().map(|_| Value::null(ty.clone())),
            (Next::String, Type::String) => json.string().map(Value::string),
            (Next::Number, Type::Number) => number(json),
            // Terraform reads `1` as a string and `"1"` as a number too.
            (Next::Number, Type::String) => json.raw().map(Value::string),
            (_, Type::Bool | Type::Number | Type::String) => {
                plain(json, depth)?.convert(ty).map_err(|why| json.error(why))
            }
            (Next::Object, Type::Any) => self.wrapped(json, depth),
            (Next::Object, Type::Object(attributes)) => self.object(json, attributes, depth),
            (Next::Object, Type::Map(element)) => self.map(json, element, depth),
            (Next::Array, Type::Tuple(types)) => self.tuple(json, types, depth),
            (Next::Array, Type::List(element) | Type::Set(element)) => {
                let items = json.array(|json| self.value(json, element, depth + 1))?;
                let (element, items) = of_one_type(json, element, items)?;
                Ok(if matches!(ty, Type::Set(_)) {
                    Value::set(element, items)
                } else {
                    Value::list(element, items)
                })
            }
            (_, Type::Any) => Err(json.error(NO_WRAPPER)),
            (found, _) => {
                Err(json.error(format_args!("{} is required, not {}", ty.describe(), describe(found))))
            }
        }
    }

    /// The value comes before its type, so it is read second.
    fn wrapped(&self, json: &mut Cursor, depth: usize) -> Result<Value, Error> {
        let (mut value, mut ty) = (None, None);
        json.object(|json, key| {
            json.raw().map(|raw| match &*key {
                "value" => value = Some(raw),
                "type" => ty = Some(raw),
                _ => {}
            })
        })?;
        let (value, ty) = value.zip(ty).ok_or_else(|| json.error(NO_WRAPPER))?;
        let ty = self.type_of(ty).map_err(|why| json.error(why))?;
        self.value(&mut Cursor::new(value), &ty, depth + 1)
    }

    fn type_of(&self, text: &str) -> Result<Type, String> {
        if let Some(ty) = self.types.borrow().get(text) {
            return Ok(ty.clone());
        }
        let ty = type_from_json(text)?;
        self.types.borrow_mut().insert(text.into(), ty.clone());
        Ok(ty)
    }

    fn object(&self, json: &mut Cursor, attributes: &[(Str, Type)], depth: usize) -> Result<Value, Error> {
        let null = |(name, ty): &(Str, Type)| (name.clone(), Value::null(ty.clone()));
        let mut fields = Vec::with_capacity(attributes.len());
        json.object(|json, key| {
            // Terraform writes attributes in order, so the next one is nearly always it.
            let found = match attributes.get(fields.len()) {
                Some((next, _)) if **next == *key => Ok(fields.len()),
                _ => attributes.binary_search_by(|(name, _)| (**name).cmp(&key)),
            };
            let Ok(index) = found else { return json.skip().map(drop) };
            let (name, ty) = &attributes[index];
            let field = (name.clone(), self.value(json, ty, depth + 1)?);
            if index < fields.len() {
                fields[index] = field;
            } else {
                fields.extend(attributes[fields.len()..index].iter().map(null));
                fields.push(field);
            }
            Ok(())
        })?;
        fields.extend(attributes[fields.len()..].iter().map(null));
        Ok(Value::object(Fields::from_sorted(fields)))
    }

    fn map(&self, json: &mut Cursor, element: &Type, depth: usize) -> Result<Value, Error> {
        let (mut keys, mut items) = (Vec::new(), Vec::new());
        json.object(|json, key| {
            keys.push(normalized(key.into()));
            self.value(json, element, depth + 1).map(|item| items.push(item))
        })?;
        let (element, items) = of_one_type(json, element, items)?;
        Ok(Value::map(element, keys.into_iter().zip(items).collect()))
    }

    fn tuple(&self, json: &mut Cursor, types: &[Type], depth: usize) -> Result<Value, Error> {
        let mut types = types.iter();
        let items = json.array(|json| {
            let ty = types.next().ok_or_else(|| json.error("a tuple has too many elements"))?;
            self.value(json, ty, depth + 1)
        })?;
        if types.next().is_some() {
            Err(json.error("a tuple has too few elements"))
        } else {
            Ok(Value::tuple(items))
        }
    }
}

const NO_WRAPPER: &str = "an object with a value and its type is required";

fn plain(json: &mut Cursor, depth: usize) -> Result<Value, Error> {
    check_depth(json, depth)?;
    match json.peek()? {
        Next::Null => json.null().map(|_| Value::null(Type::Any)),
        Next::Bool => json.bool().map(Value::bool),
        Next::Number => number(json),
        Next::String => json.string().map(Value::string),
        Next::Array => json.array(|json| plain(json, depth + 1)).map(Value::tuple),
        Next::Object => {
            let mut fields = Vec::new();
            json.object(|json, key| {
                plain(json, depth + 1).map(|value| fields.push((normalized(key.into()), value)))
            })?;
            Ok(Value::object(fields.into()))
        }
    }
}

fn number(json: &mut Cursor) -> Result<Value, Error> {
    Number::parse(json.raw()?).map(Value::number).ok_or_else(|| json.error("a number is out of range"))
}

fn check_depth(json: &Cursor, depth: usize) -> Result<(), Error> {
    if depth <= MAX_VALUE_DEPTH {
        return Ok(());
    }
    Err(json.error(format_args!("the value has more than {MAX_VALUE_DEPTH} levels")))
}

fn of_one_type(json: &Cursor, element: &Type, items: Vec<Value>) -> Result<(Type, Vec<Value>), Error> {
    if items.is_empty() || !element.has_any() {
        return Ok((element.clone(), items));
    }
    with_one_type(items).ok_or_else(|| json.error("the elements of a collection differ in type"))
}

fn describe(next: Next) -> &'static str {
    match next {
        Next::Null => "null",
        Next::Bool => "a bool",
        Next::Number => "a number",
        Next::String => "a string",
        Next::Array => "an array",
        Next::Object => "an object",
    }
}
