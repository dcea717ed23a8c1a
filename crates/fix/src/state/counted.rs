//! Renumbers the instances of a resource with `count`.

use std::collections::BTreeMap;

use planwalk_core::address::{InstanceAddr, Key, ResourceAddr};
use planwalk_lang::Gather;

use super::Editor;

pub fn compact(editor: &mut Editor, resource: &str) -> Result<(), String> {
    let (resource, indexes) = find(editor, resource)?;
    renumber(editor, &resource, indexes.into_iter().zip(0..).gather())
}

pub fn insert(editor: &mut Editor, resource: &str, index: u64) -> Result<(), String> {
    let (resource, indexes) = find(editor, resource)?;
    renumber(
        editor,
        &resource,
        indexes.into_iter().filter(|old| *old >= index).map(|old| (old, old.saturating_add(1))).gather(),
    )
}

pub fn swap(editor: &mut Editor, resource: &str, first: u64, second: u64) -> Result<(), String> {
    let (resource, _) = find(editor, resource)?;
    renumber(editor, &resource, [(first, second), (second, first)].into_iter().gather())
}

fn find(editor: &Editor, text: &str) -> Result<(ResourceAddr, Vec<u64>), String> {
    let resource = text.parse::<InstanceAddr>()?.resource;
    let indexes = indexes(editor, &resource);
    if indexes.is_empty() {
        Err(format!("The state has no numbered instances of {resource}."))
    } else {
        Ok((resource, indexes))
    }
}

fn indexes(editor: &Editor, resource: &ResourceAddr) -> Vec<u64> {
    let keys = editor.state.resources.get(resource).into_iter().flat_map(|stored| stored.instances.keys());
    keys.filter_map(|key| if let Key::Index(index) = key { Some(*index) } else { None }).collect()
}

/// Moves each old index to its new one, in an order in which no move lands on a taken index.
pub fn renumber(
    editor: &mut Editor,
    resource: &ResourceAddr,
    mut wanted: BTreeMap<u64, u64>,
) -> Result<(), String> {
    wanted.retain(|old, new| old != new);
    let highest = indexes(editor, resource).into_iter().chain(wanted.values().copied()).max();
    let spare = highest.unwrap_or(0).saturating_add(1);
    let mut moves = Vec::new();
    while let Some((&start, _)) = wanted.first_key_value() {
        // Each of these moves onto the next, so the last goes first.
        let mut chain = Vec::new();
        let mut at = start;
        while let Some(next) = wanted.remove(&at) {
            chain.push((at, next));
            at = next;
        }
        if at == start {
            moves.push((start, spare));
            chain[0].0 = spare;
        }
        moves.extend(chain.into_iter().rev());
    }
    let address = |index| resource.instance(Key::Index(index));
    editor.relocate(&moves.into_iter().map(|(old, new)| (address(old), address(new))).collect::<Vec<_>>())
}
