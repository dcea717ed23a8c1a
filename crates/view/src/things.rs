//! What the Objects and Addresses views and the state panel show.

use serde::{Deserialize, Serialize};

use crate::{Location, Position, Track};

/// A resource block within one module instance: the unit that folds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Such as `module.app["eu"]`, or empty for the root.
    pub module: String,
    pub resource_type: String,
    pub name: String,
    pub is_data: bool,
    /// Its column in the Objects view: 0 if it depends on nothing, else one more than its dependencies.
    pub rank: u32,
    /// The block's header, unless it has left the configuration.
    pub location: Option<Location>,
}

/// What the plan does with one instance, or one deposed object. Unchanged ones are listed too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub address: String,
    /// The name and key alone, such as `server[1]`.
    pub label: String,
    pub group: u32,
    pub action: Action,
    pub cbd: Cbd,
    pub decided_at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Action {
    NoOp,
    Create,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    Read,
    Forget,
    /// A data source leaves the state, with no step.
    Drop,
}

impl Action {
    /// The symbol of Terraform's plan.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::NoOp | Self::Drop => "",
            Self::Create => "+",
            Self::Update => "~",
            Self::Delete => "-",
            Self::DeleteThenCreate => "-/+",
            Self::CreateThenDelete => "+/-",
            Self::Read => "<=",
            Self::Forget => ".",
        }
    }
}

/// Where an instance's `create_before_destroy` comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cbd {
    Off,
    Configured,
    /// From a dependent. It shows from the `Spread` frame on.
    Inherited,
    Stored,
}

/// A real thing. A replacement has two, the old one first, next to each other in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub change: u32,
    pub status: Track<ObjectStatus>,
    /// A short value that tells it from others, such as its name or input.
    pub caption: Track<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ObjectStatus {
    /// Not yet thought of.
    Absent,
    /// The plan will create it.
    Planned,
    Creating,
    Live,
    Updating,
    /// Set aside beside its successor.
    Deposed,
    Tainted,
    Deleting,
    Gone,
    /// It still exists, but no longer in state.
    Forgotten,
}

/// An arrow: object `holder` holds the id of object `target`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub holder: u32,
    pub target: u32,
    pub status: Track<UseStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UseStatus {
    Absent,
    Holding,
    /// The target is deleted.
    Dangling,
}

/// One block's old addresses against its new ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddressTable {
    /// The block's address.
    pub title: String,
    pub before: Vec<Slot>,
    pub after: Vec<Slot>,
    pub slides: Vec<Slide>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The name and key, with the module if that differs from the table's.
    pub label: String,
    pub value: String,
    pub change: u32,
}

/// The value in slot `before` turns up in slot `after`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    pub before: u32,
    pub after: u32,
    pub kind: SlideKind,
    pub at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SlideKind {
    /// Same address, same object.
    Stays,
    /// The object moves in state, untouched.
    Moved,
    /// The value changes address, so Terraform rebuilds or rewrites something that already exists.
    Churn,
}

/// An entry of the state panel. It is in the prior state if `entry.first` is not `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateRow {
    pub object: u32,
    pub entry: Track<Option<StateEntry>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateEntry {
    pub address: String,
    pub deposed: Option<String>,
    pub id: String,
    pub tainted: bool,
    pub create_before_destroy: bool,
    /// An index into [`crate::Picture::dependencies`].
    pub dependencies: u32,
}

/// A list of stored dependencies, which in a long chain is too long to send whole.
/// [`crate::Query::StoredDependencies`] gives all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependencies {
    pub first: Vec<String>,
    pub omitted: u32,
}
