//! The ordering crate: configuration, state, plan, order and simulated apply.
//!
//! [`Config::load`] and [`State::parse`] read the inputs, [`plan()`] decides the changes and their
//! [`order::Order`], and [`apply()`] gives the next state. All are pure functions.

pub mod address;
pub mod apply;
pub mod config;
mod eval;
mod failure;
pub mod limits;
pub mod links;
mod options;
pub mod order;
pub mod plan;
pub mod provider;
mod sources;
pub mod state;
pub mod traversal;

pub use apply::{Applied, Fault, Outcome, apply};
pub use config::Config;
pub use failure::{Cycle, Failure};
pub use options::{GivenChange, Input, Options, PlanMode, Rules};
pub use plan::{Action, Change, ChangeId, Plan, Reason, plan};
pub use provider::Providers;
pub use sources::{Entry, FileSystem, MemoryFiles, Position, SourceFile, Sources, join_path, normalize_path};
pub use state::State;

/// The release whose answers planwalk gives.
pub const TERRAFORM_VERSION: &str = "1.15.5";
/// The same, under [`Rules::opentofu`].
pub const OPENTOFU_VERSION: &str = "1.11.5";
