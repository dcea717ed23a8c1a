//! What is hidden from a report.

use planwalk_core::Change;
use planwalk_lang::{Marks, PathStep, Value};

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
    pub(crate) fn sides(self, change: &Change) -> [Value; 2] {
        let mut sides = [&change.before, &change.after].map(|side| self.apply(side));
        if sides.iter().all(|side| !side.deep_marks().sensitive) {
            return sides;
        }
        // A value that is a secret on one side must not show on the other.
        let mut paths: Vec<_> = sides.iter().flat_map(Value::sensitive_paths).collect();
        if &*change.address.resource.name.kind == "terraform_data" {
            // `output` is a copy of `input`, which Terraform itself leaves unmarked.
            let inputs = paths.iter().filter(|path| path.first().and_then(PathStep::name) == Some("input"));
            let outputs: Vec<_> =
                inputs.map(|path| [&[PathStep::Attr("output".into())], &path[1..]].concat()).collect();
            paths.extend(outputs);
        }
        for side in &mut sides {
            for path in &paths {
                let part = path.iter().try_fold(&*side, Value::step);
                if part.is_some_and(|part| !part.marks.sensitive && part.is_known() && !part.is_null()) {
                    *side = side.mark_path(path, Marks::SENSITIVE);
                }
            }
        }
        sides
    }

    pub(crate) fn output(self, value: &Value, sensitive: bool) -> Value {
        self.apply(&value.clone().with_marks(if sensitive { Marks::SENSITIVE } else { Marks::NONE }))
    }

    fn apply(self, value: &Value) -> Value {
        match self {
            Self::Masked => value.clone(),
            Self::Revealed => value.unmarked_deep(),
        }
    }
}
