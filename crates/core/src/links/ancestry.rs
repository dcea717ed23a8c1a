//! The dependencies that a block stores: every resource that it uses, however indirectly.

use std::rc::Rc;

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use planwalk_lang::{Diagnostic, Sort};
use rustc_hash::FxHashMap;

use super::LinkKind;
use crate::PlanMode;
use crate::address::BlockAddr;
use crate::config::{Config, ItemId, ItemKind, ModuleId};
use crate::limits::MAX_STORED_DEPENDENCIES;

/// Works on demand, since the lists of a long chain are quadratic and most plans need few of them.
pub(crate) struct Ancestry {
    config: Rc<Config>,
    left_out: LeftOut,
    /// Blocks that have left the configuration but still count as contents of their module.
    leavers: FxHashMap<ModuleId, Vec<BlockAddr>>,
    /// Every resource block in the order of addresses, and each item's place in that.
    blocks: Vec<(BlockAddr, ItemId)>,
    places: Vec<Option<u32>>,
    visited_for: Vec<Option<ItemId>>,
    known: Vec<Option<Found>>,
    entries: usize,
}

/// The kinds of link that bring no dependency.
#[derive(Clone, Copy)]
struct LeftOut {
    imports: bool,
    actions: bool,
}

#[derive(Clone)]
struct Found {
    list: Rc<[BlockAddr]>,
    /// Those of the list's configured blocks.
    places: Vec<u32>,
}

impl Ancestry {
    /// Planning follows the references of `import` blocks too.
    pub fn for_planning(
        config: &Rc<Config>,
        mode: PlanMode,
        leavers: FxHashMap<ModuleId, Vec<BlockAddr>>,
    ) -> Self {
        let mut blocks: Vec<_> =
            config.item_ids().filter_map(|id| Some((config.block_address(id)?.clone(), id))).collect();
        blocks.order();
        let mut places = vec![None; config.items.len()];
        for (place, (_, id)) in blocks.iter().enumerate() {
            places[id.index()] = Some(place as u32);
        }
        let visited_for = vec![None; places.len()];
        Self {
            config: config.clone(),
            left_out: LeftOut { imports: false, actions: mode == PlanMode::Destroy },
            leavers,
            blocks,
            known: vec![None; places.len()],
            places,
            visited_for,
            entries: 0,
        }
    }

    /// The apply knows neither imports nor leavers. Without those, what planning found still holds.
    pub fn for_applying(mut self) -> Self {
        let has_imports = self.config.links.graph.edge_weights().any(|link| link.kind == LinkKind::Import);
        if has_imports || !self.leavers.is_empty() {
            self.known.fill(None);
            self.visited_for.fill(None);
            self.entries = 0;
        }
        Self { left_out: LeftOut { imports: true, ..self.left_out }, leavers: FxHashMap::default(), ..self }
    }

    pub fn of(&mut self, item: ItemId) -> Result<Rc<[BlockAddr]>, Diagnostic> {
        if let Some(known) = &self.known[item.index()] {
            return Ok(known.list.clone());
        }
        let found = self.search(item);
        self.entries += found.list.len();
        if self.entries > MAX_STORED_DEPENDENCIES {
            let detail =
                format!("The state would list more than {MAX_STORED_DEPENDENCIES} dependencies in all.");
            return Err(Diagnostic::error("Too many dependencies", detail).at(self
                .config
                .item(item)
                .kind
                .span()));
        }
        Ok(self.known[item.index()].insert(found).list.clone())
    }

    fn search(&mut self, item: ItemId) -> Found {
        let (mut places, mut leavers, mut pending) = (self.inherit(item), Vec::new(), vec![item]);
        while let Some(user) = pending.pop() {
            for used in uses(&self.config, self.left_out, user) {
                if self.visited_for[used.index()].replace(item) == Some(item) {
                    continue;
                }
                pending.push(used);
                places.extend(self.places[used.index()]);
                if let ItemKind::ModuleEnd(_, module) = &self.config.item(used).kind {
                    leavers.extend(self.leavers.get(module).into_iter().flatten().cloned());
                }
            }
        }
        places.sort();
        let mut list: Vec<BlockAddr> =
            places.iter().map(|&place| self.blocks[place as usize].0.clone()).collect();
        if !leavers.is_empty() {
            list.extend(leavers);
            list.order();
            list.dedup();
        }
        Found { list: list.into(), places }
    }

    /// Starts from the longest list among the blocks that the item uses, so that a chain is not walked at every link.
    fn inherit(&mut self, item: ItemId) -> Vec<u32> {
        let known =
            uses(&self.config, self.left_out, item).filter_map(|used| self.known[used.index()].as_ref());
        // Leavers are found only by walking.
        let longest = known.filter(|it| it.list.len() == it.places.len()).max_by_key(|it| it.places.len());
        let places = longest.map(|it| it.places.clone()).unwrap_or_default();
        places.iter().for_each(|&place| self.visited_for[self.blocks[place as usize].1.index()] = Some(item));
        places
    }
}

fn uses(config: &Config, left_out: LeftOut, user: ItemId) -> impl Iterator<Item = ItemId> {
    let edges = config.links.graph.edges_directed(user, Incoming);
    edges
        .filter(move |edge| match edge.weight().kind {
            LinkKind::Import => !left_out.imports,
            LinkKind::Action => !left_out.actions,
            _ => true,
        })
        .map(|edge| edge.source())
}
