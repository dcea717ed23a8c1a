//! What leaves planwalk: links, pictures of the order, a summary, a zip and a page that stands alone.
//!
//! It works on the plain data of `planwalk-view`. Names and values are a stranger's text, and each format
//! escapes them. Sensitive values are the job of `planwalk-redact`, which runs first.

mod archive;
mod contents;
mod export;
mod graph;
mod link;
mod page;
mod qr;
mod recognise;
mod summary;

pub use contents::contents;
pub use export::{Format, export};
pub use graph::{GraphFormat, draw};
pub use link::{Link, MAX_LINK_BYTES, MAX_LINK_CHARACTERS};
pub use page::{SiteFile, standalone_page};
pub use qr::{QrCode, qr_code};
pub use recognise::{is_export, is_playground};
pub use summary::fenced;

/// From 0 to 10. Higher levels take twice as long for a percent or two.
const DEFLATE_LEVEL: u8 = 6;

fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, DEFLATE_LEVEL)
}

/// The text on one line, without the characters that XML forbids or that steer a terminal.
fn printable(text: &str) -> String {
    let is_forbidden =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}
