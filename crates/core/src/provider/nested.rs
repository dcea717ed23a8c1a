//! Plans nested blocks: which stored block each configured one continues, and what the rest cause.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use planwalk_lang::{Kind, PathStep, Str, Type, Value, json};

use super::change::{Around, Walk};
use super::equivalent::{is_zero, may_stem_from};
use super::stored::conform;
use super::{Edit, Effect, NestedBlock, Nesting, OnChange, Schema, Spelling};

/// How many stored blocks an edited one is held against.
const MAX_COMPARED: usize = 32;

type Labelled<'v> = (Option<Str>, &'v Value);

impl Walk<'_> {
    pub fn blocks(&mut self, block: &NestedBlock, stored: Option<&Value>, configured: &Value) -> Value {
        if block.inferred {
            return self.inferred_blocks(block, stored, configured);
        }
        if !configured.is_known() {
            self.note(None, effect_of_unknown(block));
            return configured.clone();
        }
        let before = stored.map_or_else(Vec::new, |stored| block.split(stored));
        let after = block.split(configured);
        let edit = match after.len().cmp(&before.len()) {
            Ordering::Greater => Some(Edit::Set),
            Ordering::Less => Some(Edit::Unset),
            Ordering::Equal => None,
        };
        if after.is_empty() {
            match stored {
                None if block.computed => return Value::unknown(block.ty()),
                Some(_) if block.emptied && before.len() == 1 => {
                    let blank = conform(&block.schema, &Value::null(Type::Any));
                    return self.blocks(block, stored, &block.collect([(None, blank)]));
                }
                Some(stored)
                    if before.is_empty()
                        || block.computed
                        || block.on_change.effect(Edit::Unset) == Effect::Ignore =>
                {
                    return stored.clone();
                }
                _ => {}
            }
        }
        let is_moot =
            |config| block.moot_if.as_ref().is_some_and(|moot| moot.holds(Around { prior: None, config }));
        if let Some(stored) = stored.filter(|_| before.is_empty() && after.iter().all(|(_, it)| is_moot(it)))
        {
            return stored.clone();
        }
        let outer = self.named_steps;
        if block.named_whole || block.nesting == Nesting::Set {
            self.named_steps.get_or_insert(self.path.len());
        }
        if let Some(edit) = edit {
            self.note(None, block.on_change.effect(edit));
        }
        let planned = match block.nesting {
            Nesting::Set => self.unordered(&block.schema, before, after),
            _ => self.keyed(block, &before, after),
        };
        self.named_steps = outer;
        let planned = block.collect(planned);
        // A tuple stands in for a set with parts of any type, and must not differ by its order alone.
        let is_kept = |stored: &&Value| block.nesting == Nesting::Set && same_members(stored, &planned);
        stored.filter(is_kept).cloned().unwrap_or(planned)
    }

    fn inferred_blocks(&mut self, block: &NestedBlock, stored: Option<&Value>, configured: &Value) -> Value {
        match stored {
            Some(stored) if may_stem_from(stored, configured, true) => return stored.clone(),
            None if is_zero(configured) => {}
            _ => self.note(None, Effect::Unknown),
        }
        block.map(configured, |object| self.quiet().object(&block.schema, None, object))
    }

    /// A block continues the stored one at its index or with its label.
    fn keyed(
        &mut self,
        block: &NestedBlock,
        before: &[Labelled],
        after: Vec<Labelled>,
    ) -> Vec<(Option<Str>, Value)> {
        let at = |blocks: &[Labelled], index: usize, label: &Option<Str>| match label {
            None => (index < blocks.len()).then_some(index),
            // Labels come from a map, so they are sorted.
            Some(_) => blocks.binary_search_by(|(other, _)| other.cmp(label)).ok(),
        };
        let depth = self.path.len();
        let enter = |walk: &mut Self, index: usize, label: &Option<Str>| {
            let key = label.clone().map_or(Value::int(index as i64), Value::string);
            walk.path.truncate(depth);
            walk.path.extend((block.nesting != Nesting::Single).then_some(PathStep::Index(key)));
        };
        let mut planned = Vec::new();
        for (index, (label, configured)) in after.iter().enumerate() {
            enter(self, index, label);
            let prior = at(before, index, label).map(|found| before[found].1);
            planned.push((label.clone(), self.object(&block.schema, prior, configured)));
        }
        for (index, (label, stored)) in before.iter().enumerate() {
            if at(&after, index, label).is_none() {
                enter(self, index, label);
                self.removed(&block.schema, stored);
            }
        }
        self.path.truncate(depth);
        planned
    }

    /// A block of a set continues only a stored one that it leaves unchanged.
    fn unordered(
        &mut self,
        schema: &Schema,
        before: Vec<Labelled>,
        after: Vec<Labelled>,
    ) -> Vec<(Option<Str>, Value)> {
        let mut alike: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
        for (_, stored) in before.into_iter().rev() {
            alike.entry(fingerprint(schema, stored)).or_default().push(stored);
        }
        let (mut planned, mut new) = (Vec::new(), Vec::new());
        let mut quiet = self.quiet();
        for (_, configured) in after {
            let candidates = alike.entry(fingerprint(schema, configured)).or_default();
            let is_continued =
                |stored: &&Value| quiet.object(schema, Some(stored), configured).same_as(stored);
            match candidates.iter().rposition(is_continued) {
                Some(found) => planned.push((None, candidates.remove(found).clone())),
                None => new.push(configured),
            }
        }
        let mut left: Vec<&Value> = alike.into_values().rev().flatten().collect();
        for configured in new {
            planned.push((None, quiet.object(schema, None, configured)));
            // What it costs is judged against the stored block that it most likely is an edit of.
            let nearest = (0..left.len())
                .rev()
                .take(MAX_COMPARED)
                .max_by_key(|at| shared_fields(left[*at], configured));
            self.object(schema, nearest.map(|at| left.remove(at)), configured);
        }
        left.into_iter().for_each(|stored| self.removed(schema, stored));
        planned
    }

    /// To the older SDK, removing a block unsets each of its arguments.
    fn removed(&mut self, schema: &Schema, stored: &Value) {
        if !self.kind.legacy || !self.takes_notes {
            return;
        }
        let held = |name: &str| stored.get(name).filter(|value| !is_zero(value));
        for (name, attribute) in &schema.attributes {
            if held(name).is_some() && attribute.is_settable() && attribute.computed.is_none() {
                self.note(Some(name), attribute.on_change.effect(Edit::Unset));
            }
        }
        for (name, block) in &schema.blocks {
            self.path.push(PathStep::Attr(name.clone()));
            self.blocks(block, held(name).or(Some(&block.collect([]))), &block.collect([]));
            self.path.pop();
        }
    }
}

