//! The protobuf fields of a saved plan that planwalk reads, as in Terraform 1.5 to 1.15 and OpenTofu 1.11.

use std::collections::BTreeMap;

use prost::Message;

#[derive(Message)]
pub struct Plan {
    #[prost(uint64, tag = "1")]
    pub version: u64,
    #[prost(btree_map = "string, message", tag = "2")]
    pub variables: BTreeMap<String, Packed>,
    #[prost(message, repeated, tag = "3")]
    pub changes: Vec<ResourceChange>,
    #[prost(string, repeated, tag = "5")]
    pub targets: Vec<String>,
    #[prost(message, tag = "13")]
    pub backend: Option<Backend>,
    #[prost(uint32, tag = "17")]
    pub mode: u32,
    #[prost(bool, tag = "20")]
    pub errored: bool,
}

#[derive(Message)]
pub struct Backend {
    #[prost(string, tag = "3")]
    pub workspace: String,
}

#[derive(Message)]
pub struct ResourceChange {
    #[prost(string, tag = "7")]
    pub deposed: String,
    #[prost(string, tag = "8")]
    pub provider: String,
    #[prost(message, tag = "9")]
    pub change: Option<Change>,
    #[prost(message, repeated, tag = "11")]
    pub replace_paths: Vec<Path>,
    #[prost(uint32, tag = "12")]
    pub reason: u32,
    #[prost(string, tag = "13")]
    pub address: String,
    #[prost(string, tag = "14")]
    pub previous_address: String,
}

#[derive(Clone, Message)]
pub struct Change {
    #[prost(uint32, tag = "1")]
    pub action: u32,
    /// The object before and after, leaving out one that is absent or the same.
    #[prost(message, repeated, tag = "2")]
    pub values: Vec<Packed>,
    #[prost(message, repeated, tag = "4")]
    pub after_sensitive: Vec<Path>,
    #[prost(message, tag = "5")]
    pub importing: Option<()>,
}

#[derive(Clone, Message)]
pub struct Path {
    #[prost(message, repeated, tag = "1")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Message)]
pub struct Step {
    #[prost(string, tag = "1")]
    pub attribute: String,
    #[prost(message, tag = "2")]
    pub key: Option<Packed>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Packed {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
}
