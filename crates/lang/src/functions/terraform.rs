//! The functions of the built-in provider, which write and read HCL.

use super::encoding::unknown_encoding;
use super::prelude::*;
use super::string::character_count;
use crate::{FileId, is_identifier, parse_file, quoted};

const VALUE: &[Parameter] = &[any("value").unknown().untyped()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("provider::terraform::decode_tfvars", &[string("text")], Shape::Any, decode_tfvars)
        .or_null()
        .gives("An object of the values in the text of a .tfvars file."),
    Function::new("provider::terraform::encode_expr", VALUE, Shape::String, encode_expr)
        .or_null()
        .gives("The value as HCL."),
    Function::new("provider::terraform::encode_tfvars", VALUE, Shape::String, encode_tfvars)
        .or_null()
        .gives("The object as the text of a .tfvars file."),
];

fn decode_tfvars(args: &mut Arguments) -> Answer {
    args.budget().spend(args.str(0).len())?;
    let invalid =
        |summary: &str| Error::Argument(0, format!("it is no .tfvars file ({})", summary.to_lowercase()));
    let content =
        parse_file(FileId(0), args.str(0)).map_err(|errors| invalid(&errors[0].summary))?.content(|_| None);
    if !content.blocks.is_empty() {
        return Err(invalid("it has a block"));
    }
    let field = |attribute: crate::Attribute| {
        let value = crate::eval::evaluate_constant_within(&attribute.expr, args.budget());
        Ok((attribute.name, value.map_err(|error| invalid(&error.summary))?))
    };
    Ok(Value::object(content.attributes.into_iter().map(field).collect::<Result<_, Error>>()?))
}

fn encode_expr(args: &mut Arguments) -> Answer {
    args.budget().spend_bytes(args[0].size().saturating_mul(args[0].depth()))?;
    if args.are_wholly_known() {
        return text(expression(&args[0], ""));
    }
    Ok(unknown_encoding(&args[0]))
}

fn encode_tfvars(args: &mut Arguments) -> Answer {
    args.budget().spend_bytes(args[0].size().saturating_mul(args[0].depth()))?;
    match args[0].fields() {
        _ if !args.are_wholly_known() => Ok(Value::unknown_not_null(Type::String)),
        Some(fields) if fields.keys().all(|name| is_identifier(name)) => text(assignments(fields, "")),
        Some(_) => Err(Error::argument(0, "each key must be a name that a variable can have")),
        None => Err(Error::kind(args, 0, "an object")),
    }
}

/// As `terraform fmt` lays it out.
fn expression(value: &Value, indent: &str) -> String {
    match (value.items(), value.fields()) {
        (Some(items), _) => {
            let mut texts: Vec<_> = items.iter().map(|item| expression(item, indent)).collect();
            // A line that closes one object and opens the next stays indented.
            for index in 1..texts.len() {
                if let Some(line) = texts[index - 1].rfind('\n').filter(|_| texts[index].contains('\n')) {
                    texts[index - 1].insert_str(line + 1, "  ");
                }
            }
            format!("[{}]", texts.join(", "))
        }
        (_, Some(fields)) if !fields.is_empty() => {
            format!("{{\n{}{indent}}}", assignments(fields, &format!("{indent}  ")))
        }
        _ => value.to_string(),
    }
}

/// The `=` of neighbouring one-line values stand under each other.
fn assignments(fields: &Fields, indent: &str) -> String {
    let key = |key: &Str| if is_identifier(key) { key.to_string() } else { quoted(key) };
    let lines: Vec<_> = fields.iter().map(|(name, value)| (key(name), expression(value, indent))).collect();
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| !a.1.contains('\n') && !b.1.contains('\n')) {
        let width = run.iter().map(|(key, _)| character_count(key)).max().unwrap_or(0);
        for (key, value) in run {
            text += &format!("{indent}{key}{} = {value}\n", " ".repeat(width - character_count(key)));
        }
    }
    text
}
