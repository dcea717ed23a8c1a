//! Reads the order of steps from what `terraform graph` prints.

use std::collections::BTreeSet;

use crate::order::Waits;

/// Every wait. A node that stands for one of `steps` takes its id.
pub fn waits(dot: &str, steps: &BTreeSet<String>) -> Waits {
    let mut graph = Waits::new();
    for (later, earlier) in dot.lines().filter_map(edge_of) {
        graph.entry(step_at(later, steps)).or_default().insert(step_at(earlier, steps));
    }
    graph
}

fn edge_of(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_prefix("\"[root] ")?.strip_suffix('"')?.split_once("\" -> \"[root] ")
}

/// The step that a quoted node of `terraform graph` stands for, or the node itself.
fn step_at(quoted: &str, steps: &BTreeSet<String>) -> String {
    let node: String = serde_json::from_str(&format!("\"{quoted}\"")).unwrap_or_else(|_| quoted.to_owned());
    let removal = [" (destroy", " (forget"].iter().find_map(|mark| node.strip_suffix(')')?.rsplit_once(mark));
    let candidates = match removal {
        Some((address, deposed)) => {
            let names = [format!("{address} ({})", deposed.trim_start()), address.to_owned()];
            names.iter().flat_map(|name| [format!("delete {name}"), format!("forget {name}")]).collect()
        }
        None => ["create", "update", "read"].map(|verb| format!("{verb} {node}")).to_vec(),
    };
    candidates.into_iter().find(|step| steps.contains(step)).unwrap_or(node)
}
