//! What can be typed at the cursor.

use planwalk_catalog::PROVIDERS;
use planwalk_core::config::{ProviderName, resource_mode};
use planwalk_core::provider::{Schema, built_in_type_names};
use planwalk_lang::{Sort, Str, functions};

use crate::grammar::{self, ARGUMENT, BLOCK, Word};
use crate::module::{Declared, Module};
use crate::outline::{Node, Outline};
use crate::tokens::{Kind, Token, is_in_word};
use crate::{Completions, Cursor, Item, describe, members, utf16_offset};

/// More than anyone scrolls through. Typing narrows the list.
const MAX_ITEMS: usize = 100;

/// Unless the user `asked`, there is a list only while a word is unfinished, so that Enter still ends a line.
pub fn complete(cursor: &Cursor, asked: bool) -> Option<Completions> {
    let (text, offset) = cursor.place()?;
    let from = text[..offset].trim_end_matches(is_in_word).len();
    let from = offset - text[from..offset].trim_start_matches('-').len();
    let typed = &text[from..offset];
    if typed.starts_with(|c: char| c.is_ascii_digit())
        || (typed.is_empty() && !asked && !text[..from].ends_with('.'))
    {
        return None;
    }
    let mut items = candidates(cursor, &Outline::of(text), from, typed)?;
    if !asked && items.iter().any(|item| item.label == typed) {
        return None;
    }
    let mut ranked: [Vec<Item>; 3] = Default::default();
    for item in items.drain(..) {
        if let Some(rank) = rank(&item.label, typed).filter(|rank| ranked[*rank].len() < MAX_ITEMS)
            && !ranked[rank].iter().any(|earlier| earlier.label == item.label)
        {
            ranked[rank].push(item);
        }
    }
    items.extend(ranked.into_iter().flatten().take(MAX_ITEMS));
    (!items.is_empty()).then(|| Completions { from: utf16_offset(text, from), items })
}

/// A match at the start is best, then one at the start of a later word, then the initials, as in `cbd`.
fn rank(label: &str, typed: &str) -> Option<usize> {
    let initials = || label.split('_').filter_map(|word| word.chars().next()).collect::<String>();
    if label.starts_with(typed) {
        Some(0)
    } else if label.match_indices(['_', '.', ':']).any(|(at, _)| label[at + 1..].starts_with(typed)) {
        Some(1)
    } else {
        (typed.len() > 2 && initials() == typed).then_some(2)
    }
}

fn candidates(cursor: &Cursor, outline: &Outline, from: usize, typed: &str) -> Option<Vec<Item>> {
    let module = Module::around(cursor);
    let (blocks, item) = outline.locate(from);
    let before = outline.before(from);
    let is_literal = before
        .last()
        .is_some_and(|token| matches!(token.kind, Kind::Text | Kind::Comment) && token.end() >= from);
    match item {
        Some(item) if item.labels.first().is_some_and(|label| label.start + 1 == from) => {
            first_labels(&module, &blocks, item.kind(), typed)
        }
        _ if is_literal => None,
        Some(item) if item.value.as_ref().is_some_and(|value| value.start <= from) => {
            (!cursor.holds_values()).then(|| in_value(&module, &blocks, item, outline, from))?
        }
        Some(item) if item.name.start != from => None,
        _ => {
            let siblings = blocks.last().map_or(&outline.items, |block| &block.children);
            let mut items = body_items(&module, &blocks);
            let is_set = |name: &str| {
                siblings.iter().any(|it| it.kind() == name && it.value.is_some() && it.name.start != from)
            };
            items.retain(|item| !is_set(&item.label));
            // Where the rest of the item is written already, only its name is wanted.
            if item.is_some_and(|item| item.value.is_some() || item.body.is_some() || !item.labels.is_empty())
            {
                items.iter_mut().for_each(|item| item.insert.clone_from(&item.label));
            }
            Some(items)
        }
    }
}

fn first_labels(module: &Module, blocks: &[&Node], kind: &str, typed: &str) -> Option<Vec<Item>> {
    if kind == "dynamic" {
        let schema = module.schema(blocks)?;
        let names =
            schema.blocks.keys().chain(schema.attributes.keys()).filter(|name| schema.block(name).is_some());
        return Some(names.map(|name| Item::word(&**name, "")).collect());
    }
    if kind == "provider" {
        return Some(PROVIDERS.iter().map(|name| Item::word(*name, "")).collect());
    }
    let mode = resource_mode(kind)?;
    let mut items: Vec<_> = built_in_type_names(mode).iter().map(|name| Item::word(*name, "")).collect();
    // A catalogue is fetched only for a provider that is named here, or that the module uses already.
    let in_use = module.blocks("resource").chain(module.blocks("provider")).map(|block| block.node.label(0));
    let mut providers: Vec<Str> =
        in_use.chain([typed]).map(|name| ProviderName::implied_by(name).local).collect();
    providers.extend(module.required_providers().map(|entry| entry.node.kind().into()));
    providers.order();
    providers.dedup();
    let unused = PROVIDERS.iter().filter(|name| !providers.contains(&Str::from(**name)));
    items.extend(unused.map(|name| Item::word(format!("{name}_"), format!("the types of {name}"))));
    let types =
        providers.iter().flat_map(|name| module.cursor.library.type_names(&module.provider(name), mode));
    items.extend(types.map(|name| Item::word(name, "")));
    Some(items)
}

