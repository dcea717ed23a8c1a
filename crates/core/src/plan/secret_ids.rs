//! Import ids that come from something sensitive. Terraform drops the mark, so they are known by their text.

use std::borrow::Cow;

use planwalk_lang::{Kind, Marks, Str, Value};
use rustc_hash::FxHashSet;

/// A shorter id is not looked for inside other text.
const SHORTEST_PART: usize = 4;

#[derive(Default)]
pub struct SecretIds {
    ids: FxHashSet<Str>,
    lengths: Vec<usize>,
}

impl SecretIds {
    /// Takes each sensitive or ephemeral string in an import's id or identity.
    pub(super) fn add(&mut self, value: &Value, outer: Marks) {
        let marks = outer | value.marks;
        if let Kind::String(id) = &value.kind
            && !marks.is_empty()
        {
            self.ids.insert(id.clone());
            if id.len() >= SHORTEST_PART && !self.lengths.contains(&id.len()) {
                self.lengths.push(id.len());
            }
        }
        value.children().for_each(|child| self.add(child, marks));
    }

    /// The value, sensitive wherever a string holds one of the ids.
    pub fn mark<'a>(&self, value: &'a Value) -> Cow<'a, Value> {
        match value.as_str() {
            _ if self.ids.is_empty() => Cow::Borrowed(value),
            Some(text) if self.are_in(text) => Cow::Owned(value.clone().with_marks(Marks::SENSITIVE)),
            _ => Cow::Owned(value.map_children(|child| self.mark(child).into_owned())),
        }
    }

    fn are_in(&self, text: &str) -> bool {
        let mut parts = self
            .lengths
            .iter()
            .flat_map(|length| (0..text.len()).filter_map(move |at| text.get(at..at + length)));
        self.ids.contains(text) || parts.any(|part| self.ids.contains(part))
    }
}
