//! `templatefile` and `templatestring`.

use super::files::read_text;
use super::prelude::*;
use crate::limits::MAX_TEMPLATE_DEPTH;
use crate::{Diagnostic, Expr, is_identifier, syntax};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "templatefile",
        &[string("path").unknown(), any("variables").marked().unknown()],
        Shape::Any,
        templatefile,
    )
    .or_null()
    .gives("The template in a file, rendered with variables."),
    Function::new(
        "templatestring",
        &[any("template").unknown().untyped(), any("variables").unknown()],
        Shape::String,
        templatestring,
    )
    .gives("The template in a string from elsewhere, rendered with variables."),
];

fn templatefile(args: &mut Arguments) -> Answer {
    let marks = args[1].deep_marks();
    args.is_sensitive |= marks.sensitive;
    Ok(if args.iter().all(Value::is_known) {
        render(args, read_text(args)?)?
    } else {
        Value::unknown(Type::Any)
    }
    .with_marks(marks))
}

fn templatestring(args: &mut Arguments) -> Answer {
    let result = match &args[0].kind {
        Kind::String(template) if args[1].is_known() => render(args, template.clone())?,
        Kind::String(_) | Kind::Unknown(_) => return Ok(Value::unknown(Type::String)),
        _ => return Err(Error::kind(args, 0, "a string")),
    };
    Ok(result.convert(&Type::String)?)
}

fn render(args: &Arguments, text: Str) -> Answer {
    if args.evaluator.template_depth == MAX_TEMPLATE_DEPTH {
        let detail = format!("Templates can render each other up to {MAX_TEMPLATE_DEPTH} deep.");
        // No refusal: a template that calls itself under an `if` gets here in the arm that is not chosen.
        return Err(Diagnostic::error("Templates nested too deeply", detail).into());
    }
    let template = parsed(args, text)?;
    let variables = args[1].fields().ok_or_else(|| Error::kind(args, 1, "a map or an object"))?;
    if !variables.keys().all(|name| is_identifier(name)) {
        return Err(Error::argument(1, "each key must be a name that starts with a letter"));
    }
    if let Some(name) = template.needs().roots().iter().find(|name| variables.get(name).is_none()) {
        return Err(Error::Argument(1, format!("the template uses \"{name}\", which it lacks")));
    }
    let result = args
        .evaluator
        .render(&template, variables.as_slice().to_vec())
        .map_err(|failure| in_template(args, &failure.error))?;
    if result.is_null() { Err("the template gives null".into()) } else { Ok(result) }
}

fn parsed(args: &Arguments, text: Str) -> Result<Expr, Error> {
    let (templates, key) = (&args.budget().compiled.templates, (text, args.span));
    if let Some(template) = templates.borrow().get(&key) {
        return Ok(template.clone());
    }
    args.budget().spend(key.0.len())?;
    let text = crate::value::normalized(key.0.trim_start_matches('\u{feff}').into());
    let template =
        syntax::parse_template(&text, args.span).map_err(|errors| in_template(args, &errors[0]))?;
    templates.borrow_mut().insert(key, template.clone());
    Ok(template)
}

/// The marks were taken off the variables, so a message from inside could quote a secret.
fn in_template(args: &Arguments, error: &Diagnostic) -> Error {
    let detail = match error.detail.as_str() {
        _ if args.is_sensitive => {
            "The template fails. The reason is hidden, since it may show a sensitive value.".into()
        }
        detail if args.evaluator.template_depth > 0 => detail.into(),
        detail => format!("In the template: {detail}"),
    };
    Diagnostic { detail, ..error.clone() }.at(args.span).into()
}
