use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// Text whose clones cost nothing to make or to compare. A state can run to many megabytes, and each keystroke
/// makes a new scenario around it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SharedText(Rc<String>);

impl SharedText {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_clone_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other) || self.0 == other.0
    }
}

impl Deref for SharedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        Self(Rc::new(text))
    }
}

impl From<&str> for SharedText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
