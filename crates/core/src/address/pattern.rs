//! An address that may stand for many instances.

use std::fmt::{self, Display, Formatter};

use super::{InstanceAddr, Key, ModulePath, ModuleStep, ResourceAddr, ResourceName};

/// A module or resource, as `--target`, `moved`, `removed` and `import` name it.
/// Without a key at its end, it stands for every instance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub module: ModulePath,
    pub resource: Option<(ResourceName, Key)>,
}

impl Pattern {
    /// The key at the very end.
    pub fn last_key(&self) -> &Key {
        match &self.resource {
            Some((_, key)) => key,
            None => self.module.0.last().map_or(&Key::None, |step| &step.key),
        }
    }

    pub fn has_keys(&self) -> bool {
        *self.last_key() != Key::None || self.module.0.iter().any(|step| step.key != Key::None)
    }

    pub fn without_keys(&self) -> Self {
        let steps = self.module.names().map(|name| ModuleStep { name: name.clone(), key: Key::None });
        Self {
            module: ModulePath(steps.collect()),
            resource: self.resource.clone().map(|(name, _)| (name, Key::None)),
        }
    }

    /// The same address, seen from outside `module`.
    pub fn under(&self, module: &ModulePath) -> Self {
        Self { module: module.join(&self.module.0), resource: self.resource.clone() }
    }

    pub fn contains(&self, address: &InstanceAddr) -> bool {
        if let Some((name, key)) = &self.resource {
            return self.module == *address.module()
                && *name == address.resource.name
                && (*key == Key::None || *key == address.key);
        }
        let (mine, theirs) = (&self.module.0, &address.module().0);
        mine.len() <= theirs.len()
            && mine.iter().zip(theirs.iter()).enumerate().all(|(at, (a, b))| {
                a.name == b.name && (a.key == b.key || (a.key == Key::None && at + 1 == mine.len()))
            })
    }

    /// Whether it covers the resource's block, with all keys left aside.
    pub fn contains_block(&self, resource: &ResourceAddr) -> bool {
        match &self.resource {
            Some((name, _)) => *name == resource.name && self.module.same_module(&resource.module),
            None => self.module.names().eq(resource.module.names().take(self.module.0.len())),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.resource {
            Some((name, key)) => write!(f, "{}{name}{key}", self.module.prefix()),
            None => self.module.fmt(f),
        }
    }
}
