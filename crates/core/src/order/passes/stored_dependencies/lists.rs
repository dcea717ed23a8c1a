//! Each step's dependencies, as groups of steps. Steps with the same dependencies share one list.

use std::cmp::Reverse;
use std::rc::Rc;

use petgraph::graph::NodeIndex;
use planwalk_lang::{Diagnostic, Sort};
use rustc_hash::FxHashMap;

use crate::address::{BlockAddr, ModulePath};
use crate::order::draft::{Draft, Member};
use crate::{Change, Plan};

/// Numbers the steps of one block, either in one module instance or in all.
pub type Group = usize;

pub struct Lists {
    /// By group.
    pub blocks: Vec<BlockAddr>,
    /// Each has its groups in one order, the most often listed first, so that lists often begin alike.
    pub lists: Vec<Vec<Group>>,
    /// By node.
    places: Vec<Place>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    whole_block: Group,
    in_module: Option<Group>,
    list: usize,
}

/// A block's groups, and one of the module instances that it is in.
struct Block<'a> {
    module: &'a ModulePath,
    whole: Group,
    by_module: FxHashMap<&'a ModulePath, Group>,
}

type Blocks<'a> = FxHashMap<BlockAddr, Block<'a>>;

impl Lists {
    pub fn new(draft: &Draft, steps: &[Member]) -> Result<Self, Diagnostic> {
        let places = vec![Place::default(); draft.graph.node_count()];
        let mut lists = Self { blocks: Vec::new(), lists: Vec::new(), places };
        let blocks = lists.add_groups(steps);
        lists.add_lists(draft, steps, &blocks)?;
        lists.put_common_groups_first();
        Ok(lists)
    }

    pub fn groups_of(&self, step: NodeIndex) -> impl Iterator<Item = Group> {
        let place = self.places[step.index()];
        place.in_module.into_iter().chain([place.whole_block])
    }

    /// An index into [`Self::lists`].
    pub fn list_of(&self, step: NodeIndex) -> usize {
        self.places[step.index()].list
    }

    fn add_groups<'a>(&mut self, steps: &[Member<'a>]) -> Blocks<'a> {
        let mut blocks = Blocks::default();
        for own in steps.chunk_by(|(.., a), (.., b)| a.address.resource == b.address.resource) {
            let (module, name) = (own[0].2.address.module(), own[0].2.address.block());
            let mut new_group = || {
                self.blocks.push(name.clone());
                self.blocks.len() - 1
            };
            let empty = || Block { module, whole: new_group(), by_module: FxHashMap::default() };
            let block = blocks.entry(name.clone()).or_insert_with(empty);
            let in_module =
                (!module.is_root()).then(|| *block.by_module.entry(module).or_insert_with(new_group));
            for (node, ..) in own {
                self.places[node.index()] = Place { whole_block: block.whole, in_module, list: 0 };
            }
        }
        blocks
    }

    fn add_lists(&mut self, draft: &Draft, steps: &[Member], blocks: &Blocks) -> Result<(), Diagnostic> {
        // Equal dependencies share their allocation, which the plan keeps alive.
        let mut known: FxHashMap<(*const BlockAddr, &ModulePath), usize> = FxHashMap::default();
        // So do equal names, which saves comparing their text.
        let mut found: FxHashMap<*const u8, Option<&Block>> = FxHashMap::default();
        let mut block_of =
            |name: &BlockAddr| *found.entry(name.as_str().as_ptr()).or_insert_with(|| blocks.get(name));
        self.lists.push(Vec::new());
        for (node, _, change) in steps {
            let (names, module) = (dependencies(draft.plan, change)?, change.address.module());
            if names.is_empty() {
                continue;
            }
            self.places[node.index()].list = *known.entry((names.as_ptr(), module)).or_insert_with(|| {
                self.lists.push(names.iter().filter_map(|name| block_of(name)?.seen_from(module)).collect());
                self.lists.len() - 1
            });
        }
        Ok(())
    }

    fn put_common_groups_first(&mut self) {
        let mut times_listed = vec![0; self.blocks.len()];
        self.lists.iter().flatten().for_each(|&group| times_listed[group] += 1);
        let mut ranking: Vec<Group> = (0..self.blocks.len()).collect();
        ranking.order_by_key(|&group| Reverse(times_listed[group]));
        // Dealing the groups out in that order sorts all lists in one linear pass.
        let mut listed_in: Vec<Vec<usize>> = times_listed.into_iter().map(Vec::with_capacity).collect();
        for (at, list) in self.lists.iter_mut().enumerate() {
            list.drain(..).for_each(|group| listed_in[group].push(at));
        }
        for group in ranking {
            listed_in[group].iter().for_each(|&at| self.lists[at].push(group));
        }
    }
}

impl Block<'_> {
    /// The steps that a dependent in the module instance `from` is ordered against.
    fn seen_from(&self, from: &ModulePath) -> Option<Group> {
        if from.is_root() || !self.module.same_module(from) {
            Some(self.whole)
        } else {
            self.by_module.get(from).copied()
        }
    }
}

/// Those of the instance's current object, for its deposed ones too. A new instance has its block's.
fn dependencies(plan: &Plan, change: &Change) -> Result<Rc<[BlockAddr]>, Diagnostic> {
    match (plan.current_object(change), change.item) {
        (Some(object), _) => Ok(object.dependencies.clone()),
        (None, Some(item)) if change.deposed.is_none() => plan.dependencies_of(item),
        _ => Ok(Rc::default()),
    }
}
