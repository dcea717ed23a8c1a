//! A hazard in a sentence, and the remote API's refusal.

use planwalk_view::{HazardKind, When};

use super::Hazard;
use crate::Planned;
use crate::reasons::{Because, Place};

impl Hazard {
    pub fn describe(&self, run: &Planned) -> Because {
        let (plan, cast) = (&run.plan, run.cast());
        let [subject, other] = self.names(run);
        let attribute = &self.attribute;
        let guard = self.guard.and_then(|node| plan.order.step(node)).map(|step| plan.step_id(step));
        let verb = plan.order.step(self.step).map_or("create", |step| step.verb.as_str());
        let timing = match (self.when, guard) {
            (When::Race, Some(guard)) => format!("Nothing makes the {verb} wait for `{guard}`."),
            (When::Always, Some(guard)) => format!("The step `{guard}` comes only afterwards."),
            (_, None) => "No step of this plan changes that.".to_owned(),
        };
        let is = if self.when == When::Race { "may be" } else { "is" };
        let text = match self.kind {
            HazardKind::InUse => {
                format!("{subject} {is} deleted while {other} still holds it in `{attribute}`. {timing}")
            }
            HazardKind::NameClash => {
                format!("{subject} {is} {verb}d while {other} has the same `{attribute}`. {timing}")
            }
            HazardKind::Gap => format!("{subject} does not exist between its delete and its create."),
        };
        let blamed =
            if self.kind == HazardKind::InUse { Some(self.other) } else { cast.thing_at[self.step.index()] };
        Because { text, place: blamed.and_then(|thing| Place::of_entry(plan, cast.entry_of(thing))) }
    }

    pub fn refusal(&self, run: &Planned) -> String {
        let [subject, other] = self.names(run);
        match self.kind {
            HazardKind::NameClash => {
                format!("The remote API answers 409: {other} already has this `{}`.", self.attribute)
            }
            _ => format!("The remote API answers 400: {subject} is still in use by {other}."),
        }
    }

    fn names(&self, run: &Planned) -> [String; 2] {
        let cast = run.cast();
        let subject = cast.thing_at[self.step.index()].unwrap_or(self.other);
        let is_twin = cast.entry_of(subject).address == cast.entry_of(self.other).address;
        let [subject, other] =
            [subject, self.other].map(|thing| format!("`{}`", cast.entry_of(thing).address));
        [subject, if is_twin { "its old object".to_owned() } else { other }]
    }
}
