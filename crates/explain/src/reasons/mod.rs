//! Plain sentences for actions, waits and flags, each with the line that makes it true.

mod action;
mod cbd;
mod cycle;
mod wait;

use std::ops::Range;

pub use action::{action_chain, action_reason};
pub use cbd::cbd_chain;
pub use cycle::{Loop, LoopLink, explain_cycle};
use planwalk_core::{Change, Plan};
use planwalk_lang::Span;
pub use wait::{path_reasons, wait_reason};

use crate::cast::Entry;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Because {
    pub text: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Config(Span),
    /// Bytes of the prior state's text.
    State(Range<u32>),
}

impl Because {
    fn at(span: Span, text: String) -> Self {
        Self { text, place: Some(Place::Config(span)) }
    }
}

impl Place {
    /// The block's first line, or else the entry in the state.
    pub(crate) fn of_entry(plan: &Plan, entry: &Entry) -> Option<Self> {
        let stored = || entry.stored.as_ref()?.place.attributes.clone().map(Self::State);
        entry.item.map(|item| Self::Config(plan.config.item(item).kind.span())).or_else(stored)
    }

    /// The same for a change.
    fn of_change(plan: &Plan, change: &Change) -> Option<Self> {
        Self::of_block(plan, change).or_else(|| Self::of_object(change))
    }

    fn of_block(plan: &Plan, change: &Change) -> Option<Self> {
        change.item.map(|item| Self::Config(plan.config.item(item).kind.span()))
    }

    fn of_object(change: &Change) -> Option<Self> {
        change.stored.as_ref()?.place.attributes.clone().map(Self::State)
    }
}
