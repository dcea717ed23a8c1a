use planwalk_lesson::{Course, Lesson, Quiz};
use planwalk_share::Link;

use super::Model;
use crate::shared::Shared;

/// The lesson that the work belongs to.
#[derive(Clone, PartialEq)]
pub struct Study {
    pub course: Shared<Course>,
    /// The course's Markdown, unless it is the built-in one.
    pub source: Shared<Option<String>>,
    /// The fragment of the link that the course came in.
    pub fragment: Option<String>,
    pub index: usize,
    /// Whether the work is the lesson's own solution, which earns no progress.
    pub is_solution: bool,
}

/// How a prediction turned out.
pub struct Verdict {
    pub quiz: Quiz,
    /// `None` if the learner did not answer.
    pub answer: Option<Vec<usize>>,
}

impl Study {
    pub fn lesson(&self) -> &Lesson {
        &self.course.lessons[self.index]
    }

    pub fn at(&self, index: usize) -> Option<Self> {
        (index < self.course.lessons.len()).then(|| Self { index, is_solution: false, ..self.clone() })
    }

    pub fn link(&self) -> Link {
        Link {
            course: Option::clone(&self.source),
            lesson: Some(self.lesson().name.clone()),
            ..Link::default()
        }
    }
}

impl Model {
    /// Whether the plan is hidden, for a prediction.
    pub fn is_veiled(&self) -> bool {
        self.veiled && (self.presenting || self.work.study.is_some())
    }

    pub fn quiz(&self) -> Option<Quiz> {
        let prediction = self.work.study.as_ref()?.lesson().prediction.as_ref()?;
        prediction.ask.quiz(self.planned.playable().map(|picture| &**picture))
    }

    pub(super) fn unveil(&mut self, answer: Option<Vec<usize>>) {
        self.verdict = self.quiz().map(|quiz| Shared::new(Verdict { quiz, answer }));
        self.veiled = false;
        // A presenter steps through it by hand.
        self.go(0, !self.presenting);
    }
}
