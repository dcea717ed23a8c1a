//! The whole playground as one HTML file. `www/src/inlined.ts` reads what this writes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use crate::Link;

/// The page may reach nothing outside itself.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; \
    worker-src blob:; style-src 'unsafe-inline'; connect-src data:; img-src data:; base-uri 'none'; form-action 'none'";

pub(crate) const ROOT_ELEMENT: &str = r#"<html lang="en" class="planwalk-page">"#;
pub(crate) const FILES_ELEMENT: &str = r#"<script type="application/json" id="planwalk-files">"#;

const SCRIPT: &str = "page.js";
const STYLES: &str = "app.css";
const ICON: &str = "icon.svg";
const OPENED: &str = "opened.json";

/// A file of the playground. It is compressed once, when the playground is built.
pub struct SiteFile<'a> {
    pub path: &'a str,
    /// Raw deflate.
    pub packed: &'a [u8],
}

impl SiteFile<'_> {
    pub fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec(self.packed).expect("the build has packed it")
    }
}

/// The page opens on `link`, or else as a first visit does.
pub fn standalone_page(site: &[SiteFile], link: Option<&Link>) -> String {
    let file = |name| site.iter().find(|file| file.path == name).map(SiteFile::bytes).unwrap_or_default();
    let opened = link.map(|link| crate::deflate(link.to_file().as_bytes()));
    let loaded = site.iter().filter(|file| is_loaded_later(file.path)).map(|file| (file.path, file.packed));
    let files = loaded.chain(opened.as_deref().map(|packed| (OPENED, packed)));
    // In base64, no text of the user's can end the element that holds it.
    let packed = |(path, packed): (&str, _)| (path.to_owned(), STANDARD.encode(packed).into());
    format!(
        r#"<!doctype html>
{ROOT_ELEMENT}
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>planwalk</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>{styles}</style>
</head>
<body>
<div id="playground"><p class="loading">Loading planwalk…</p></div>
<noscript>planwalk needs JavaScript and WebAssembly.</noscript>
{FILES_ELEMENT}{files}</script>
<script>{script}</script>
</body>
</html>
"#,
        icon = STANDARD.encode(file(ICON)),
        styles = String::from_utf8_lossy(&file(STYLES)),
        files = Value::from(files.map(packed).collect::<Map<_, _>>()),
        script = String::from_utf8_lossy(&file(SCRIPT)),
    )
}

/// The other files serve embeds, offline use and the JavaScript API.
fn is_loaded_later(path: &str) -> bool {
    path == "worker.js" || path.ends_with(".wasm") || path.contains('/')
}
