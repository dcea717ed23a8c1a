//! Lessons. One is a Markdown file with a scenario, a question to predict, a goal, hints and a solution, and a
//! course is several in a row. Users store them, so the format has a version and only grows.
//!
//! Answers and goals are judged on the [`planwalk_view::Picture`] of a plan, never on text.

mod built_in;
mod goal;
mod predict;
mod prose;
mod read;
mod run;
mod steps;
mod write;

pub use built_in::built_in_course;
pub use goal::{Check, Goal};
use planwalk_view::{Scenario, ViewKind};
pub use predict::{Ask, Prediction, Quiz};
pub use prose::{Element, Prose};
use serde::{Deserialize, Serialize};
pub use write::{Outline, add_solution, write_lesson};

/// The version of the format that this release writes.
const LESSON_VERSION: u32 = 1;

/// Each lesson starts with a comment of this word and the version.
const MARKER: &str = "<!-- planwalk-lesson";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub title: String,
    /// Never empty.
    pub lessons: Vec<Lesson>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The title in lower case, with dashes. Links, embeds and progress use it.
    pub name: String,
    pub title: String,
    /// Where it starts in the course's text, from 1.
    pub line: usize,
    pub view: ViewKind,
    pub introduction: Vec<Prose>,
    /// The runs that make the prior state, then the one that the learner starts on. Each has a state only if
    /// the lesson gives one: see [`Scenario::following`].
    pub runs: Vec<Scenario>,
    pub prediction: Option<Prediction>,
    pub task: Vec<Prose>,
    pub goals: Vec<Goal>,
    pub hints: Vec<Vec<Prose>>,
    /// Runs in place of the starting one. All but the last are applied.
    pub solution: Vec<Scenario>,
    pub explanation: Vec<Prose>,
}

impl Lesson {
    pub fn start(&self) -> &Scenario {
        self.runs.last().expect("a lesson that was read has a start")
    }

    /// The runs that lead to the solution, from no state.
    pub fn solved_runs(&self) -> Vec<Scenario> {
        let before = &self.runs[..self.runs.len() - 1];
        [before, &self.solution].concat()
    }
}
