//! Edits of source text that leave its formatting and comments alone.

use std::collections::BTreeMap;
use std::ops::Range;

use planwalk_core::Config;
use planwalk_lang::Span;
use planwalk_view::Files;

/// Replacements by file. They must not overlap; a repeat of one counts once.
#[derive(Default)]
pub struct Edits(BTreeMap<String, BTreeMap<(usize, usize), String>>);

impl Edits {
    pub fn replace(&mut self, path: &str, range: Range<usize>, text: impl Into<String>) {
        self.0.entry(path.to_owned()).or_default().insert((range.start, range.end), text.into());
    }

    /// `None` if a file is not among `files`, or is JSON.
    pub fn apply(&self, files: &Files) -> Option<Files> {
        let mut edited = files.clone();
        for (path, edits) in &self.0 {
            let old = files.get(path).filter(|_| is_editable(path))?;
            let (mut new, mut done) = (String::with_capacity(old.len()), 0);
            for (&(start, end), text) in edits {
                new += old.get(done..start)?;
                new += &with_line_ends_of(old, text);
                done = end;
            }
            edited.insert(path.clone(), new + old.get(done..)?);
        }
        Some(edited)
    }
}

/// An installed module is not the user's to edit.
pub fn is_editable(path: &str) -> bool {
    path.ends_with(".tf") && !path.starts_with(".terraform/")
}

/// The path and the text of the file that a span points into.
pub fn source_of(config: &Config, span: Span) -> Option<(String, planwalk_lang::Str)> {
    config.sources.file(span.file).map(|file| (file.path.to_string(), file.text.clone()))
}

/// Adds blocks to the end of a file, which is made if need be.
pub fn append(files: &mut Files, path: &str, blocks: &str) {
    let file = files.entry(path.to_owned()).or_default();
    let gap = if file.trim().is_empty() {
        ""
    } else if file.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    *file += &with_line_ends_of(file, &format!("{gap}{blocks}"));
}

/// The white space at the start of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn with_line_ends_of(file: &str, text: &str) -> String {
    let is_crlf =
        text.contains('\n') && file.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
}
