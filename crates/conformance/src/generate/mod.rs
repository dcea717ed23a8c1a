//! Random cases: a configuration that is applied, then edited and applied again a few times.

mod edit;
mod model;
mod render;

use fastrand::Rng;

use crate::case::Files;
use model::{Block, KEYS, Kind, Link, Module, Repeat, Use};

const ROUNDS: usize = 4;
const MAX_DEPTH: usize = 3;

/// The text of the case for a seed.
pub fn case(seed: u64) -> String {
    let mut story = Story::new(seed);
    let mut root = Module::default();
    for _ in 0..story.dice.usize(3..=7) {
        story.add(&mut root, 0);
    }
    let mut text = format!("Generated from seed {seed} of the wide generator.\n");
    let mut written = Files::new();
    for round in 0..ROUNDS {
        if round > 0 {
            if let Some(address) =
                story.instance(&root, |block| block.is_managed()).filter(|_| story.chance(0.15))
            {
                text += &format!("$ taint -allow-missing '{address}'\n");
            }
            story.edit_round(&mut root);
        }
        for (path, body) in render::files(&root, story.aliases) {
            if written.get(&path) != Some(&body) {
                text += &format!("-- {path} --\n{body}");
                written.insert(path, body);
            }
        }
        text += &format!("$ apply{}\n", if round > 0 { story.flags(&root) } else { String::new() });
    }
    if story.chance(0.35) {
        let target = if story.chance(0.25) { story.target(&root) } else { String::new() };
        text += &format!("$ apply --destroy{target}\n");
    }
    text
}

/// The dice, and the features that this case draws on. Few at a time keep a difference easy to read.
struct Story {
    dice: Rng,
    serial: usize,
    kinds: Vec<Kind>,
    uses: Vec<Use>,
    aliases: bool,
    provider_blocks: bool,
    failures: bool,
    cbd_rate: f32,
}

