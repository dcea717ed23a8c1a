use planwalk_view::{Action, StepKind};

/// How an action or a step looks. They differ by symbol as well as by colour.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    /// A class of `styles/theme.css`.
    pub tone: &'static str,
    pub symbol: &'static str,
    pub verb: &'static str,
}

impl Look {
    pub const NONE: Self = Self { tone: "tone-none", symbol: "", verb: "" };
}

impl From<Action> for Look {
    fn from(action: Action) -> Self {
        let (tone, verb) = match action {
            Action::NoOp => ("tone-none", "no change"),
            Action::Create => ("tone-create", "create"),
            Action::Update => ("tone-update", "update"),
            Action::Delete => ("tone-delete", "delete"),
            Action::DeleteThenCreate | Action::CreateThenDelete => ("tone-replace", "replace"),
            Action::Read => ("tone-read", "read"),
            Action::Forget => ("tone-read", "forget"),
            Action::Drop => ("tone-none", "leaves state"),
        };
        Self { tone, symbol: action.symbol(), verb }
    }
}

impl From<StepKind> for Look {
    fn from(kind: StepKind) -> Self {
        Self::from(match kind {
            StepKind::Create => Action::Create,
            StepKind::Update => Action::Update,
            StepKind::Delete => Action::Delete,
            StepKind::Read => Action::Read,
            StepKind::Forget => Action::Forget,
        })
    }
}