/// What a line can start with.
fn body_items(module: &Module, blocks: &[&Node]) -> Vec<Item> {
    let input =
        |variable: Declared| Item::word(variable.node.label(0), variable.description()).followed_by(ARGUMENT);
    if module.cursor.holds_values() {
        return module.blocks("variable").map(input).collect();
    }
    let mut items = match blocks {
        [call] if call.kind() == "module" => module
            .called(call.label(0))
            .map(|called| called.blocks("variable").map(input).collect())
            .unwrap_or_default(),
        _ => module.schema(blocks).map(|schema| schema_items(&schema)).unwrap_or_default(),
    };
    items.extend(grammar::words(blocks).iter().map(word_item));
    items
}

fn word_item((name, tail, meaning): &Word) -> Item {
    Item::word(*name, meaning.split_inclusive(". ").next().unwrap_or_default().trim_end()).followed_by(tail)
}

/// The required ones first.
fn schema_items(schema: &Schema) -> Vec<Item> {
    let settable =
        schema.attributes.iter().filter(|(name, it)| it.is_settable() && (it.required || &***name != "id"));
    let attributes = settable.map(|(name, it)| {
        let detail = describe::attribute(it) + describe::replacement_note(it.on_change);
        let tail = if it.as_blocks.is_some() { BLOCK } else { ARGUMENT };
        (it.required, Item::word(&**name, detail).followed_by(tail))
    });
    let blocks = schema.blocks.iter().map(|(name, it)| {
        let detail = describe::block(it) + describe::replacement_note(it.on_change);
        (it.min_items > 0, Item::word(&**name, detail).followed_by(BLOCK))
    });
    let (required, optional): (Vec<_>, Vec<_>) =
        attributes.chain(blocks).partition(|(is_required, _)| *is_required);
    let dynamic = (!schema.blocks.is_empty()).then(|| word_item(&grammar::DYNAMIC));
    required.into_iter().chain(optional).map(|(_, item)| item).chain(dynamic).collect()
}

fn in_value(
    module: &Module,
    blocks: &[&Node],
    item: &Node,
    outline: &Outline,
    from: usize,
) -> Option<Vec<Item>> {
    let before = outline.before(from);
    let path = members::path_before(before)?;
    let value = &outline.before(item.value.as_ref()?.end)[outline.before(item.name.start).len()..];
    let owner = blocks.first();
    // A name is being made up: that of a loop's element, or a key.
    let typed_so_far = &value[..value.partition_point(|token| token.start < from)];
    if starts_loop_name(before) || (path.is_empty() && starts_key(typed_so_far)) {
        return None;
    }
    Some(match (owner.map(|block| block.kind()), item.kind()) {
        (Some("variable"), "type") => grammar::TYPES.iter().map(word_item).collect(),
        (Some("resource"), "ignore_changes") => members::exported(module, "resource", owner?.label(0), &path),
        _ if !path.is_empty() => members::members(module, blocks, &path),
        (_, "depends_on" | "replace_triggered_by")
        | (Some("moved" | "removed" | "import"), "from" | "to") => {
            let is_address = |item: &Item| {
                !matches!(
                    item.label.split('.').next(),
                    Some("var" | "local" | "path" | "terraform" | "each" | "count")
                )
            };
            members::roots(module, blocks).into_iter().filter(is_address).collect()
        }
        _ => {
            let words = loop_names(value)
                .into_iter()
                .chain(["true", "false", "null", "for", "in", "if"])
                .map(|name| Item::word(name, ""));
            let functions = functions::all().map(|it| {
                Item::word(it.name, it.signature()[it.name.len()..].to_owned()).followed_by("(#{})")
            });
            words.chain(members::roots(module, blocks)).chain(functions).collect()
        }
    })
}

fn starts_loop_name(tokens: &[Token]) -> bool {
    matches!(
        tokens,
        [.., Token { text: "for", .. }] | [.., Token { text: "for", .. }, _, Token { text: ",", .. }]
    )
}

/// Whether the next word is a key of an object that is written out.
fn starts_key(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let open = tokens.iter().rposition(|token| {
        depth += i32::from(token.kind == Kind::Close) - i32::from(token.kind == Kind::Open);
        depth < 0
    });
    let Some([brace, inside @ ..]) = open.map(|open| &tokens[open..]) else { return false };
    let is_loop =
        inside.iter().find(|token| token.kind != Kind::Newline).is_some_and(|first| first.text == "for");
    brace.text == "{"
        && !is_loop
        && inside.last().is_none_or(|last| last.text == "," || last.kind == Kind::Newline)
}

fn loop_names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let headers = tokens.split(|token| token.text == "for").skip(1);
    let names = headers.flat_map(|header| header.iter().take(3).take_while(|token| token.text != "in"));
    names.filter(|token| token.kind == Kind::Word).map(|token| token.text).collect()
}
