//! Finds the ids of other objects in an object's attributes.

use std::collections::BTreeSet;

use planwalk_core::address::BlockAddr;
use planwalk_lang::Value;
use rustc_hash::FxHashMap;

use crate::cast::Cast;

/// An id of this length does not turn up by chance, so it counts inside longer text too.
const UNMISTAKABLE_LENGTH: usize = 16;

/// The texts by which things are known.
#[derive(Default)]
pub struct Directory<'a> {
    owners: FxHashMap<&'a str, Vec<Owner>>,
    long_lengths: BTreeSet<usize>,
}

#[derive(Clone, Copy)]
struct Owner {
    thing: usize,
    /// A name or a short id could be anyone's word, so it counts only for a dependent.
    is_weak: bool,
}

impl<'a> Directory<'a> {
    pub fn add(&mut self, cast: &Cast, thing: usize, value: &'a Value) {
        let others =
            cast.entry_of(thing).resource_type.iter().flat_map(|it| &it.identifying).map(|name| &**name);
        for name in ["id"].into_iter().chain(others) {
            let Some(text) = value.get(name).and_then(Value::as_str).filter(|text| !text.is_empty()) else {
                continue;
            };
            let is_weak = text.len() < UNMISTAKABLE_LENGTH || !matches!(name, "id" | "arn" | "self_link");
            let owners = self.owners.entry(text).or_default();
            if owners.last().is_none_or(|last| last.thing != thing) {
                owners.push(Owner { thing, is_weak });
            }
            self.long_lengths.extend((!is_weak).then_some(text.len()));
        }
    }

    pub fn knows(&self, text: &str) -> bool {
        self.owners.contains_key(text)
    }

    /// Calls `found` with each thing that `value`, of the thing `holder`, holds, and with the dotted path.
    pub fn search(
        &self,
        cast: &Cast,
        holder: usize,
        dependencies: &[BlockAddr],
        value: &Value,
        found: &mut dyn FnMut(usize, &[&str]),
    ) {
        let own_entry = cast.things[holder].entry;
        visit_strings(value, &mut Vec::new(), &mut |text, path| {
            if path == ["id"] {
                return;
            }
            for owners in self.mentions(text) {
                let depends_on =
                    |thing| dependencies.binary_search(&cast.entry_of(thing).address.block()).is_ok();
                let others = owners.iter().filter(|owner| cast.things[owner.thing].entry != own_entry);
                // Each instance of a module has names of its own, which its twins' equal names do not refer to.
                let is_twin = |thing| {
                    let [own, other] = [holder, thing].map(|it| cast.entry_of(it).address.module());
                    own != other && own.same_module(other)
                };
                let may_echo = || path.first().is_some_and(|name| cast.may_echo(holder, name));
                let held = others.filter(|owner| !(owner.is_weak && is_twin(owner.thing))).filter(|owner| {
                    (!owner.is_weak && owners.len() == 1 && !may_echo()) || depends_on(owner.thing)
                });
                // A bucket's policy and its versioning have the bucket's id. It belongs to the one that came first.
                if let Some(owner) = held.min_by_key(|owner| cast.things[owner.thing].dependencies.len()) {
                    found(owner.thing, path);
                }
            }
        });
    }

    fn mentions<'t>(&'t self, text: &'t str) -> impl Iterator<Item = &'t Vec<Owner>> {
        let bytes = text.as_bytes();
        let is_edge = move |at: usize| {
            at == 0
                || at >= bytes.len()
                || !bytes[at - 1].is_ascii_alphanumeric()
                || !bytes[at].is_ascii_alphanumeric()
        };
        let whole = self.owners.get(text);
        let lengths = self.long_lengths.range(..text.len()).filter(move |_| whole.is_none());
        let parts = lengths.flat_map(move |&length| {
            (0..=text.len() - length)
                .filter(move |&at| is_edge(at) && is_edge(at + length))
                .filter_map(move |at| text.get(at..at + length))
        });
        whole.into_iter().chain(
            parts
                .filter_map(|part| self.owners.get(part))
                .filter(|owners| owners.iter().any(|owner| !owner.is_weak)),
        )
    }
}

fn visit_strings<'v>(value: &'v Value, path: &mut Vec<&'v str>, visit: &mut dyn FnMut(&'v str, &[&'v str])) {
    match (value.as_str(), value.fields()) {
        (Some(text), _) => visit(text, path),
        (_, Some(fields)) => {
            for (name, field) in fields.iter() {
                path.push(name);
                visit_strings(field, path, visit);
                path.pop();
            }
        }
        _ => value.children().for_each(|item| visit_strings(item, path, visit)),
    }
}
