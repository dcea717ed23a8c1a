//! The description of a resource type.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_lang::{Diagnostic, Str, Type, Value};

use super::{OnChange, Spelling};
use crate::config::dynamic;

#[derive(Clone, Debug)]
pub struct ResourceType {
    pub name: Str,
    pub origin: Origin,
    /// The provider's version that the catalogue describes.
    pub release: Option<Str>,
    pub schema: Schema,
    pub schema_version: u64,
    pub importable: bool,
    /// Built on the older plugin SDK, to which null, `""`, `0`, `false` and `[]` are all alike.
    pub legacy: bool,
    /// Each lists attributes whose values no two objects can share.
    pub unique: Vec<Vec<Str>>,
    /// The attributes besides `id` by which others refer to an object.
    pub identifying: Vec<Str>,
    /// What the configuration uses and no catalogue describes.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    Catalog,
    /// Pieced together from the configuration and the state.
    Inferred,
}

#[derive(Clone, Debug)]
pub struct Schema {
    pub attributes: BTreeMap<Str, AttributeSchema>,
    pub blocks: BTreeMap<Str, NestedBlock>,
    /// The object type that the attributes and blocks make.
    pub ty: Type,
    /// These say whether any level has such a part, so that most objects need no walk.
    pub(super) has_sensitive: bool,
    pub(super) has_recomputed: bool,
    pub(super) has_inferred: bool,
}

#[derive(Clone, Debug)]
pub struct AttributeSchema {
    pub ty: Type,
    pub required: bool,
    pub optional: bool,
    /// What the provider plans if the configuration gives nothing.
    pub default: Option<Value>,
    /// Set where the provider fills the attribute in if the configuration does not.
    pub computed: Option<Computed>,
    pub recomputed: Recomputed,
    pub sensitive: bool,
    pub write_only: bool,
    pub on_change: OnChange,
    /// A boolean beside this attribute that makes any change of it a replacement.
    pub replace_switch: Option<Str>,
    /// When a change is ignored, by an attribute beside this one.
    pub moot_if: Option<Moot>,
    pub spelling: Spelling,
    /// A list or set of objects can also be written as blocks.
    pub as_blocks: Option<NestedBlock>,
    /// Known only from the configuration or the state.
    pub inferred: bool,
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
    /// Of no known type, and made up with this one.
    Shaped(Type),
    /// Made up in this form. `{name}` is another attribute, and `{#8}` or `{#length}` so many hex digits.
    Form(Str),
    /// The argument of this name in the provider's block.
    Setting(Str),
    /// Tags or labels: the provider's defaults with the object's own on top.
    Merged(Rc<Merge>),
}

#[derive(Debug)]
pub struct Merge {
    /// The attribute with the object's own entries.
    pub own: Str,
    /// The dotted path of the defaults in the provider's block.
    pub defaults: Option<Str>,
    /// Entries that the provider adds to new objects.
    pub on_create: Option<Value>,
    /// Stored entries stay, unless this attribute held them too.
    pub keeps_all_but: Option<Str>,
}

/// Holds while an attribute has one of these values.
#[derive(Clone, Debug)]
pub struct Moot {
    pub attribute: Str,
    pub values: Rc<[Str]>,
}

/// When an update in place makes a computed attribute unknown.
#[derive(Clone, Debug)]
pub enum Recomputed {
    Never,
    Always,
    /// If one of these arguments changes.
    After(Rc<[Str]>),
}

#[derive(Clone, Debug)]
pub struct NestedBlock {
    pub nesting: Nesting,
    pub schema: Rc<Schema>,
    pub min_items: usize,
    pub max_items: Option<usize>,
    /// What a block more or fewer does.
    pub on_change: OnChange,
    /// The provider fills it in if the configuration has none.
    pub computed: bool,
    /// When adding it is ignored, by an attribute in it.
    pub moot_if: Option<Moot>,
    /// Removing it leaves it in place, with its arguments unset.
    pub emptied: bool,
    /// The provider names the block as the cause of a replacement, not the attribute inside.
    pub named_whole: bool,
    pub inferred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    List,
    Set,
    Map,
}

impl ResourceType {
    pub(crate) fn unknown_attribute(&self, name: &str) -> Diagnostic {
        Diagnostic::error("Unknown attribute", format!("{} has no attribute \"{name}\".", self.name))
    }

