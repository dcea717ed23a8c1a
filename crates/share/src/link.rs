//! The link: `#v1:`, then JSON, raw-deflated, in URL-safe base64. Users store links, so this format only grows.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use planwalk_view::{Position, SCENARIO_VERSION, Scenario, ViewKind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Firefox opens no address longer than 2²⁰ characters.
pub const MAX_LINK_CHARACTERS: usize = 1_000_000;
/// How large a link's JSON may be once it is inflated.
pub const MAX_LINK_BYTES: usize = 32 << 20;

/// A built-in lesson needs only its name.
const LESSON: &str = "lesson=";

const DAMAGED: &str = "This link is cut off or damaged. Chat and mail programs shorten long links: ask for \
    it again, or for an exported file.";

/// What a link or a scenario file holds. Its JSON is the scenario's, with the other fields beside those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub scenario: Scenario,
    pub step: Option<Position>,
    pub view: Option<ViewKind>,
    /// The Markdown of a course, which opens in place of the scenario.
    pub course: Option<String>,
    /// The name of a lesson of that course, or else of the built-in one.
    pub lesson: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Beside {
    step: Option<Position>,
    view: Option<ViewKind>,
    course: Option<String>,
    lesson: Option<String>,
}

impl Link {
    /// The part of an address from `#` on.
    pub fn to_fragment(&self) -> Result<String, String> {
        if let (Some(name), None) = (&self.lesson, &self.course) {
            return Ok(format!("#{LESSON}{name}"));
        }
        let json = self.to_json().to_string();
        let fits = json.len() <= MAX_LINK_BYTES;
        let packed = fits.then(|| URL_SAFE_NO_PAD.encode(crate::deflate(json.as_bytes())));
        let packed = packed.filter(|packed| packed.len() <= MAX_LINK_CHARACTERS);
        let packed = packed.ok_or("This is too large for a link. Export it as a file.")?;
        Ok(format!("#v{SCENARIO_VERSION}:{packed}"))
    }

    /// Reads a whole address, or its fragment.
    pub fn from_address(address: &str) -> Result<Self, String> {
        let fragment = address.trim().rsplit('#').next().unwrap_or_default().replacen("%3A", ":", 1);
        if let Some(name) = fragment.strip_prefix(LESSON) {
            return Ok(Self { lesson: Some(name.to_owned()), ..Self::default() });
        }
        let (version, packed) =
            fragment.strip_prefix('v').and_then(|it| it.split_once(':')).ok_or(DAMAGED)?;
        check_version(version.parse().map_err(|_| DAMAGED)?, "link")?;
        if packed.len() > MAX_LINK_CHARACTERS {
            return Err(format!("This link is too large: it has over {MAX_LINK_CHARACTERS} characters."));
        }
        // A link at the end of a sentence often takes the punctuation along.
        let packed = packed.trim_end_matches(['=', '.', ',', ')', '>']);
        let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| DAMAGED)?;
        let json =
            decompress_to_vec_with_limit(&deflated, MAX_LINK_BYTES).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => {
                    format!("This link is too large: it unpacks to over {} MiB.", MAX_LINK_BYTES >> 20)
                }
                _ => DAMAGED.to_owned(),
            })?;
        Self::from_json(str::from_utf8(&json).map_err(|_| DAMAGED)?, "link")
    }

    /// The text of a scenario file.
    pub fn to_file(&self) -> String {
        format!("{:#}\n", self.to_json())
    }

    pub fn from_file(text: &str) -> Result<Self, String> {
        Self::from_json(text.trim_start_matches('\u{feff}'), "scenario file")
    }

    /// Leaves out what has its default, which keeps a small scenario within a QR code.
    fn to_json(&self) -> Value {
        let beside = Beside {
            step: self.step,
            view: self.view,
            course: self.course.clone(),
            lesson: self.lesson.clone(),
        };
        let defaults = fields(&Scenario::default());
        let mut all = fields(&self.scenario);
        all.extend(fields(&beside));
        all.retain(|name, value| name == "version" || !value.is_null() && defaults.get(name) != Some(value));
        all.into()
    }

    fn from_json(json: &str, what: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u64>,
        }
        let unreadable = |error| format!("This {what} holds no scenario that planwalk can read: {error}.");
        let Versioned { version } = serde_json::from_str(json).map_err(unreadable)?;
        check_version(version.unwrap_or(1), what)?;
        let Beside { step, view, course, lesson } = serde_json::from_str(json).map_err(unreadable)?;
        Ok(Self { scenario: serde_json::from_str(json).map_err(unreadable)?, step, view, course, lesson })
    }
}

fn fields(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a struct of plain data is a JSON object"),
    }
}

fn check_version(version: u64, what: &str) -> Result<(), String> {
    if version > u64::from(SCENARIO_VERSION) {
        return Err(format!(
            "This {what} is of version {version}, from a newer planwalk. This one reads up to version \
             {SCENARIO_VERSION}: reload the page, or install a newer release."
        ));
    }
    Ok(())
}
