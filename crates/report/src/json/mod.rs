//! Terraform's JSON formats. Each piece borrows from the plan and serialises itself, so nothing is built in between.

mod changes;
mod diagnostics;
mod order;
mod values;

use serde::{Serialize, Serializer};

pub use changes::{output_changes, resource_changes};
pub use diagnostics::Diagnostics;
pub use order::{node_ids, order};
pub use values::{Known, Paths, Sensitive, Unknown};

/// The version of Terraform's JSON plan format that these pieces follow.
pub const FORMAT_VERSION: &str = "1.2";

/// An iterator as a JSON list.
pub struct Each<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_seq(self.0.clone())
    }
}

/// An iterator of pairs as a JSON object.
struct Pairs<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Pairs<I> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        json.collect_map(self.0.clone())
    }
}