    pub fn new(name: Str, origin: Origin, schema: Schema) -> Self {
        Self {
            name,
            origin,
            release: None,
            schema,
            schema_version: 0,
            importable: true,
            legacy: false,
            unique: Vec::new(),
            identifying: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl Schema {
    pub fn new(attributes: BTreeMap<Str, AttributeSchema>, blocks: BTreeMap<Str, NestedBlock>) -> Self {
        let own = attributes.iter().map(|(name, attribute)| (name.clone(), attribute.ty.clone()));
        let ty = Type::object(own.chain(blocks.iter().map(|(name, block)| (name.clone(), block.ty()))));
        let any = |attribute: fn(&AttributeSchema) -> bool, block: fn(&NestedBlock) -> bool| {
            attributes.values().any(attribute) || blocks.values().any(block)
        };
        Self {
            ty,
            has_sensitive: any(|it| it.sensitive, |it| it.schema.has_sensitive),
            has_recomputed: any(
                |it| !matches!(it.recomputed, Recomputed::Never),
                |it| it.schema.has_recomputed,
            ),
            has_inferred: any(|it| it.inferred, |it| it.inferred || it.schema.has_inferred),
            attributes,
            blocks,
        }
    }

    /// What a nested block of this name holds, if one can be written.
    pub fn block(&self, name: &str) -> Option<&NestedBlock> {
        self.blocks.get(name).or_else(|| self.attributes.get(name)?.as_blocks.as_ref())
    }

    /// How many labels a nested block of this name has, if there is one.
    pub fn block_labels(&self, name: &str) -> Option<usize> {
        self.block(name).map(|block| usize::from(block.nesting == Nesting::Map))
    }

    /// The same for a body as it is written, where `dynamic` blocks can stand too.
    pub(crate) fn written_labels(&self, name: &str) -> Option<usize> {
        dynamic::labels(name).or_else(|| self.block_labels(name))
    }

    /// Whether any part of this attribute or block is known only from the configuration or the state.
    pub fn is_inferred(&self, name: &str) -> bool {
        let block = || self.blocks.get(name).is_some_and(|it| it.inferred || it.schema.has_inferred);
        self.attributes.get(name).map_or_else(block, |it| it.inferred)
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.contains_key(name) || self.blocks.contains_key(name)
    }
}

impl NestedBlock {
    pub fn new(nesting: Nesting, schema: Rc<Schema>, on_change: OnChange) -> Self {
        Self {
            nesting,
            schema,
            min_items: 0,
            max_items: None,
            on_change,
            computed: false,
            moot_if: None,
            emptied: false,
            named_whole: false,
            inferred: false,
        }
    }

    /// Blocks with a part of any type can differ in type, so they make a tuple or an object.
    pub fn ty(&self) -> Type {
        let element = self.schema.ty.clone();
        match self.nesting {
            Nesting::Single => element,
            _ if self.inferred || element.has_any() => Type::Any,
            Nesting::Set => Type::set(element),
            Nesting::List => Type::list(element),
            Nesting::Map => Type::map(element),
        }
    }

    /// The value that these blocks make. Their labels count only in a map.
    pub fn collect(&self, blocks: impl IntoIterator<Item = (Option<Str>, Value)>) -> Value {
        let element = self.schema.ty.clone();
        let is_mixed = self.inferred || element.has_any();
        if self.nesting == Nesting::Map {
            let fields =
                blocks.into_iter().map(|(label, object)| (label.unwrap_or_default(), object)).collect();
            return if is_mixed { Value::object(fields) } else { Value::map(element, fields) };
        }
        let objects = blocks.into_iter().map(|(_, object)| object);
        match self.nesting {
            Nesting::Single => objects.last().unwrap_or(Value::null(element)),
            _ if is_mixed => Value::tuple(objects),
            Nesting::Set => Value::set(element, objects),
            _ => Value::list(element, objects),
        }
    }

    /// The reverse of [`Self::collect`].
    pub(super) fn split<'v>(&self, value: &'v Value) -> Vec<(Option<Str>, &'v Value)> {
        match value.fields() {
            Some(fields) if self.nesting == Nesting::Map => {
                fields.iter().map(|(label, object)| (Some(label.clone()), object)).collect()
            }
            Some(_) => vec![(None, value)],
            None => value.children().map(|object| (None, object)).collect(),
        }
    }

    /// The same blocks, each changed.
    pub(super) fn map(&self, value: &Value, mut change: impl FnMut(&Value) -> Value) -> Value {
        if !value.is_known() {
            return value.clone();
        }
        let blocks = self.split(value).into_iter().map(|(label, object)| (label, change(object)));
        self.collect(blocks).with_marks(value.marks)
    }
}

impl AttributeSchema {
    pub fn optional(ty: Type, on_change: OnChange) -> Self {
        Self {
            ty,
            required: false,
            optional: true,
            default: None,
            computed: None,
            recomputed: Recomputed::Never,
            sensitive: false,
            write_only: false,
            on_change,
            replace_switch: None,
            moot_if: None,
            spelling: Spelling::Exact,
            as_blocks: None,
            inferred: false,
        }
    }

    pub fn computed(ty: Type, how: Computed) -> Self {
        Self { optional: false, computed: Some(how), ..Self::optional(ty, OnChange::Update) }
    }

    pub fn is_settable(&self) -> bool {
        self.required || self.optional
    }
}
