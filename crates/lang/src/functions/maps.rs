//! Functions of maps and objects.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::value::same_type;

const LISTS_BY_KEY: Shape = Shape::Map(&Shape::STRINGS);
const LOOKUP: &[Parameter] =
    &[any("map").marked().unknown(), string("key").marked().unknown(), any("default").raw()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("lookup", LOOKUP, Shape::Any, lookup)
        .variadic()
        .or_null()
        .cheap()
        .gives("The value for a key, or else the default."),
    Function::new("merge", &[any("maps").raw()], Shape::Any, merge)
        .variadic()
        .cheap()
        .gives("The entries of all the maps. A later one wins."),
    Function::new("keys", &[any("map").unknown().marked()], Shape::Any, keys)
        .cheap()
        .gives("The keys, in order."),
    Function::new("transpose", &[Parameter::new("map", LISTS_BY_KEY)], LISTS_BY_KEY, transpose)
        .gives("A map of lists, with keys and elements swapped."),
    Function::new("values", &[any("map").marked()], Shape::Any, values)
        .predicted(values_type)
        .cheap()
        .gives("The values, in the order of their keys."),
    Function::new(
        "zipmap",
        &[Parameter::new("keys", Shape::STRINGS).marked(), any("values").marked()],
        Shape::Any,
        zipmap,
    )
    .predicted(zipmap_type)
    .gives("A map from a list of keys and a list of values."),
];

fn lookup(args: &mut Arguments) -> Answer {
    if args.len() > 3 {
        return Err("it takes two or three arguments".into());
    }
    let (map, key) = (&args[0], &args[1]);
    let pending = map.as_unknown().map(|unknown| &unknown.ty);
    let element = match (&map.kind, pending) {
        (Kind::Map(element, _), _) => Some(element),
        (Kind::Object(_), _) | (_, Some(Type::Map(_) | Type::Object(_))) => pending.and_then(Type::element),
        _ => return Err(Error::kind(args, 0, "a map or an object")),
    };
    let default = args.get(2).map(|default| default.convert(element.unwrap_or(&Type::Any)));
    let default = default.transpose().map_err(|error| Error::Argument(2, error))?;
    let missing = || {
        let message = format!("there is no key {}, and no default", key.clone().with_marks(map.marks));
        if element.is_some() { Error::Call(message) } else { Error::Argument(0, message) }
    };
    let found = match (key.as_str(), pending) {
        (Some(name), None) => map.get(name).cloned().or(default).ok_or_else(missing)?,
        (Some(name), Some(ty @ Type::Object(_))) => Value::unknown(
            ty.attribute(name).cloned().or(default.map(|default| default.ty())).ok_or_else(missing)?,
        ),
        _ => Value::unknown(element.cloned().unwrap_or(Type::Any)),
    };
    Ok(found.with_marks(map.marks | key.marks))
}

fn merge(args: &mut Arguments) -> Answer {
    let mut is_typed = true;
    for value in args.iter().filter(|value| value.fields().is_none()) {
        match value.ty() {
            Type::Any => is_typed = false,
            // After an argument without a type, Terraform minds only what has elements.
            ty if ty.is_keyed() || (!is_typed && value.children().next().is_none()) => {}
            _ => {
                return Err(format!(
                    "every argument must be a map or an object, and one is {}",
                    value.describe()
                )
                .into());
            }
        }
    }
    let alike = || is_typed && args.iter().all(|value| same_type(value, &args[0]));
    if !args.iter().all(Value::is_known) {
        let ty =
            if alike() { args[0].ty() } else { merged_type(args).filter(|_| is_typed).unwrap_or(Type::Any) };
        return Ok(Value::unknown(ty));
    }
    let parts = || args.iter().filter_map(Value::fields).map(Fields::as_slice);
    args.budget().spend_elements(parts().map(<[_]>::len).fold(0, usize::saturating_add))?;
    let fields: Fields = parts().flatten().cloned().collect();
    let marks =
        args.iter().filter(|value| !value.is_null()).fold(Marks::NONE, |marks, value| marks | value.marks);
    let merged = match args.first().map(|first| &first.kind) {
        Some(Kind::Map(element, _)) if alike() => Value::map(element.clone(), fields),
        Some(Kind::Null(Type::Map(element))) if alike() => Value::map(Type::clone(element), fields),
        _ => Value::object(fields),
    };
    Ok(merged.with_marks(marks))
}

