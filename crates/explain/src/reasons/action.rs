//! Why an instance has its action, back to the change that began it.

use std::borrow::Cow;
use std::fmt;

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use planwalk_core::address::Mode;
use planwalk_core::config::{ItemId, ItemKind, ModuleId};
use planwalk_core::links::LinkKind;
use planwalk_core::provider::attribute_name;
use planwalk_core::{Action, Change, Plan, PlanMode, Reason};
use planwalk_lang::{Sort, Span, sentence};
use rustc_hash::FxHashSet;

use super::{Because, Place};

const MAX_CHAIN: usize = 30;

pub fn action_reason(plan: &Plan, change: &Change) -> Because {
    let address = &change.address;
    let (block, object) = (|| Place::of_block(plan, change), || Place::of_object(change));
    let cause = || change.cause.as_ref().map(|cause| Place::Config(cause.span));
    let culprit = || {
        change
            .cause
            .as_ref()
            .and_then(|it| it.instance.as_ref())
            .map_or("a dependency".to_owned(), |it| format!("`{it}`"))
    };
    let repetition = || {
        change
            .item
            .and_then(|item| plan.config.resource(item)?.repetition.expr())
            .map(|it| Place::Config(it.span()))
    };
    let (why, place): (Cow<str>, _) = match (change.action, change.reason) {
        (Action::Forget, _) => (
            "is forgotten: a `removed` block takes it out of the state, and leaves the object alone".into(),
            cause(),
        ),
        _ if change.deposed.is_some() => (
            "has a deposed object in the state, left over from a replacement, which is deleted".into(),
            object(),
        ),
        (Action::Delete, None) if plan.mode == PlanMode::Destroy => {
            ("is deleted, since this is a destroy plan".into(), object())
        }
        (Action::Create, _) => {
            ("is created: the configuration has it, and the state does not".into(), block())
        }
        (Action::NoOp, _) => ("matches the configuration, so it has no step".into(), block()),
        (_, Some(Reason::Tainted)) => ("is replaced, since the state marks it as tainted".into(), object()),
        (_, Some(Reason::Requested)) => ("is replaced, since the run asks for that".into(), block()),
        (_, Some(Reason::Triggered)) => (
            format!("is replaced, since {} changes and `replace_triggered_by` lists it", culprit()).into(),
            cause(),
        ),
        (_, Some(Reason::NoResourceConfig)) => {
            ("is deleted: the state has it, and its block has left the configuration".into(), object())
        }
        (_, Some(Reason::NoMoveTarget)) => {
            ("is deleted: it was moved to an address that has no block".into(), object())
        }
        (_, Some(Reason::NoModule)) => {
            ("is deleted: the state has it, and its module instance is no longer configured".into(), object())
        }
        (_, Some(Reason::CountIndex)) => {
            ("is deleted, since `count` no longer reaches its index".into(), repetition())
        }
        (_, Some(Reason::EachKey)) => {
            ("is deleted, since `for_each` no longer has its key".into(), repetition())
        }
        (_, Some(Reason::WrongRepetition)) => {
            ("is deleted, since its key does not fit the block's `count` or `for_each`".into(), repetition())
        }
        (_, Some(Reason::DependencyPending)) => {
            (format!("is read during the apply, since {} has a change pending", culprit()).into(), cause())
        }
        (_, Some(Reason::CheckNested)) => {
            ("stands in a `check` block, so it is read again on every apply".into(), block())
        }
        (action, _) => {
            let argument = changed_argument(plan, change);
            let name = fmt::from_fn(|f| match &argument {
                Some((name, _)) => write!(f, "`{name}`"),
                None => f.write_str("an argument"),
            });
            let is_unknown = argument.as_ref().is_some_and(|(name, _)| is_unknown_argument(change, name));
            let how = if is_unknown { "is known only after apply" } else { "changes" };
            let why = match action {
                Action::Read => format!("is read during the apply, since {name} is not known until then"),
                Action::Update if change.undecided_paths.is_empty() => {
                    sentence!("is updated in place, since {name} {how}")
                }
                Action::Update => format!(
                    "is shown as an update, since {name} {how}; whether that replaces it is not known"
                ),
                _ => sentence!("is replaced, since {name} {how}, which forces replacement"),
            };
            (why.into(), argument.as_ref().and_then(|(_, span)| span.map(Place::Config)))
        }
    };
    Because { text: sentence!("`{address}` {why}."), place: place.or_else(|| Place::of_change(plan, change)) }
}

