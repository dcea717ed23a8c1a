//! Functions that build lists and tuples from others.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::convert::distinct_types;
use crate::value::Identity;
use crate::{Budget, Sort, unify};

const LIST: Parameter = Parameter::new("list", Shape::LIST);
const STRINGS: Parameter = Parameter::new("list", Shape::STRINGS);

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("chunklist", &[LIST.marked(), number("size").marked()], Shape::Any, chunklist)
        .predicted(|args| Ok(Type::list(args[0].ty())))
        .gives("The list in pieces of a size."),
    Function::new("compact", &[STRINGS], Shape::STRINGS, compact)
        .gives("The list without nulls and empty strings."),
    Function::new("concat", &[any("lists").marked()], Shape::Any, concat)
        .variadic()
        .predicted(concat_type)
        .gives("The lists, one after another."),
    Function::new("distinct", &[LIST], Shape::Any, distinct)
        .predicted(|args| Ok(args[0].ty()))
        .gives("The list without repeats."),
    Function::new("flatten", &[any("list").marked()], Shape::Any, flatten)
        .gives("The elements of nested lists, in one."),
    Function::new("reverse", &[any("list").marked()], Shape::Any, reverse)
        .predicted(reverse_type)
        .gives("The list backwards."),
    Function::new("slice", &[any("list").marked(), number("start"), number("end")], Shape::Any, slice)
        .predicted(slice_type)
        .cheap()
        .gives("The elements from start up to end, which is left out."),
    Function::new("sort", &[STRINGS.unknown()], Shape::STRINGS, sort).gives("The strings in order."),
];

/// `items` in a list like `model`, or in a tuple if that is one.
fn like(model: &Value, items: Vec<Value>) -> Value {
    match &model.kind {
        Kind::List(element, _) | Kind::Set(element, _) => Value::list(element.clone(), items),
        _ => Value::tuple(items),
    }
}

fn chunklist(args: &mut Arguments) -> Answer {
    let size = args.count(1)?;
    let chunks = args.items(0).chunks(if size == 0 { usize::MAX } else { size });
    Ok(Value::list(args[0].ty(), chunks.map(|chunk| like(&args[0], chunk.into()))).with_marks(args.marks()))
}

fn compact(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        return Ok(Value::unknown(args[0].ty()));
    }
    let has_text = |item: &&Value| item.as_str().is_some_and(|text| !text.is_empty());
    Ok(like(&args[0], args.items(0).iter().filter(has_text).cloned().collect()))
}

/// Lists with a common type stay a list.
fn common_list_type(args: &[Value]) -> Option<Type> {
    let is_list = |value: &Value| match &value.kind {
        Kind::Unknown(unknown) => matches!(unknown.ty, Type::List(_)),
        kind => matches!(kind, Kind::List(..)),
    };
    args.iter().all(is_list).then(|| unify(&distinct_types(args.iter())))?
}

fn concat_type(args: &[Value]) -> Result<Type, Error> {
    if let Some(list) = common_list_type(args) {
        return Ok(list);
    }
    let mut types = Vec::new();
    for (index, value) in args.iter().enumerate() {
        match value.ty() {
            Type::Tuple(items) => types.extend(items.iter().cloned()),
            Type::List(_) if !value.is_known() => return Ok(Type::Any),
            Type::List(_) => types.extend(value.children().map(Value::ty)),
            _ => return Err(Error::kind(args, index, "a list or tuple")),
        }
    }
    Ok(Type::Tuple(types.into()))
}

fn concat(args: &mut Arguments) -> Answer {
    if args.is_empty() {
        return Err("it needs at least one list".into());
    }
    let ty = common_list_type(args).unwrap_or(Type::Any);
    let mut items = Vec::new();
    for (index, value) in args.iter().enumerate() {
        match value.convert(&ty).map_err(|error| Error::Argument(index, error))?.kind {
            Kind::List(_, more) | Kind::Tuple(more) => {
                args.budget().allow_elements(items.len() + more.len())?;
                items.extend_from_slice(&more);
            }
            _ => return Err(Error::kind(args, index, "a list or tuple")),
        }
    }
    let element = items.first().map(Value::ty).filter(|_| ty.has_any() && ty != Type::Any);
    Ok(match ty.element() {
        Some(common) => Value::list(element.unwrap_or_else(|| common.clone()), items),
        None => Value::tuple(items),
    }
    .with_marks(args.marks()))
}

