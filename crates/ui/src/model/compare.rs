use planwalk_view::{BehavesLike, Position, Scenario};

use super::Planned;
use crate::shared::Shared;

/// A second scenario, played beside the current one.
#[derive(Clone, PartialEq)]
pub struct Comparison {
    pub title: String,
    pub variant: Variant,
    pub planned: Planned,
}

#[derive(Clone, PartialEq)]
pub enum Variant {
    Like(BehavesLike),
    /// The current scenario with this what-if switch flipped.
    CbdSpreading,
    UpdatesFirst,
    /// An example, an earlier run or the result of a fix.
    Fixed(Shared<Scenario>),
}

impl Variant {
    pub fn of(&self, current: &Scenario) -> Shared<Scenario> {
        let mut behaviour = current.behaviour;
        match self {
            Self::Like(like) => behaviour.like = *like,
            Self::CbdSpreading => behaviour.cbd_does_not_spread ^= true,
            Self::UpdatesFirst => behaviour.updates_before_lone_deletes ^= true,
            Self::Fixed(scenario) => return scenario.clone(),
        }
        Shared::new(Scenario { behaviour, ..current.clone() })
    }
}

impl Comparison {
    /// Its own position. Planning may take either side more frames, yet both start applying together.
    pub fn position(&self, main: &Planned, position: Position) -> Position {
        if main.playable().is_none() {
            return position;
        }
        let planned_at = self.planned.planned_at();
        match position.checked_sub(main.planned_at()) {
            Some(applied) => (planned_at + applied).min(self.planned.last()),
            None => position.min(planned_at),
        }
    }

    /// The position on the shared timeline at which it ends.
    pub fn last(&self, main: &Planned) -> Position {
        match main.playable() {
            Some(_) => main.planned_at() + self.planned.last() - self.planned.planned_at(),
            None => self.planned.last(),
        }
    }
}
