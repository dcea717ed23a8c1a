//! Tells planwalk's own exports from other files, so that only those are written over.

use serde_json::Value;

use crate::{archive, page, summary};

/// Whether these are the bytes of a page, a summary, a zip or a scenario file, as planwalk writes them.
pub fn is_export(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let is_page = is_playground(bytes) && text.contains(page::FILES_ELEMENT);
    let is_summary = ["### Plan: ", "### No "].iter().any(|start| text.starts_with(start))
        && text.contains(summary::PLAN_START)
        && text.ends_with(summary::PLAN_END);
    let is_zip = text.starts_with("PK") && text.contains(archive::NOTES_TITLE);
    is_page || is_summary || is_zip || is_scenario(&text)
}

/// Whether this is the playground's page, of a site or standing alone.
pub fn is_playground(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.starts_with("<!doctype html>") && text.contains(page::ROOT_ELEMENT)
}

/// One that was written by hand is laid out otherwise.
fn is_scenario(text: &str) -> bool {
    let is_own =
        |json: Value| json["version"].is_u64() && json["files"].is_object() && format!("{json:#}\n") == text;
    serde_json::from_str(text).is_ok_and(is_own) && crate::Link::from_file(text).is_ok()
}
