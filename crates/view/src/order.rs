//! Steps, what they wait for, and what can go wrong between them.

use serde::{Deserialize, Serialize};

use crate::{Position, Reason, Track};

/// A graph without cycles, linear in size: many steps wait for many others through a junction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Sorted by wave, so every wait runs from a lower index to a higher one. Within a wave, junctions
    /// come first, then steps from top to bottom, with those of one group side by side.
    pub nodes: Vec<Node>,
    pub waits: Vec<Wait>,
    pub waves: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// The column, from 0. A junction stands in the gap before its wave.
    pub wave: u32,
    /// `None` for a junction.
    pub step: Option<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Such as `delete terraform_data.server[1]`.
    pub id: String,
    pub kind: StepKind,
    pub change: u32,
    pub object: u32,
    pub status: Track<StepStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StepKind {
    Create,
    Update,
    Delete,
    Read,
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepStatus {
    Waiting,
    Running,
    Done,
    Failed,
    /// Something that it waits for failed.
    Skipped,
}

/// Node `then` waits for node `first`. [`crate::Query::Between`] says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    pub first: u32,
    pub then: u32,
    /// Whether it comes from dependencies stored in state, and not from the configuration.
    pub from_state: bool,
    /// Whether `create_before_destroy` turned it around.
    pub reversed: bool,
}

/// How two steps are ordered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    /// Which goes first, or that they may run in either order.
    pub verdict: String,
    /// The nodes from the earlier step to the later one. Empty if nothing orders them.
    pub nodes: Vec<u32>,
    pub reasons: Vec<Reason>,
}

/// A loop of waits, which stops the plan. Each link waits for the next, and the last for the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    pub links: Vec<CycleLink>,
    /// Ways to break it, in words. [`crate::Query::Fixes`] gives those that could be checked.
    pub ways_out: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CycleLink {
    /// A step's id, or the address of a block or value.
    pub label: String,
    pub kind: Option<StepKind>,
    /// Why it waits for the next link.
    pub reasons: Vec<Reason>,
    pub reversed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    pub kind: HazardKind,
    pub when: When,
    /// Step ids. In use: the delete, then the step that lets go, if any. Name clash: the create, then the
    /// delete, if any. Gap: the delete, then the create.
    pub steps: Vec<String>,
    pub reason: Reason,
    /// Where it strikes on this timeline, if it does.
    pub strikes_at: Option<Position>,
    /// For a race: the value of [`crate::ScheduleOptions::held_back`] that loses it.
    pub lose_by_holding_back: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HazardKind {
    InUse,
    NameClash,
    /// A quiet note, not a warning.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// In every schedule that the order allows.
    Always,
    /// In some.
    Race,
}
