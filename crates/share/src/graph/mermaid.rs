use std::fmt::{Result, Write};

use planwalk_view::Order;

use super::{INK, colours};
use crate::printable;

pub fn write(out: &mut String, order: &Order) -> Result {
    writeln!(out, "flowchart LR")?;
    for (index, node) in order.nodes.iter().enumerate() {
        match &node.step {
            Some(step) => writeln!(out, "  n{index}(\"{}\")", escaped(&step.id))?,
            None => writeln!(out, "  n{index}((\" \"))")?,
        }
    }
    for wait in &order.waits {
        writeln!(out, "  n{} {} n{}", wait.first, if wait.from_state { "-.->" } else { "-->" }, wait.then)?;
    }
    for (index, node) in order.nodes.iter().enumerate() {
        if let Some((outline, fill)) = node.step.as_ref().map(colours) {
            writeln!(out, "  style n{index} stroke:{outline},fill:{fill},color:{INK}")?;
        }
    }
    Ok(())
}

/// Mermaid reads HTML, Markdown, formulas and its own directives in a label, so all but harmless characters
/// become its entity codes.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in printable(text).chars() {
        match character {
            ' ' | '_' | '.' | '-' | '[' | ']' => out.push(character),
            '"' => out.push_str("#quot;"),
            _ if character.is_alphanumeric() => out.push(character),
            _ => _ = write!(out, "#{};", u32::from(character)),
        }
    }
    out
}
