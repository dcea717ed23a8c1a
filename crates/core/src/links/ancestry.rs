//! The dependencies that a block stores: every resource that it uses, however indirectly.

use std::rc::Rc;

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use planwalk_lang::{Diagnostic, Sort};
use rustc_hash::FxHashMap;

use super::LinkKind;
use crate::address::BlockAddr;
use crate::config::{Config, ItemId, ItemKind, ModuleId};
use crate::limits::MAX_STORED_DEPENDENCIES;

/// Works on demand, since the lists of a long chain are quadratic and most plans need few of them.
pub(crate) struct Ancestry<'a> {
    config: &'a Config,
    follows_imports: bool,
    /// Blocks that have left the configuration but still count as contents of their module.
    leavers: FxHashMap<ModuleId, Vec<BlockAddr>>,
    /// Every resource block in the order of addresses, and each item's place in that.
    names: Vec<BlockAddr>,
    places: Vec<Option<u32>>,
    visited_for: Vec<Option<ItemId>>,
    known: FxHashMap<ItemId, Rc<[BlockAddr]>>,
    entries: usize,
}

impl<'a> Ancestry<'a> {
    pub fn new(
        config: &'a Config,
        follows_imports: bool,
        leavers: FxHashMap<ModuleId, Vec<BlockAddr>>,
    ) -> Self {
        let mut blocks: Vec<_> =
            config.item_ids().filter_map(|id| Some((config.block_address(id)?.clone(), id))).collect();
        blocks.order();
        let mut places = vec![None; config.items.len()];
        for (place, (_, id)) in blocks.iter().enumerate() {
            places[id.index()] = Some(place as u32);
        }
        let names = blocks.into_iter().map(|(name, _)| name).collect();
        let visited_for = vec![None; places.len()];
        Self {
            config,
            follows_imports,
            leavers,
            names,
            places,
            visited_for,
            known: FxHashMap::default(),
            entries: 0,
        }
    }

    pub fn of(&mut self, item: ItemId) -> Result<Rc<[BlockAddr]>, Diagnostic> {
        if let Some(known) = self.known.get(&item) {
            return Ok(known.clone());
        }
        let list = self.search(item);
        self.entries += list.len();
        if self.entries > MAX_STORED_DEPENDENCIES {
            let detail =
                format!("The state would list more than {MAX_STORED_DEPENDENCIES} dependencies in all.");
            return Err(Diagnostic::error("Too many dependencies", detail).at(self
                .config
                .item(item)
                .kind
                .span()));
        }
        Ok(self.known.entry(item).or_insert(list.into()).clone())
    }

    fn search(&mut self, item: ItemId) -> Vec<BlockAddr> {
        let (mut places, mut leavers, mut pending) = (Vec::new(), Vec::new(), vec![item]);
        while let Some(user) = pending.pop() {
            for edge in self.config.links.graph.edges_directed(user, Incoming) {
                let used = edge.source();
                let skipped = edge.weight().kind == LinkKind::Import && !self.follows_imports;
                if skipped || self.visited_for[used.index()].replace(item) == Some(item) {
                    continue;
                }
                pending.push(used);
                places.extend(self.places[used.index()]);
                if let ItemKind::ModuleEnd(_, module) = &self.config.item(used).kind {
                    leavers.extend(self.leavers.get(module).into_iter().flatten().cloned());
                }
            }
        }
        places.order();
        let mut list: Vec<BlockAddr> =
            places.into_iter().map(|place| self.names[place as usize].clone()).collect();
        if !leavers.is_empty() {
            list.extend(leavers);
            list.order();
            list.dedup();
        }
        list
    }
}
