//! From a scenario and a teacher's words to a lesson's Markdown.

use planwalk_share::fenced;
use planwalk_view::{Scenario, ViewKind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Course, LESSON_VERSION, MARKER, run};

/// What a teacher supplies. A part that is empty is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub title: String,
    /// Markdown, as are `question`, `task` and `hint`.
    pub introduction: String,
    pub view: ViewKind,
    pub start: Scenario,
    pub question: String,
    /// The text of an `ask` block.
    pub ask: String,
    pub task: String,
    /// The text of a `goal` block.
    pub goals: String,
    pub hint: String,
}

pub fn write_lesson(outline: &Outline) -> String {
    let Outline { title, introduction, view, start, question, ask, task, goals, hint } = outline;
    let mut parts = vec![format!("{MARKER} {LESSON_VERSION} -->\n# {title}"), introduction.clone()];
    parts.push("## Start".to_owned());
    parts.extend(blocks(&Scenario::default(), start, Some(*view)));
    if !ask.is_empty() {
        parts.extend(["## Predict".to_owned(), question.clone(), fenced("ask", ask)]);
    }
    if !goals.trim().is_empty() {
        parts.extend(["## Goal".to_owned(), task.clone(), fenced("goal", goals)]);
    }
    if !hint.trim().is_empty() {
        parts.extend(["## Hint".to_owned(), hint.clone()]);
    }
    joined(&parts)
}

/// The course with `runs` as the solution of the lesson at `index`, which has none yet.
pub fn add_solution(course: &str, index: usize, runs: &[Scenario]) -> Result<String, String> {
    let read = Course::read(course)?;
    let mut base = read.lessons.get(index).ok_or("That lesson is no longer in the course.")?.start().clone();
    let lines: Vec<_> = course.lines().collect();
    let end = read.lessons.get(index + 1).map_or(lines.len(), |next| next.line - 1);
    let mut parts = vec![lines[..end].join("\n")];
    for run in runs {
        parts.push("## Solution".to_owned());
        parts.extend(blocks(&base, run, None));
        base = run::next(run);
    }
    parts.push(lines[end..].join("\n"));
    Ok(joined(&parts))
}

fn joined(parts: &[String]) -> String {
    let parts: Vec<_> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    parts.join("\n\n") + "\n"
}

/// The blocks that turn `base` into `run`.
fn blocks(base: &Scenario, run: &Scenario, view: Option<ViewKind>) -> Vec<String> {
    let removed = base.files.keys().filter(|path| !run.files.contains_key(*path));
    let mut blocks: Vec<_> = removed.map(|path| fenced(&format!("{} {path}", run::REMOVED), "")).collect();
    let mut odd_files = Map::new();
    for (path, text) in run.files.iter().filter(|(path, text)| base.files.get(*path) != Some(text)) {
        if survives_a_fence(path, text) {
            blocks.push(fenced(&format!("hcl {path}"), text));
        } else {
            odd_files.insert(path.clone(), text.as_str().into());
        }
    }
    if run.state != base.state {
        blocks.push(fenced(&format!("json {}", run::STATE), &run.state));
    }

    let (mut options, unchanged) = (run::fields(run), run::fields(base));
    options.retain(|name, value| name != "files" && name != "state" && unchanged.get(name) != Some(value));
    options.extend((!odd_files.is_empty()).then(|| ("files".to_owned(), odd_files.into())));
    options.extend(view.map(|view| ("view".to_owned(), json!(view))));
    if !options.is_empty() {
        blocks.push(fenced(&format!("json {}", run::OPTIONS), &format!("{:#}", Value::from(options))));
    }
    blocks
}

/// A fence adds a last line break and drops carriage returns, which `file()` and heredocs would notice.
fn survives_a_fence(path: &str, text: &str) -> bool {
    let is_plain = path.chars().all(|it| it.is_alphanumeric() || "_-./".contains(it));
    let ends_well = text.ends_with('\n') || path.ends_with(".tf");
    is_plain && ends_well && ![run::OPTIONS, run::STATE, ""].contains(&path) && !text.contains(['\r', '\0'])
}
