//! A scenario as it may leave the user's machine.

use serde::{Deserialize, Serialize};

use crate::Scenario;

/// A scenario with stand-ins for its sensitive values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Redacted {
    pub scenario: Scenario,
    /// How many distinct values were left out.
    pub hidden: u32,
    /// How its plan differs from the original's, where that depends on a value that was left out.
    pub difference: Option<String>,
}
