//! Functions that measure a collection, or pick something out of it.

use rustc_hash::FxHashSet;

use super::prelude::*;
use super::string::character_count;
use crate::convert::distinct_types;
use crate::value::Identity;
use crate::{Bound, unify};

const BOOLS: &[Parameter] = &[Parameter::new("list", Shape::List(&Shape::Bool))];
const CANDIDATES: &[Parameter] = &[any("values").null().unknown().untyped()];
const MATCHKEYS: &[Parameter] = &[
    Parameter::new("values", Shape::LIST),
    Parameter::new("keys", Shape::LIST),
    Parameter::new("wanted", Shape::LIST),
];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("length", &[any("value").unknown().untyped().marked()], Shape::Number, length)
        .cheap()
        .gives("How many elements, attributes or characters there are."),
    Function::new("alltrue", BOOLS, Shape::Bool, alltrue).gives("Whether every element is true."),
    Function::new("anytrue", BOOLS, Shape::Bool, anytrue).gives("Whether some element is true."),
    Function::new("coalesce", CANDIDATES, Shape::Any, coalesce)
        .variadic()
        .gives("The first value that is neither null nor \"\"."),
    Function::new("coalescelist", CANDIDATES, Shape::Any, coalescelist)
        .variadic()
        .cheap()
        .gives("The first list that is not empty."),
    Function::new("contains", &[any("list"), any("value")], Shape::Bool, contains)
        .gives("Whether the value is in the list or set."),
    Function::new("element", &[any("list").marked(), number("index")], Shape::Any, element)
        .predicted(element_type)
        .or_null()
        .cheap()
        .gives("The element at an index, which wraps around."),
    Function::new("index", &[any("list"), any("value")], Shape::Number, index)
        .gives("Where the value first is in the list."),
    Function::new("matchkeys", MATCHKEYS, Shape::Any, matchkeys)
        .predicted(|args| key_type(args).map(|_| args[0].ty()))
        .gives("The values whose keys are among the wanted ones."),
    Function::new("one", &[any("list")], Shape::Any, one)
        .predicted(one_type)
        .or_null()
        .gives("The only element, or null if there is none."),
];

fn length(args: &mut Arguments) -> Answer {
    let value = &args[0];
    let length = match (&value.kind, value.length_range()) {
        (Kind::String(text), _) => {
            args.budget().spend_reading(text.len())?;
            Value::int(character_count(text) as i64)
        }
        (Kind::Unknown(unknown), _) if unknown.ty == Type::Any => Value::unknown(Type::Number),
        (Kind::Unknown(unknown), _) if unknown.ty == Type::String => {
            between(character_count(&unknown.prefix), None)
        }
        (Kind::Bool(_) | Kind::Number(_) | Kind::Unknown(_), _) if value.ty().is_primitive() => {
            return Err("it measures a string or a collection, not a number or a bool".into());
        }
        (_, (least, Some(most))) if least == most => Value::int(least as i64),
        (_, (least, most)) => between(least, Some(most.map_or(i64::MAX, |most| most as i64))),
    };
    Ok(length.with_marks(value.marks))
}

fn between(least: usize, most: Option<i64>) -> Value {
    let [lower, upper] =
        [Some(least as i64), most].map(|limit| limit.map(|limit| Bound::inclusive(limit.into())));
    Unknown { lower, upper, ..Unknown::new(Type::Number) }.into()
}

fn alltrue(args: &mut Arguments) -> Answer {
    Ok(match args.items(0).iter().find(|item| item.as_bool() != Some(true)) {
        Some(item) if !item.is_known() => Value::unknown(Type::Bool),
        other => Value::bool(other.is_none()),
    })
}

fn anytrue(args: &mut Arguments) -> Answer {
    let found = args.items(0).iter().any(|item| item.as_bool() == Some(true));
    Ok(if found || args.are_wholly_known() { Value::bool(found) } else { Value::unknown(Type::Bool) })
}

fn coalesce(args: &mut Arguments) -> Answer {
    let ty = unify(&distinct_types(args.iter())).ok_or("the arguments must have a type in common")?;
    for value in args.iter() {
        let value = value.convert(&ty)?;
        if !value.is_known() {
            return Ok(Value::unknown(ty));
        }
        if !value.is_null() && value.as_str() != Some("") {
            return Ok(value);
        }
    }
    Err("every argument is null or an empty string".into())
}

