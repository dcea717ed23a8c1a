//! The references in a body whose schema is not known yet.

use planwalk_lang::{Block, Content, Expr, Str, Traversal};

use super::Check;
use crate::config::dynamic;

/// Every reference at any depth, but for those to the iterators of `dynamic` blocks.
pub(super) fn references(content: &Content, check: Check) -> Vec<(Traversal, Check)> {
    let own = content.attributes.iter().flat_map(|attribute| of(&attribute.expr, check));
    own.chain(content.blocks.iter().flat_map(|block| block_references(block, check))).collect()
}

fn of(expr: &Expr, check: Check) -> impl Iterator<Item = (Traversal, Check)> + use<> {
    expr.references().into_iter().map(move |reference| (reference, check))
}

fn block_references(block: &Block, check: Check) -> Vec<(Traversal, Check)> {
    let Some(label) = dynamic::made_type(block) else {
        return references(&block.body.content(dynamic::labels), check);
    };
    let mut content = dynamic::parts(block);
    let iterator: Option<Str> = content.take("iterator").and_then(|expr| expr.as_keyword());
    let for_each = content.take("for_each");
    let inside = references(&content, for_each.as_ref().map_or(check, |expr| Check::OnceMade(expr.span())));
    let inside = inside.into_iter().filter(|(it, _)| it.root != *iterator.as_ref().unwrap_or(label));
    for_each.iter().flat_map(|expr| of(expr, Check::AtOnce)).chain(inside).collect()
}
