//! A block named `_` holds arguments whose names Terraform would take for its own.

use planwalk_lang::{Block, Content, Diagnostic, repeated_argument};
use rustc_hash::FxHashSet;

pub const BLOCK: (&str, usize) = ("_", 0);

pub fn second_block(blocks: &[Block]) -> Option<Diagnostic> {
    let second = blocks.iter().filter(|block| &*block.kind == BLOCK.0).nth(1)?;
    Some(Diagnostic::error("Second _ block", "Only one can stand here.").at(second.header))
}

/// Moves what the block holds up into the body, from which Terraform's own arguments are gone by now.
pub fn unescape(body: &mut Content, block_labels: &dyn Fn(&str) -> Option<usize>) {
    body.errors.extend(second_block(&body.blocks));
    let escapes: Vec<_> = body.blocks.extract_if(.., |block| &*block.kind == BLOCK.0).collect();
    let Some(first) = escapes.first() else { return };
    let inner = first.body.content(block_labels);
    let outside: FxHashSet<_> = body.attributes.iter().map(|it| it.name.clone()).collect();
    for attribute in inner.attributes {
        if outside.contains(&attribute.name) {
            body.errors.push(repeated_argument(&attribute.name, attribute.name_span));
        } else {
            body.attributes.push(attribute);
        }
    }
    body.blocks.extend(inner.blocks);
    body.errors.extend(inner.errors);
}
