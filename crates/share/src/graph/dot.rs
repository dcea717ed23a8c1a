use std::fmt::{Result, Write};

use planwalk_view::Order;

use super::{WIRE, colours};
use crate::printable;

pub fn write(out: &mut String, order: &Order) -> Result {
    writeln!(out, "digraph order {{\n  rankdir=LR;")?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fontname=\"monospace\"];")?;
    writeln!(out, "  edge [color=\"{WIRE}\"];")?;
    for (index, node) in order.nodes.iter().enumerate() {
        match &node.step {
            Some(step) => {
                let (label, (outline, fill)) = (escaped(&step.id), colours(step));
                writeln!(out, "  n{index} [label=\"{label}\", color=\"{outline}\", fillcolor=\"{fill}\"];")?;
            }
            None => writeln!(out, "  n{index} [shape=point, color=\"{WIRE}\"];")?,
        }
    }
    for wait in &order.waits {
        let style = if wait.from_state { " [style=dashed]" } else { "" };
        writeln!(out, "  n{} -> n{}{style};", wait.first, wait.then)?;
    }
    writeln!(out, "}}")
}

/// Graphviz reads entities and backslashes in a label.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"")
}
