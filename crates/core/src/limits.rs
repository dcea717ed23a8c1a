//! Bounds on input. Each is far above real use, and is checked before the work that it bounds.

/// Resource instances in one plan; module instances have the same bound.
pub const MAX_INSTANCES: usize = 200_000;
/// Bytes in all configuration and variable files together.
pub const MAX_SOURCE_BYTES: usize = 32 << 20;
/// Bytes in a state file.
pub const MAX_STATE_BYTES: usize = 256 << 20;
/// Module calls inside each other.
pub const MAX_MODULE_DEPTH: usize = 32;
/// Declarations, counting a module's once for each call that leads to it.
pub const MAX_DECLARATIONS: usize = 500_000;
/// Entries in all the `dependencies` lists that one run works out. A chain of n blocks needs n²/2.
pub const MAX_STORED_DEPENDENCIES: usize = 20_000_000;

/// How often a run is planned, while types that no catalogue describes learn attributes from it.
pub const MAX_INFERENCE_ROUNDS: usize = 16;
