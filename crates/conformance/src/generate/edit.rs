//! The edits between two rounds.

use super::Story;
use super::model::{Block, Failure, KEYS, Kind, Module, Repeat};

type Edit = fn(&mut Story, &mut Module, usize);

/// Each edit with its weight.
const EDITS: [(usize, Edit); 14] = [
    (4, |_, module, at| module.blocks[at].soft += 1),
    (6, |_, module, at| module.blocks[at].hard += 1),
    (1, |_, module, at| module.blocks[at].ignores ^= true),
    (1, |story, module, at| module.blocks[at].aliased ^= story.aliases),
    (1, |_, module, at| module.blocks[at].links.truncate(0)),
    (2, Story::add_link),
    (2, Story::toggle_cbd),
    (4, Story::toggle_key),
    (4, Story::drop_block),
    (2, Story::flip_link),
    (2, Story::rename),
    (2, Story::change_repeat),
    (2, Story::move_into_module),
    (2, Story::move_out_of_module),
];

impl Story {
    pub(super) fn edit_round(&mut self, root: &mut Module) {
        self.settle(root);
        for _ in 0..self.dice.usize(2..=6) {
            let path = self.path(root);
            let module = root.at(&path);
            if module.blocks.is_empty() || self.chance(0.1) {
                self.add(module, path.len());
                continue;
            }
            let at = self.dice.usize(..module.blocks.len());
            let weighted: Vec<_> = EDITS.iter().flat_map(|&(weight, edit)| vec![edit; weight]).collect();
            self.pick(&weighted)(self, module, at);
        }
        if self.failures && self.chance(0.7) {
            let path = self.path(root);
            self.fail(root.at(&path));
        }
        if self.chance(0.12) {
            self.import(root);
        }
    }

    /// Ends the last round's failures, and drops most of its refactoring blocks.
    fn settle(&mut self, module: &mut Module) {
        let keep = self.chance(0.25);
        module.refactorings.retain(|text| keep && !text.starts_with("import"));
        for block in &mut module.blocks {
            block.failure = None;
            self.settle(&mut block.body);
        }
    }

    fn path(&mut self, mut module: &Module) -> Vec<usize> {
        let mut path = Vec::new();
        while let Some(at) =
            self.position(module, |block| block.kind == Kind::Call).filter(|_| self.chance(0.45))
        {
            path.push(at);
            module = &module.blocks[at].body;
        }
        path
    }

    fn position(&mut self, module: &Module, test: impl Fn(&Block) -> bool) -> Option<usize> {
        let positions: Vec<_> = (0..module.blocks.len()).filter(|&at| test(&module.blocks[at])).collect();
        self.dice.choice(positions)
    }

    fn fail(&mut self, module: &mut Module) {
        let Some(at) = self.position(module, |block| block.is_managed()) else { return };
        let failures =
            [Failure::Create, Failure::Create, Failure::Delete, Failure::Delete, Failure::Postcondition];
        module.blocks[at].failure = Some(self.pick(&failures));
        module.blocks[at].hard += 1;
    }

    /// Imports into a block that is new, or else the import would do nothing.
    fn import(&mut self, root: &mut Module) {
        let path = self.path(root);
        let mut to = String::new();
        for (depth, &at) in path.iter().enumerate() {
            let Some(instance) = self.dice.choice(root.at(&path[..depth]).blocks[at].instances()) else {
                return;
            };
            to += &format!("{instance}.");
        }
        let module = root.at(&path);
        self.add(module, path.len());
        let added = module.blocks.last().filter(|block| block.kind == Kind::TerraformData);
        if let Some(instance) = added.and_then(|block| self.dice.choice(block.instances())) {
            let id = format!("imported-object-{:04}", self.serial);
            root.refactorings.push(format!("import {{\n  to = {to}{instance}\n  id = \"{id}\"\n}}\n"));
        }
    }

    fn add_link(&mut self, module: &mut Module, at: usize) {
        let (earlier, rest) = module.blocks.split_at_mut(at);
        self.link_to_any(&mut rest[0], earlier);
    }

