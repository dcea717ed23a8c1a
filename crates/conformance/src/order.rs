//! Partial orders over steps, held as a map from a node to the nodes that it waits for.
//! They share no code with the engine, whose order they judge.

use std::collections::{BTreeMap, BTreeSet};

pub type Waits = BTreeMap<String, BTreeSet<String>>;

/// For each step, every step that ends before it starts. Other nodes only pass the order on.
/// A step on a cycle waits for itself.
pub fn closure(graph: &Waits, steps: &BTreeSet<String>) -> Waits {
    let earlier_than = |step: &String| {
        let mut seen = BTreeSet::new();
        let mut open = vec![step];
        while let Some(node) = open.pop() {
            open.extend(graph.get(node).into_iter().flatten().filter(|&earlier| seen.insert(earlier)));
        }
        seen.into_iter().filter(|&node| steps.contains(node)).cloned().collect()
    };
    steps.iter().map(|step| (step.clone(), earlier_than(step))).collect()
}

/// The fewest waits that imply a closed order.
pub(crate) fn reduction(closed: &Waits) -> Waits {
    let direct = |earlier: &BTreeSet<String>| {
        let implied = |step: &String| earlier.iter().any(|other| closed[other].contains(step));
        earlier.iter().filter(|step| !implied(step)).cloned().collect()
    };
    closed.iter().map(|(step, earlier)| (step.clone(), direct(earlier))).collect()
}
