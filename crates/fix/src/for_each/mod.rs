//! Turns `count` over a list into `for_each`, with the references to it and its `moved` blocks.

mod keys;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};

use keys::Keys;
use planwalk_core::address::{Mode, ResourceName};
use planwalk_core::config::{ModuleId, Repetition, Resource};
use planwalk_core::{Change, Config, Plan};
use planwalk_lang::{Expr, ExprKind};
use planwalk_view::FixKind;

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run, listed};
use crate::text::source_of;
use crate::{moves, renumber};

/// Each list costs several plans to check.
const MAX_LISTS: usize = 5;

pub fn propose(baseline: &Baseline) -> Vec<Candidate> {
    let config = &baseline.plan.config;
    let mut lists: BTreeMap<(ModuleId, String), (&Expr, &Change)> = BTreeMap::new();
    for own in baseline.plan.changes.chunk_by(|a, b| a.address.resource == b.address.resource) {
        if let Some(item) = own[0].item
            && let Some((text, list)) =
                config.resource(item).and_then(|resource| counted_list(config, resource))
            && !renumber::shifted(baseline.plan, own).is_empty()
        {
            lists.entry((config.item(item).module, text)).or_insert((list, &own[0]));
        }
    }
    let offer = |((module, text), (list, sample)): (_, (&Expr, &Change))| {
        candidate(
            baseline,
            module,
            Keys::choose(text, list, &baseline.plan.evaluate(sample.address.module(), list)?)?,
        )
    };
    lists.into_iter().filter_map(offer).take(MAX_LISTS).collect()
}

/// The `x` of `count = length(x)`, as text and as an expression.
fn counted_list<'a>(config: &Config, resource: &'a Resource) -> Option<(String, &'a Expr)> {
    let Repetition::Count(count) = &resource.repetition else { return None };
    let ExprKind::Call(call) = count.kind() else { return None };
    let ([list], "length") = (&call.arguments[..], &*call.name) else { return None };
    Some((source_of(config, list.span())?.1.get(list.span().range())?.to_owned(), list))
}

/// The module's managed resources that count over the list, or over one that does.
fn counting_over(config: &Config, module: ModuleId, list: &str) -> BTreeSet<ResourceName> {
    let mut lists = vec![list.to_owned()];
    let mut found = BTreeSet::new();
    for &item in config.links.sorted.iter().filter(|item| config.item(**item).module == module) {
        if let Some(resource) = config.resource(item).filter(|resource| resource.name.mode == Mode::Managed)
            && counted_list(config, resource).is_some_and(|(text, _)| lists.contains(&text))
        {
            lists.push(resource.name.to_string());
            found.insert(resource.name.clone());
        }
    }
    found
}

fn candidate(baseline: &Baseline, module: ModuleId, keys: Keys) -> Option<Candidate> {
    let config = &baseline.plan.config;
    let blocks = counting_over(config, module, &keys.list);
    let rewritten = baseline.with_files(rewrite::rewrite(
        &baseline.scenario.files,
        &config.module(module).folder,
        &blocks,
        &keys,
    )?);
    let trial = baseline.simulator.plan(&rewritten);
    let plan = trial.any_plan().filter(|plan| asks_for_the_same(baseline.plan, plan))?;
    let scenario = moves::with_moves(&rewritten, plan, &moves::find(&rewritten, plan, baseline.simulator));
    let title = format!("Use for_each in {}", listed(&blocks));
    let explanation = "Under `count` an object's address is its place in the list, so one item that comes or goes \
                       shifts all later ones. Under `for_each` it is the item's own name. The `moved` blocks carry \
                       the existing objects over, once."
        .to_owned();
    Some(Candidate {
        kind: FixKind::ForEach,
        runs: vec![Run::new(&title, scenario)],
        title,
        explanation,
        goal: Goal::LessChurn,
    })
}

/// The rewrite must leave as many instances, and every output that is known both ways as it was.
fn asks_for_the_same(before: &Plan, after: &Plan) -> bool {
    let instances = |plan: &Plan| {
        plan.changes.iter().filter(|it| it.address.mode() == Mode::Managed && !it.after.is_null()).count()
    };
    let mut outputs = before.outputs.iter().zip(&after.outputs).map(|(a, b)| (&a.after, &b.after));
    instances(before) == instances(after)
        && outputs.all(|(a, b)| !a.is_wholly_known() || !b.is_wholly_known() || a.same_as(b))
}
