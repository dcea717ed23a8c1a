//! Says what a link or an export will contain, before it is handed on.

use planwalk_view::{Redacted, Scenario};

/// More names than this are counted, not listed.
const MAX_NAMES: usize = 8;

/// One sentence for each kind of thing in it, and then what was left out.
pub fn contents(Redacted { scenario, hidden, difference }: &Redacted) -> Vec<String> {
    let Scenario { files, state, applied_files, variables, data_values, saved_changes, .. } = scenario;
    let lines = [
        (!files.is_empty()).then(|| format!("The text of {}, with comments.", names(files.keys()))),
        (!state.trim().is_empty()).then(|| "The prior state, with its ids and attributes.".to_owned()),
        (!applied_files.is_empty()).then(|| "The files and variables of the run before.".to_owned()),
        (!variables.is_empty()).then(|| format!("The variables {}.", names(variables.keys()))),
        (!data_values.is_empty()).then(|| format!("What you supplied for {}.", names(data_values.keys()))),
        (!saved_changes.is_empty()).then(|| "The actions and values of the saved plan.".to_owned()),
        Some("The options of this run.".to_owned()),
        Some(match hidden {
            0 => "No sensitive value was found.".to_owned(),
            1 => "1 sensitive value is left out, and has a stand-in.".to_owned(),
            _ => format!("{hidden} sensitive values are left out, and have stand-ins."),
        }),
        difference.clone(),
    ];
    lines.into_iter().flatten().collect()
}

fn names<'a>(all: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = all.len().saturating_sub(MAX_NAMES);
    let listed = all.take(MAX_NAMES).map(String::as_str).collect::<Vec<_>>().join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
