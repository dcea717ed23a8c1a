//! The `removed` blocks with `destroy = false`.

use planwalk_lang::Span;
use rustc_hash::FxHashMap;

use crate::Config;
use crate::address::{Key, ModulePath, Pattern, ResourceAddr};

/// By what it names as seen from the root, the header of each block that forgets.
/// Of blocks that name the same, the first decides, and a caller's comes before its module's.
pub(super) struct Forgetting(FxHashMap<Pattern, Option<Span>>);

impl Forgetting {
    pub fn new(config: &Config) -> Self {
        let mut blocks = FxHashMap::default();
        for module in &config.modules {
            for removed in &module.declarations.removed {
                blocks
                    .entry(removed.from.under(&module.path))
                    .or_insert((!removed.destroy).then_some(removed.header));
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
        let forgets = |pattern: &Pattern| *self.0.get(pattern)?;
        let module = |depth| Pattern { module: ModulePath(steps[..depth].into()), resource: None };
        forgets(&own).or_else(|| (1..=steps.len()).rev().find_map(|depth| forgets(&module(depth))))
    }
}
