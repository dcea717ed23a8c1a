//! What the start of a traversal names.

use planwalk_lang::{Diagnostic, PathStep, Str, Traversal, Value};

use crate::Sources;
use crate::address::{Key, Mode, ResourceName};
use crate::config::{Module, Name};

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub subject: Subject,
    /// How many steps after the root belong to the subject.
    pub used: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Declared(Name),
    CountIndex,
    EachKey,
    EachValue,
    Own,
    ModuleFolder,
    RootFolder,
    WorkingFolder,
    Workspace,
    Applying,
}

impl Reference {
    pub fn parse(traversal: &Traversal) -> Result<Self, Diagnostic> {
        let root = &*traversal.root;
        let invalid = |detail: String| Diagnostic::error("Invalid reference", detail).at(traversal.span);
        let name = |at: usize| match traversal.steps.get(at) {
            Some((PathStep::Attr(name), _)) => Ok(name.clone()),
            _ => Err(invalid(format!(
                "A reference that starts with \"{root}\" goes on with a dot and a name."
            ))
            .hint(format!("If you mean text, put it in quotes: \"{root}\"."))),
        };
        let resource = |mode, kind: Str, label: Str| {
            Subject::Declared(Name::Resource(ResourceName { mode, kind, label }))
        };
        let (subject, used) = match root {
            "self" => (Subject::Own, 0),
            "var" => (Subject::Declared(Name::Variable(name(0)?)), 1),
            "local" => (Subject::Declared(Name::Local(name(0)?)), 1),
            "module" => (Subject::Declared(Name::Module(name(0)?)), 1),
            "action" => (Subject::Declared(Name::Action(name(0)?, name(1)?)), 2),
            "data" => (resource(Mode::Data, name(0)?, name(1)?), 2),
            "ephemeral" => (resource(Mode::Ephemeral, name(0)?, name(1)?), 2),
            "resource" => (resource(Mode::Managed, name(0)?, name(1)?), 2),
            "count" | "each" | "path" | "terraform" => {
                let name = name(0)?;
                (built_in(root, &name).ok_or_else(|| invalid(format!("There is no {root}.{name}.")))?, 1)
            }
            _ => (resource(Mode::Managed, traversal.root.clone(), name(0)?), 1),
        };
        Ok(Self { subject, used })
    }

    /// The literal instance key that follows the subject, if any, and the attribute after that.
    pub fn selection<'a>(&self, traversal: &'a Traversal) -> (Key, Option<&'a Str>) {
        let mut rest = traversal.steps[self.used..].iter().map(|(step, _)| step).peekable();
        let key = match rest.next_if(|step| matches!(step, PathStep::Index(_))) {
            Some(PathStep::Index(index)) => Key::from_value(index).unwrap_or_default(),
            _ => Key::None,
        };
        (key, rest.next().and_then(|step| if let PathStep::Attr(name) = step { Some(name) } else { None }))
    }
}

impl Subject {
    /// The value of `path.module`, `path.root` or `path.cwd`, if it is one of those.
    pub fn folder(&self, module: &Module, sources: &Sources) -> Option<Value> {
        match self {
            Self::ModuleFolder if !module.folder.is_empty() => Some(Value::string(module.folder.clone())),
            Self::ModuleFolder | Self::RootFolder => Some(Value::string(".")),
            Self::WorkingFolder => Some(Value::string(sources.file_system().working_folder())),
            _ => None,
        }
    }
}

fn built_in(root: &str, name: &str) -> Option<Subject> {
    Some(match (root, name) {
        ("count", "index") => Subject::CountIndex,
        ("each", "key") => Subject::EachKey,
        ("each", "value") => Subject::EachValue,
        ("path", "module") => Subject::ModuleFolder,
        ("path", "root") => Subject::RootFolder,
        ("path", "cwd") => Subject::WorkingFolder,
        ("terraform", "workspace") => Subject::Workspace,
        ("terraform", "applying") => Subject::Applying,
        _ => return None,
    })
}
