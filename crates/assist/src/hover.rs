//! What the word under the pointer means. Above all: does changing it force replacement?

use planwalk_core::provider::Schema;
use planwalk_lang::functions;

use crate::module::Module;
use crate::outline::{Node, Outline};
use crate::tokens::Kind;
use crate::{Cursor, Hover, describe, grammar, members, utf16_offset};

/// A title and a text.
type Note = (String, String);

pub fn hover(cursor: &Cursor) -> Option<Hover> {
    let (text, offset) = cursor.place().filter(|_| !cursor.holds_values())?;
    let (module, outline) = (Module::around(cursor), Outline::of(text));
    let (token, before) =
        outline.before(offset + 1).split_last().filter(|(token, _)| offset < token.end())?;
    let (blocks, item) = outline.locate(token.start);
    let item = item?;
    let (title, note) = if item.name.start == token.start {
        about_name(&module, &blocks, token.text)?
    } else if item.labels.first().is_some_and(|label| label.start == token.start) {
        about_label(&module, &blocks, item)?
    } else if token.kind != Kind::Word {
        return None;
    } else if text[token.end()..].starts_with('(') {
        functions::find(token.text).map(|function| (function.signature(), function.summary.into()))?
    } else {
        let path = members::path_before(before)?;
        let mut known = members::members(&module, &blocks, &path).into_iter();
        let member = known.find(|member| member.label == token.text && !member.detail.is_empty())?;
        (format!("{}.{}", path.join("."), member.label), member.detail)
    };
    Some(Hover {
        from: utf16_offset(text, token.start),
        to: utf16_offset(text, token.end()),
        title,
        text: note,
    })
}

fn about_name(module: &Module, blocks: &[&Node], name: &str) -> Option<Note> {
    let own = grammar::words(blocks).into_iter().chain([grammar::DYNAMIC]).find(|word| word.0 == name);
    match (own, blocks) {
        (Some((_, _, meaning)), _) => Some((name.into(), meaning.into())),
        (_, [call]) if call.kind() == "module" => {
            let description = module.called(call.label(0))?.named("variable", &[name])?.description();
            (!description.is_empty()).then(|| (name.into(), description))
        }
        _ => about_part(&*module.schema(blocks)?, name, blocks[0].kind() == "resource"),
    }
}

fn about_label(module: &Module, blocks: &[&Node], item: &Node) -> Option<Note> {
    let name = item.label(0);
    match item.kind() {
        "dynamic" => about_part(&*module.schema(blocks)?, name, blocks[0].kind() == "resource"),
        "resource" => {
            let text = match module.resource_type("resource", name) {
                Some(known) => describe::replacing(&known.schema)
                    .unwrap_or("None of its own arguments is known to force replacement.".into()),
                None => {
                    "The catalogue lacks this type. Where a change may force replacement, planwalk will ask."
                        .into()
                }
            };
            Some((name.into(), text))
        }
        _ => None,
    }
}

/// Nothing replaces a data source, so there the type is all to say.
fn about_part(schema: &Schema, name: &str, is_managed: bool) -> Option<Note> {
    let (kind, change, default) = match schema.attributes.get(name) {
        Some(it) => {
            (describe::attribute(it), it.is_settable().then(|| describe::change(it)), it.default.as_ref())
        }
        None => {
            schema.blocks.get(name).map(|it| (describe::block(it), Some(describe::block_change(it)), None))?
        }
    };
    let sentences = change
        .filter(|_| is_managed)
        .into_iter()
        .chain(default.map(|value| format!("The default is {value}.")));
    Some((format!("{name}: {kind}"), sentences.collect::<Vec<_>>().join(" ")))
}
