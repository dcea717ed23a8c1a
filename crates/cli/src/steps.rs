//! Finds what the user names in a plan, or says what comes closest.

use anyhow::{Error, Result, anyhow};
use petgraph::graph::NodeIndex;
use planwalk_core::address::{InstanceAddr, Pattern};
use planwalk_core::order::Step;
use planwalk_core::{Change, Plan};
use planwalk_lang::nearest;

/// How many steps a hint lists.
const MAX_LISTED: usize = 4;

/// By its exact id.
pub fn find_step(plan: &Plan, id: &str) -> Result<NodeIndex> {
    plan.find_step(id).ok_or_else(|| no_such_step(plan, id))
}

/// The change that a step belongs to, that `replace ADDRESS` means, or that is at a bare address.
pub fn find_change<'a>(plan: &'a Plan, text: &str) -> Result<&'a Change> {
    let step = plan.find_step(&with_delete(text)).and_then(|node| plan.order.step(node));
    let replaced = text.strip_prefix("replace ");
    let at_address = || {
        let address: InstanceAddr = replaced.unwrap_or(text).parse().ok()?;
        let change = plan.changes.iter().find(|change| change.address == address)?;
        (replaced.is_none() || change.action.is_replace()).then_some(change)
    };
    step.map(|step| plan.change(step.change)).or_else(at_address).ok_or_else(|| no_such_step(plan, text))
}

/// The same names, as long as they stand for one step.
pub fn find_only_step(plan: &Plan, text: &str) -> Result<NodeIndex> {
    if let Some(node) = plan.find_step(&with_delete(text)) {
        return Ok(node);
    }
    let change = find_change(plan, text)?;
    match steps_of(plan, change).collect::<Vec<_>>()[..] {
        [(node, _)] => Ok(node),
        [(_, first), (_, second)] => Err(anyhow!(
            "`{text}` is two steps. Name `{}` or `{}`.",
            plan.step_id(first),
            plan.step_id(second)
        )),
        _ => Err(anyhow!("`{}` has no step, so nothing orders it.", change.address)),
    }
}

fn steps_of(plan: &Plan, change: &Change) -> impl Iterator<Item = (NodeIndex, Step)> {
    plan.order.steps().filter(move |(_, step)| std::ptr::eq(plan.change(step.change), change))
}

/// Terraform's text says "destroy" for what its JSON calls "delete".
fn with_delete(text: &str) -> String {
    text.strip_prefix("destroy ").map_or_else(|| text.to_owned(), |address| format!("delete {address}"))
}

fn no_such_step(plan: &Plan, text: &str) -> Error {
    let verb = text.split_once(' ').filter(|(verb, _)| verb.chars().all(char::is_alphabetic));
    let typed = verb.map_or(text, |(_, address)| address);
    if plan.reads.iter().any(|read| read.address.to_string() == typed) {
        return anyhow!("`{typed}` is read while planning, so it has no step.");
    }
    // The instance itself, else others of its block, else an address that is spelt nearly so.
    let addresses: Vec<_> = plan.changes.iter().map(|change| change.address.to_string()).collect();
    let block = typed.parse::<Pattern>().ok().filter(|_| addresses.iter().all(|it| it != typed));
    let in_block =
        |change: &&Change| block.as_ref().is_some_and(|it| it.contains_block(&change.address.resource));
    let mut near: Vec<_> = plan.changes.iter().filter(in_block).take(MAX_LISTED).collect();
    if near.is_empty() {
        let meant = nearest(typed, addresses.iter().map(String::as_str));
        let spelt = plan.changes.iter().zip(&addresses).filter(|(_, it)| Some(it.as_str()) == meant);
        near.extend(spelt.map(|(change, _)| change));
    }
    let names = |change: &Change| -> Vec<String> {
        let ids: Vec<_> =
            steps_of(plan, change).map(|(_, step)| format!("`{}`", plan.step_id(step))).collect();
        if ids.is_empty() { vec![format!("`{}` with no change", change.address)] } else { ids }
    };
    let listed: Vec<_> = near.into_iter().flat_map(names).take(MAX_LISTED).collect();
    let hint = if listed.is_empty() { String::new() } else { format!(" It has {}.", listed.join(", ")) };
    anyhow!("The plan has no step `{text}`.{hint}")
}
