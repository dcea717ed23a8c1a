//! What is hidden from a report.

use planwalk_core::{Change, Plan};
use planwalk_lang::{Marks, Value};

/// What stands in place of a sensitive value.
pub const MASK: &str = "(sensitive value)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Masking {
    #[default]
    Masked,
    Revealed,
}

impl Masking {
    /// The object before and after, marked sensitive exactly where it is to be hidden.
    pub(crate) fn sides(self, plan: &Plan, change: &Change) -> [Value; 2] {
        let sides = [&change.before, &change.after];
        if self == Self::Revealed {
            return sides.map(Value::unmarked_deep);
        }
        // A value that is a secret on one side must not show on the other, and neither must a copy of it.
        let shared = with_each_others_marks(sides.map(Value::clone));
        with_each_others_marks(shared.map(|side| plan.with_copies_marked(change, &side)))
    }

    /// A value that stands apart from any object, such as an output.
    pub(crate) fn lone(self, plan: &Plan, value: &Value, sensitive: bool) -> Value {
        self.apply(&plan.secret_ids.mark(value).into_owned().with_marks(if sensitive {
            Marks::SENSITIVE
        } else {
            Marks::NONE
        }))
    }

    fn apply(self, value: &Value) -> Value {
        match self {
            Self::Masked => value.clone(),
            Self::Revealed => value.unmarked_deep(),
        }
    }
}

fn with_each_others_marks(sides: [Value; 2]) -> [Value; 2] {
    let paths: Vec<_> = sides.iter().flat_map(Value::sensitive_paths).collect();
    sides.map(|side| {
        let shows = |part: &Value| !part.marks.sensitive && part.is_known() && !part.is_null();
        let open: Vec<_> =
            paths.iter().filter(|path| path.iter().try_fold(&side, Value::step).is_some_and(shows)).collect();
        side.mark_paths(&open, Marks::SENSITIVE)
    })
}