fn distinct(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        return Ok(Value::unknown(args[0].ty()));
    }
    let mut seen = FxHashSet::default();
    Ok(like(&args[0], args.items(0).iter().filter(|item| seen.insert(Identity(item))).cloned().collect()))
}

fn flatten(args: &mut Arguments) -> Answer {
    if args[0].items().is_none() && args.are_wholly_known() {
        return Err(Error::kind(args, 0, "a list, set or tuple"));
    }
    args.budget().spend_bytes(args[0].size() / 4)?;
    let mut flat = Flattened { items: Vec::new(), marks: Marks::NONE, has_known_length: true };
    flat.add(&args[0], args.budget())?;
    let value = if flat.has_known_length { Value::tuple(flat.items) } else { Value::unknown(Type::Any) };
    Ok(value.with_marks(flat.marks))
}

struct Flattened {
    items: Vec<Value>,
    marks: Marks,
    has_known_length: bool,
}

impl Flattened {
    fn add(&mut self, list: &Value, budget: &Budget) -> Result<(), Error> {
        self.marks |= list.marks;
        self.has_known_length &= list.has_known_length();
        for item in list.children() {
            let may_be_list = item.as_unknown().is_some_and(|unknown| {
                unknown.ty.is_sequence() || (unknown.ty == Type::Any && item.marks.is_empty())
            });
            if may_be_list || item.items().is_some() {
                self.add(item, budget)?;
            } else {
                self.items.push(item.clone());
            }
        }
        Ok(budget.allow_elements(self.items.len())?)
    }
}

fn reverse_type(args: &[Value]) -> Result<Type, Error> {
    match args[0].ty() {
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        Type::Tuple(items) => Ok(Type::Tuple(items.iter().rev().cloned().collect())),
        _ => Err(Error::kind(args, 0, "a list, set or tuple")),
    }
}

fn reverse(args: &mut Arguments) -> Answer {
    let items = args[0].items().ok_or_else(|| Error::kind(args, 0, "a list, set or tuple"))?;
    Ok(like(&args[0], items.iter().rev().cloned().collect()).with_marks(args.marks()))
}

/// The range, if both ends are known. Whatever is known is checked.
fn slice_range(args: &[Value]) -> Result<Option<std::ops::Range<usize>>, Error> {
    let length = match (&args[0].kind, args[0].as_unknown().map(|unknown| &unknown.ty)) {
        (Kind::List(_, items) | Kind::Tuple(items), _) => items.len(),
        (_, Some(Type::Tuple(items))) => items.len(),
        (_, Some(Type::List(_))) => usize::MAX,
        _ => return Err(Error::kind(args, 0, "a list or tuple")),
    };
    let end = |index: usize| match args[index].as_i64().and_then(|end| usize::try_from(end).ok()) {
        _ if !args[index].is_known() => Ok(None),
        Some(end) if end <= length => Ok(Some(end)),
        _ => Err(Error::argument(index, "it must be a whole number from 0 to the length of the list")),
    };
    match (end(1)?, end(2)?) {
        (Some(start), Some(end)) if start > end => {
            Err(Error::argument(1, "it must not be greater than the end"))
        }
        (start, end) => Ok(start.zip(end).map(|(start, end)| start..end)),
    }
}

fn slice_type(args: &[Value]) -> Result<Type, Error> {
    Ok(match (args[0].ty(), slice_range(args)?) {
        (Type::Tuple(items), Some(range)) => Type::Tuple(items[range].into()),
        (Type::Tuple(_), None) => Type::Any,
        (list, _) => list,
    })
}

fn slice(args: &mut Arguments) -> Answer {
    let range = slice_range(args)?.unwrap_or_default();
    args.budget().spend_elements(range.len())?;
    Ok(like(&args[0], args.items(0)[range].into()).with_marks(args.marks()))
}

fn sort(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        let (min_length, max_length) = args[0].length_range();
        return Ok(Unknown { min_length, max_length, ..Unknown::new(args[0].ty()) }.into());
    }
    let mut items = args.items(0).to_vec();
    if items.iter().any(Value::is_null) {
        return Err("an element is null".into());
    }
    items.order_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(like(&args[0], items))
}
