//! Functions that change a value's type or its marks.

use super::prelude::*;

const VALUE: &[Parameter] = &[any("value").raw()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("try", &[any("expressions")], Shape::Any, only_with_syntax)
        .variadic()
        .gives("The first expression that does not fail."),
    Function::new("can", &[any("expression")], Shape::Bool, only_with_syntax)
        .gives("Whether the expression does not fail."),
    Function::new("convert", &[any("value"), any("type")], Shape::Any, only_with_syntax)
        .gives("The value converted to a type."),
    Function::new("tobool", VALUE, Shape::Bool, |a| to(a, Type::Bool))
        .or_null()
        .gives("The value as a bool."),
    Function::new("tolist", VALUE, Shape::Any, |a| to(a, Type::list(Type::Any)))
        .or_null()
        .gives("The value as a list."),
    Function::new("tomap", VALUE, Shape::Any, |a| to(a, Type::map(Type::Any)))
        .or_null()
        .gives("The value as a map."),
    Function::new("tonumber", VALUE, Shape::Number, |a| to(a, Type::Number))
        .or_null()
        .gives("The value as a number."),
    Function::new("toset", VALUE, Shape::Any, |a| to(a, Type::set(Type::Any)))
        .or_null()
        .gives("The value as a set."),
    Function::new("tostring", VALUE, Shape::String, |a| to(a, Type::String))
        .or_null()
        .gives("The value as a string."),
    Function::new("sensitive", VALUE, Shape::Any, |a| Ok(a[0].clone().with_marks(Marks::SENSITIVE)))
        .or_null()
        .cheap()
        .gives("The value, hidden in output."),
    Function::new("nonsensitive", VALUE, Shape::Any, nonsensitive)
        .or_null()
        .cheap()
        .gives("The value, no longer hidden."),
    Function::new("issensitive", VALUE, Shape::Bool, issensitive)
        .or_null()
        .cheap()
        .gives("Whether the value itself is sensitive."),
    Function::new("ephemeralasnull", VALUE, Shape::Any, |a| Ok(without_ephemeral(&a[0])))
        .or_null()
        .gives("The value with its ephemeral parts made null."),
];

/// The evaluator runs these itself. A call gets here only with no argument, or with `...`.
fn only_with_syntax(_: &mut Arguments) -> Answer {
    Err("its arguments must be written out".into())
}

fn to(args: &Arguments, ty: Type) -> Answer {
    let converted = args[0].convert(&ty).map_err(|error| Error::Argument(0, error))?;
    Ok(if args[0].is_known() { converted } else { Value::unknown(ty).with_marks(args.marks()) })
}

fn nonsensitive(args: &mut Arguments) -> Answer {
    Ok(args[0].unmarked().with_marks(Marks { sensitive: false, ..args[0].marks }))
}

fn issensitive(args: &mut Arguments) -> Answer {
    let is_sensitive = args[0].marks.sensitive;
    Ok(if is_sensitive || args[0].is_known() {
        Value::bool(is_sensitive)
    } else {
        Value::unknown(Type::Bool)
    })
}

fn without_ephemeral(value: &Value) -> Value {
    if value.marks.ephemeral {
        let blank = if value.is_known() { Value::null(value.ty()) } else { Value::unknown(value.ty()) };
        return blank.with_marks(Marks { ephemeral: false, ..value.marks });
    }
    if value.deep_marks().ephemeral { value.map_children(without_ephemeral) } else { value.clone() }
}
