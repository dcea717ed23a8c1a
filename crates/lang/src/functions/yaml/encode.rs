//! Values as YAML.

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};

use crate::functions::prelude::*;

/// Older libyaml, as in Terraform, escapes emoji and all else past U+FFFF. To get the same styles and line
/// breaks, the emitter is given this in their place, which it escapes to the same width.
const STAND_IN: &str = "\u{fffe}\u{1}";
const ESCAPED_STAND_IN: &str = "\\uFFFE\\x01";

pub(in crate::functions) fn encode(args: &mut Arguments) -> Answer {
    if !args.are_wholly_known() {
        return Ok(Value::unknown(Type::String));
    }
    args.budget().spend(args[0].size().saturating_mul(1 + args[0].depth() / 8) / 4)?;
    let (mut bytes, mut astral) = (Vec::new(), Vec::new());
    let mut emitter = Emitter::new();
    emitter.set_output_string(&mut bytes);
    emitter.set_unicode(true);
    write_document(&mut emitter, &args[0], &mut astral).map_err(|error| error.to_string())?;
    drop(emitter);
    let escapes =
        astral.iter().map(|&c| format!("\\U{:08X}", u32::from(c))).chain(std::iter::repeat(String::new()));
    let mut text: String = String::from_utf8_lossy(&bytes)
        .split(ESCAPED_STAND_IN)
        .zip(escapes)
        .map(|(part, escape)| part.to_owned() + &escape)
        .collect();
    // Terraform marks the end of a document that is one plain scalar, and of no other.
    if let Some(unmarked) = text.strip_suffix("\n...\n") {
        text.truncate(unmarked.len() + 1);
    }
    if matches!(args[0].kind, Kind::Null(_) | Kind::Bool(_) | Kind::Number(_)) {
        text += "...\n";
    }
    Ok(Value::string(text))
}

fn write_document(emitter: &mut Emitter, value: &Value, astral: &mut Vec<char>) -> libyaml_safer::Result<()> {
    emitter.emit(Event::stream_start(Encoding::Utf8))?;
    emitter.emit(Event::document_start(None, &[], true))?;
    write(emitter, value, astral)?;
    emitter.emit(Event::document_end(true))?;
    emitter.emit(Event::stream_end())
}

fn write(emitter: &mut Emitter, value: &Value, astral: &mut Vec<char>) -> libyaml_safer::Result<()> {
    let scalar = |text: &str, style| Event::scalar(None, None, text, true, true, style);
    let string = |text: &str, astral: &mut Vec<char>| {
        let is_astral = |c: char| c > '\u{ffff}';
        astral.extend(text.chars().filter(|c| is_astral(*c)));
        scalar(
            &text.replace(is_astral, STAND_IN),
            if text.contains('\n') { ScalarStyle::Literal } else { ScalarStyle::DoubleQuoted },
        )
    };
    let last = match &value.kind {
        Kind::String(text) => string(text, astral),
        Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
            emitter.emit(Event::sequence_start(None, None, true, SequenceStyle::Block))?;
            items.iter().try_for_each(|item| write(emitter, item, astral))?;
            Event::sequence_end()
        }
        Kind::Map(_, fields) | Kind::Object(fields) => {
            emitter.emit(Event::mapping_start(None, None, true, MappingStyle::Block))?;
            for (key, field) in fields.iter() {
                emitter.emit(string(key, astral))?;
                write(emitter, field, astral)?;
            }
            Event::mapping_end()
        }
        _ => scalar(&value.to_string(), ScalarStyle::Plain),
    };
    emitter.emit(last)
}
