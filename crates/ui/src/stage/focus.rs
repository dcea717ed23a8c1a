use planwalk_view::Picture;

use crate::model::Lens;

/// What is in sight: everything, or one instance with all that it waits for.
pub struct Focus {
    pub nodes: Vec<bool>,
    pub changes: Vec<bool>,
}

impl Focus {
    pub fn of(picture: &Picture, lens: &Lens) -> Self {
        let order = &picture.order;
        let mut changes: Vec<bool> =
            picture.changes.iter().map(|change| Some(&change.address) == lens.focus.as_ref()).collect();
        if !changes.contains(&true) {
            return Self { nodes: vec![true; order.nodes.len()], changes: vec![true; changes.len()] };
        }
        let change_of = |node: usize| order.nodes[node].step.as_ref().map(|step| step.change as usize);
        let mut nodes: Vec<bool> = (0..order.nodes.len())
            .map(|node| change_of(node).is_some_and(|change| changes[change]))
            .collect();
        let waits_of = waits_by_node(picture);
        // Every wait is for a lower index, so one pass from the end finds them all.
        for node in (0..nodes.len()).rev() {
            if nodes[node] {
                waits_of[node].iter().for_each(|&wait| nodes[order.waits[wait].first as usize] = true);
                change_of(node).into_iter().for_each(|change| changes[change] = true);
            }
        }
        Self { nodes, changes }
    }
}

/// For each node, the indexes of the waits in which it is the one that waits.
pub fn waits_by_node(picture: &Picture) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); picture.order.nodes.len()];
    for (index, wait) in picture.order.waits.iter().enumerate() {
        lists[wait.then as usize].push(index);
    }
    lists
}
