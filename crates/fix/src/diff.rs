//! Shows what a fix does to the files.

use std::collections::BTreeSet;
use std::ops::Range;

use planwalk_lang::Gather;
use planwalk_view::{DiffKind, DiffLine, FileDiff, Files};
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 3;

pub fn between(old: &Files, new: &Files) -> Vec<FileDiff> {
    let paths: BTreeSet<&String> =
        old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).gather();
    let diff = |path: &String| {
        let exists = [old, new].map(|files| files.contains_key(path));
        let [old, new]: [Vec<&str>; 2] = [old, new]
            .map(|files| files.get(path).iter().flat_map(|text| text.split_inclusive('\n')).collect());
        let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
        FileDiff {
            path: path.clone(),
            exists,
            lines: hunks.iter().flat_map(|hunk| lines_of(hunk, &old, &new)).collect(),
        }
    };
    paths.into_iter().map(diff).collect()
}

/// In the unified format, which `patch` reads.
fn lines_of(hunk: &[DiffOp], old: &[&str], new: &[&str]) -> Vec<DiffLine> {
    let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { return Vec::new() };
    let side = |range: fn(&DiffOp) -> Range<usize>| {
        let (start, count) = (range(first).start, range(last).end - range(first).start);
        format!("{},{count}", start + usize::from(count > 0))
    };
    let header = |text: String| DiffLine { kind: DiffKind::Header, text };
    let mut lines = vec![header(format!("@@ -{} +{} @@", side(DiffOp::old_range), side(DiffOp::new_range)))];
    for change in hunk.iter().flat_map(|op| op.iter_changes(old, new)) {
        let kind = match change.tag() {
            ChangeTag::Equal => DiffKind::Same,
            ChangeTag::Delete => DiffKind::Removed,
            ChangeTag::Insert => DiffKind::Added,
        };
        let ended = change.value().strip_suffix('\n');
        lines.push(DiffLine { kind, text: ended.unwrap_or(change.value()).to_owned() });
        lines.extend(ended.is_none().then(|| header("\\ No newline at end of file".to_owned())));
    }
    lines
}
