//! Why one node of the order waits for another, read from the edges between them.

use std::fmt::{self, Display};

use petgraph::graph::{EdgeIndex, NodeIndex};
use planwalk_core::links::LinkKind;
use planwalk_core::order::{Node, Rule, Source, Turn, Wait};
use planwalk_core::plan::Verb;
use planwalk_core::{Change, Plan};

use super::{Because, Place, cbd_chain};

/// The reasons along a path, whose edges run from its earlier end to its later one.
pub fn path_reasons(plan: &Plan, path: &[EdgeIndex]) -> Vec<Because> {
    let graph = &plan.order.graph;
    let ends = |edge: EdgeIndex| graph.edge_endpoints(edge).unwrap_or_default();
    let mut reasons: Vec<Because> = Vec::new();
    let mut edges = path.iter().copied();
    while let Some(edge) = edges.next() {
        let (earlier, mut later) = ends(edge);
        while graph[later].is_from_state()
            && let Some(next) = edges.next()
        {
            later = ends(next).1;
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

/// The reason for a single edge. Nearly all edges join a step to a junction, and their ends say who is meant,
/// so those sentences name nobody.
pub fn wait_reason(plan: &Plan, edge: EdgeIndex) -> Because {
    let graph = &plan.order.graph;
    let (earlier, later) = graph.edge_endpoints(edge).unwrap_or_default();
    let wait = graph[edge];
    let [dependent, dependency] = if is_dependent_first(wait) { [earlier, later] } else { [later, earlier] };
    let change = match wait.source {
        Source::State(id) if graph[earlier].is_from_state() || graph[later].is_from_state() => {
            Some(plan.change(id))
        }
        _ if wait.rule == Rule::Member => change_at(plan, earlier).or_else(|| change_at(plan, later)),
        _ => None,
    };
    let Some(change) = change else { return between(plan, edge, earlier, later) };
    let own_place = || Place::of_change(plan, change);
    if wait.rule == Rule::Member || (graph[dependent].is_from_state() && !graph[dependency].is_from_state()) {
        return Because { text: "The step is one of this block's.".to_owned(), place: own_place() };
    }
    let text = match (wait.rule, wait.turned) {
        (Rule::DependencyDeleteFirst, None) => "A dependency's delete goes first.",
        (_, None) => "A dependent's delete goes first.",
        (_, Some(Turn::CreateBeforeDestroy)) => "With create_before_destroy, the delete goes last.",
        (_, Some(Turn::LoneDeleteLast)) => "In this what-if, a lone delete goes last.",
    };
    Because { text: text.to_owned(), place: stored_dependencies(plan, change).or_else(own_place) }
}

/// Whether, in a wait that stored dependencies made, the earlier end is the dependent.
fn is_dependent_first(wait: Wait) -> bool {
    (wait.rule != Rule::DependencyDeleteFirst) != wait.turned.is_some()
}

/// A deposed object is ordered by the dependencies of its instance's current one.
fn stored_dependencies(plan: &Plan, change: &Change) -> Option<Place> {
    plan.current_object(change)?.place.dependencies.clone().map(Place::State)
}

fn between(plan: &Plan, edge: EdgeIndex, earlier: NodeIndex, later: NodeIndex) -> Because {
    let wait = plan.order.graph[edge];
    let (first, then) = (name(plan, earlier), name(plan, later));
    let text = match wait.rule {
        Rule::Link(LinkKind::Reference | LinkKind::Import) => {
            format!("In the configuration, {then} refers to {first}.")
        }
        Rule::Link(LinkKind::DependsOn) => {
            format!("In the configuration, {then} has {first} in its `depends_on`.")
        }
        Rule::Link(LinkKind::TriggeredBy) => {
            format!("In the configuration, {then} has {first} in its `replace_triggered_by`.")
        }
        Rule::Link(LinkKind::Action) => {
            format!("In the configuration, an `action_trigger` that runs ahead of {then} needs {first}.")
        }
        Rule::Link(LinkKind::Provider) => {
            format!("In the configuration, {first} is the provider of {then}.")
        }
        Rule::Link(LinkKind::InModule) => {
            format!("In the configuration, {then} is inside {first}, and waits for what that call waits for.")
        }
        Rule::Link(LinkKind::ModuleContents) => format!("In the configuration, {first} is part of {then}."),
        Rule::Member => format!("The steps of {then} belong to its block."),
        Rule::CheckLast => {
            "A data source in a `check` block is read after every create and update.".to_owned()
        }
        Rule::OwnDelete if wait.turned.is_some() => {
            format!("The new {then} is created before the old one is deleted.")
        }
        Rule::OwnDelete => format!("A replacement deletes the old {then} before it creates the new one."),
        rule => return stored_dependency(plan, edge, rule, [earlier, later]),
    };
    let place = match wait.source {
        Source::Config(span) => Some(Place::Config(span)),
        Source::State(id) => Place::of_change(plan, plan.change(id)),
    };
    Because { text, place }
}

fn stored_dependency(plan: &Plan, edge: EdgeIndex, rule: Rule, ends: [NodeIndex; 2]) -> Because {
    let wait = plan.order.graph[edge];
    let [dependent, dependency] = if is_dependent_first(wait) { ends } else { [ends[1], ends[0]] };
    let (user, used) = (name(plan, dependent), name(plan, dependency));
    let verb = |node| plan.order.step(node).map_or("change", |step| step.verb.as_str());
    let (own, other) = (verb(dependent), verb(dependency));
    let consequence = match (rule, wait.turned) {
        (Rule::DependentDeleteFirst, _) => "Deletes run against the direction of dependencies.".to_owned(),
        (Rule::DependencyDeleteFirst, None) => format!(
            "A dependency's {other} comes before its dependent's {own}, as it would in a replacement."
        ),
        (_, None) => format!("A dependent's {own} comes before its dependency's {other}."),
        (_, Some(Turn::CreateBeforeDestroy)) => {
            "With `create_before_destroy`, the delete comes last.".to_owned()
        }
        (_, Some(Turn::LoneDeleteLast)) => "In this what-if, a lone delete comes last.".to_owned(),
    };
    let Source::State(own_change) = wait.source else { return Because { text: consequence, place: None } };
    let change = change_at(plan, dependent).unwrap_or(plan.change(own_change));
    let stored = stored_dependencies(plan, change);
    // Planning merges the configured dependencies into the stored ones.
    let is_configured =
        || plan.order.step(dependent).is_some_and(|step| step.verb != Verb::Delete) && stored.is_none();
    let origin = if is_configured() { "In the configuration" } else { "In the state" };
    let place = stored.or_else(|| Place::of_change(plan, change));
    Because { text: format!("{origin}, {user} depends on {used}. {consequence}"), place }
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
        (Node::Stored(block), _) => write!(f, "`{block}`"),
        (Node::SharedDependencies, _) => f.write_str("several blocks"),
        _ => f.write_str("every create and update"),
    })
}
