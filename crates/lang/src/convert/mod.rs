//! Converting a value to another type.

mod rules;
mod unify;

use std::rc::Rc;

pub(crate) use rules::is_convertible;
use rules::with_any_filled;
pub(crate) use unify::unify;

use crate::{Fields, Kind, Number, Str, Type, Unknown, Value};

impl Value {
    /// Converts as Terraform does for an argument or a variable. Marks are kept.
    ///
    /// The error is a clause such as "element 1: a number is required, not a bool", and quotes no value.
    pub fn convert(&self, ty: &Type) -> Result<Value, String> {
        if matches!(ty, Type::Any) || self.has_type(ty) {
            return Ok(self.clone());
        }
        Ok(convert(self, ty)?.with_marks(self.marks))
    }
}

fn convert(value: &Value, ty: &Type) -> Result<Value, String> {
    let mismatch = || format!("{} is required, not {}", ty.describe(), value.ty().describe());
    // Where there are no elements to try, the types alone decide.
    let is_hollow = value.children().next().is_none() && !matches!(value.kind, Kind::Object(_));
    if is_hollow && !is_convertible(&value.ty(), ty) {
        return Err(mismatch());
    }
    match (&value.kind, ty) {
        (Kind::Null(own), _) => Ok(Value::null(with_any_filled(ty, own))),
        (Kind::Unknown(unknown), _) => Ok(convert_unknown(value, unknown, ty)),
        (Kind::Bool(value), Type::String) => Ok(Value::string(if *value { "true" } else { "false" })),
        (Kind::Number(number), Type::String) => Ok(Value::string(number.to_string())),
        (Kind::String(text), Type::Number) => Number::parse(text)
            .map(Value::number)
            .ok_or_else(|| "a number is required, and this string is not one".into()),
        (Kind::String(text), Type::Bool) => match &**text {
            "true" | "1" => Ok(Value::bool(true)),
            "false" | "0" => Ok(Value::bool(false)),
            _ => Err("a bool is required, and this string is neither \"true\" nor \"false\"".into()),
        },
        (Kind::Set(own, _), Type::List(element))
            if !value.has_known_length() && is_convertible(own, element) =>
        {
            Ok(Value::unknown(Type::list(if **element == Type::Any { own } else { element }.clone())))
        }
        (Kind::List(..) | Kind::Set(..) | Kind::Tuple(_), Type::List(element)) => {
            let (element, items) = convert_elements(value, element, matches!(value.kind, Kind::Tuple(_)))?;
            Ok(Value::list(element, items))
        }
        (Kind::List(..) | Kind::Set(..) | Kind::Tuple(_), Type::Set(element)) => {
            let (element, items) = convert_elements(value, element, false)?;
            Ok(Value::set(element, items))
        }
        (Kind::Map(_, fields) | Kind::Object(fields), Type::Map(element)) => {
            let (element, items) = convert_elements(value, element, true)?;
            Ok(Value::map(element, Fields::from_sorted(fields.keys().cloned().zip(items).collect())))
        }
        (Kind::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
            let converted = items.iter().zip(&**types).enumerate();
            let converted =
                converted.map(|(index, (item, ty))| item.convert(ty).map_err(|e| within(value, index, e)));
            Ok(Value::tuple(converted.collect::<Result<Vec<_>, _>>()?))
        }
        (Kind::Tuple(items), Type::Tuple(types)) => {
            Err(format!("a tuple of {} elements is required, not one of {}", types.len(), items.len()))
        }
        (Kind::Map(_, fields) | Kind::Object(fields), Type::Object(attributes)) => {
            to_object(fields, attributes)
        }
        _ => Err(mismatch()),
    }
}

/// Attributes that the type does not name are dropped.
fn to_object(fields: &Fields, attributes: &Rc<[(Str, Type)]>) -> Result<Value, String> {
    let mut converted = Vec::with_capacity(attributes.len());
    for (name, ty) in attributes.iter() {
        let field = fields.get(name).ok_or_else(|| format!("attribute {name:?} is required"))?;
        converted
            .push((name.clone(), field.convert(ty).map_err(|error| format!("attribute {name:?}: {error}"))?));
    }
    Ok(Value::object(Fields::from_sorted(converted)))
}

/// The children of `value` with one type, and that type. With `reconcile`, elements whose `Any` parts came
/// out differently get a second chance at a common type.
fn convert_elements(value: &Value, wanted: &Type, reconcile: bool) -> Result<(Type, Vec<Value>), String> {
    let mixed = || "all elements must have the same type".to_owned();
    let to = |items: &mut dyn Iterator<Item = &Value>, ty: &Type| {
        let converted =
            items.enumerate().map(|(index, item)| item.convert(ty).map_err(|e| within(value, index, e)));
        converted.collect::<Result<Vec<_>, _>>()
    };
    let element = match (&value.kind, wanted) {
        (Kind::List(own, _) | Kind::Set(own, _) | Kind::Map(own, _), Type::Any) => own.clone(),
        (_, Type::Any) if value.children().next().is_some() => {
            let types = distinct_types(value.children());
            let undecided = |ty: &Type| *ty == Type::Any && types.len() > 1 && value.items().is_some();
            unify(&types).filter(|ty| !undecided(ty)).ok_or_else(mixed)?
        }
        _ => wanted.clone(),
    };
    let mut items = to(&mut value.children(), &element)?;
    if items.is_empty() || !element.has_any() {
        return Ok((element, items));
    }
    if reconcile && (element != Type::Any || value.items().is_some()) {
        items = to(&mut items.iter(), &unify(&distinct_types(items.iter())).ok_or_else(mixed)?)?;
    }
    with_one_type(items).ok_or_else(mixed)
}

/// The one type of `items`, which nulls and unknowns without a type take on.
pub(crate) fn with_one_type(mut items: Vec<Value>) -> Option<(Type, Vec<Value>)> {
    let element = items.iter().find(|item| !item.has_type(&Type::Any)).map_or(Type::Any, Value::ty);
    for item in &mut items {
        if item.has_type(&Type::Any) {
            *item = item.convert(&element).ok()?;
        } else if !item.has_type(&element) {
            return None;
        }
    }
    Some((element, items))
}

/// The types of `values`, with runs of one type given once.
pub(crate) fn distinct_types<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<Type> {
    let mut types: Vec<Type> = Vec::new();
    for value in values {
        if !types.last().is_some_and(|last| value.has_type(last)) {
            types.push(value.ty());
        }
    }
    types
}

/// What is certain about the length carries over where the conversion cannot change it.
fn convert_unknown(value: &Value, unknown: &Unknown, ty: &Type) -> Value {
    let mut converted =
        Unknown { not_null: unknown.not_null, ..Unknown::new(with_any_filled(ty, &unknown.ty)) };
    if converted.ty.element().is_some() {
        let (least, most) = value.length_range();
        converted.min_length = if matches!(ty, Type::Set(_)) { least.min(1) } else { least };
        converted.max_length = most;
    }
    converted.into()
}

fn within(whole: &Value, index: usize, error: String) -> String {
    match whole.fields() {
        Some(fields) if !whole.marks.sensitive => {
            format!("element {:?}: {error}", fields.as_slice()[index].0)
        }
        _ => format!("element {index}: {error}"),
    }
}
