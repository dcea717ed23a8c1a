//! All that can happen to the model.

use planwalk_view::{Example, Location, Position, Response, Scenario, ViewKind};

use super::{Arrival, Lens, Pane, Selection, Variant, Work};
use crate::config::Theme;
use crate::shared::Shared;

pub enum Msg {
    /// Typing, or a control.
    Edit(Box<dyn FnOnce(&mut Scenario)>),
    /// The same, then play.
    EditAndPlay(Box<dyn FnOnce(&mut Scenario)>),
    /// A change that is not typing: it is announced with this text, and can be undone.
    Change(String, Box<dyn FnOnce(&mut Work)>),
    Load {
        work: Work,
        view: Option<ViewKind>,
        arrival: Arrival,
    },
    KeepAsDraft,
    VisitRun(usize),
    Undo,
    Redo,

    Examples(Vec<Example>),
    Planned(Shared<Scenario>, Response),
    Compare(Option<(String, Variant)>),
    Compared(Shared<Scenario>, Response),

    TogglePlay,
    Tick,
    Seek(Position),
    Drag(Position),
    Step(i32),
    Speed(usize),

    ShowPane(Pane),
    ShowFile(String),
    /// Goes to a place in the source and lights it up.
    Reveal(Location),
    ShowView(ViewKind),
    ToggleEnlarged,
    Lens(Box<dyn FnOnce(&mut Lens)>),
    Select(Option<Selection>),
    /// Chooses a step, or the second of a pair.
    PickStep(u32),
    Present(bool),
    Veil,
    /// Shows the plan, with the answer to the prediction if one was given.
    Unveil(Option<Vec<usize>>),
    SkipPrediction,
    Theme(Theme),
    Tell(String),
    DismissToast,
}