fn coalescelist(args: &mut Arguments) -> Answer {
    for value in args.iter().take_while(|value| value.is_known()) {
        if !matches!(value.kind, Kind::List(..) | Kind::Tuple(_) | Kind::Null(Type::List(_) | Type::Tuple(_)))
        {
            return Err("every argument must be a list or a tuple".into());
        }
    }
    match args.iter().find(|value| !value.is_known() || value.children().next().is_some()) {
        Some(value) if value.is_known() => Ok(value.clone()),
        Some(_) => Ok(Value::unknown(Type::Any)),
        None => Err("every argument is null or empty".into()),
    }
}

fn contains(args: &mut Arguments) -> Answer {
    let mut result = Some(false);
    for item in args[0].items().ok_or("the first argument must be a list, set or tuple")? {
        match args[1].equals(item) {
            Some(true) => return Ok(Value::bool(true)),
            Some(false) => {}
            None => result = None,
        }
    }
    Ok(result.map_or_else(|| Value::unknown(Type::Bool), Value::bool))
}

fn wrapped(index: &Value, length: usize) -> Result<usize, Error> {
    let index = index.as_i64().ok_or("the index must be a whole number")?;
    Ok(index.checked_rem_euclid(length as i64).ok_or("the list is empty")? as usize)
}

fn element_type(args: &[Value]) -> Result<Type, Error> {
    match args[0].ty() {
        Type::List(element) => Ok(Type::clone(&element)),
        Type::Tuple(_) if !args[1].is_known() => Ok(Type::Any),
        Type::Tuple(items) => Ok(items[wrapped(&args[1], items.len())?].clone()),
        _ => Err("the first argument must be a list or a tuple".into()),
    }
}

fn element(args: &mut Arguments) -> Answer {
    match &args[0].kind {
        Kind::List(_, items) | Kind::Tuple(items) => {
            Ok(items[wrapped(&args[1], items.len())?].clone().with_marks(args.marks()))
        }
        _ => element_type(args).map(Value::unknown),
    }
}

fn index(args: &mut Arguments) -> Answer {
    if !matches!(args[0].kind, Kind::List(..) | Kind::Tuple(_)) {
        return Err("the first argument must be a list or a tuple".into());
    }
    for (position, item) in args.items(0).iter().enumerate() {
        match item.equals(&args[1]) {
            Some(true) => return Ok(Value::int(position as i64)),
            Some(false) => {}
            None => return Ok(Value::unknown(Type::Number)),
        }
    }
    Err("the value is not in the list".into())
}

fn key_type(args: &[Value]) -> Result<Type, Error> {
    Ok(unify(&[args[1].ty(), args[2].ty()]).ok_or("the keys and the wanted keys must have one type")?)
}

fn matchkeys(args: &mut Arguments) -> Answer {
    let ty = key_type(args)?;
    if args.items(0).len() != args.items(1).len() {
        return Err("there must be as many keys as values".into());
    }
    let (keys, wanted) = (args[1].convert(&ty)?, args[2].convert(&ty)?);
    if !args.items(2).is_empty() && (!args[0].is_wholly_known() || !keys.is_wholly_known()) {
        return Ok(Value::unknown(args[0].ty()));
    }
    // To Terraform, a wanted key that is unknown matches nothing.
    let certain: FxHashSet<_> = wanted.children().filter(|key| key.is_wholly_known()).map(Identity).collect();
    let pairs = args.items(0).iter().zip(keys.children());
    let found = pairs.filter(|(_, key)| certain.contains(&Identity(key))).map(|(value, _)| value.clone());
    Ok(Value::list(args[0].ty().element().cloned().unwrap_or(Type::Any), found))
}

fn one_type(args: &[Value]) -> Result<Type, Error> {
    match args[0].ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::clone(&element)),
        Type::Tuple(items) if items.len() <= 1 => Ok(items.first().cloned().unwrap_or(Type::Any)),
        _ => Err(Error::argument(0, "a list, set or tuple with at most one element is required")),
    }
}

fn one(args: &mut Arguments) -> Answer {
    match args[0].items() {
        Some([only]) => Ok(only.clone()),
        Some([_, _, ..]) if args[0].has_known_length() => {
            Err(Error::argument(0, "it has more than one element"))
        }
        Some([]) => one_type(args).map(Value::null),
        _ => one_type(args).map(Value::unknown),
    }
}
