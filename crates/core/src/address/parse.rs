//! Reads addresses from traversals and from text.

use std::str::FromStr;

use planwalk_lang::{Diagnostic, FileId, PathStep, Str, Traversal, parse_expression};

use super::{InstanceAddr, Key, Mode, ModulePath, ModuleStep, Pattern, ResourceAddr, ResourceName};

impl Pattern {
    pub fn from_traversal(traversal: &Traversal) -> Result<Self, Diagnostic> {
        let root = PathStep::Attr(traversal.root.clone());
        let steps = [&root].into_iter().chain(traversal.steps.iter().map(|(step, _)| step));
        Self::from_steps(steps).ok_or_else(|| {
            let detail =
                "An address names a module or a resource, such as module.web or aws_instance.server[0].";
            Diagnostic::error("Not an address", detail).at(traversal.span)
        })
    }

    pub(crate) fn from_steps<'a>(steps: impl Iterator<Item = &'a PathStep>) -> Option<Self> {
        let mut parts: Vec<(Str, Key)> = Vec::new();
        for step in steps {
            match step {
                PathStep::Attr(name) => parts.push((name.clone(), Key::None)),
                PathStep::Index(index) => {
                    parts.last_mut().filter(|(_, key)| *key == Key::None)?.1 = Key::from_value(index)?;
                }
            }
        }
        let mut calls = Vec::new();
        let mut rest = &parts[..];
        while let [(word, Key::None), (name, key), after @ ..] = rest
            && &**word == "module"
        {
            calls.push(ModuleStep { name: name.clone(), key: key.clone() });
            rest = after;
        }
        let module = ModulePath(calls.into());
        let (mode, rest) = match rest {
            [] => return Some(Self { module, resource: None }),
            [(word, Key::None), after @ ..] if &**word == "data" => (Mode::Data, after),
            [(word, Key::None), after @ ..] if &**word == "ephemeral" => (Mode::Ephemeral, after),
            [(word, Key::None), after @ ..] if &**word == "resource" => (Mode::Managed, after),
            _ => (Mode::Managed, rest),
        };
        let [(kind, Key::None), (label, key)] = rest else { return None };
        let name = ResourceName { mode, kind: kind.clone(), label: label.clone() };
        Some(Self { module, resource: Some((name, key.clone())) })
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let traversal = parse_expression(FileId(0), text).ok().and_then(|expr| expr.as_traversal());
        traversal.and_then(|traversal| Self::from_traversal(&traversal).ok()).ok_or_else(|| {
            format!(
                "{text} is not an address such as module.web, aws_instance.a[0] or aws_instance.a[\"key\"]."
            )
        })
    }
}

impl FromStr for InstanceAddr {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Pattern { module, resource } = text.parse()?;
        let (name, key) =
            resource.ok_or_else(|| format!("{text} names a module, not a resource instance."))?;
        Ok(ResourceAddr { module, name }.instance(key))
    }
}

impl FromStr for ModulePath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Ok(Self::default());
        }
        match text.parse()? {
            Pattern { module, resource: None } => Ok(module),
            _ => Err(format!("{text} names a resource, not a module.")),
        }
    }
}
