//! How a `dynamic` block is told from others, and which type it makes.

use planwalk_lang::{Block, Content, Str};

/// In JSON, these are the only blocks that can be told from arguments without a schema.
pub(crate) fn labels(name: &str) -> Option<usize> {
    (name == "dynamic").then_some(1)
}

/// The type of the blocks that it makes, if it is a `dynamic` block.
pub(crate) fn made_type(block: &Block) -> Option<&Str> {
    block.labels.first().filter(|_| labels(&block.kind).is_some()).map(|(label, _)| label)
}

/// A `dynamic` block counts as the type that it makes.
pub(crate) fn produced_type(block: &Block) -> &Str {
    made_type(block).unwrap_or(&block.kind)
}

/// The block itself or, of a `dynamic` one, its `content` blocks.
pub(crate) fn produced_blocks(block: &Block) -> Vec<Block> {
    if made_type(block).is_some() { parts(block).blocks } else { vec![block.clone()] }
}

/// Its own arguments, and its `content` blocks.
pub(crate) fn parts(block: &Block) -> Content {
    block.body.content(|name| (name == "content").then_some(0))
}
