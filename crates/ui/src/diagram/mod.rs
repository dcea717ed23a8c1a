//! Cards in columns with arrows between them, which the Objects and Order views share.
//!
//! [`fold`] decides which things get a card of their own, [`layout`] gives each card and arrow its place, and
//! the components draw them. Lengths are in `em`, so one font size scales a whole diagram.

mod arrow;
mod canvas;
mod card;
pub mod fold;
pub mod layout;
mod wording;

pub use arrow::Arrow;
pub use canvas::Canvas;
pub use card::{Badge, Card, Progress};
pub use wording::{CardText, Wording};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn middle(self) -> f32 {
        self.y + self.height / 2.0
    }

    /// For an element of the class `placed`.
    pub fn style(self) -> String {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(hundredths);
        format!("--x:{x};--y:{y};--w:{width};--h:{height}")
    }
}

/// CSS and SVG get whole hundredths of an `em`, which keeps float formatting out of the download.
pub fn hundredths(length: f32) -> i32 {
    (length * 100.0).round() as i32
}

/// The width of `text` in the monospaced font, in units of its own size.
pub fn text_width(text: &str) -> f32 {
    const ADVANCE: f32 = 0.61;
    text.chars().count() as f32 * ADVANCE
}
