//! What one folder declares, with its override files merged in.

use std::rc::Rc;

use indexmap::IndexMap;
use indexmap::map::Entry;
use planwalk_lang::{Block, Diagnostic, Span, Str};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::definition::Definition;
use super::files::ModuleFile;
use super::reader::{BlockTypes, Reader, check_names, labels_of};
use super::refactoring::repeated_imports;
use super::{
    ActionBlock, Call, Check, Import, ItemKind, Local, Moved, Name, Output, Provider, ProviderName, Removed,
    Resource, Settings, Variable,
};
use crate::address::{Mode, ResourceName};

const TOP_LEVEL: BlockTypes = &[
    ("terraform", 0),
    ("provider", 1),
    ("variable", 1),
    ("locals", 0),
    ("output", 1),
    ("module", 1),
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("action", 2),
    ("check", 1),
    ("moved", 0),
    ("removed", 0),
    ("import", 0),
];

/// How many labels a block of this type has, if it can stand at the top of a file.
pub fn top_level_labels(kind: &str) -> Option<usize> {
    labels_of(TOP_LEVEL, kind)
}

/// What a block of this type declares, if that is a resource of any mode.
pub fn resource_mode(kind: &str) -> Option<Mode> {
    match kind {
        "resource" => Some(Mode::Managed),
        "data" => Some(Mode::Data),
        "ephemeral" => Some(Mode::Ephemeral),
        _ => None,
    }
}

#[derive(Debug, Default)]
pub struct Declarations {
    pub settings: Settings,
    /// Everything that has a name, but for module calls.
    pub items: Vec<ItemKind>,
    pub calls: Vec<Rc<Call>>,
    pub moved: Vec<Moved>,
    pub removed: Vec<Removed>,
    pub imports: Vec<Import>,
}

impl Declarations {
    pub(super) fn read(files: &[ModuleFile], errors: &mut Vec<Diagnostic>) -> Self {
        let mut collector = Collector {
            found: Self::default(),
            named: IndexMap::default(),
            locals: IndexMap::default(),
            errors,
        };
        for file in files {
            let mut reader = Reader::of_body(&file.body, file.start, TOP_LEVEL, collector.errors);
            let blocks = reader.known_blocks();
            reader.finish();
            for block in blocks {
                collector.add(block, file.is_override);
            }
        }
        collector.finish()
    }

    /// The faults that Terraform finds in it and OpenTofu does not.
    pub(crate) fn opentofu_only(&self) -> impl Iterator<Item = Diagnostic> {
        let encryption = self.settings.encryption.map(|header| {
            Diagnostic::error("Unexpected block", "Terraform has no encryption block.").at(header)
        });
        encryption.into_iter().chain(self.imports.iter().filter_map(Import::free_key))
    }

    pub fn variables(&self) -> impl Iterator<Item = &Rc<Variable>> {
        self.items.iter().filter_map(|item| if let ItemKind::Variable(it) = item { Some(it) } else { None })
    }
}

struct Collector<'a> {
    found: Declarations,
    named: IndexMap<Name, Definition, FxBuildHasher>,
    locals: IndexMap<Str, Local, FxBuildHasher>,
    errors: &'a mut Vec<Diagnostic>,
}

