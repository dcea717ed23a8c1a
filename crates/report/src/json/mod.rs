//! Terraform's JSON formats. Each piece borrows from the plan and writes itself, so nothing is built in between.

mod changes;
mod diagnostics;
mod order;
mod values;

pub use changes::{output_changes, resource_changes};
pub use diagnostics::Diagnostics;
pub use order::{node_ids, order};
pub use values::{Known, Paths, Sensitive, Unknown};

/// The version of Terraform's JSON plan format that these pieces follow.
pub const FORMAT_VERSION: &str = "1.2";
