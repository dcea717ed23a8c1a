use planwalk_view::{Diagnostic, Event, Frame, Outcome, Picture, Position, Response, Scenario, Severity};

use crate::shared::Shared;

/// The engine's latest answer, and the last good picture.
#[derive(Clone, Default, PartialEq)]
pub struct Planned {
    /// What the answer is for.
    pub scenario: Option<Shared<Scenario>>,
    /// Its picture has moved to `picture`.
    pub outcome: Shared<Outcome>,
    pub picture: Option<Shared<Picture>>,
    /// What the picture is of. Its indexes mean something only to this scenario.
    pub pictured: Shared<Scenario>,
}

impl Planned {
    pub fn receive(&mut self, scenario: Shared<Scenario>, response: Response) {
        let mut outcome = match response {
            Response::Outcome(outcome) => *outcome,
            Response::Refused(why) => Outcome { diagnostics: vec![error(why)], ..Outcome::default() },
            _ => return,
        };
        if let Some(picture) = outcome.picture.take() {
            self.picture = Some(Shared::new(picture));
            self.pictured = scenario.clone();
        } else if outcome.variables.is_empty() {
            // The controls stay while the text is broken.
            outcome.variables.clone_from(&self.outcome.variables);
        }
        self.outcome = Shared::new(outcome);
        self.scenario = Some(scenario);
    }

    pub fn failed(&self) -> bool {
        self.scenario.as_ref().is_some_and(|scenario| *scenario != self.pictured)
    }

    /// The picture to play. A cycle takes its place.
    pub fn playable(&self) -> Option<&Shared<Picture>> {
        self.picture.as_ref().filter(|_| self.outcome.cycle.is_none())
    }

    pub fn frames(&self) -> &[Frame] {
        self.playable().map_or(&[], |picture| &picture.frames)
    }

    pub fn frame(&self, position: Position) -> Option<&Frame> {
        self.frames().get(position.min(self.last()) as usize)
    }

    pub fn last(&self) -> Position {
        self.frames().len().saturating_sub(1) as Position
    }

    /// Where planning ends and applying begins.
    pub fn planned_at(&self) -> Position {
        self.frames().iter().position(|frame| frame.event == Event::Planned).unwrap_or(0) as Position
    }
}

fn error(summary: String) -> Diagnostic {
    Diagnostic { severity: Severity::Error, summary, detail: String::new(), hint: None, location: None }
}
