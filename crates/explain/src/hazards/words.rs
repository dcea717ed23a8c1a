//! A hazard in a sentence, and the remote API's refusal.

use std::fmt::{self, Display};

use planwalk_core::address::InstanceAddr;
use planwalk_lang::sentence;
use planwalk_view::{HazardKind, When};

use super::Hazard;
use crate::Planned;
use crate::reasons::{Because, Place};

impl Hazard {
    pub fn describe(&self, run: &Planned) -> Because {
        let (plan, cast) = (&run.plan, run.cast());
        let (subject, other) = self.names(run);
        let attribute = &self.attribute;
        let guard = self.guard.and_then(|node| plan.order.step(node)).map(|step| plan.step_name(step));
        let verb = plan.order.step(self.step).map_or("create", |step| step.verb.as_str());
        let timing = fmt::from_fn(|f| match (self.when, &guard) {
            (When::Race, Some(guard)) => write!(f, "Nothing makes the {verb} wait for `{guard}`."),
            (When::Always, Some(guard)) => write!(f, "The step `{guard}` comes only afterwards."),
            (_, None) => f.write_str("No step of this plan changes that."),
        });
        let is = if self.when == When::Race { "may be" } else { "is" };
        let text = match self.kind {
            HazardKind::InUse => {
                sentence!("`{subject}` {is} deleted while {other} still holds it in `{attribute}`. {timing}")
            }
            HazardKind::NameClash => {
                sentence!("`{subject}` {is} {verb}d while {other} has the same `{attribute}`. {timing}")
            }
            HazardKind::Gap => sentence!("`{subject}` does not exist between its delete and its create."),
        };
        let blamed =
            if self.kind == HazardKind::InUse { Some(self.other) } else { cast.thing_at[self.step.index()] };
        Because { text, place: blamed.and_then(|thing| Place::of_entry(plan, cast.entry_of(thing))) }
    }

    pub fn refusal(&self, run: &Planned) -> String {
        let (subject, other) = self.names(run);
        match self.kind {
            HazardKind::NameClash => {
                format!("The remote API answers 409: {other} already has this `{}`.", self.attribute)
            }
            _ => format!("The remote API answers 400: `{subject}` is still in use by {other}."),
        }
    }

    /// The address that the first step acts on, and the other object in words.
    fn names<'a>(&self, run: &'a Planned) -> (&'a InstanceAddr, impl Display + use<'a>) {
        let cast = run.cast();
        let subject = cast.thing_at[self.step.index()].unwrap_or(self.other);
        let [subject, other] = [subject, self.other].map(|thing| &cast.entry_of(thing).address);
        let words = move |f: &mut fmt::Formatter| {
            if subject == other { f.write_str("its old object") } else { write!(f, "`{other}`") }
        };
        (subject, fmt::from_fn(words))
    }
}
