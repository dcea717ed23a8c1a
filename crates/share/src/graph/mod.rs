//! The order as a picture. An arrow runs from a step to one that waits for it, and is dashed where the wait
//! comes from the state. A dot is a junction, through which many steps wait for many others.

pub mod dot;
pub mod mermaid;
pub mod svg;

use std::fmt;

use planwalk_view::{Picture, Step, StepKind};

/// Takes the `write` of one of the formats.
pub fn draw(picture: &Picture, write: fn(&mut String, &Picture) -> fmt::Result) -> String {
    let mut out = String::new();
    write(&mut out, picture).expect("writing to a string cannot fail");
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
