//! Says what a plan does not: why each step waits, what can break, and what happens when.
//!
//! It reads the results of `planwalk-core` and decides no order. A [`Run`] is one planned scenario, and the
//! [`Engine`] answers the page's requests about it.

mod cast;
mod details;
mod engine;
mod examples;
pub mod hazards;
mod hcp;
mod locate;
mod masking;
mod options;
mod outcome;
mod picture;
pub mod reasons;
mod replanner;
mod ruler;
mod run;
mod schedule;
mod state_file;
mod variables;

pub use engine::Engine;
pub use outcome::Unknown;
pub use replanner::Replanner;
pub use run::{Planned, Run};
pub use schedule::{Moment, Simulation};
pub use state_file::StateFile;
pub use variables::names_set;