/// Blocks that are not known yet may turn out to change anything in them.
fn effect_of_unknown(block: &NestedBlock) -> Effect {
    let arguments = block.schema.attributes.values().filter(|it| it.is_settable());
    let mut inside = arguments.map(|it| it.on_change.effect(Edit::Unknown));
    match block.on_change.effect(Edit::Set) {
        Effect::Replace => Effect::Replace,
        Effect::Update if inside.all(|effect| matches!(effect, Effect::Update | Effect::Ignore)) => {
            Effect::Update
        }
        _ => Effect::Unknown,
    }
}

/// The arguments that must be just the same in an unchanged block, so that a large set is matched quickly.
fn fingerprint(schema: &Schema, object: &Value) -> String {
    let literal = schema.attributes.iter().filter(|(_, it)| {
        let is_plain = it.computed.is_none() && it.default.is_none() && it.moot_if.is_none();
        is_plain
            && it.ty.is_primitive()
            && it.spelling == Spelling::Exact
            && !matches!(it.on_change, OnChange::ByEdit(_))
    });
    let given = literal.filter_map(|(name, _)| Some((name, object.get(name).filter(|it| !is_zero(it))?)));
    given.map(|(name, value)| format!("{name}={value} ")).collect()
}

fn shared_fields(stored: &Value, configured: &Value) -> usize {
    stored
        .children()
        .zip(configured.children())
        .filter(|(stored, configured)| stored.same_as(configured))
        .count()
}

fn same_members(stored: &Value, planned: &Value) -> bool {
    let is_comparable = matches!(stored.kind, Kind::Tuple(_))
        && stored.is_wholly_known()
        && planned.is_wholly_known()
        && stored.children().count() == planned.children().count();
    if !is_comparable {
        return false;
    }
    let mut by_text: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
    stored.children().for_each(|member| by_text.entry(json::to_plain(member)).or_default().push(member));
    planned.children().all(|member| {
        by_text.get(&json::to_plain(member)).is_some_and(|alike| alike.iter().any(|it| it.same_as(member)))
    })
}
