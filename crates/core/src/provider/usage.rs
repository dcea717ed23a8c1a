//! What a run reveals about a type, beyond any catalogue.

use std::collections::BTreeSet;
use std::rc::Rc;

use planwalk_lang::{Fields, PathStep, Sort, Span, Str};

use super::Schema;
use crate::address::Mode;
use crate::config::Resource;
use crate::limits::MAX_INFERENCE_ROUNDS;
use crate::state::{Json, Object};

/// Everything that a configuration and a state say about one type.
pub(crate) struct Usage {
    pub mode: Mode,
    pub name: Str,
    pub blocks: Vec<Rc<Resource>>,
    /// The versions that modules ask of its provider.
    pub constraints: Vec<(Str, Span)>,
    /// The attributes that references name directly, each with the steps that follow.
    pub read_attributes: Vec<(Str, Vec<PathStep>, Span)>,
    /// The attributes of one stored object for each resource.
    pub stored: Vec<Json>,
    /// The names along each path that those objects mark as sensitive.
    pub secrets: BTreeSet<Vec<Str>>,
}

impl Usage {
    pub fn add_stored(&mut self, object: &Object) {
        self.stored.push(object.attributes.clone());
        let name = |step: &PathStep| step.name().map(Str::from);
        self.secrets.extend(object.sensitive_paths.iter().map(|path| path.iter().filter_map(name).collect()));
    }
}

#[derive(Default)]
pub(crate) struct Evidence {
    /// A saved plan shows that the user's providers accept the configuration, whatever ours would say.
    pub is_accepted: bool,
    pub missed: BTreeSet<Missed>,
    pub rounds: usize,
}

/// An attribute that an expression wanted of an object, which is told by the attributes that it had.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Missed {
    pub among: Vec<Str>,
    pub name: Str,
}

impl Evidence {
    /// Whether planning again can do better.
    pub fn learn(&mut self, missed: BTreeSet<Missed>) -> bool {
        let known = self.missed.len();
        self.missed.extend(missed);
        self.rounds += 1;
        self.missed.len() > known && self.rounds < MAX_INFERENCE_ROUNDS
    }

    /// What was missed in objects of this schema, which may have learned other attributes since.
    pub(super) fn missed_in(&self, schema: &Schema) -> BTreeSet<Str> {
        let mut by_size: Vec<&Missed> = self.missed.iter().collect();
        by_size.order_by_key(|missed| missed.among.len());
        let mut found = BTreeSet::new();
        for Missed { among, name } in by_size {
            let has_own = schema.attributes.keys().chain(schema.blocks.keys()).all(|own| among.contains(own));
            if has_own && among.iter().all(|other| schema.has(other) || found.contains(other)) {
                found.insert(name.clone());
            }
        }
        found
    }
}

impl Schema {
    /// Whether it, or a block in it, has exactly these attributes.
    pub(crate) fn describes(&self, fields: &Fields) -> bool {
        let is_own = fields.len() == self.attributes.len() + self.blocks.len()
            && fields.keys().all(|name| self.has(name));
        is_own || self.blocks.values().any(|block| block.schema.describes(fields))
    }
}
