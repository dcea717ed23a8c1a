//! The references in a body whose schema is not known yet.

use planwalk_lang::{Block, Content, Str, Traversal};

use crate::config::dynamic;

/// Every reference at any depth, but for those to the iterators of `dynamic` blocks.
pub(super) fn references(content: &Content) -> Vec<Traversal> {
    let own = content.attributes.iter().flat_map(|attribute| attribute.expr.references());
    own.chain(content.blocks.iter().flat_map(block_references)).collect()
}

fn block_references(block: &Block) -> Vec<Traversal> {
    let Some(label) = dynamic::made_type(block) else {
        return references(&block.body.content(dynamic::labels));
    };
    let mut content = dynamic::parts(block);
    let iterator: Option<Str> = content.take("iterator").and_then(|expr| expr.as_keyword());
    let mut found = content.take("for_each").map(|expr| expr.references()).unwrap_or_default();
    found
        .extend(references(&content).into_iter().filter(|it| it.root != *iterator.as_ref().unwrap_or(label)));
    found
}
