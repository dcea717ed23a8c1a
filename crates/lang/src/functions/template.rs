//! `templatefile` and `templatestring`.

use super::files::read_text;
use super::prelude::*;
use crate::eval::Rendering;
use crate::{Diagnostic, Expr, is_identifier, syntax};

const FROM_FILE: &[Parameter] = &[string("path").unknown(), any("variables").marked().unknown()];
const FROM_STRING: &[Parameter] = &[any("template").unknown().untyped(), any("variables").unknown()];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("templatefile", FROM_FILE, Shape::Any, templatefile)
        .or_null()
        .cheap()
        .gives("The template in a file, rendered with variables."),
    Function::new("templatestring", FROM_STRING, Shape::String, templatestring)
        .cheap()
        .gives("The template in a string from elsewhere, rendered with variables."),
];

fn templatefile(args: &mut Arguments) -> Answer {
    let marks = args[1].deep_marks();
    args.is_sensitive |= marks.sensitive;
    if !args.iter().all(Value::is_known) {
        return Ok(Value::unknown(Type::Any).with_marks(marks));
    }
    Ok(render(args, &read_text(args)?, Rendering::File)?.with_marks(marks))
}

fn templatestring(args: &mut Arguments) -> Answer {
    match &args.values[0].kind {
        Kind::String(text) if args[1].is_known() => {
            Ok(render(args, text, Rendering::String)?.convert(&Type::String)?)
        }
        Kind::String(_) | Kind::Unknown(_) => Ok(Value::unknown(Type::String)),
        _ => Err(Error::kind(args, 0, "a string")),
    }
}

fn render(args: &mut Arguments, text: &Str, rendering: Rendering) -> Answer {
    let template = parsed(args, text).map_err(|error| in_template(args, text, &error))?;
    let variables = args[1].fields().ok_or_else(|| Error::kind(args, 1, "a map or an object"))?.clone();
    args.budget().spend_elements(variables.len())?;
    if !variables.keys().all(|name| is_identifier(name)) {
        return Err(Error::argument(1, "each key must be a name that starts with a letter"));
    }
    if let Some(name) = template.needs().roots().iter().find(|name| variables.get(name).is_none()) {
        return Err(Error::Argument(1, format!("the template uses \"{name}\", which it lacks")));
    }
    match args.evaluator.render(&template, &variables, rendering) {
        Ok(result) if result.is_null() => Err("the template gives null".into()),
        result => result.map_err(|failure| in_template(args, text, &failure.error)),
    }
}

fn parsed(args: &Arguments, text: &Str) -> Result<Expr, Diagnostic> {
    args.budget().spend_reading(text.len())?;
    let templates = &args.budget().compiled.templates;
    if let Some(template) = templates.borrow().get(text) {
        return Ok(template.clone());
    }
    args.budget().spend(text.len())?;
    let template = syntax::parse_template(text).map_err(|mut errors| errors.remove(0))?;
    templates.borrow_mut().insert(text.clone(), template.clone());
    Ok(template)
}

/// Moves an error to the call. The text or its variables may be secret, and then so is the message.
fn in_template(args: &Arguments, text: &str, error: &Diagnostic) -> Error {
    let before = error.span.and_then(|span| text.get(..span.range().start)).unwrap_or_default();
    let error = if args.is_sensitive { error.clone().concealed() } else { error.clone() };
    let detail = format!("On line {} of the template: {}", before.matches('\n').count() + 1, error.detail);
    Diagnostic { detail, ..error }.at(args.span).into()
}
