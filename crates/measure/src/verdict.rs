//! From the outcomes of single experiments to what the catalogue says about a field.

use planwalk_catalog::format::flag::{IGNORED, REPLACES, UNDECIDED, UPDATES};
use planwalk_core::provider::{self, Spelling};

use crate::findings::{Edit, Findings, Outcome};
use crate::schema::Field;

pub const EDITS: usize = provider::Edit::ALL.len();

/// A letter for each kind of edit, or `None` if no experiment showed anything.
pub fn edits(found: &Findings, field: &Field, path: &str) -> Option<String> {
    let outcome = |edit| found.outcome(path, edit);
    let is_ignored = |edit| outcome(edit) == Some(Outcome::Ignored);
    // A change that was ignored may count in other surroundings, so it proves nothing.
    let seen = |edit| match outcome(edit)? {
        Outcome::Ignored => None,
        Outcome::Update => Some(UPDATES),
        Outcome::Replace => Some(REPLACES),
    };
    if field.is_block() {
        let is_fixed = field.is_needed() && field.max_items == 1;
        let whole = found.whole.contains(path).then_some(REPLACES);
        let harmless = (is_fixed || is_ignored(Edit::Set)).then_some(UPDATES);
        let more = seen(Edit::Set).or(seen(Edit::Unset)).or(whole).or(harmless)?;
        let stays = is_ignored(Edit::Unset) || found.filled_in.contains(path);
        let fewer = if stays { IGNORED } else { seen(Edit::Unset).unwrap_or(more) };
        return Some([more, more, more, more, fewer, more].into_iter().collect());
    }
    if found.conditional.contains(path) {
        return Some(UNDECIDED.into());
    }
    let all: Vec<char> = Edit::OF_VALUE.into_iter().filter_map(seen).collect();
    let first = *all.first()?;
    let common = if all.iter().all(|letter| *letter == first) { first } else { UNDECIDED };
    let [raise, lower] = [Edit::Raise, Edit::Lower].map(|edit| seen(edit).unwrap_or(common));
    let alter = if raise == lower { raise } else { UNDECIDED };
    let [raise, lower] = if field.ty == "number" || field.ty == "bool" { [raise, lower] } else { [alter; 2] };
    let is_kept = is_ignored(Edit::Unset)
        && seen(Edit::Set).is_some()
        && !field.computed
        && !found.defaults.contains_key(path);
    // The older SDK plans nothing for a computed collection that is unknown as a whole.
    let overlooks_unknown = is_ignored(Edit::Unknown) && field.computed && field.ty.is_array();
    let set = seen(Edit::Set).unwrap_or(raise);
    let unset = if is_kept { IGNORED } else { seen(Edit::Unset).unwrap_or(lower) };
    let unknown = if overlooks_unknown { IGNORED } else { seen(Edit::Unknown).unwrap_or(alter) };
    Some([raise, lower, alter, set, unset, unknown].into_iter().collect())
}

pub fn spelling(found: &Findings, path: &str) -> Option<Spelling> {
    let is_ignored = |edit| found.outcome(path, edit) == Some(Outcome::Ignored);
    let tests = [
        (Edit::Rephrase, Spelling::Policy),
        (Edit::Respace, Spelling::Json),
        (Edit::Recase, Spelling::Caseless),
    ];
    let overlooked = tests.into_iter().find(|(edit, _)| is_ignored(*edit));
    overlooked.filter(|_| !is_ignored(Edit::Raise) && !is_ignored(Edit::Lower)).map(|(_, spelling)| spelling)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    #[test]
    fn directions_count_only_where_values_have_an_order() {
        let outcomes = json!({"size": {"Raise": "Update", "Lower": "Replace", "Unknown": "Update"}});
        let found = from_value(json!({ "outcomes": outcomes })).unwrap();
        let edits = |ty, path| super::edits(&found, &from_value(json!({ "type": ty })).unwrap(), path);
        assert_eq!(edits("number", "size").unwrap(), "UR?URU");
        assert_eq!(edits("string", "size").unwrap(), "?????U");
        assert_eq!(edits("string", "unmeasured"), None);
    }
}
