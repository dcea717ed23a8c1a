//! Shows what a fix does to the files.

use std::collections::BTreeSet;

use planwalk_view::{DiffKind, DiffLine, FileDiff, Files};
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 2;

pub fn between(old: &Files, new: &Files) -> Vec<FileDiff> {
    let paths: BTreeSet<&String> =
        old.keys().chain(new.keys()).filter(|path| old.get(*path) != new.get(*path)).collect();
    let diff = |path: &String| {
        let [old, new]: [Vec<&str>; 2] =
            [old, new].map(|files| files.get(path).iter().flat_map(|text| text.lines()).collect());
        let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES);
        FileDiff {
            path: path.clone(),
            lines: hunks.iter().flat_map(|hunk| lines_of(hunk, &old, &new)).collect(),
        }
    };
    paths.into_iter().map(diff).collect()
}

fn lines_of(hunk: &[DiffOp], old: &[&str], new: &[&str]) -> Vec<DiffLine> {
    let header = hunk.first().map(|op| DiffLine {
        kind: DiffKind::Header,
        text: format!("@@ line {} @@", op.new_range().start + 1),
    });
    let lines = hunk.iter().flat_map(|op| op.iter_changes(old, new)).map(|change| DiffLine {
        kind: match change.tag() {
            ChangeTag::Equal => DiffKind::Same,
            ChangeTag::Delete => DiffKind::Removed,
            ChangeTag::Insert => DiffKind::Added,
        },
        text: change.value().to_owned(),
    });
    header.into_iter().chain(lines).collect()
}
