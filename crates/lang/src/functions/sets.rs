//! Functions of sets.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::convert::distinct_types;
use crate::unify;
use crate::value::Identity;

const SET: Shape = Shape::Set(&Shape::Any);
const SETS: &[Parameter] = &[Parameter::new("set", SET), Parameter::new("others", SET)];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("setintersection", SETS, SET, |a| filtered(a, true))
        .variadic()
        .predicted(common_type)
        .gives("The elements that are in all the sets."),
    Function::new("setproduct", &[any("sets").marked().unknown()], Shape::Any, setproduct)
        .variadic()
        .gives("Every way to pick one element from each set or list."),
    Function::new("setsubtract", SETS, SET, |a| filtered(a, false))
        .predicted(common_type)
        .gives("The elements of the first set that are not in the second."),
    Function::new("setunion", SETS, SET, setunion)
        .variadic()
        .predicted(common_type)
        .gives("The elements of all the sets."),
];

/// An empty set without a type has no say.
fn common_type(args: &[Value]) -> Result<Type, Error> {
    let has_say = |set: &&Value| !matches!(&set.kind, Kind::Set(Type::Any, items) if items.is_empty());
    let mut elements =
        args.iter().filter(has_say).filter_map(|set| set.ty().element().cloned()).collect::<Vec<_>>();
    if elements.is_empty() {
        elements.push(Type::Any);
    }
    Ok(Type::set(unify(&elements).ok_or("the elements of the sets must have a type in common")?))
}

/// The common element type, and the sets converted to it.
fn converted(args: &Arguments) -> Result<(Type, Vec<Value>), Error> {
    let ty = common_type(args)?;
    let sets = args
        .iter()
        .enumerate()
        .map(|(index, set)| set.convert(&ty).map_err(|error| Error::Argument(index, error)));
    Ok((ty.element().cloned().unwrap_or(Type::Any), sets.collect::<Result<_, _>>()?))
}

fn setunion(args: &mut Arguments) -> Answer {
    let (element, sets) = converted(args)?;
    let items: Vec<_> = sets.iter().flat_map(Value::children).cloned().collect();
    if element.has_any() && !items.iter().all(|item| item.has_type(&element)) {
        return Err("the elements of the sets must have a type in common".into());
    }
    Ok(Value::set(element, items))
}

/// The elements of the first set that each other set has, or lacks.
fn filtered(args: &Arguments, keeps_shared: bool) -> Answer {
    let (element, sets) = converted(args)?;
    if !args.are_wholly_known() {
        return Ok(Value::unknown(Type::set(element)));
    }
    let mut kept: Vec<&Value> = sets[0].children().collect();
    for other in &sets[1..] {
        let other: FxHashSet<_> = other.children().map(Identity).collect();
        kept.retain(|item| other.contains(&Identity(item)) == keeps_shared);
    }
    Ok(Value::set(element, kept.into_iter().cloned()))
}

fn setproduct(args: &mut Arguments) -> Answer {
    if args.len() < 2 {
        return Err("it needs at least two arguments".into());
    }
    let types = distinct_types(args.iter());
    let is_list = !types.iter().any(|ty| matches!(ty, Type::Set(_)));
    let elements = (0..args.len()).map(|index| element_type(args, index)).collect::<Result<Vec<_>, _>>()?;
    let row = Type::Tuple(elements.iter().cloned().collect());
    if !args.iter().all(Value::has_known_length) {
        let ty = if is_list { Type::list(row) } else { Type::set(row) };
        return Ok(unknown_product(args, ty).with_marks(args.marks()));
    }
    let count = args.iter().map(|value| value.length_range().0).fold(1, usize::saturating_mul);
    args.budget().allow_elements(count)?;
    args.budget().spend_elements(count.saturating_mul(args.len() + if is_list { 1 } else { 4 }))?;
    let column =
        |(value, element): (&Value, &Type)| value.children().map(|item| item.convert(element)).collect();
    let columns = args.iter().zip(&elements).map(column).collect::<Result<Vec<Vec<_>>, _>>()?;
    let rows = (0..count).map(|mut number| {
        let mut row = Vec::with_capacity(columns.len());
        for column in columns.iter().rev() {
            row.push(column[number % column.len()].clone());
            number /= column.len();
        }
        Value::tuple(row.into_iter().rev())
    });
    Ok(if is_list { Value::list(row, rows) } else { Value::set(row, rows) }.with_marks(args.marks()))
}

fn element_type(args: &[Value], index: usize) -> Result<Type, Error> {
    match args[index].ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::clone(&element)),
        Type::Tuple(items) if items.is_empty() => Ok(Type::Any),
        Type::Tuple(items) => {
            unify(&items).ok_or_else(|| Error::argument(index, "its elements must have one type"))
        }
        _ => Err(Error::kind(args, index, "a list or a set")),
    }
}

/// Terraform bounds the length only while it is small.
fn unknown_product(args: &[Value], ty: Type) -> Value {
    let most = args.iter().try_fold(1, |product: usize, value| {
        let is_bounded = !value.is_known() || value.has_known_length();
        Some(product * value.length_range().1.filter(|&most| is_bounded && most <= 1024)?)
            .filter(|&product| product <= 2048)
    });
    Unknown { min_length: most.unwrap_or(0).min(1), max_length: most, ..Unknown::new(ty) }.into()
}
