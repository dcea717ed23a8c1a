//! Why one node of the order waits for another, read from the edges between them.

use std::fmt::{self, Display};

use petgraph::graph::{EdgeIndex, NodeIndex};
use planwalk_core::links::LinkKind;
use planwalk_core::order::{Node, Rule, Source, Turn};
use planwalk_core::plan::Verb;
use planwalk_core::{Change, Plan};

use super::{Because, Place, cbd_chain};

/// `format!` with room for a whole sentence. A JSON plan has one for each wait, and growing them is most of their cost.
macro_rules! sentence {
    ($($argument:tt)*) => {{
        let mut text = String::with_capacity(256);
        _ = fmt::Write::write_fmt(&mut text, format_args!($($argument)*));
        text
    }};
}

/// The reasons along a path, whose edges run from its earlier end to its later one.
pub fn path_reasons(plan: &Plan, path: &[EdgeIndex]) -> Vec<Because> {
    let graph = &plan.order.graph;
    let ends = |edge: EdgeIndex| graph.edge_endpoints(edge).unwrap_or_default();
    let mut reasons: Vec<Because> = Vec::new();
    let mut edges = path.iter().copied();
    while let Some(edge) = edges.next() {
        let (earlier, mut later) = ends(edge);
        if matches!(graph[later], Node::Stored(..)) {
            later = edges.next().map_or(later, |next| ends(next).1);
        }
        if graph[edge].rule != Rule::Member {
            reasons.push(between(plan, edge, earlier, later));
        }
        // The flag that turned the wait around is the delete's, which is now the later end.
        if graph[edge].turned == Some(Turn::CreateBeforeDestroy) {
            reasons
                .extend(change_at(plan, later).and_then(|change| cbd_chain(plan, change).into_iter().next()));
        }
    }
    reasons.dedup();
    reasons
}

/// The reason for a single edge.
pub fn wait_reason(plan: &Plan, edge: EdgeIndex) -> Because {
    let (earlier, later) = plan.order.graph.edge_endpoints(edge).unwrap_or_default();
    between(plan, edge, earlier, later)
}

fn between(plan: &Plan, edge: EdgeIndex, earlier: NodeIndex, later: NodeIndex) -> Because {
    let wait = plan.order.graph[edge];
    let (first, then) = (name(plan, earlier), name(plan, later));
    let text = match wait.rule {
        Rule::Link(LinkKind::Reference | LinkKind::Import) => {
            sentence!("In the configuration, {then} refers to {first}.")
        }
        Rule::Link(LinkKind::DependsOn) => {
            sentence!("In the configuration, {then} has {first} in its `depends_on`.")
        }
        Rule::Link(LinkKind::TriggeredBy) => {
            sentence!("In the configuration, {then} has {first} in its `replace_triggered_by`.")
        }
        Rule::Link(LinkKind::Provider) => {
            sentence!("In the configuration, {first} is the provider of {then}.")
        }
        Rule::Link(LinkKind::InModule) => {
            sentence!(
                "In the configuration, {then} is inside {first}, and waits for what that call waits for."
            )
        }
        Rule::Link(LinkKind::ModuleContents) => sentence!("In the configuration, {first} is part of {then}."),
        Rule::Member => sentence!(
            "{} is an instance of its block in the configuration.",
            if change_at(plan, earlier).is_some() { &first } else { &then }
        ),
        Rule::CheckLast => {
            "A data source in a `check` block is read after every create and update.".to_owned()
        }
        Rule::OwnDelete if wait.turned.is_some() => {
            sentence!("The new {then} is created before the old one is deleted.")
        }
        Rule::OwnDelete => sentence!("A replacement deletes the old {then} before it creates the new one."),
        rule => return stored_dependency(plan, edge, rule, [earlier, later]),
    };
    let place = match wait.source {
        Source::Config(span) => Some(Place::Config(span)),
        Source::State(id) => {
            Place::of_block(plan, plan.change(id)).or_else(|| Place::of_object(plan, plan.change(id)))
        }
    };
    Because { text, place }
}

fn stored_dependency(plan: &Plan, edge: EdgeIndex, rule: Rule, ends: [NodeIndex; 2]) -> Because {
    let wait = plan.order.graph[edge];
    let is_dependent_first = (rule != Rule::DependencyDeleteFirst) != wait.turned.is_some();
    let [dependent, dependency] = if is_dependent_first { ends } else { [ends[1], ends[0]] };
    let (user, used) = (name(plan, dependent), name(plan, dependency));
    let verb = |node| plan.order.step(node).map_or("change", |step| step.verb.as_str());
    let (own, other) = (verb(dependent), verb(dependency));
    let consequence = match (rule, wait.turned) {
        (Rule::DependentDeleteFirst, _) => "Deletes run against the direction of dependencies.".to_owned(),
        (Rule::DependencyDeleteFirst, None) => sentence!(
            "A dependency's {other} comes before its dependent's {own}, as it would in a replacement."
        ),
        (_, None) => sentence!("A dependent's {own} comes before its dependency's {other}."),
        (_, Some(Turn::CreateBeforeDestroy)) => {
            "With `create_before_destroy`, the delete comes last.".to_owned()
        }
        (_, Some(Turn::LoneDeleteLast)) => "In this what-if, a lone delete comes last.".to_owned(),
    };
    let Source::State(own_change) = wait.source else { return Because { text: consequence, place: None } };
    let change = change_at(plan, dependent).unwrap_or(plan.change(own_change));
    let stored =
        plan.prior.object(&change.address, None).and_then(|object| object.place.dependencies.clone());
    // Planning merges the configured dependencies into the stored ones.
    let is_configured =
        || plan.order.step(dependent).is_some_and(|step| step.verb != Verb::Delete) && stored.is_none();
    let origin = if is_configured() { "In the configuration" } else { "In the state" };
    let place = stored
        .map(Place::State)
        .or_else(|| Place::of_block(plan, change))
        .or_else(|| Place::of_object(plan, change));
    Because { text: sentence!("{origin}, {user} depends on {used}. {consequence}"), place }
}

fn change_at(plan: &Plan, node: NodeIndex) -> Option<&Change> {
    match plan.order.graph[node] {
        Node::Step(step) => Some(plan.change(step.change)),
        Node::Unchanged(change) => Some(plan.change(change)),
        _ => None,
    }
}

fn name(plan: &Plan, node: NodeIndex) -> impl Display {
    fmt::from_fn(move |f| match (&plan.order.graph[node], change_at(plan, node)) {
        (_, Some(change)) => write!(f, "`{}`", change.address),
        (Node::Item(item) | Node::Done(item), _) => write!(f, "`{}`", plan.config.describe(*item)),
        (Node::Stored(block, _), _) => write!(f, "`{block}`"),
        _ => f.write_str("every create and update"),
    })
}
