//! A data source in a `check` block is read after every create and update.

use planwalk_lang::Diagnostic;

use crate::address::Mode;
use crate::order::draft::Draft;
use crate::order::{Node, Rule, Source};

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let config = &draft.plan.config;
    let in_check = |item| config.resource(item).is_some_and(|resource| resource.check.is_some());
    let (checks, others): (Vec<_>, Vec<_>) =
        draft.members().into_iter().partition(|(_, item, _)| in_check(*item));
    let source = |item| Source::Config(config.item(item).kind.span());
    let Some((_, first, _)) = checks.first() else { return Ok(()) };
    let junction = draft.graph.add_node(Node::Checks);
    others
        .iter()
        .filter(|(.., change)| change.address.mode() == Mode::Managed)
        .for_each(|(node, ..)| draft.wait(*node, junction, Rule::CheckLast, source(*first)));
    checks.iter().for_each(|(node, item, _)| draft.wait(junction, *node, Rule::CheckLast, source(*item)));
    Ok(())
}
