//! `provisioner` and `connection` blocks. They are checked and give references, and are never run.

use planwalk_lang::{Block, Diagnostic, Expr, Span, Traversal};

use super::escape;
use super::reader::Reader;

/// Each provisioner that Terraform has, with its required and its optional arguments.
const PROVISIONERS: [(&str, &str, &str); 3] = [
    ("file", "destination", "source content"),
    ("local-exec", "command", "interpreter working_dir environment quiet"),
    ("remote-exec", "", "inline script scripts"),
];

const CONNECTION_ARGUMENTS: &str = "host type user password port timeout script_path target_platform \
    private_key certificate host_key agent agent_identity proxy_scheme proxy_host proxy_port proxy_user_name \
    proxy_user_password bastion_host bastion_host_key bastion_port bastion_user bastion_password \
    bastion_private_key bastion_certificate https insecure cacert use_ntlm";

/// What is left to know of a block's provisioners once they are checked.
pub(super) struct Provisioners {
    /// Of those that run on create. Those that run on destroy may refer to nothing else.
    pub expressions: Vec<Expr>,
    /// The headers of those that run on create.
    pub on_create: Vec<Span>,
}

impl Provisioners {
    pub fn read(outer: &mut Reader) -> Self {
        let blocks = outer.blocks("provisioner");
        // A connection that no provisioner uses is not checked.
        let mut unchecked = Vec::new();
        let shared = only_connection(outer).map_or_else(Vec::new, |connection| {
            read_connection(&connection, if blocks.is_empty() { &mut unchecked } else { outer.errors })
        });
        let mut found = Self { expressions: shared.clone(), on_create: Vec::new() };
        for block in blocks {
            let (on_destroy, own) = read_provisioner(&block, outer.errors);
            if on_destroy {
                check_destroy_references(own.iter().chain(&shared), outer);
            } else {
                found.expressions.extend(own);
                found.on_create.push(block.header);
            }
        }
        found
    }
}

fn check_destroy_references<'a>(expressions: impl Iterator<Item = &'a Expr>, outer: &mut Reader) {
    for reference in expressions.flat_map(Expr::references).filter(|it| !outlives_configuration(it)) {
        let detail = "A provisioner that runs on destroy can use only self, count.index and each.key.";
        outer.error(reference.span, "Reference in a destroy provisioner", detail);
    }
}

/// Whether it runs on destroy, and its expressions.
fn read_provisioner(block: &Block, errors: &mut Vec<Diagnostic>) -> (bool, Vec<Expr>) {
    let mut reader = Reader::of_block(block, &[("connection", 0), escape::BLOCK], errors);
    let Some((_, required, optional)) = PROVISIONERS.iter().find(|(name, ..)| **name == *block.labels[0].0)
    else {
        reader.error(block.header, "Unknown provisioner", "Terraform has file, local-exec and remote-exec.");
        return (false, Vec::new());
    };
    let on_destroy = keyword(&mut reader, "when", ["create", "destroy"]) == Some("destroy");
    keyword(&mut reader, "on_failure", ["continue", "fail"]);
    let mut expressions =
        only_connection(&mut reader).map_or_else(Vec::new, |it| read_connection(&it, reader.errors));
    reader.unescape();
    expressions.extend(required.split_whitespace().filter_map(|name| reader.required(name)));
    expressions.extend(optional.split_whitespace().filter_map(|name| reader.expr(name)));
    reader.finish();
    (on_destroy, expressions)
}

fn only_connection(outer: &mut Reader) -> Option<Block> {
    let mut blocks = outer.blocks("connection").into_iter();
    let first = blocks.next();
    if let Some(second) = blocks.next() {
        outer.error(second.header, "Second connection block", "Only one can stand here.");
    }
    first
}

fn read_connection(block: &Block, errors: &mut Vec<Diagnostic>) -> Vec<Expr> {
    let mut reader = Reader::of_block(block, &[], errors);
    let expressions = CONNECTION_ARGUMENTS.split_whitespace().filter_map(|name| reader.expr(name)).collect();
    reader.finish();
    expressions
}

fn outlives_configuration(reference: &Traversal) -> bool {
    match &*reference.root {
        "self" | "count" | "path" | "terraform" => true,
        "each" => reference.steps.first().is_some_and(|(step, _)| step.name() == Some("key")),
        _ => false,
    }
}

fn keyword(reader: &mut Reader, name: &'static str, choices: [&'static str; 2]) -> Option<&'static str> {
    let expr = reader.expr(name)?;
    let word = reader.reference(&expr)?.to_string();
    let found = choices.into_iter().find(|choice| *choice == word);
    if found.is_none() {
        reader.error(expr.span(), "Unknown keyword", format!("{name} is {} or {}.", choices[0], choices[1]));
    }
    found
}
