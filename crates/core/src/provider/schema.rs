//! The description of a resource type.

use std::collections::BTreeMap;

use planwalk_lang::{Str, Type, Value};

#[derive(Debug)]
pub struct ResourceType {
    pub name: Str,
    pub origin: Origin,
    pub schema: Schema,
    pub schema_version: u64,
    pub importable: bool,
    /// Each lists attributes whose values no two objects can share.
    pub unique: Vec<Vec<Str>>,
    /// The attributes besides `id` by which others refer to an object.
    pub identifying: Vec<Str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    Catalog,
    /// Pieced together from the configuration and the state.
    Inferred,
}

#[derive(Debug)]
pub struct Schema {
    pub attributes: BTreeMap<Str, AttributeSchema>,
    pub blocks: BTreeMap<Str, NestedBlock>,
    /// The object type that the attributes and blocks make.
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct AttributeSchema {
    pub ty: Type,
    pub required: bool,
    pub optional: bool,
    /// Set where the provider fills the attribute in if the configuration does not.
    pub computed: Option<Computed>,
    pub sensitive: bool,
    pub write_only: bool,
    pub on_change: OnChange,
}

#[derive(Clone, Debug)]
pub enum Computed {
    /// Made up on create, and kept from then on.
    Uuid,
    Digits,
    Constant(Value),
    /// Takes another attribute's value during apply.
    Mirror(Str),
    /// Only the remote API knows it.
    Remote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnChange {
    Update,
    Replace,
    Unknown,
}

#[derive(Debug)]
pub struct NestedBlock {
    pub nesting: Nesting,
    pub schema: Schema,
    pub min_items: usize,
    pub max_items: Option<usize>,
    pub on_change: OnChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    List,
    Set,
    Map,
}

impl Schema {
    pub fn new(attributes: BTreeMap<Str, AttributeSchema>, blocks: BTreeMap<Str, NestedBlock>) -> Self {
        let own = attributes.iter().map(|(name, attribute)| (name.clone(), attribute.ty.clone()));
        let ty = Type::object(own.chain(blocks.iter().map(|(name, block)| (name.clone(), block.ty()))));
        Self { attributes, blocks, ty }
    }

    /// How many labels a nested block of this name has, if there is one.
    pub fn block_labels(&self, name: &str) -> Option<usize> {
        self.blocks.get(name).map(|block| usize::from(block.nesting == Nesting::Map))
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.contains_key(name) || self.blocks.contains_key(name)
    }
}

impl NestedBlock {
    /// Blocks with a part of any type can differ in type, so they make a tuple or an object.
    pub fn ty(&self) -> Type {
        let element = self.schema.ty.clone();
        match self.nesting {
            Nesting::Single => element,
            Nesting::Set => Type::set(element),
            _ if element.has_any() => Type::Any,
            Nesting::List => Type::list(element),
            Nesting::Map => Type::map(element),
        }
    }
}

impl AttributeSchema {
    pub fn optional(ty: Type, on_change: OnChange) -> Self {
        Self {
            ty,
            required: false,
            optional: true,
            computed: None,
            sensitive: false,
            write_only: false,
            on_change,
        }
    }

    pub fn computed(ty: Type, how: Computed) -> Self {
        Self { optional: false, computed: Some(how), ..Self::optional(ty, OnChange::Update) }
    }

    pub fn is_settable(&self) -> bool {
        self.required || self.optional
    }
}
