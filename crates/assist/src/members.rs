//! What can follow a dot in a reference.

use planwalk_lang::{Sort, Type, TypeConstraint};

use crate::module::{Declared, Module};
use crate::outline::Node;
use crate::tokens::{Kind, Token};
use crate::{Item, describe};

/// The names of the reference that `tokens` end in, before a last dot. Indexes and splats are left out.
pub fn path_before<'a>(mut tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    while let [rest @ .., Token { text: ".", .. }] = tokens {
        tokens = rest;
        while tokens.last()?.text == "]" {
            let mut depth = 0;
            let open = tokens.iter().rposition(|token| {
                depth += i32::from(token.text == "]") - i32::from(token.text == "[");
                depth == 0
            })?;
            tokens = &tokens[..open];
        }
        match tokens.split_off_last()? {
            token if token.text == "*" || token.text.starts_with(|c: char| c.is_ascii_digit()) => {
                tokens.last().filter(|dot| dot.text == ".")?;
            }
            token if token.kind == Kind::Word => names.insert(0, token.text),
            _ => return None,
        }
    }
    Some(names)
}

/// Whole references, such as `var.name`, that can start an expression inside `blocks`.
pub fn roots(module: &Module, blocks: &[&Node]) -> Vec<Item> {
    let iterators = blocks.iter().filter(|block| block.kind() == "dynamic").map(|block| block.label(0));
    let mut paths: Vec<Vec<&str>> = iterators
        .chain(["each", "count", "var", "local", "module", "path", "terraform"])
        .map(|root| vec![root])
        .collect();
    paths.extend(module.blocks("resource").map(|block| vec![block.node.label(0)]));
    paths.extend(module.blocks("data").map(|block| vec!["data", block.node.label(0)]));
    paths.order();
    paths.dedup();
    let whole = |path: &Vec<&str>| {
        let prefix = path.join(".");
        members(module, blocks, path)
            .into_iter()
            .map(move |item| Item::word(format!("{prefix}.{}", item.label), item.detail))
    };
    paths.iter().flat_map(whole).collect()
}

pub fn members(module: &Module, blocks: &[&Node], path: &[&str]) -> Vec<Item> {
    let words = |words: &[&str]| words.iter().map(|word| Item::word(*word, "")).collect();
    let repeats_by = |name| blocks.first().is_some_and(|block| block.child(name).is_some());
    let names = |kind| module.blocks(kind).map(described).collect();
    match *path {
        ["var"] => names("variable"),
        ["var", name, ref rest @ ..] => {
            let constraint = module
                .named("variable", &[name])
                .and_then(|variable| TypeConstraint::parse(&variable.argument("type")?).ok());
            constraint.map(|constraint| attributes_of(constraint.ty(), rest)).unwrap_or_default()
        }
        ["local"] => module
            .blocks("locals")
            .flat_map(Declared::children)
            .map(|local| Item::word(local.node.kind(), ""))
            .collect(),
        ["module"] => names("module"),
        ["module", name] => module
            .called(name)
            .map(|called| called.blocks("output").map(described).collect())
            .unwrap_or_default(),
        ["each"] if repeats_by("for_each") => words(&["key", "value"]),
        ["count"] if repeats_by("count") => words(&["index"]),
        ["path"] => words(&["module", "root", "cwd"]),
        ["terraform"] => words(&["workspace"]),
        [name] if blocks.iter().any(|block| block.kind() == "dynamic" && block.label(0) == name) => {
            words(&["key", "value"])
        }
        ["self", ref rest @ ..] => blocks
            .first()
            .map(|block| exported(module, block.kind(), block.label(0), rest))
            .unwrap_or_default(),
        ["data"] => module.blocks("data").map(|block| Item::word(block.node.label(0), "")).collect(),
        ["data", ref rest @ ..] => of_resources(module, blocks, "data", rest),
        _ => of_resources(module, blocks, "resource", path),
    }
}

fn described(block: Declared) -> Item {
    Item::word(block.node.label(0), block.description())
}

fn of_resources(module: &Module, blocks: &[&Node], kind: &str, path: &[&str]) -> Vec<Item> {
    match *path {
        [type_name] => {
            // A block cannot refer to itself.
            let own = blocks
                .first()
                .filter(|own| own.kind() == kind && own.label(0) == type_name)
                .map(|own| own.label(1));
            let alike = module.blocks(kind).filter(|block| block.node.label(0) == type_name);
            alike
                .map(|block| block.node.label(1))
                .filter(|name| Some(*name) != own)
                .map(|name| Item::word(name, ""))
                .collect()
        }
        [type_name, name, ref rest @ ..] if module.named(kind, &[type_name, name]).is_some() => {
            exported(module, kind, type_name, rest)
        }
        _ => Vec::new(),
    }
}

pub fn exported(module: &Module, kind: &str, type_name: &str, path: &[&str]) -> Vec<Item> {
    module
        .resource_type(kind, type_name)
        .map(|known| attributes_of(&known.schema.ty, path))
        .unwrap_or_default()
}

/// The attributes of the object at `path`, passing through collections on the way.
fn attributes_of(ty: &Type, path: &[&str]) -> Vec<Item> {
    match (ty, path) {
        (Type::List(element) | Type::Set(element) | Type::Map(element), _) => attributes_of(element, path),
        (Type::Object(attributes), []) => {
            attributes.iter().map(|(name, ty)| Item::word(&**name, describe::type_name(ty))).collect()
        }
        (_, [name, rest @ ..]) => ty.attribute(name).map(|ty| attributes_of(ty, rest)).unwrap_or_default(),
        _ => Vec::new(),
    }
}
