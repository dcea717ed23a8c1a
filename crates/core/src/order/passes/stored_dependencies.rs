//! Deletes are ordered by the dependencies in the state, since their configuration may be gone.
//!
//! With X a dependency of Y:
//! - Y's create or update waits for X's delete;
//! - X's delete waits for Y's delete;
//! - X's create or update waits for Y's delete.
//!
//! Different instances of one module do not wait for each other in this way.

use std::rc::Rc;

use petgraph::graph::NodeIndex;
use planwalk_lang::Diagnostic;
use rustc_hash::FxHashMap;

use crate::address::{BlockAddr, ModulePath};
use crate::links::Ancestry;
use crate::order::draft::{Draft, WRITES};
use crate::order::{Node, Rule, Source, Step, Wait};
use crate::plan::Change;

type Member<'a> = (NodeIndex, Step, &'a Change);

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let (deletes, writes) = (draft.removals(), draft.steps(WRITES));
    if deletes.is_empty() {
        return Ok(());
    }
    let mut blocks = Blocks::default();
    deletes.iter().chain(&writes).for_each(|member| blocks.add(*member));
    let mut ancestry = Ancestry::new(&draft.plan.config, false, FxHashMap::default());
    for &dependent in deletes.iter().chain(&writes) {
        let (_, step, change) = dependent;
        for dependency in dependencies(draft, &mut ancestry, change)?.iter() {
            let Some(group) = blocks.group(dependency, change.address.module()) else { continue };
            if step.verb.removes() {
                group.follow(draft, dependency, dependent, Rule::DependentDeleteFirst);
                group.follow(draft, dependency, dependent, Rule::DependentDeleteBeforeChange);
            } else {
                group.precede(draft, dependency, dependent);
            }
        }
    }
    Ok(())
}

/// Those of the instance's current object, for its deposed ones too. A new instance has its block's.
fn dependencies(
    draft: &Draft,
    ancestry: &mut Ancestry,
    change: &Change,
) -> Result<Rc<[BlockAddr]>, Diagnostic> {
    match (draft.plan.prior.object(&change.address, None), change.item) {
        (Some(object), _) => Ok(object.dependencies.clone()),
        (None, Some(item)) if change.deposed.is_none() => ancestry.of(item),
        _ => Ok(Rc::default()),
    }
}

#[derive(Default)]
struct Blocks<'a>(FxHashMap<BlockAddr, Block<'a>>);

/// A block's steps: all of them, and those of each module instance.
struct Block<'a> {
    module: &'a ModulePath,
    all: Group<'a>,
    by_module: FxHashMap<&'a ModulePath, Group<'a>>,
}

impl<'a> Blocks<'a> {
    fn add(&mut self, member: Member<'a>) {
        let module = member.2.address.module();
        let empty = || Block { module, all: Group::default(), by_module: FxHashMap::default() };
        let block = self.0.entry(member.2.address.block()).or_insert_with(empty);
        block.all.add(member);
        if !module.is_root() {
            block.by_module.entry(module).or_default().add(member);
        }
    }

    /// The steps of `block` that a dependent in the module instance `from` is ordered against.
    fn group(&mut self, block: &BlockAddr, from: &ModulePath) -> Option<&mut Group<'a>> {
        let block = self.0.get_mut(block)?;
        if from.is_root() || !block.module.same_module(from) {
            Some(&mut block.all)
        } else {
            block.by_module.get_mut(from)
        }
    }
}

/// Each junction serves deletes of one kind, so that it can be turned around as a whole.
type Kind = (bool, bool);

fn kind_of((_, step, change): &Member) -> Kind {
    (step.cbd, change.action.is_replace())
}

#[derive(Default)]
struct Group<'a> {
    deletes: Vec<Member<'a>>,
    writes: Vec<Member<'a>>,
    /// Junctions behind this group's deletes.
    after: Option<Vec<NodeIndex>>,
    /// Junctions ahead of this group's steps.
    before: Vec<((Rule, Kind), NodeIndex)>,
}

impl<'a> Group<'a> {
    fn add(&mut self, member: Member<'a>) {
        if member.1.verb.removes() { &mut self.deletes } else { &mut self.writes }.push(member);
    }

    /// This group's deletes go before a dependent's create, update or read.
    fn precede(&mut self, draft: &mut Draft, block: &BlockAddr, (node, step, _): Member) {
        let rule = Rule::DependencyDeleteFirst;
        let junctions = self.after.get_or_insert_with(|| {
            let mut by_kind = std::collections::BTreeMap::new();
            for delete in &self.deletes {
                let junction = *by_kind
                    .entry(kind_of(delete))
                    .or_insert_with(|| draft.graph.add_node(Node::Stored(block.clone(), rule)));
                draft.wait(delete.0, junction, rule, Source::State(delete.1.change));
            }
            by_kind.into_values().collect()
        });
        junctions.iter().for_each(|&junction| draft.wait(junction, node, rule, Source::State(step.change)));
    }

    /// This group's deletes, or its creates, updates and reads, go after a dependent's delete.
    fn follow(&mut self, draft: &mut Draft, block: &BlockAddr, dependent: Member, rule: Rule) {
        let (later, kind) = match rule {
            Rule::DependentDeleteFirst => (&self.deletes, Kind::default()),
            _ => (&self.writes, kind_of(&dependent)),
        };
        let Some((.., first)) = later.first() else { return };
        let known = self.before.iter().find(|(key, _)| *key == (rule, kind)).map(|(_, junction)| *junction);
        let junction = known.unwrap_or_else(|| {
            let junction = draft.graph.add_node(Node::Stored(block.clone(), rule));
            later
                .iter()
                .for_each(|(node, step, _)| draft.wait(junction, *node, rule, Source::State(step.change)));
            self.before.push(((rule, kind), junction));
            junction
        });
        let (node, step, change) = dependent;
        if change.provider == first.provider {
            draft.wait(node, junction, rule, Source::State(step.change));
        } else {
            draft.doubtful.push((node, junction, Wait::new(rule, Source::State(step.change))));
        }
    }
}
