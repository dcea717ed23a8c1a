//! Values as YAML.

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};

use crate::functions::prelude::*;

pub(in crate::functions) fn encode(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        return Ok(Value::unknown(Type::String));
    }
    args.budget().spend(args[0].size().saturating_mul(1 + args[0].depth() / 8) / 4)?;
    let mut bytes = Vec::new();
    let mut emitter = Emitter::new();
    emitter.set_output_string(&mut bytes);
    emitter.set_unicode(true);
    write_document(&mut emitter, &args[0]).map_err(|error| error.to_string())?;
    drop(emitter);
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    // Older libyaml, as in Terraform, marks the end of a document that is one plain scalar, and of no other.
    if let Some(unmarked) = text.strip_suffix("\n...\n") {
        text.truncate(unmarked.len() + 1);
    }
    if matches!(args[0].kind, Kind::Null(_) | Kind::Bool(_) | Kind::Number(_)) {
        text += "...\n";
    }
    Ok(Value::string(text))
}

fn write_document(emitter: &mut Emitter, value: &Value) -> libyaml_safer::Result<()> {
    emitter.emit(Event::stream_start(Encoding::Utf8))?;
    emitter.emit(Event::document_start(None, &[], true))?;
    write(emitter, value)?;
    emitter.emit(Event::document_end(true))?;
    emitter.emit(Event::stream_end())
}

fn write(emitter: &mut Emitter, value: &Value) -> libyaml_safer::Result<()> {
    let scalar = |text: &str, style| Event::scalar(None, None, text, true, true, style);
    let string = |text: &str| {
        scalar(text, if text.contains('\n') { ScalarStyle::Literal } else { ScalarStyle::DoubleQuoted })
    };
    let last = match &value.kind {
        Kind::String(text) => string(text),
        Kind::Number(number) if number.is_infinite() => {
            scalar(if number.has_minus() { "-.Inf" } else { "+.Inf" }, ScalarStyle::Plain)
        }
        Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
            emitter.emit(Event::sequence_start(None, None, true, SequenceStyle::Block))?;
            items.iter().try_for_each(|item| write(emitter, item))?;
            Event::sequence_end()
        }
        Kind::Map(_, fields) | Kind::Object(fields) => {
            emitter.emit(Event::mapping_start(None, None, true, MappingStyle::Block))?;
            for (key, field) in fields.iter() {
                emitter.emit(string(key))?;
                write(emitter, field)?;
            }
            Event::mapping_end()
        }
        _ => scalar(&value.to_string(), ScalarStyle::Plain),
    };
    emitter.emit(last)
}