    fn toggle_cbd(&mut self, module: &mut Module, at: usize) {
        let flag = &mut module.blocks[at].create_before_destroy;
        *flag = if *flag == Some(true) { self.pick(&[None, Some(false)]) } else { Some(true) };
    }

    fn toggle_key(&mut self, module: &mut Module, at: usize) {
        let toggled = self.pick(&KEYS);
        let keys = &mut module.blocks[at].keys;
        *keys = KEYS.into_iter().filter(|key| keys.contains(key) != (*key == toggled)).collect();
    }

    fn drop_block(&mut self, module: &mut Module, at: usize) {
        // Objects in state need their provider block until they are gone.
        if module.blocks[at].kind == Kind::Provider || module.mentions(&module.blocks[at]) {
            return;
        }
        let block = module.remove(at);
        if is_movable(&block) && self.chance(0.3) {
            let (from, destroy) = (block.address(), self.chance(0.3));
            let text =
                format!("removed {{\n  from = {from}\n  lifecycle {{\n    destroy = {destroy}\n  }}\n}}\n");
            module.refactorings.push(text);
        }
    }

    /// Reverses a dependency, so that the configuration and the state disagree about it.
    fn flip_link(&mut self, module: &mut Module, at: usize) {
        let block = &module.blocks[at];
        if !block.has_value() || matches!(block.kind, Kind::Key(_)) {
            return;
        }
        let Some(to) = self.position(module, |other| block.links.iter().any(|link| link.to == other.id))
        else {
            return;
        };
        let mut block = module.blocks.remove(at);
        block.links.retain(|link| module.blocks[..to].iter().any(|other| other.id == link.to));
        self.link(&mut module.blocks[to], &block);
        module.blocks.insert(to, block);
    }

    fn rename(&mut self, module: &mut Module, at: usize) {
        if !is_movable(&module.blocks[at]) {
            return;
        }
        let chained = module.mentions(&module.blocks[at]);
        let block = &mut module.blocks[at];
        let from = block.address();
        block.name.push('r');
        if chained || self.chance(0.7) {
            module.refactorings.push(moved(&from, &block.address()));
        }
    }

    fn change_repeat(&mut self, module: &mut Module, at: usize) {
        if !module.blocks[at].has_instances() || module.mentions(&module.blocks[at]) {
            return;
        }
        let block = &mut module.blocks[at];
        if block.keys.is_empty() {
            block.keys = KEYS[..2].to_vec();
        }
        let before = block.instances();
        let others: Vec<_> = [Repeat::Single, Repeat::Count, Repeat::ForEach]
            .into_iter()
            .filter(|&it| it != block.repeat)
            .collect();
        block.repeat = self.pick(&others);
        if is_movable(block) && self.chance(0.6) {
            module
                .refactorings
                .extend(before.iter().zip(block.instances()).map(|(from, to)| moved(from, &to)));
        }
    }

    fn move_into_module(&mut self, module: &mut Module, at: usize) {
        let block = &module.blocks[at];
        if !matches!(block.kind, Kind::TerraformData | Kind::NullResource) || module.mentions(block) {
            return;
        }
        let Some(call) = self.position(module, |other| other.kind == Kind::Call) else { return };
        let Some(instance) = self.dice.choice(module.blocks[call].instances()) else { return };
        let block = Block { links: Vec::new(), ..module.remove(at) };
        module.refactorings.push(moved(&block.address(), &format!("{instance}.{}", block.address())));
        module.blocks[call - usize::from(at < call)].body.blocks.push(block);
    }

    fn move_out_of_module(&mut self, module: &mut Module, at: usize) {
        let call = &mut module.blocks[at];
        let Some(instance) = self.dice.choice(call.instances()) else { return };
        let body = &call.body;
        let Some(inner) = self.position(body, |block| is_movable(block) && !body.mentions(block)) else {
            return;
        };
        let block = Block { links: Vec::new(), ..call.body.remove(inner) };
        module.refactorings.push(moved(&format!("{instance}.{}", block.address()), &block.address()));
        module.blocks.push(block);
    }
}

fn is_movable(block: &Block) -> bool {
    block.is_managed() || block.kind == Kind::Call
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")
}
