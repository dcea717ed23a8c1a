//! The order as a picture. An arrow runs from a step to one that waits for it, and is dashed where the wait
//! comes from the state. A dot is a junction, through which many steps wait for many others.

mod dot;
mod mermaid;
mod svg;

use planwalk_view::{Order, Step, StepKind};

#[derive(Clone, Copy)]
pub enum GraphFormat {
    Dot,
    Mermaid,
    Svg,
}

/// Only an SVG shows the title.
pub fn draw(format: GraphFormat, order: &Order, title: &str) -> String {
    let mut out = String::new();
    let written = match format {
        GraphFormat::Dot => dot::write(&mut out, order),
        GraphFormat::Mermaid => mermaid::write(&mut out, order),
        GraphFormat::Svg => svg::write(&mut out, order, title),
    };
    written.expect("writing to a string cannot fail");
    out
}

const INK: &str = "#1a1d2b";
const WIRE: &str = "#767e98";

/// A step's outline and its fill.
fn colours(step: &Step) -> (&'static str, &'static str) {
    match step.kind {
        StepKind::Create => ("#0a7343", "#e6f5ed"),
        StepKind::Update => ("#8f5600", "#fcf2dd"),
        StepKind::Delete => ("#c21f3a", "#fde9ec"),
        StepKind::Read | StepKind::Forget => ("#0b66b3", "#e5f1fc"),
    }
}
