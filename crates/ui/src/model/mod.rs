//! The one reducer.

mod compare;
mod lens;
mod message;
mod planned;
mod study;
mod work;

use std::rc::Rc;

pub use compare::{Comparison, Variant};
pub use lens::{Lens, Selection};
pub use message::Msg;
pub use planned::Planned;
use planwalk_view::{Document, Example, Location, Position, Response, Scenario, ViewKind};
pub use study::{Study, Verdict};
pub use work::{Keeping, Work};
use yew::Reducible;

use crate::config::Theme;
use crate::shared::Shared;

const UNDO_DEPTH: usize = 50;

#[derive(Clone, Default)]
pub struct Model {
    pub work: Shared<Work>,
    pub undo: Vec<Shared<Work>>,
    pub redo: Vec<Shared<Work>>,
    /// Rises when text changes other than by typing. It is 0 until something is loaded.
    pub revision: u32,
    pub examples: Shared<Vec<Example>>,
    pub planned: Planned,
    pub comparison: Option<Comparison>,

    pub position: Position,
    pub playing: bool,
    /// Whether the position last came from the slider.
    pub is_dragged: bool,
    /// An index into [`crate::transport::SPEEDS`].
    pub speed: usize,
    /// Where the timeline goes when the next picture comes.
    pub arrival: Arrival,
    /// Whether the last good picture is of something else altogether.
    pub is_newly_loaded: bool,

    pub pane: Pane,
    pub file: String,
    pub lit: Option<Location>,
    pub view: ViewKind,
    /// Whether the view takes the source's room too.
    pub enlarged: bool,
    pub lens: Lens,
    pub selection: Option<Selection>,
    pub presenting: bool,
    /// See [`Self::is_veiled`].
    pub veiled: bool,
    pub verdict: Option<Shared<Verdict>>,
    pub theme: Theme,
    pub toast: Option<Shared<Toast>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Arrival {
    /// `None` is the end of planning, where an edit's effect shows.
    pub position: Option<Position>,
    pub play: bool,
}

impl Arrival {
    pub const START: Self = Self { position: Some(0), play: false };
    pub const PLANNED: Self = Self { position: None, play: false };
}

/// The tabs of the source side.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pane {
    #[default]
    Configuration,
    PriorState,
    Options,
}

pub struct Toast {
    pub text: String,
    pub offer: Option<Offer>,
}

/// The way back from what a toast announces.
#[derive(Clone, Copy)]
pub enum Offer {
    Undo,
    Redo,
}

impl Reducible for Model {
    type Action = Msg;

    fn reduce(self: Rc<Self>, message: Msg) -> Rc<Self> {
        let mut next = Self::clone(&self);
        next.update(message);
        Rc::new(next)
    }
}

impl Model {
    fn update(&mut self, message: Msg) {
        match message {
            Msg::Edit(change) => self.edit(change),
            Msg::EditAndPlay(change) => {
                self.edit(change);
                self.arrival.play = true;
            }
            Msg::Change(text, change) => {
                self.remember();
                change(self.work.edit());
                self.text_replaced();
                self.tell(text, Some(Offer::Undo));
            }
            Msg::Load { work, view, arrival } => self.load(work, view, arrival),
            Msg::KeepAsDraft => self.work.edit().keeping = Keeping::Draft,
            Msg::VisitRun(index) => {
                self.work.edit().current = index;
                self.text_replaced();
            }
            Msg::Undo => {
                if let Some(work) = self.undo.pop() {
                    self.redo.push(std::mem::replace(&mut self.work, work));
                    self.text_replaced();
                    self.tell("Undone, with all that was typed after it.".into(), Some(Offer::Redo));
                }
            }
            Msg::Redo => {
                if let Some(work) = self.redo.pop() {
                    self.undo.push(std::mem::replace(&mut self.work, work));
                    self.text_replaced();
                }
            }

            Msg::Examples(examples) => self.examples = Shared::new(examples),
            Msg::Planned(scenario, response) => self.receive(scenario, response),
            Msg::Compare(other) => {
                self.comparison =
                    other.map(|(title, variant)| Comparison { title, variant, planned: Planned::default() });
                self.position = self.position.min(self.planned.last());
            }
            Msg::Compared(scenario, response) => {
                if let Some(comparison) = &mut self.comparison {
                    comparison.planned.receive(scenario, response);
                }
            }

            Msg::TogglePlay if self.playing => self.playing = false,
            Msg::TogglePlay => self.go(if self.position < self.last() { self.position + 1 } else { 0 }, true),
            Msg::Tick => self.go(self.position + 1, self.playing),
            Msg::Seek(position) => self.go(position, false),
            Msg::Drag(position) => {
                self.go(position, false);
                self.is_dragged = true;
            }
            Msg::Step(by) => self.go(self.position.saturating_add_signed(by), false),
            Msg::Speed(speed) => self.speed = speed,

            Msg::ShowPane(pane) => self.pane = pane,
            Msg::ShowFile(path) => self.file = path,
            Msg::Reveal(location) => {
                self.pane = match location.document {
                    Document::File(_) => Pane::Configuration,
                    Document::State => Pane::PriorState,
                };
                self.light(Some(location));
            }
            Msg::ShowView(view) => self.view = view,
            Msg::ToggleEnlarged => self.enlarged ^= true,
            Msg::Lens(change) => change(&mut self.lens),
            Msg::Select(selection) => (self.selection, self.lit) = (selection, None),
            Msg::PickStep(node) => {
                self.selection = match self.selection {
                    Some(Selection::Step(first)) => (first != node).then_some(Selection::Steps(first, node)),
                    _ => Some(Selection::Step(node)),
                };
            }
            Msg::Present(on) => self.presenting = on,
            Msg::Veil => (self.veiled, self.playing, self.lit) = (true, false, None),
            Msg::Unveil(answer) => self.unveil(answer),
            Msg::SkipPrediction => self.veiled = false,
            Msg::Theme(theme) => self.theme = theme,
            Msg::Tell(text) => self.tell(text, None),
            Msg::DismissToast => self.toast = None,
        }
    }

