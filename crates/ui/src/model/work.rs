use std::cell::RefCell;
use std::rc::Rc;

use planwalk_view::{Example, Scenario};

use super::Study;
use crate::shared::Shared;

/// What the user has made: the part of the model that undo restores and the draft stores.
#[derive(Clone)]
pub struct Work {
    /// Never empty. Each but the last was applied, and left the prior state of the next.
    pub runs: Vec<Shared<Scenario>>,
    pub current: usize,
    /// The name of the example that it began as.
    pub example: Option<String>,
    pub keeping: Keeping,
    /// The link that opens it again, for the address bar.
    pub fragment: Option<String>,
    pub study: Option<Study>,
    pub is_edited: bool,
    /// The draft that it was last stored as, or read from. All its later versions share this.
    pub stored_as: Rc<RefCell<String>>,
}

/// Whether the work goes into the browser's storage.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    Draft,
    /// Only looking at an example must not overwrite the draft.
    OnceEdited,
    /// Opened files may hold secrets.
    IfAsked,
    /// An attempt at a lesson.
    Never,
}

impl Default for Work {
    fn default() -> Self {
        // This is the work while a link is still opening, when the draft must not be overwritten.
        Self::new(Scenario::default(), Keeping::OnceEdited)
    }
}

impl Work {
    pub fn new(scenario: Scenario, keeping: Keeping) -> Self {
        Self {
            runs: vec![Shared::new(scenario)],
            current: 0,
            example: None,
            keeping,
            fragment: None,
            study: None,
            is_edited: false,
            stored_as: Rc::default(),
        }
    }

    pub fn from_example(example: &Example) -> Self {
        Self {
            runs: example.history.iter().chain([&example.scenario]).cloned().map(Shared::new).collect(),
            current: example.history.len(),
            example: Some(example.name.clone()),
            keeping: Keeping::OnceEdited,
            ..Self::default()
        }
    }

    pub fn scenario(&self) -> &Shared<Scenario> {
        &self.runs[self.current]
    }

    pub fn scenario_mut(&mut self) -> &mut Scenario {
        self.touch();
        self.runs[self.current].edit()
    }

    /// Like [`Self::scenario_mut`], but merely watching an example in another way does not make it the draft.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Scenario)) {
        let before = (!self.is_edited).then(|| self.scenario().clone());
        let after = self.runs[self.current].edit();
        change(after);
        let is_rewritten = |before: Shared<Scenario>| {
            (&before.files, &before.state, &before.variables, &before.api.rules)
                != (&after.files, &after.state, &after.variables, &after.api.rules)
        };
        if before.is_some_and(is_rewritten) {
            self.touch();
        }
    }

    /// Puts `runs` in place of the current run and all after it, and goes to the last.
    pub fn continue_with(&mut self, runs: impl IntoIterator<Item = Shared<Scenario>>) {
        self.touch();
        self.runs.truncate(self.current);
        self.runs.extend(runs);
        self.current = self.runs.len() - 1;
    }

    pub fn is_draft(&self) -> bool {
        self.keeping == Keeping::Draft
    }

    /// Whether closing the tab would lose something that the user did to opened files.
    pub fn has_unkept_edits(&self) -> bool {
        self.is_edited && self.keeping == Keeping::IfAsked
    }

    fn touch(&mut self) {
        self.is_edited = true;
        if self.keeping == Keeping::OnceEdited {
            self.keeping = Keeping::Draft;
        }
    }
}
