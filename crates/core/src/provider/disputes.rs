//! Where a configuration for another release of a provider contradicts the catalogue's schema.

use std::collections::BTreeSet;

use planwalk_lang::{Block, Content, Diagnostic, Gather, Str};

use super::{ResourceType, Schema, Usage};
use crate::config::{dynamic, versions};

/// A warning, if a version constraint shuts out the release that the catalogue describes.
pub(super) fn other_release(known: &ResourceType, usage: &Usage) -> Option<Diagnostic> {
    let release = known.release.as_ref()?;
    let shuts_out = |(wanted, _): &&(Str, _)| versions::meets(wanted, release) == Some(false);
    let (wanted, span) = usage.constraints.iter().find(shuts_out)?;
    let detail = format!(
        "This asks for \"{wanted}\", and planwalk knows {release}. Your release may differ in its defaults and in \
         what forces replacement."
    );
    let warning = Diagnostic::warning("The catalogue has another release of this provider", detail);
    Some(warning.at(*span).hint("Open a saved plan to get the provider's own decisions."))
}

/// The schema that takes these bodies, if the known one would not. What has changed its form is left out of it.
pub(super) fn yielding(known: &Schema, bodies: &[Content]) -> Option<Schema> {
    let (mut attributes, mut blocks) = (known.attributes.clone(), known.blocks.clone());
    let mut has_yielded = false;
    for body in bodies {
        let set: BTreeSet<&Str> = body.attributes.iter().map(|it| &it.name).gather();
        let written = |name: &Str| -> Vec<&Block> {
            body.blocks.iter().filter(|it| dynamic::produced_type(it) == name).collect()
        };
        for (name, described) in &known.attributes {
            let written = written(name);
            let fits =
                |block: &&Block| described.as_blocks.as_ref().is_some_and(|it| takes(&it.schema, block));
            let is_disputed = if set.contains(name) { !described.is_settable() } else { described.required };
            if !written.iter().all(fits) {
                has_yielded |= attributes.remove(name).is_some();
            } else if is_disputed {
                attributes.entry(name.clone()).and_modify(|it| (it.optional, it.required) = (true, false));
                has_yielded = true;
            }
        }
        for (name, described) in &known.blocks {
            if set.contains(name) {
                has_yielded |= blocks.remove(name).is_some();
            } else if described.min_items > 0 && body.blocks.iter().all(|it| it.kind != *name) {
                blocks.entry(name.clone()).and_modify(|it| it.min_items = 0);
                has_yielded = true;
            }
        }
    }
    has_yielded.then(|| Schema::new(attributes, blocks))
}

fn takes(schema: &Schema, block: &Block) -> bool {
    dynamic::produced_blocks(block).iter().all(|block| {
        let body = block.body.content(|name| schema.written_labels(name));
        let kinds = body.blocks.iter().map(dynamic::produced_type);
        body.attributes.iter().map(|it| &it.name).chain(kinds).all(|name| schema.has(name))
            && yielding(schema, &[body]).is_none()
    })
}
