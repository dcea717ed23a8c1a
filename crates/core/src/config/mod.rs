//! The configuration: a tree of modules, their declarations, and the links between those.

mod action;
mod call;
mod call_checks;
mod constants;
mod declarations;
mod definition;
pub(crate) mod dynamic;
mod escape;
mod files;
mod items;
mod keyed_address;
pub mod layout;
mod load;
mod provider;
mod provisioners;
pub(crate) mod reader;
mod refactoring;
mod resource;
mod settings;
mod values;
pub(crate) mod versions;

use std::rc::Rc;

pub use action::ActionBlock;
pub use call::Call;
pub use declarations::{Declarations, resource_mode, top_level_labels};
pub use definition::Definition;
pub(crate) use files::parse_source;
pub use items::{Item, ItemId, ItemKind, Name};
pub(crate) use keyed_address::KeyedAddress;
use planwalk_lang::Str;
pub use provider::{Provider, ProviderName};
pub(crate) use provisioners::Provisioner;
pub use refactoring::{Import, Moved, Removed};
pub use resource::{Flag, IgnoreChanges, Lifecycle, Repetition, Resource};
use rustc_hash::FxHashMap;
pub use settings::Settings;
pub use values::{Check, Condition, Local, Output, Variable};

use crate::Sources;
use crate::address::{BlockAddr, ModulePath, ResourceAddr};
use crate::links::Links;

pub struct Config {
    pub sources: Rc<Sources>,
    /// The root first, and each module before its children. A folder called twice is two modules.
    pub modules: Vec<Module>,
    pub items: Vec<Item>,
    pub links: Links,
    blocks: FxHashMap<BlockAddr, ItemId>,
    /// The size of its files, which variable files add to.
    pub(crate) source_bytes: usize,
}

/// An index into [`Config::modules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub u32);

impl ModuleId {
    pub const ROOT: Self = Self(0);
}

pub struct Module {
    pub path: ModulePath,
    pub folder: Str,
    pub declarations: Rc<Declarations>,
    /// `None` for the root.
    pub caller: Option<Caller>,
    pub outputs: Vec<ItemId>,
    names: FxHashMap<Name, ItemId>,
    children: FxHashMap<Str, ModuleId>,
}

pub struct Caller {
    pub parent: ModuleId,
    pub call: Rc<Call>,
    pub start: ItemId,
    pub end: ItemId,
}

impl Config {
    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0 as usize]
    }

    pub fn root(&self) -> &Module {
        self.module(ModuleId::ROOT)
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }

    pub fn item_ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId::new)
    }

    pub fn resource(&self, id: ItemId) -> Option<&Rc<Resource>> {
        if let ItemKind::Resource(resource) = &self.item(id).kind { Some(resource) } else { None }
    }

    /// Every resource block, data sources included.
    pub fn resources(&self) -> impl Iterator<Item = (ItemId, &Rc<Resource>)> {
        self.item_ids().filter_map(|id| Some((id, self.resource(id)?)))
    }

    pub fn find_block(&self, block: &BlockAddr) -> Option<ItemId> {
        self.blocks.get(block).copied()
    }

    /// A resource block's name in stored dependencies.
    pub(crate) fn block_address(&self, id: ItemId) -> Option<&BlockAddr> {
        self.item(id).block.as_ref()
    }

    /// The module at a path, whose keys are left aside.
    pub fn find_module(&self, path: &ModulePath) -> Option<ModuleId> {
        path.names().try_fold(ModuleId::ROOT, |module, name| self.module(module).child(name))
    }

    /// A module, its caller, and so on up to the root.
    pub fn lineage(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&id| self.module(id).caller.as_ref().map(|caller| caller.parent))
    }

    /// A resource block's address, without keys.
    pub(crate) fn resource_address(&self, id: ItemId) -> Option<ResourceAddr> {
        let module = self.module(self.item(id).module).path.clone();
        Some(ResourceAddr { module, name: self.resource(id)?.name.clone() })
    }

    /// A declaration's full address, such as `module.web.local.name`.
    pub fn describe(&self, id: ItemId) -> String {
        let item = self.item(id);
        format!("{}{}", self.module(item.module).path.prefix(), item.kind.name())
    }
}

impl Module {
    pub fn find(&self, name: &Name) -> Option<ItemId> {
        self.names.get(name).copied()
    }

    pub fn child(&self, name: &str) -> Option<ModuleId> {
        self.children.get(name).copied()
    }
}

impl std::fmt::Debug for Config {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.item_ids().map(|id| self.describe(id))).finish()
    }
}
