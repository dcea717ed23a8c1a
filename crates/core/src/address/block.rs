use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

/// A block of configuration, as stored dependencies name it: `module.web.aws_instance.server`
///
/// A state can list millions, so one takes a word, and is hashed and mostly compared without reading its text.
#[derive(Clone, Debug, Eq)]
pub struct BlockAddr(Rc<(u64, String)>);

impl BlockAddr {
    pub(crate) fn new(text: String) -> Self {
        Self(Rc::new((FxBuildHasher.hash_one(&text), text)))
    }

    pub fn as_str(&self) -> &str {
        &self.0.1
    }
}

impl PartialEq for BlockAddr {
    fn eq(&self, other: &Self) -> bool {
        // WebAssembly's own comparison goes byte by byte.
        let has_same_text =
            || memchr::arch::all::is_equal(self.as_str().as_bytes(), other.as_str().as_bytes());
        Rc::ptr_eq(&self.0, &other.0) || self.0.0 == other.0.0 && has_same_text()
    }
}

impl Hash for BlockAddr {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.0);
    }
}

impl Ord for BlockAddr {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for BlockAddr {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Display for BlockAddr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for BlockAddr {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.serialize_str(self.as_str())
    }
}