/// The type of the result, if all its keys are known.
fn merged_type(args: &[Value]) -> Option<Type> {
    let mut attributes = Vec::new();
    for value in args.iter().filter(|value| !value.is_null()) {
        match value.ty() {
            Type::Object(more) => attributes.extend(more.iter().cloned()),
            _ => attributes.extend(value.fields()?.iter().map(|(key, field)| (key.clone(), field.ty()))),
        }
    }
    Some(Type::object(attributes))
}

fn keys(args: &mut Arguments) -> Answer {
    args.budget().spend_elements(args[0].length_range().0)?;
    let name = |key: &Str| Value::from(Kind::String(key.clone()));
    let keys = match (&args[0].kind, args[0].as_unknown().map(|unknown| &unknown.ty)) {
        (Kind::Map(_, fields), _) => Value::list(Type::String, fields.keys().map(name)),
        (Kind::Object(fields), _) => Value::tuple(fields.keys().map(name)),
        (_, Some(Type::Map(_))) => Value::unknown(Type::list(Type::String)),
        (_, Some(Type::Object(attributes))) => Value::tuple(attributes.iter().map(|(key, _)| name(key))),
        _ => return Err(Error::kind(args, 0, "a map or an object")),
    };
    Ok(keys.with_marks(args.marks()))
}

fn values_type(args: &[Value]) -> Result<Type, Error> {
    match args[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        ty @ Type::Object(_) => Ok(Type::Tuple(ty.parts().cloned().collect())),
        _ => Err("the argument must be a map or an object".into()),
    }
}

fn values(args: &mut Arguments) -> Answer {
    args.budget().spend_elements(args[0].length_range().0)?;
    let values = match &args[0].kind {
        Kind::Map(element, fields) => Value::list(element.clone(), fields.values().cloned()),
        Kind::Object(fields) => Value::tuple(fields.values().cloned()),
        _ => Value::unknown(values_type(args)?),
    };
    Ok(values.with_marks(args.marks()))
}

fn transpose(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        return Ok(Value::unknown(args[0].ty()));
    }
    let mut swapped: BTreeMap<Str, Vec<Str>> = BTreeMap::new();
    for (key, list) in args[0].fields().into_iter().flat_map(Fields::iter) {
        for item in list.items().ok_or("a list is null")? {
            swapped.entry(item.as_str().ok_or("an element is null")?.into()).or_default().push(key.clone());
        }
    }
    Ok(Value::map(
        Type::list(Type::String),
        swapped.into_iter().map(|(key, list)| (key, strings(list))).collect(),
    ))
}

fn zipped<T>(keys: &Value, values: Vec<T>) -> Result<Vec<(Str, T)>, Error> {
    if keys.length_range().0 != values.len() {
        return Err("there must be as many keys as values".into());
    }
    let entry = |(key, value): (&Value, T)| match &key.kind {
        Kind::String(key) => Ok((key.clone(), value)),
        _ => Err("a key is null".into()),
    };
    keys.children().zip(values).map(entry).collect()
}

fn zipmap_type(args: &[Value]) -> Result<Type, Error> {
    match args[1].ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(_) if !args[0].is_wholly_known() => Ok(Type::Any),
        Type::Tuple(items) => Ok(Type::object(zipped(&args[0], items.to_vec())?)),
        _ => Err("the values must be a list or a tuple".into()),
    }
}

fn zipmap(args: &mut Arguments) -> Answer {
    let fields = || zipped(&args[0], args.items(1).to_vec()).map(Fields::from);
    let marks = args[0].deep_marks() | args[1].marks;
    Ok(match &args[1].kind {
        Kind::List(element, _) if args[0].is_wholly_known() => {
            Value::map(element.clone(), fields()?).with_marks(marks)
        }
        Kind::Tuple(_) if args[0].is_wholly_known() => Value::object(fields()?).with_marks(marks),
        _ => Value::unknown(zipmap_type(args)?).with_marks(args.marks()),
    })
}
