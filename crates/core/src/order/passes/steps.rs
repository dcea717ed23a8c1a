//! Adds a node for each step. One that writes stands between its block's two junctions.

use petgraph::graph::NodeIndex;
use planwalk_lang::Diagnostic;

use crate::Plan;
use crate::links::LinkKind;
use crate::order::draft::Draft;
use crate::order::{Node, Rule, Source, Step};
use crate::plan::{Action, Change, Verb};

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let plan = draft.plan;
    for id in plan.change_ids() {
        let change = plan.change(id);
        let resource = change.item.and_then(|item| plan.config.resource(item));
        if change.action == Action::NoOp
            && change.item.is_some_and(|item| plan.config.item(item).kind.conditions().next().is_some())
        {
            let node = draft.graph.add_node(Node::Unchanged(id));
            join_block(draft, node, change);
        }
        for &verb in change.action.verbs() {
            let cbd = match verb {
                Verb::Delete => is_cbd_delete(plan, change),
                Verb::Forget => false,
                _ => resource.is_some_and(|it| it.asks_for_cbd()),
            };
            let node = draft.graph.add_node(Node::Step(Step { verb, change: id, cbd }));
            match verb {
                Verb::Create | Verb::Update | Verb::Read => join_block(draft, node, change),
                Verb::Delete | Verb::Forget => wait_for_provider(draft, node, change),
            }
        }
    }
    Ok(())
}

fn is_cbd_delete(plan: &Plan, change: &Change) -> bool {
    let stored = || change.stored.as_ref().filter(|_| plan.rules.cbd_in_state);
    let remembered = || stored().is_some_and(|object| object.create_before_destroy);
    change.deposed.is_some()
        || change.action == Action::CreateThenDelete
        || (!change.action.is_replace() && remembered())
}

fn join_block(draft: &mut Draft, node: NodeIndex, change: &Change) {
    let Some(item) = change.item else { return };
    let source = Source::Config(draft.plan.config.item(item).kind.span());
    let done = *draft.done.entry(item).or_insert_with(|| draft.graph.add_node(Node::Done(item)));
    // OpenTofu's steps inside modules get junctions of their own, in a later pass.
    let is_apart = draft.plan.rules.opentofu && !change.address.module().is_root();
    draft.wait(item, if is_apart { done } else { node }, Rule::Member, source);
    draft.wait(node, done, Rule::Member, source);
}

fn wait_for_provider(draft: &mut Draft, node: NodeIndex, change: &Change) {
    let config = &draft.plan.config;
    if let Some(Some(provider)) = config.find_provider(&change.provider) {
        draft.wait(
            provider,
            node,
            Rule::Link(LinkKind::Provider),
            Source::Config(config.item(provider).kind.span()),
        );
    }
}
