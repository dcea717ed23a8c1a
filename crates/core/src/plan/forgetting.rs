//! The `removed` blocks with `destroy = false`.

use planwalk_lang::Span;
use rustc_hash::FxHashMap;

use crate::Config;
use crate::address::{Key, ModulePath, Pattern, ResourceAddr};

/// Each block's header, by what it names as seen from the root.
pub(super) struct Forgetting(FxHashMap<Pattern, Span>);

impl Forgetting {
    pub fn new(config: &Config) -> Self {
        let mut blocks = FxHashMap::default();
        for module in &config.modules {
            for removed in module.declarations.removed.iter().filter(|it| !it.destroy) {
                blocks.entry(removed.from.under(&module.path)).or_insert(removed.header);
            }
        }
        Self(blocks)
    }

    /// The block that names the resource, or else the nearest module around it.
    pub fn covering(&self, resource: &ResourceAddr) -> Option<Span> {
        if self.0.is_empty() {
            return None;
        }
        let name = Some((resource.name.clone(), Key::None));
        let own = Pattern { module: resource.module.clone(), resource: name }.without_keys();
        let steps = &own.module.0;
        let module = |depth| Pattern { module: ModulePath(steps[..depth].into()), resource: None };
        let around = || (1..=steps.len()).rev().find_map(|depth| self.0.get(&module(depth)));
        self.0.get(&own).or_else(around).copied()
    }
}
