//! One provider's file, and what has been read from it.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_core::address::Mode;
use planwalk_core::provider::{ResourceType, Schema};
use planwalk_lang::Str;

use crate::describe;
use crate::format::keyword;

pub(crate) struct Shelf {
    text: Cow<'static, str>,
    types: BTreeMap<String, Rc<ResourceType>>,
    blocks: BTreeMap<u64, Rc<Schema>>,
}

impl Shelf {
    pub fn new(text: Cow<'static, str>) -> Self {
        Self { text, types: BTreeMap::new(), blocks: BTreeMap::new() }
    }

    pub fn release(&self) -> Option<Str> {
        serde_json::from_str::<&str>(find(&self.text, "!release")?).ok().map(Str::from)
    }

    pub fn type_names(&self, mode: Mode) -> Vec<String> {
        let name = |line: &str| {
            Some(line.strip_prefix(keyword(mode))?.strip_prefix(' ')?.split_once('\t')?.0.to_owned())
        };
        self.text.lines().filter_map(name).collect()
    }

    pub fn resource_type(&mut self, mode: Mode, name: &str) -> Option<Rc<ResourceType>> {
        let key = format!("{} {name}", keyword(mode));
        if !self.types.contains_key(&key) {
            let entry = serde_json::from_str(find(&self.text, &key)?).ok()?;
            let described = describe::resource_type(name, entry, self)?;
            self.types.insert(key.clone(), Rc::new(described));
        }
        self.types.get(&key).cloned()
    }

    pub fn block(&mut self, number: u64) -> Option<Rc<Schema>> {
        if !self.blocks.contains_key(&number) {
            let fields = serde_json::from_str(find(&self.text, &format!("#{number}"))?).ok()?;
            let described = describe::schema(fields, self)?;
            self.blocks.insert(number, Rc::new(described));
        }
        self.blocks.get(&number).cloned()
    }
}

/// The value of a key, by bisecting the lines.
fn find<'t>(mut text: &'t str, key: &str) -> Option<&'t str> {
    while !text.is_empty() {
        let start = text[..text.floor_char_boundary(text.len() / 2)].rfind('\n').map_or(0, |end| end + 1);
        let (line, later) = text[start..].split_once('\n').unwrap_or((&text[start..], ""));
        let (found, value) = line.split_once('\t')?;
        match key.cmp(found) {
            Ordering::Equal => return Some(value),
            Ordering::Less => text = &text[..start],
            Ordering::Greater => text = later,
        }
    }
    None
}
