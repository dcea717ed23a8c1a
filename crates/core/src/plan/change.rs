//! What a plan does to one object or output.

use std::rc::Rc;

use planwalk_lang::{PathStep, Span, Str, Value};

use crate::address::InstanceAddr;
use crate::config::ItemId;
use crate::provider::{ProviderConfigAddr, ResourceType};
use crate::state::Object;

/// An index into [`crate::Plan::changes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChangeId(pub u32);

#[derive(Clone, Debug)]
pub struct Change {
    pub address: InstanceAddr,
    /// The key of an object that was already deposed.
    pub deposed: Option<Str>,
    pub previous_address: Option<InstanceAddr>,
    pub action: Action,
    pub reason: Option<Reason>,
    /// Null where there is no object. Sensitive parts carry their marks.
    pub before: Value,
    pub after: Value,
    /// Its object in [`crate::Plan::prior`].
    pub stored: Option<Rc<Object>>,
    pub replace_paths: Vec<Vec<PathStep>>,
    /// Changed attributes for which it is unknown whether the provider updates or replaces.
    pub undecided_paths: Vec<Vec<PathStep>>,
    pub importing: Option<Importing>,
    /// What fired `replace_triggered_by`, put off a read, or asked to forget the object.
    pub cause: Option<Cause>,
    /// The block, while the configuration still has it.
    pub item: Option<ItemId>,
    pub provider: Rc<ProviderConfigAddr>,
    pub resource_type: Rc<ResourceType>,
}

impl Change {
    /// Whether it has an action, a move or an import.
    pub fn has_effect(&self) -> bool {
        self.action != Action::NoOp || self.previous_address.is_some() || self.importing.is_some()
    }

    /// From no object to no object, with no details yet.
    pub(super) fn new(
        address: InstanceAddr,
        action: Action,
        provider: &Rc<ProviderConfigAddr>,
        resource_type: &Rc<ResourceType>,
    ) -> Self {
        let nothing = Value::null(resource_type.schema.ty.clone());
        Self {
            address,
            deposed: None,
            previous_address: None,
            action,
            reason: None,
            before: nothing.clone(),
            after: nothing,
            stored: None,
            replace_paths: Vec::new(),
            undecided_paths: Vec::new(),
            importing: None,
            cause: None,
            item: None,
            provider: provider.clone(),
            resource_type: resource_type.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub span: Span,
    /// The instance whose pending change is to blame.
    pub instance: Option<InstanceAddr>,
}

#[derive(Clone, Debug)]
pub struct Importing {
    pub id: Option<Str>,
    pub identity: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    Forget,
}

/// One thing that an apply does. A replacement is two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Create,
    Read,
    Update,
    Delete,
    Forget,
}

impl Action {
    pub fn verbs(self) -> &'static [Verb] {
        match self {
            Self::NoOp => &[],
            Self::Create => &[Verb::Create],
            Self::Read => &[Verb::Read],
            Self::Update => &[Verb::Update],
            Self::Delete => &[Verb::Delete],
            Self::DeleteThenCreate => &[Verb::Delete, Verb::Create],
            Self::CreateThenDelete => &[Verb::Create, Verb::Delete],
            Self::Forget => &[Verb::Forget],
        }
    }

    /// As `actions` of a JSON plan lists it.
    pub fn words(self) -> impl Iterator<Item = &'static str> + Clone {
        self.verbs().iter().map(|verb| verb.as_str()).chain((self == Self::NoOp).then_some("no-op"))
    }

    pub fn is_replace(self) -> bool {
        matches!(self, Self::DeleteThenCreate | Self::CreateThenDelete)
    }
}

impl Verb {
    /// Whether the step takes an object out of the state.
    pub fn removes(self) -> bool {
        matches!(self, Self::Delete | Self::Forget)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Forget => "forget",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Tainted,
    CannotUpdate,
    Requested,
    Triggered,
    NoResourceConfig,
    WrongRepetition,
    CountIndex,
    EachKey,
    NoModule,
    NoMoveTarget,
    ConfigUnknown,
    DependencyPending,
    CheckNested,
}

impl Reason {
    const NAMES: [(Self, &'static str); 13] = [
        (Self::Tainted, "replace_because_tainted"),
        (Self::CannotUpdate, "replace_because_cannot_update"),
        (Self::Requested, "replace_by_request"),
        (Self::Triggered, "replace_by_triggers"),
        (Self::NoResourceConfig, "delete_because_no_resource_config"),
        (Self::WrongRepetition, "delete_because_wrong_repetition"),
        (Self::CountIndex, "delete_because_count_index"),
        (Self::EachKey, "delete_because_each_key"),
        (Self::NoModule, "delete_because_no_module"),
        (Self::NoMoveTarget, "delete_because_no_move_target"),
        (Self::ConfigUnknown, "read_because_config_unknown"),
        (Self::DependencyPending, "read_because_dependency_pending"),
        (Self::CheckNested, "read_because_check_nested"),
    ];

    /// The `action_reason` of a JSON plan.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|(reason, _)| *reason)
    }
}

/// A change to an output of the root module. The values carry no marks.
#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: Str,
    pub action: Action,
    pub before: Value,
    pub after: Value,
    /// Whether the output is sensitive before or after.
    pub sensitive: bool,
}
