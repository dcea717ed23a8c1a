//! Values and types as JSON, on `jiter`, which keeps a number's digits and each part's place in the text.
//!
//! *Plain* JSON is what `jsonencode` and a JSON plan show. *Typed* JSON is what a state holds: it is read
//! against a type, and has `{"value": …, "type": …}` wherever that type says `Any`.

mod cursor;
mod read;
mod types;
mod write;
mod writer;

pub use cursor::{Cursor, Error, ErrorKind, Next, elements, members};
pub use read::{Reader, from_plain, from_typed};
pub use types::type_from_json;
pub(crate) use write::UNSAFE_IN_HTML;
pub use write::{Plain, Typed, safe_in_html, to_plain, to_typed};
pub use writer::{Each, Object, Pairs, Raw, ToJson, Writer, append, indented, to_text};
