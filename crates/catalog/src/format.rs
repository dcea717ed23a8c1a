//! The files in `data`. Each line is a key, a tab and JSON, and the lines are sorted, so that one can
//! be found without reading the others.
//!
//! | key | value |
//! | --- | --- |
//! | `!release` | the provider's version |
//! | `#12` | the [`Fields`] of a nested block, which many types may share |
//! | `resource NAME`, `data NAME`, `ephemeral NAME` | an [`Entry`] |

use std::collections::BTreeMap;

use planwalk_core::address::Mode;
use planwalk_core::provider::Spelling;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The word before a type's name in its key.
pub fn keyword(mode: Mode) -> &'static str {
    match mode {
        Mode::Managed => "resource",
        Mode::Data => "data",
        Mode::Ephemeral => "ephemeral",
    }
}

pub type Fields = BTreeMap<String, Field>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    #[serde(skip_serializing_if = "is_default")]
    pub version: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub legacy: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub unique: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub identifying: Vec<String>,
    pub fields: Fields,
}

/// Letters from [`flag`], then an attribute's type as Terraform writes it or a block's number.
#[derive(Serialize, Deserialize)]
pub struct Field(pub String, pub Json, #[serde(default, skip_serializing_if = "is_default")] pub Details);

pub mod flag {
    pub const REQUIRED: char = 'r';
    pub const OPTIONAL: char = 'o';
    pub const COMPUTED: char = 'c';
    pub const SENSITIVE: char = 's';
    pub const WRITE_ONLY: char = 'w';
    /// Any update makes it unknown.
    pub const VOLATILE: char = 'v';
    /// An attribute that nests others, and is planned without their description.
    pub const OPAQUE: char = 'x';
    /// How a block nests. One with none of these is a list.
    pub const SINGLE: char = '1';
    pub const SET: char = 'S';
    pub const MAP: char = 'M';
    /// The provider names the block as the cause of a replacement.
    pub const WHOLE: char = 'W';
    /// A block that is removed stays, with its arguments unset.
    pub const EMPTIED: char = 'E';
    /// What any change does. These also spell [`super::Details::edits`]. The first is the default.
    pub const UPDATES: char = 'U';
    pub const REPLACES: char = 'R';
    pub const UNDECIDED: char = '?';
    pub const IGNORED: char = '-';
    /// See [`planwalk_core::provider::OnChange::Keepers`].
    pub const KEEPERS: char = 'K';
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Details {
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Json>,
    /// What a change does if it raises, lowers, alters, sets or unsets the value, or makes it unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Option<String>,
    /// The boolean that makes any change a replacement.
    #[serde(skip_serializing_if = "is_default")]
    pub switch: Option<String>,
    /// An attribute beside this one or in this block, and its values under which a change is ignored.
    #[serde(skip_serializing_if = "is_default")]
    pub moot: Option<(String, Vec<String>)>,
    #[serde(skip_serializing_if = "is_default")]
    pub spelling: Option<Spelling>,
    /// The arguments whose update makes it unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub after: Vec<String>,
    /// The form of a made-up value.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<String>,
    /// The attribute whose value it takes on apply.
    #[serde(skip_serializing_if = "is_default")]
    pub mirror: Option<String>,
    /// The provider's argument that it defaults to.
    #[serde(skip_serializing_if = "is_default")]
    pub setting: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub merge: Option<Merge>,
    /// How many blocks there can be.
    #[serde(skip_serializing_if = "is_default")]
    pub min: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub max: Option<usize>,
}

/// See [`planwalk_core::provider::Merge`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Merge {
    pub own: String,
    #[serde(skip_serializing_if = "is_default")]
    pub defaults: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub on_create: Option<Json>,
    #[serde(skip_serializing_if = "is_default")]
    pub keeps_all_but: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