/// The reason for the action, and then for each change that led to it.
pub fn action_chain(plan: &Plan, change: &Change) -> Vec<Because> {
    let mut chain = Vec::new();
    let mut next = Some(change);
    while let Some(change) = next.filter(|_| chain.len() < MAX_CHAIN) {
        chain.push(action_reason(plan, change));
        let blamed = change
            .cause
            .as_ref()
            .and_then(|cause| plan.find_change(cause.instance.as_ref()?))
            .map(|id| plan.change(id));
        next = blamed.or_else(|| source_of_unknown(plan, change, &mut chain));
    }
    chain
}

/// The argument that decides the action, and where it is written.
fn changed_argument(plan: &Plan, change: &Change) -> Option<(String, Option<Span>)> {
    let content = plan.config.resource(change.item?)?.arguments(&|_| None);
    let attributes = content.attributes.iter().map(|it| (&it.name, it.span));
    let mut written = attributes.chain(
        content.blocks.iter().map(|it| (it.labels.first().map_or(&it.kind, |(label, _)| label), it.span)),
    );
    if let Some(path) = change.replace_paths.first().or(change.undecided_paths.first()) {
        let span = written
            .find(|(name, _)| path.first().and_then(|step| step.name()) == Some(name))
            .map(|(_, span)| span);
        return Some((attribute_name(path), span));
    }
    let differs = |name: &str| match (change.before.get(name), change.after.get(name)) {
        (Some(before), Some(after)) => before != after,
        (_, after) => after.is_some_and(|after| !after.is_wholly_known()),
    };
    let removed = || {
        change
            .after
            .fields()?
            .iter()
            .find(|(name, value)| value.is_known() && differs(name))
            .map(|(name, _)| (name.to_string(), None))
    };
    written
        .find(|(name, _)| differs(name))
        .map(|(name, span)| (name.to_string(), Some(span)))
        .or_else(removed)
}

fn is_unknown_argument(change: &Change, name: &str) -> bool {
    let value = name.split('.').next().and_then(|attribute| change.after.get(attribute));
    value.is_some_and(|value| !value.is_wholly_known())
}

/// Follows the references of an unknown argument, through locals, variables and outputs, to a pending change.
fn source_of_unknown<'a>(plan: &'a Plan, change: &Change, chain: &mut Vec<Because>) -> Option<&'a Change> {
    let is_caused = !matches!(change.action, Action::Create | Action::Delete | Action::NoOp);
    let within = changed_argument(plan, change)
        .filter(|(name, _)| is_caused && is_unknown_argument(change, name))?
        .1?;
    let graph = &plan.config.links.graph;
    let mut seen = FxHashSet::default();
    // A link is made once for each pair, so the argument's own references are looked up by name.
    let text = plan.config.sources.file(within.file)?.text.clone();
    let is_named = |span: Span| {
        span.file == within.file
            && text
                .get(span.range())
                .zip(text.get(within.range()))
                .is_some_and(|(it, all)| all.contains(it.split('[').next().unwrap_or(it)))
    };
    let mut direct: Vec<_> = graph
        .edges_directed(change.item?, Incoming)
        .filter(|it| it.weight().kind == LinkKind::Reference)
        .collect();
    direct.order_by_key(|link| is_named(link.weight().span));
    let mut pending: Vec<(ItemId, Vec<ItemId>)> =
        direct.iter().map(|link| (link.source(), Vec::new())).collect();
    while let Some((item, mut way)) = pending.pop() {
        if let Some(found) = pending_change(plan, item, change) {
            let through = |item: &ItemId| {
                Because::at(
                    plan.config.item(*item).kind.span(),
                    format!("The value comes through `{}`.", plan.config.describe(*item)),
                )
            };
            chain.extend(way.iter().map(through));
            return Some(found);
        }
        if seen.insert(item) && plan.config.resource(item).is_none() && way.len() < MAX_CHAIN {
            way.extend((!matches!(plan.config.item(item).kind, ItemKind::ModuleStart(..))).then_some(item));
            pending.extend(graph.neighbors_directed(item, Incoming).map(|used| (used, way.clone())));
        }
    }
    None
}

/// A change of the block that leaves something unknown; that of the same key and module instance, if there is one.
fn pending_change<'a>(plan: &'a Plan, item: ItemId, like: &Change) -> Option<&'a Change> {
    let resource = plan.config.resource(item).filter(|it| it.name.mode != Mode::Ephemeral)?;
    let is_pending = |change: &&Change| !change.after.is_wholly_known();
    let module = if plan.config.item(item).module == ModuleId::ROOT {
        Default::default()
    } else {
        like.address.module().clone()
    };
    let twin = planwalk_core::address::ResourceAddr { module, name: resource.name.clone() }
        .instance(like.address.key.clone());
    let twin = plan
        .find_change(&twin)
        .map(|id| plan.change(id))
        .filter(|change| change.item == Some(item))
        .filter(is_pending);
    twin.or_else(|| plan.changes.iter().filter(|change| change.item == Some(item)).find(is_pending))
}
