//! A plan in Markdown, for a pull request.

use std::fmt::Write;

use planwalk_view::{HazardKind, Picture, When};

use crate::graph::{GraphFormat, draw};
use crate::printable;

/// GitHub takes comments of up to 65,536 characters, so longer lists are cut.
const MAX_LISTED: usize = 150;
const MAX_PLAN_LINES: usize = 400;
/// A larger diagram is too small to read in a comment.
const MAX_DRAWN: usize = 40;

pub(crate) const PLAN_START: &str = "<details><summary>The plan</summary>";
pub(crate) const PLAN_END: &str = "\n</details>\n";

pub fn summary(picture: &Picture) -> String {
    let mut out = format!("### {}\n", escaped(&picture.summary));
    section(&mut out, "What can go wrong", hazards(picture));
    section(&mut out, "Notes", picture.notes.iter().map(|note| escaped(&note.text)).collect());
    section(&mut out, "Order", steps(picture));
    if (2..=MAX_DRAWN).contains(&picture.order.nodes.len()) {
        _ = write!(out, "\n{}", fenced("mermaid", &draw(GraphFormat::Mermaid, &picture.order, "")));
    }

    let lines = &picture.plan_text.lines;
    let mut shown: Vec<_> = lines.iter().take(MAX_PLAN_LINES).map(|line| printable(&line.text)).collect();
    if lines.len() > MAX_PLAN_LINES || picture.plan_text.omitted > 0 {
        shown.push("(The rest is left out.)".to_owned());
    }
    let plan = fenced("text", &shown.join("\n"));
    _ = write!(out, "\n{PLAN_START}\n\n{plan}{PLAN_END}");
    out
}

fn section(out: &mut String, title: &str, items: Vec<String>) {
    if items.is_empty() {
        return;
    }
    _ = writeln!(out, "\n#### {title}\n");
    for item in items.iter().take(MAX_LISTED) {
        _ = writeln!(out, "- {item}");
    }
    if items.len() > MAX_LISTED {
        _ = writeln!(out, "- and {} more", items.len() - MAX_LISTED);
    }
}

fn hazards(picture: &Picture) -> Vec<String> {
    let line = |hazard: &planwalk_view::Hazard| {
        let kind = match hazard.kind {
            HazardKind::InUse => "**In use**",
            HazardKind::NameClash => "**Name clash**",
            HazardKind::Gap => "Gap",
        };
        let when = if hazard.when == When::Race { "in some schedules" } else { "always" };
        format!("{kind}, {when}: {}", escaped(&hazard.reason.text))
    };
    picture.hazards.iter().map(line).collect()
}

fn steps(picture: &Picture) -> Vec<String> {
    let line = |node: &planwalk_view::Node| {
        Some(format!("Wave {}: {}", node.wave + 1, code(&node.step.as_ref()?.id)))
    };
    picture.order.nodes.iter().filter_map(line).collect()
}

/// A sentence. Any word that is not plain prose is set as code, where it can be neither markup nor a mention
/// nor a link.
fn escaped(sentence: &str) -> String {
    let word = |word: &str| {
        let inner = word.trim_end_matches(['.', ',', ':', ';']);
        let is_plain = inner.chars().all(|it| it.is_alphanumeric() || it == '\'');
        let name = inner.strip_prefix('`').and_then(|it| it.strip_suffix('`')).filter(|it| !it.is_empty());
        if is_plain { word.to_owned() } else { code(name.unwrap_or(inner)) + &word[inner.len()..] }
    };
    // A name in backticks is one word, whatever spaces it has.
    let mut in_name = false;
    let ends_word = |character| {
        in_name ^= character == '`';
        character == ' ' && !in_name
    };
    sentence.split(ends_word).map(word).collect::<Vec<_>>().join(" ")
}

fn code(text: &str) -> String {
    let ticks = ticks_around(text, 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", printable(text))
}

/// A block of code that nothing in `text` can close.
pub fn fenced(info: &str, text: &str) -> String {
    let ticks = ticks_around(text, 3);
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{ticks}{info}\n{text}{end}{ticks}\n")
}

fn ticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
