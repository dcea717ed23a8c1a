//! The texts that must not be passed on.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use planwalk_lang::Value;

use crate::leaves;
use crate::sensitivity::names_a_credential;
use crate::stand_ins::PREFIX;

/// In the order in which they were found, each with whether it is a sensitive value by itself.
#[derive(Default)]
pub struct Secrets {
    pub all: Vec<(String, bool)>,
    /// A scenario that is shared on keeps its stand-ins, and new ones go on from the highest.
    pub highest: usize,
}

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn add(&mut self, text: &str, is_whole: bool) {
        match (serial(text), leaves::as_document(text)) {
            (Some(_), _) => self.skip_stand_in(text),
            (_, Some(document)) => self.add_value(&document, false),
            _ if text.trim().is_empty() => {}
            _ => {
                decoded(text).inspect(|inner| self.add(inner, false));
                self.all.push((text.to_owned(), is_whole));
            }
        }
    }

    /// Keeps new stand-ins apart from this text, if it is one.
    pub fn skip_stand_in(&mut self, text: &str) {
        self.highest = self.highest.max(serial(text).unwrap_or(0).into());
    }

    /// All of a value.
    pub fn add_value(&mut self, value: &Value, is_whole: bool) {
        match (leaves::text_of(value), leaves::unwrapped(value), value.fields()) {
            (Some(text), ..) => self.add(&text, is_whole),
            (_, Some(wrapped), _) => self.add_value(wrapped, is_whole),
            (_, _, Some(fields)) => {
                fields.iter().for_each(|(name, it)| self.add_value(it, names_a_credential(name)))
            }
            _ => value.children().for_each(|child| self.add_value(child, false)),
        }
    }

    /// The parts of a value that are marked.
    pub fn add_marked(&mut self, value: &Value) {
        if value.marks.sensitive {
            self.add_value(value, true);
        } else if value.deep_marks().sensitive {
            value.children().for_each(|child| self.add_marked(child));
        }
    }
}

pub fn serial(text: &str) -> Option<u16> {
    text.strip_prefix(PREFIX)?.parse().ok()
}

/// The text that a secret is the base64 of, if any.
pub fn decoded(secret: &str) -> Option<String> {
    let text = String::from_utf8(STANDARD.decode(secret).ok()?).ok()?;
    (!text.trim().is_empty() && !text.contains(|it: char| it.is_control() && !it.is_whitespace()))
        .then_some(text)
}
