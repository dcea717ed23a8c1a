//! Addresses of modules, resources and their instances, written as Terraform writes them.

mod block;
mod key_map;
mod parse;
mod pattern;

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

pub use block::BlockAddr;
pub use key_map::KeyMap;
pub use pattern::Pattern;
use planwalk_lang::{Str, Value, quoted};

/// `module.web["a"].aws_instance.server[0]`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceAddr {
    pub resource: ResourceAddr,
    pub key: Key,
}

/// All instances of a resource in one module instance: `module.web["a"].aws_instance.server`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceAddr {
    pub module: ModulePath,
    pub name: ResourceName,
}

/// `aws_instance.server` or `data.aws_ami.base`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceName {
    pub mode: Mode,
    pub kind: Str,
    pub label: Str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Data,
    Ephemeral,
    Managed,
}

/// The calls that lead to a module instance; none for the root. Without keys, it names the module.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(pub Rc<[ModuleStep]>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleStep {
    pub name: Str,
    pub key: Key,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(untagged)]
pub enum Key {
    #[default]
    None,
    Index(u64),
    Name(Str),
}

impl InstanceAddr {
    pub fn module(&self) -> &ModulePath {
        &self.resource.module
    }

    pub fn mode(&self) -> Mode {
        self.resource.name.mode
    }

    pub fn block(&self) -> BlockAddr {
        self.resource.block()
    }
}

impl ResourceAddr {
    /// Sorts before every real address in the module, for searching a sorted map.
    pub(crate) fn first_in(module: ModulePath) -> Self {
        Self { module, name: ResourceName { mode: Mode::Data, kind: "".into(), label: "".into() } }
    }

    pub fn instance(&self, key: Key) -> InstanceAddr {
        InstanceAddr { resource: self.clone(), key }
    }

    pub fn block(&self) -> BlockAddr {
        let calls = self.module.names().flat_map(|name| ["module.", name, "."]);
        let parts = calls.chain([self.name.mode.prefix(), &self.name.kind, ".", &self.name.label]);
        let mut text = String::with_capacity(parts.clone().map(str::len).sum());
        text.extend(parts);
        BlockAddr::new(text)
    }
}

impl Mode {
    fn prefix(self) -> &'static str {
        match self {
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
            Self::Managed => "",
        }
    }

    /// The word that state files and JSON plans use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Managed => "managed",
        }
    }
}

impl ModulePath {
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn child(&self, name: Str, key: Key) -> Self {
        self.join(&[ModuleStep { name, key }])
    }

    pub fn join(&self, steps: &[ModuleStep]) -> Self {
        Self(self.0.iter().chain(steps).cloned().collect())
    }

    /// Whether both are instances of one module.
    pub fn same_module(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }

    pub fn names(&self) -> impl Iterator<Item = &Str> + Clone {
        self.0.iter().map(|step| &step.name)
    }

    /// The path and a dot, or nothing for the root.
    pub fn prefix(&self) -> String {
        if self.is_root() { String::new() } else { format!("{self}.") }
    }
}

impl Key {
    /// The key that an index expression's value stands for.
    pub fn from_value(value: &Value) -> Option<Self> {
        let index = || Some(Self::Index(value.as_i64()?.try_into().ok()?));
        value.as_str().map(|name| Self::Name(name.into())).or_else(index)
    }

    pub fn to_value(&self) -> Option<Value> {
        match self {
            Self::None => None,
            Self::Index(index) => Some(Value::int(*index as i64)),
            Self::Name(name) => Some(Value::string(name.clone())),
        }
    }
}

impl Display for InstanceAddr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.resource.fmt(f)?;
        self.key.fmt(f)
    }
}

impl Display for ResourceAddr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.module.is_root() {
            write!(f, "{}.", self.module)?;
        }
        self.name.fmt(f)
    }
}

impl Display for ResourceName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        [self.mode.prefix(), &self.kind, ".", &self.label].into_iter().try_for_each(|part| f.write_str(part))
    }
}

impl Display for ModulePath {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, step) in self.0.iter().enumerate() {
            write!(f, "{}module.{}{}", if at == 0 { "" } else { "." }, step.name, step.key)?;
        }
        Ok(())
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Index(index) => write!(f, "[{index}]"),
            // Reports write an address many times over, and few keys need an escape.
            Self::Name(name)
                if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte)) =>
            {
                ["[\"", name, "\"]"].into_iter().try_for_each(|part| f.write_str(part))
            }
            Self::Name(name) => write!(f, "[{}]", quoted(name)),
        }
    }
}
