//! Plain data between the engine and whatever shows its answers. Nothing here knows a Terraform rule.
//!
//! A [`Scenario`] is what users store, so its JSON is a versioned format. Everything else is transient: a
//! [`Request`] goes to the engine and a [`Response`] comes back. No type needs a self-describing encoding.
//!
//! Things in a [`Picture`] refer to each other by their index in the picture's lists. Sensitive values are
//! masked in all of it.

mod fix;
mod order;
mod picture;
mod protocol;
mod scenario;
mod shared_text;
mod sharing;
mod source;
mod things;
mod timeline;

pub use fix::*;
pub use order::*;
pub use picture::*;
pub use protocol::*;
pub use scenario::*;
pub use shared_text::SharedText;
pub use sharing::*;
pub use source::*;
pub use things::*;
pub use timeline::*;
