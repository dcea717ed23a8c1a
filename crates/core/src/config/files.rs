//! Finds and parses the files of one module's folder.

use std::cell::Cell;

use planwalk_lang::{Body, Diagnostic, Sort, Span, parse_by_name};

use super::layout::configuration_stem;
use crate::Sources;
use crate::limits::MAX_SOURCE_BYTES;
use crate::sources::join_path;

pub(super) struct ModuleFile {
    pub body: Body,
    pub start: Span,
    pub is_override: bool,
}

/// The folder's files in the order in which they count: by name, and overrides last.
/// `None` if there is no such folder. `bytes_read` runs over all modules.
pub(super) fn read_folder(
    sources: &Sources,
    folder: &str,
    bytes_read: &Cell<usize>,
    errors: &mut Vec<Diagnostic>,
) -> Option<Vec<ModuleFile>> {
    let entries = sources.file_system().list(folder)?;
    let mut names: Vec<(bool, &str)> = (entries.iter().filter(|entry| !entry.is_folder))
        .filter(|entry| !entry.name.starts_with('.'))
        .filter_map(|entry| {
            let stem = configuration_stem(&entry.name)?;
            Some((stem == "override" || stem.ends_with("_override"), &*entry.name))
        })
        .collect();
    names.order();
    let read = |(is_override, name): (bool, &str)| {
        let parsed = parse_source(sources, &join_path(folder, name), bytes_read);
        let (body, start) = parsed.map_err(|faults| errors.extend(faults)).ok()?;
        Some(ModuleFile { body, start, is_override })
    };
    Some(names.into_iter().filter_map(read).collect())
}

/// Parses a file as HCL or, by its name, as JSON. Also gives the span of its start.
pub(crate) fn parse_source(
    sources: &Sources,
    path: &str,
    bytes_read: &Cell<usize>,
) -> Result<(Body, Span), Vec<Diagnostic>> {
    let bytes = (sources.file_system().read(path))
        .ok_or_else(|| vec![Diagnostic::error("Unreadable file", format!("{path} cannot be read."))])?;
    bytes_read.set(bytes_read.get() + bytes.len());
    if bytes_read.get() > MAX_SOURCE_BYTES {
        let detail = format!("With {path}, the files pass the limit of {} MiB.", MAX_SOURCE_BYTES >> 20);
        return Err(vec![Diagnostic::error("The configuration is too large", detail)]);
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let end = error.valid_up_to();
        let file = sources.add(path, String::from_utf8_lossy(&bytes[..end]).into());
        let error =
            Diagnostic::error("The file is not UTF-8 text", format!("Terraform cannot read {path} either."));
        vec![error.at(Span::new(file, end..end)).hint("Save it with the encoding UTF-8.")]
    })?;
    let file = sources.add(path, text.into());
    let body = parse_by_name(file, path, text)?;
    Ok((body, Span { file, start: 0, end: 0 }))
}
