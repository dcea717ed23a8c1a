//! Faults in `moved` blocks that show only once the instances are known.

use planwalk_lang::Diagnostic;
use rustc_hash::FxHashMap;

use super::statement::Statement;
use crate::address::{ModulePath, Pattern};
use crate::config::{ModuleId, Name};
use crate::plan::walk::Planner;

impl Planner<'_> {
    pub fn check_moves(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let (mut destinations, mut sources) = (FxHashMap::default(), FxHashMap::default());
        for (id, module) in (0..).map(ModuleId).zip(&self.world.config.modules) {
            for moved in &module.declarations.moved {
                let keyed = Statement::written(module, moved).keyed;
                let fault = self.world.values.instances_of(id).iter().find_map(|&instance| {
                    let around = &self.world.values.instance(instance).path;
                    let (from, to) = (moved.from.under(around), moved.to.under(around));
                    let other_to = destinations.entry((from.clone(), keyed)).or_insert_with(|| to.clone());
                    let other_from = sources.entry((to.clone(), keyed)).or_insert_with(|| from.clone());
                    if from == to {
                        Some(("The move goes nowhere", format!("Both ends are {from}.")))
                    } else if self.is_declared(&from, keyed) {
                        Some(("Moved, but still declared", format!("The configuration still has {from}.")))
                    } else if *other_to != to {
                        Some(("Ambiguous moves", format!("{from} moves to both {other_to} and {to}.")))
                    } else {
                        (*other_from != from).then(|| {
                            ("Ambiguous moves", format!("Both {other_from} and {from} move to {to}."))
                        })
                    }
                });
                errors.extend(
                    fault.map(|(summary, detail)| Diagnostic::error(summary, detail).at(moved.header)),
                );
            }
        }
        errors
    }

    fn is_declared(&self, place: &Pattern, keyed: bool) -> bool {
        let (config, values) = (self.world.config, &self.world.values);
        let Some((name, key)) = &place.resource else {
            let parent = ModulePath(place.module.0[..place.module.0.len() - 1].into());
            let around = if keyed { &place.module } else { &parent };
            return config.find_module(&place.module).is_some()
                && values.find_instance(config, around).is_some();
        };
        let expansion = values.find_instance(config, &place.module).and_then(|instance| {
            let item = config.module(values.instance(instance).module).find(&Name::Resource(name.clone()))?;
            self.expansions.get(instance, item)
        });
        expansion.is_some_and(|expansion| !keyed || expansion.keys.binary_search(key).is_ok())
    }
}
