//! Values and types as JSON.
//!
//! *Plain* JSON is what `jsonencode` and a JSON plan show. *Typed* JSON is what a state holds: it is read
//! against a type, and has `{"value": …, "type": …}` wherever that type says `Any`.

pub(crate) mod raw;
mod read;
mod types;
mod write;

pub use read::{Reader, from_plain, from_typed};
pub use types::type_from_json;
pub(crate) use write::UNSAFE_IN_HTML;
pub use write::{Plain, Typed, safe_in_html, to_plain, to_typed};