    /// The last position of the timeline, which Compare may lengthen.
    pub fn last(&self) -> Position {
        let other = self.comparison.as_ref().map_or(0, |comparison| comparison.last(&self.planned));
        self.planned.last().max(other)
    }

    /// The example that is showing as it was loaded.
    pub fn untouched_example(&self) -> Option<&Example> {
        let work = &self.work;
        let example = self.examples.iter().find(|example| Some(&example.name) == work.example.as_ref())?;
        (**work.scenario() == example.scenario).then_some(example)
    }

    /// Whether the engine has yet to answer for the current scenario.
    pub fn is_planning(&self) -> bool {
        self.planned.scenario.as_ref() != Some(self.work.scenario())
    }

    fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        self.work.edit().adjust(change);
        (self.playing, self.lit) = (false, None);
    }

    fn tell(&mut self, text: String, offer: Option<Offer>) {
        self.toast = Some(Shared::new(Toast { text, offer }));
    }

    fn load(&mut self, work: Work, view: Option<ViewKind>, arrival: Arrival) {
        let replaces_edits =
            self.revision > 0 && !matches!(self.work.keeping, Keeping::OnceEdited | Keeping::Never);
        if replaces_edits {
            self.remember();
        }
        self.veiled = work.study.as_ref().is_some_and(|study| study.lesson().prediction.is_some());
        self.verdict = None;
        self.work = Shared::new(work);
        self.text_replaced();
        if replaces_edits {
            self.tell("Your work is set aside.".into(), Some(Offer::Undo));
        }
        self.view = view.unwrap_or(self.view);
        (self.arrival, self.is_newly_loaded) = (arrival, true);
        (self.comparison, self.lens, self.file) = (None, Lens::default(), String::new());
    }

    fn remember(&mut self) {
        if self.undo.len() == UNDO_DEPTH {
            self.undo.remove(0);
        }
        self.undo.push(self.work.clone());
        self.redo.clear();
    }

    fn text_replaced(&mut self) {
        self.revision += 1;
        (self.playing, self.lit, self.toast) = (false, None, None);
    }

    fn receive(&mut self, scenario: Shared<Scenario>, response: Response) {
        let arrival = std::mem::take(&mut self.arrival);
        if std::mem::take(&mut self.is_newly_loaded) {
            self.planned = Planned::default();
        }
        self.planned.receive(scenario, response);
        self.selection = None;
        if !self.planned.failed() {
            self.position = arrival.position.unwrap_or(self.planned.planned_at());
            self.playing = arrival.play;
        }
        self.position = self.position.min(self.last());
    }

    fn go(&mut self, position: Position, play: bool) {
        (self.position, self.is_dragged) = (position.min(self.last()), false);
        self.playing = play && self.position < self.last();
        if !self.planned.failed() && !self.is_veiled() {
            self.light(self.planned.frame(self.position).and_then(|frame| frame.location.clone()));
        }
    }

    fn light(&mut self, location: Option<Location>) {
        if let Some(Location { document: Document::File(path), .. }) = &location {
            self.file.clone_from(path);
        }
        self.lit = location;
    }
}
