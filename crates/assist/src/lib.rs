//! Completion and hover for the editor, as pure functions of the files, a place and the catalogue.
//!
//! The text is usually half typed, so nothing here needs it to parse: a forgiving [`outline`] of each file
//! stands in for the configuration.

mod complete;
mod describe;
mod grammar;
mod hover;
mod members;
mod module;
mod outline;
mod tokens;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use complete::complete;
pub use hover::hover;
use planwalk_catalog::Library;
use serde::Serialize;

/// A place in a file. Offsets here and in the answers count UTF-16 units, as editors do.
pub struct Cursor<'a> {
    /// Text by path, with `/` between folders.
    pub files: &'a BTreeMap<String, String>,
    pub path: &'a str,
    pub offset: usize,
    pub library: Rc<Library>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Completions {
    /// A chosen item replaces the text from here to the cursor.
    pub from: usize,
    /// The best first.
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    pub label: String,
    pub detail: String,
    /// The text to put in. `#{}` and `#{hint}` are places to go on typing, and a tab is one indentation.
    pub insert: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hover {
    pub from: usize,
    pub to: usize,
    pub title: String,
    pub text: String,
}

impl Item {
    fn word(label: impl Into<String>, detail: impl Into<String>) -> Self {
        let label = label.into();
        Self { insert: label.clone(), label, detail: detail.into() }
    }

    fn followed_by(mut self, text: &str) -> Self {
        self.insert += text;
        self
    }
}

impl Cursor<'_> {
    /// The file's text, if it is HCL, and the cursor's offset in bytes.
    fn place(&self) -> Option<(&str, usize)> {
        let text = self.files.get(self.path).filter(|_| self.path.ends_with(".tf") || self.holds_values())?;
        let mut units = 0;
        let is_reached = |c: char| {
            units += c.len_utf16();
            units > self.offset
        };
        Some((text, text.find(is_reached).unwrap_or(text.len())))
    }

    fn holds_values(&self) -> bool {
        self.path.ends_with(".tfvars")
    }
}

fn utf16_offset(text: &str, offset: usize) -> usize {
    text[..offset].encode_utf16().count()
}
