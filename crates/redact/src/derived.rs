//! Stored values that may have been computed from a secret, though nothing marks them.
//!
//! Marks get lost, as in the `output` of a `terraform_data`, and the expression that made a value may be gone.
//! So each argument of an object downstream of a secret is in doubt, unless it is known to be public.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::Direction::Outgoing;
use planwalk_core::address::{BlockAddr, InstanceAddr};
use planwalk_core::provider::{AttributeSchema, Computed, Schema};
use planwalk_core::traversal::Reached;
use planwalk_core::{Config, Plan, Providers};
use planwalk_lang::{Gather, Value};
use rustc_hash::FxHashSet;

use crate::leaves;
use crate::secrets::decoded;
use crate::sensitivity::known_type;
use crate::stand_ins::StandIns;
use crate::stored::Stored;

/// From this length on, a word of hex or base64 may be a hash or an encoding.
const SHORTEST_ENCODED: usize = 20;

/// A plan of the original, and the same with stand-ins.
pub type Pair<'a> = (Option<&'a Plan>, Option<&'a Plan>);

pub struct Doubts {
    /// In the order in which they are stored.
    pub texts: Vec<String>,
    pub public: FxHashSet<String>,
}

/// `from_nothing` is planned without the state, so what it knows comes from the files alone.
pub fn find(
    stored: &Stored,
    stand_ins: &StandIns,
    providers: &Providers,
    as_given: Pair,
    from_nothing: Pair,
) -> Doubts {
    let config = as_given.0.or(from_nothing.0).map(|plan| &*plan.config);
    let holders = stored.objects().filter(|(_, value)| holds_secret(value, stand_ins));
    let sources = holders.filter_map(|(address, _)| Some(address?.block()));
    let sources = sources.chain([as_given, from_nothing].into_iter().flat_map(affected_blocks));
    let suspects = downstream(sources.gather(), stored, config);

    let mut doubts = Doubts { texts: Vec::new(), public: FxHashSet::default() };
    if let Some(plan) = from_nothing.1 {
        let values = plan.changes.iter().map(|it| &it.after).chain(plan.reads.iter().map(|it| &it.value));
        doubts.public.extend(values.chain(plan.outputs.iter().map(|it| &it.after)).flat_map(leaves::texts));
    }
    for (address, value) in stored.objects() {
        match address {
            Some(address) if suspects.contains(&address.block()) => {
                doubts.add(address, value, config, providers)
            }
            Some(_) => doubts.public.extend(leaves::texts(value)),
            None => doubts.texts.extend(leaves::texts(value)),
        }
    }
    // The state does not say what an output depended on.
    doubts.texts.extend(stored.outputs().flat_map(leaves::texts));
    doubts
}

fn holds_secret(value: &Value, stand_ins: &StandIns) -> bool {
    let repeats = |text: &str| !stand_ins.matches(text).is_empty();
    let is_copy = |text: &String| repeats(text) || decoded(text).is_some_and(|inner| repeats(&inner));
    leaves::has_marked_text(value) || leaves::texts(value).iter().any(is_copy)
}

/// The blocks whose planned values change with the stand-ins.
fn affected_blocks((original, redacted): Pair) -> Vec<BlockAddr> {
    let Some((original, redacted)) = original.zip(redacted) else { return Vec::new() };
    let changes = original.changes.iter().filter(|old| {
        old.deposed.is_none()
            && redacted.find_change(&old.address).is_none_or(|id| redacted.change(id).after != old.after)
    });
    let new_reads: BTreeMap<_, _> = redacted.reads.iter().map(|it| (&it.address, &it.value)).gather();
    let reads = original.reads.iter().filter(|old| new_reads.get(&old.address) != Some(&&old.value));
    changes.map(|it| it.address.block()).chain(reads.map(|it| it.address.block())).collect()
}