impl Story {
    fn new(seed: u64) -> Self {
        let mut dice = Rng::with_seed(seed);
        let mut kinds = vec![Kind::TerraformData; 6];
        kinds.extend([Kind::Local, Kind::Output]);
        let mut uses = vec![Use::Update, Use::Update, Use::Update, Use::Replace, Use::Replace];
        uses.extend([Use::DependsOn, Use::TriggeredBy, Use::Provisioner]);
        let null_provider = dice.f32() < 0.45;
        if null_provider {
            kinds.extend([Kind::NullResource, Kind::NullResource, Kind::Data, Kind::Data]);
        }
        if dice.f32() < 0.6 {
            kinds.extend([Kind::Call; 3]);
        }
        if dice.f32() < 0.4 {
            kinds.push(Kind::Check);
            uses.extend([Use::Precondition; 2]);
        }
        Self {
            serial: 0,
            kinds,
            uses,
            aliases: null_provider && dice.bool(),
            provider_blocks: dice.f32() < 0.1,
            failures: dice.f32() < 0.35,
            cbd_rate: [0.0, 0.15, 0.35][dice.usize(..3)],
            dice,
        }
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.dice.f32() < probability
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.dice.usize(..options.len())]
    }

    fn kind(&mut self, module: &Module, depth: usize) -> Kind {
        if self.provider_blocks && depth == 0 && !module.blocks.is_empty() && self.chance(0.5) {
            let provider = module.blocks.iter().rfind(|block| block.kind == Kind::Provider);
            return provider
                .filter(|_| self.chance(0.85))
                .map_or(Kind::Provider, |block| Kind::Key(block.id));
        }
        match self.kinds[self.dice.usize(..self.kinds.len())] {
            Kind::Call if depth == MAX_DEPTH => Kind::TerraformData,
            Kind::Output if depth > 0 => Kind::TerraformData,
            kind => kind,
        }
    }

    fn add(&mut self, module: &mut Module, depth: usize) {
        self.serial += 1;
        let kind = self.kind(module, depth);
        let mut block =
            Block { id: self.serial, kind, name: format!("n{:02}", self.serial), ..Block::default() };
        if block.has_instances() && self.chance(0.4) {
            block.repeat = self.pick(&[Repeat::Count, Repeat::ForEach]);
            block.keys =
                KEYS[..self.dice.usize(1..=if kind == Kind::Call || depth > 0 { 2 } else { 3 })].to_vec();
        }
        block.create_before_destroy = (block.is_managed() && self.chance(self.cbd_rate)).then_some(true);
        block.aliased = self.aliases && self.chance(0.4);
        block.postcondition = self.uses.contains(&Use::Precondition) && self.chance(0.2);
        if kind == Kind::Call {
            for _ in 0..self.dice.usize(1..=3) {
                self.add(&mut block.body, depth + 1);
            }
        }
        for _ in 0..self.pick(&[0, 1, 1, 1, 2, 2]).max(usize::from(!block.has_value())) {
            self.link_to_any(&mut block, &module.blocks);
        }
        module.blocks.push(block);
    }

    fn link_to_any(&mut self, block: &mut Block, earlier: &[Block]) {
        let candidates: Vec<_> = earlier.iter().filter(|other| other.has_value()).collect();
        if let Some(other) = self.dice.choice(candidates) {
            self.link(block, other);
        }
    }

    fn link(&mut self, block: &mut Block, other: &Block) {
        let how = self.uses[self.dice.usize(..self.uses.len())];
        let possible = match how {
            Use::Update | Use::Replace => true,
            Use::DependsOn => (block.has_instances() || block.kind == Kind::Output) && other.has_instances(),
            Use::TriggeredBy => block.is_managed() && other.is_managed(),
            Use::Precondition => block.is_managed() || matches!(block.kind, Kind::Data | Kind::Output),
            Use::Provisioner => block.is_managed(),
        };
        let fallback = if matches!(block.kind, Kind::Key(_)) { Use::Provisioner } else { Use::Update };
        let has_argument = fallback == Use::Update || !matches!(how, Use::Update | Use::Replace);
        block.links.retain(|link| link.to != other.id);
        block.links.push(Link {
            to: other.id,
            how: if possible && has_argument { how } else { fallback },
            one_instance: self.chance(0.35),
            second_value: self.chance(0.3),
        });
    }

    /// The full address of a random instance of a block that passes the test.
    fn instance(&mut self, module: &Module, test: fn(&Block) -> bool) -> Option<String> {
        let candidates: Vec<_> =
            module.blocks.iter().filter(|block| test(block) || block.kind == Kind::Call).collect();
        let block = self.dice.choice(candidates)?;
        let address = self.dice.choice(block.instances())?;
        if block.kind != Kind::Call || (test(block) && self.dice.bool()) {
            return Some(address);
        }
        Some(format!("{address}.{}", self.instance(&block.body, test)?))
    }

    fn target(&mut self, root: &Module) -> String {
        let Some(address) = self.instance(root, Block::has_instances) else { return String::new() };
        let whole =
            address.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).filter(|_| self.dice.bool());
        format!(" --target '{}'", whole.map_or(address.as_str(), |(block, _)| block))
    }

    fn flags(&mut self, root: &Module) -> String {
        match self.dice.u32(..100) {
            0..10 => self
                .instance(root, Block::is_managed)
                .map(|it| format!(" --replace '{it}'"))
                .unwrap_or_default(),
            10..22 if root.refactorings.is_empty() => self.target(root),
            22..26 => " --refresh-only".into(),
            26..34 => format!(" --var in=given{}", self.serial),
            _ => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn seeds_repeat_and_cover_every_feature() {
        assert_eq!(super::case(7), super::case(7));
        let all: String = (0..200).map(super::case).collect();
        let features = [
            "source = \"../",
            "provider = null.other",
            "provider \"tls\"",
            "exit 1",
            "$ taint",
            "import {",
            "moved {",
            "removed {",
            "precondition {",
            "postcondition {",
            "--target",
            "--replace",
        ];
        for feature in features {
            assert!(all.contains(feature), "no case has {feature}");
        }
    }
}
