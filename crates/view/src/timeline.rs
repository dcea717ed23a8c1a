//! One timeline for every view. A view is a function of a position on it.

use serde::{Deserialize, Serialize};

use crate::Location;

/// An index into [`crate::Picture::frames`]. Position 0 is the world before the run.
pub type Position = u32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub event: Event,
    /// What happens and why, with full addresses.
    pub narration: String,
    /// The line to light up.
    pub location: Option<Location>,
    /// A hazard that strikes at this position.
    pub hazard: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    Begin,
    /// Data sources are read.
    ReadData,
    /// Entries of state move to new addresses.
    Move,
    /// Configured instances are matched with state by address.
    Match,
    /// The changes whose `decided_at` is this position get their action.
    Decide,
    /// `create_before_destroy` spreads to dependencies.
    Spread,
    /// The plan is complete, and the order known.
    Planned,
    /// The node of the order with this index starts.
    Start(u32),
    /// It ends, well or badly.
    End(u32),
    Finish,
}

impl Event {
    pub fn is_applying(self) -> bool {
        matches!(self, Self::Start(_) | Self::End(_) | Self::Finish)
    }
}

/// A value over time: what it is at first, and the positions at which it changes, in rising order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track<T> {
    pub first: T,
    pub changes: Vec<(Position, T)>,
}

impl<T> Track<T> {
    pub fn new(first: T) -> Self {
        Self { first, changes: Vec::new() }
    }

    pub fn at(&self, position: Position) -> &T {
        self.changes.iter().rfind(|(from, _)| *from <= position).map_or(&self.first, |(_, value)| value)
    }

    /// Every value that it ever has.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        [&self.first].into_iter().chain(self.changes.iter().map(|(_, value)| value))
    }

    pub fn last(&self) -> &T {
        self.at(Position::MAX)
    }
}

impl<T: PartialEq> Track<T> {
    /// Makes `value` hold from `position` on, unless it already does.
    pub fn set(&mut self, position: Position, value: T) {
        if *self.at(position) != value {
            let index = self.changes.partition_point(|(from, _)| *from <= position);
            self.changes.insert(index, (position, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_track_gives_the_latest_value_at_each_position() {
        let mut track = Track::new('a');
        track.set(4, 'c');
        track.set(2, 'b');
        track.set(5, 'c');
        assert_eq!((0..6).map(|position| *track.at(position)).collect::<String>(), "aabbcc");
        assert_eq!(track.changes.len(), 2);
    }
}