/// These blocks, and all that use them now or did when they were stored.
fn downstream(
    mut blocks: BTreeSet<BlockAddr>,
    stored: &Stored,
    config: Option<&Config>,
) -> BTreeSet<BlockAddr> {
    if let Some(config) = config {
        let items = blocks.iter().filter_map(|block| config.find_block(block));
        let users = Reached::search(&config.links.graph, items, Outgoing);
        let all = stored.objects().filter_map(|(address, _)| Some(address?.block()));
        blocks.extend(all.filter(|block| config.find_block(block).is_some_and(|item| users.contains(item))));
    }
    let mut dependents: BTreeMap<&BlockAddr, BTreeSet<BlockAddr>> = BTreeMap::new();
    for (user, dependencies) in stored.dependencies() {
        dependencies.iter().for_each(|used| _ = dependents.entry(used).or_default().insert(user.clone()));
    }
    let mut pending: Vec<_> = blocks.iter().cloned().collect();
    while let Some(block) = pending.pop() {
        let users = dependents.remove(&block).unwrap_or_default();
        pending.extend(users.into_iter().filter(|user| blocks.insert(user.clone())));
    }
    blocks
}

impl Doubts {
    /// What the provider chose is public, unless it repeats an argument or looks encoded.
    fn add(
        &mut self,
        address: &InstanceAddr,
        object: &Value,
        config: Option<&Config>,
        providers: &Providers,
    ) {
        let name = &address.resource.name;
        let known = known_type(providers, name.mode, &name.kind);
        let schema = known.as_ref().map(|known| &known.schema);
        let written = config.and_then(|config| written_names(config, address));
        let mut parts = Parts::default();
        parts.add(object, schema, written.as_ref());
        let Parts { arguments, results } = parts;
        let defaults =
            schema.iter().flat_map(|it| it.attributes.values()).filter_map(|it| it.default.as_ref());
        self.public.extend(defaults.flat_map(leaves::texts));
        let given: FxHashSet<&String> = arguments.iter().collect();
        let (encoded, plain): (Vec<_>, Vec<_>) = results.into_iter().partition(|text| looks_encoded(text));
        self.public.extend(plain.into_iter().filter(|text| !given.contains(text)));
        self.texts.extend(arguments.into_iter().chain(encoded));
    }
}

/// An object's texts, by who may have chosen them.
#[derive(Default)]
struct Parts {
    arguments: Vec<String>,
    results: Vec<String>,
}

impl Parts {
    fn add(&mut self, object: &Value, schema: Option<&Schema>, written: Option<&FxHashSet<String>>) {
        let Some(fields) = object.fields() else { return self.arguments.extend(leaves::texts(object)) };
        for (name, value) in fields.iter() {
            let is_written = written.map(|names| names.contains(&**name));
            let described = schema.map_or((None, None), |it| (it.attributes.get(name), it.blocks.get(name)));
            let is_argument = match described {
                _ if &**name == "id" => is_written == Some(true),
                (Some(attribute), _) => may_be_argument(attribute, is_written),
                (_, Some(block)) if !block.computed || is_written != Some(false) => {
                    let objects = value.items().unwrap_or(std::slice::from_ref(value));
                    objects.iter().for_each(|inner| self.add(inner, Some(&block.schema), None));
                    continue;
                }
                _ => is_written != Some(false),
            };
            if is_argument { &mut self.arguments } else { &mut self.results }.extend(leaves::texts(value));
        }
    }
}

/// `None` if the block is gone.
fn written_names(config: &Config, address: &InstanceAddr) -> Option<FxHashSet<String>> {
    let body = config.resource(config.find_block(&address.block())?)?.arguments(&|_| None);
    let blocks = body.blocks.iter().map(|it| it.labels.first().map_or(&it.kind, |(label, _)| label));
    Some(body.attributes.iter().map(|it| &it.name).chain(blocks).map(ToString::to_string).collect())
}

/// An attribute that the provider can also fill in is taken as its choice while the block leaves it out.
fn may_be_argument(attribute: &AttributeSchema, is_written: Option<bool>) -> bool {
    match attribute.computed {
        None | Some(Computed::Mirror(_) | Computed::Merged(_)) => true,
        Some(_) => attribute.is_settable() && is_written != Some(false),
    }
}

fn looks_encoded(text: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| text.as_bytes().iter().any(kind);
    text.len() >= SHORTEST_ENCODED
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
        && (has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase))
}