impl Collector<'_> {
    fn add(&mut self, block: Block, is_override: bool) {
        check_names(&block, self.errors);
        let label = |at: usize| block.labels[at].0.clone();
        let name = match &*block.kind {
            "terraform" => return self.found.settings.add(&block, is_override, self.errors),
            "locals" => return self.add_locals(&block, is_override),
            "moved" | "removed" | "import" | "check" if is_override => {
                let detail = format!("A {} block cannot stand in an override file.", block.kind);
                return self.errors.push(Diagnostic::error("Cannot be overridden", detail).at(block.header));
            }
            "moved" => return self.found.moved.extend(Moved::read(&block, self.errors)),
            "removed" => return self.found.removed.extend(Removed::read(&block, self.errors)),
            "import" => return self.found.imports.extend(Import::read(&block, self.errors)),
            "provider" => Name::Provider(ProviderName::of_block(&block.clone().into(), self.errors)),
            "variable" => Name::Variable(label(0)),
            "output" => Name::Output(label(0)),
            "module" => Name::Module(label(0)),
            "check" => Name::Check(label(0)),
            "action" => Name::Action(label(0), label(1)),
            kind => match resource_mode(kind) {
                Some(mode) => Name::Resource(ResourceName { mode, kind: label(0), label: label(1) }),
                None => return,
            },
        };
        self.add_named(name, block, is_override);
    }

    fn add_named(&mut self, name: Name, block: Block, is_override: bool) {
        let needs_no_base = matches!(&name, Name::Provider(ProviderName { alias: None, .. }));
        match self.named.entry(name) {
            Entry::Occupied(base) if is_override => {
                let arguments = block.body.content(|_| None).attributes;
                let depends_on = arguments.iter().find(|attribute| &*attribute.name == "depends_on");
                if let Some(found) = depends_on.filter(|it| !it.expr.is_empty_list()) {
                    let detail = "An override file cannot set depends_on.";
                    self.errors.push(Diagnostic::error("Cannot be overridden", detail).at(found.span));
                }
                base.into_mut().overrides.push(block);
            }
            Entry::Occupied(first) => self.errors.push(declared_twice(first.key(), block.header)),
            Entry::Vacant(none) if is_override && !needs_no_base => {
                self.errors.push(nothing_to_override(none.key(), block.header));
            }
            Entry::Vacant(place) => drop(place.insert(block.into())),
        }
    }

    fn add_locals(&mut self, block: &Block, is_override: bool) {
        let mut reader = Reader::of_block(block, &[], self.errors);
        for attribute in std::mem::take(&mut reader.attributes) {
            let (name, span) = (attribute.name, attribute.span);
            let first =
                self.locals.insert(name.clone(), Local { name: name.clone(), span, expr: attribute.expr });
            match (first, is_override) {
                (Some(_), false) => reader.errors.push(declared_twice(&Name::Local(name), span)),
                (None, true) => reader.errors.push(nothing_to_override(&Name::Local(name), span)),
                _ => {}
            }
        }
        reader.finish();
    }

    fn finish(self) -> Declarations {
        let Self { mut found, named, locals, errors } = self;
        errors.extend(repeated_imports(&found.imports));
        let mut checked_data = FxHashSet::default();
        found.items.extend(locals.into_values().map(|local| ItemKind::Local(local.into())));
        for (name, definition) in &named {
            let definition = definition.clone();
            let item = match name.clone() {
                Name::Variable(_) => Some(ItemKind::Variable(Variable::read(&definition, errors).into())),
                Name::Output(_) => Output::read(&definition, errors).map(|it| ItemKind::Output(it.into())),
                Name::Resource(it) => {
                    Some(ItemKind::Resource(Resource::read(definition, it.mode, None, errors).into()))
                }
                Name::Provider(it) => {
                    Some(ItemKind::Provider(Provider::read(it, definition, &found.settings, errors).into()))
                }
                Name::Action(..) => Some(ItemKind::Action(ActionBlock::read(&definition, errors).into())),
                Name::Check(label) => {
                    let (check, data) = Check::read(&definition, errors);
                    if let Some(block) = data {
                        check_names(&block, errors);
                        let data = ItemKind::Resource(
                            Resource::read(block.into(), Mode::Data, Some(label), errors).into(),
                        );
                        if named.contains_key(&data.name()) || !checked_data.insert(data.name()) {
                            errors.push(declared_twice(&data.name(), data.span()));
                        }
                        found.items.push(data);
                    }
                    Some(ItemKind::Check(check.into()))
                }
                Name::Module(_) => {
                    found.calls.extend(Call::read(definition, errors).map(Rc::new));
                    None
                }
                Name::Local(_) => None,
            };
            found.items.extend(item);
        }
        found
    }
}

fn declared_twice(name: &Name, span: Span) -> Diagnostic {
    Diagnostic::error("Declared twice", format!("This module already declares {name}.")).at(span)
}

fn nothing_to_override(name: &Name, span: Span) -> Diagnostic {
    Diagnostic::error("Nothing to override", format!("No ordinary file of this module declares {name}."))
        .at(span)
}
