//! Completion and hover for the editor. The answers are JSON, which the editor takes as it is.

use planwalk_assist::Cursor;
use planwalk_view::Files;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::LIBRARY;

/// `files` is in postcard. `text` is that of `path` as the editor has it now.
#[wasm_bindgen]
pub fn complete(
    files: &[u8],
    path: &str,
    text: String,
    offset: usize,
    asked: bool,
) -> Result<String, JsError> {
    at(files, path, text, offset, |cursor| planwalk_assist::complete(cursor, asked))
}

#[wasm_bindgen]
pub fn hover(files: &[u8], path: &str, text: String, offset: usize) -> Result<String, JsError> {
    at(files, path, text, offset, planwalk_assist::hover)
}

fn at<T: Serialize>(
    files: &[u8],
    path: &str,
    text: String,
    offset: usize,
    ask: impl Fn(&Cursor) -> T,
) -> Result<String, JsError> {
    let mut files: Files = postcard::from_bytes(files)?;
    files.insert(path.into(), text);
    let library = LIBRARY.with(Clone::clone);
    Ok(serde_json::to_string(&ask(&Cursor { files: &files, path, offset, library }))?)
}
