//! `provisioner` and `connection` blocks. They are checked and give references, and are never run.

use planwalk_lang::{Block, Diagnostic, Traversal};

use super::reader::Reader;

/// Each provisioner that Terraform has, with its required and its optional arguments.
const PROVISIONERS: [(&str, &[&str], &[&str]); 3] = [
    ("file", &["destination"], &["source", "content"]),
    ("local-exec", &["command"], &["interpreter", "working_dir", "environment", "quiet"]),
    ("remote-exec", &[], &["inline", "script", "scripts"]),
];

/// What the provisioners that run on create refer to. Those that run on destroy may refer to nothing else.
pub(super) fn provisioner_references(outer: &mut Reader) -> Vec<Traversal> {
    let shared = connection_references(outer);
    let mut found = shared.clone();
    for block in outer.blocks("provisioner") {
        let (on_destroy, own) = read(&block, outer.errors);
        if !on_destroy {
            found.extend(own);
            continue;
        }
        for reference in own.iter().chain(&shared).filter(|it| !outlives_configuration(it)) {
            let detail = "A provisioner that runs on destroy can use only self, count.index and each.key.";
            outer.error(reference.span, "Reference in a destroy provisioner", detail);
        }
    }
    found
}

/// Whether it runs on destroy, and its references.
fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> (bool, Vec<Traversal>) {
    let mut reader = Reader::of_block(block, &[("connection", 0)], errors);
    let Some((_, required, optional)) = PROVISIONERS.iter().find(|(name, ..)| **name == *block.labels[0].0)
    else {
        reader.error(block.header, "Unknown provisioner", "Terraform has file, local-exec and remote-exec.");
        return (false, Vec::new());
    };
    let on_destroy = keyword(&mut reader, "when", ["create", "destroy"]) == Some("destroy");
    keyword(&mut reader, "on_failure", ["continue", "fail"]);
    let mut references = connection_references(&mut reader);
    references
        .extend(required.iter().filter_map(|name| reader.required(name)).flat_map(|expr| expr.references()));
    references
        .extend(optional.iter().filter_map(|name| reader.expr(name)).flat_map(|expr| expr.references()));
    reader.finish();
    (on_destroy, references)
}

fn connection_references(reader: &mut Reader) -> Vec<Traversal> {
    let blocks = reader.blocks("connection");
    let attributes = blocks.iter().flat_map(|block| block.body.content(|_| None).attributes);
    attributes.flat_map(|attribute| attribute.expr.references()).collect()
}

fn outlives_configuration(reference: &Traversal) -> bool {
    match &*reference.root {
        "self" | "count" | "path" | "terraform" => true,
        "each" => reference.steps.first().is_some_and(|(step, _)| step.name() == Some("key")),
        _ => false,
    }
}

fn keyword(reader: &mut Reader, name: &str, choices: [&'static str; 2]) -> Option<&'static str> {
    let expr = reader.expr(name)?;
    let word = reader.reference(&expr)?.root;
    let found = choices.into_iter().find(|choice| **choice == *word);
    if found.is_none() {
        reader.error(expr.span(), "Unknown keyword", format!("{name} is {} or {}.", choices[0], choices[1]));
    }
    found
}
