//! Loads the root module and every module that it calls.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_lang::{Diagnostic, Gather, Str};
use rustc_hash::FxHashMap;

use super::call_checks::check_call;
use super::constants::Constants;
use super::files::read_folder;
use super::layout::{MANIFEST, Manifest, local_folder};
use super::{Call, Caller, Config, Declarations, Item, ItemId, ItemKind, Module, ModuleId, Name};
use crate::address::{Key, ModulePath};
use crate::limits::{MAX_DECLARATIONS, MAX_MODULE_DEPTH};
use crate::links::Links;
use crate::{Failure, Input, Sources, normalize_path};

impl Config {
    pub fn load(sources: &Rc<Sources>) -> Result<Rc<Self>, Failure> {
        Self::load_with_inputs(sources, &[])
    }

    /// `inputs` matter here only where a module's source uses a `const` variable.
    pub fn load_with_inputs(sources: &Rc<Sources>, inputs: &[Input]) -> Result<Rc<Self>, Failure> {
        let config = Self {
            sources: sources.clone(),
            modules: Vec::new(),
            items: Vec::new(),
            links: Links::default(),
            blocks: FxHashMap::default(),
            source_bytes: 0,
        };
        let mut loader = Loader {
            config,
            constants: Constants::new(inputs),
            folders: FxHashMap::default(),
            installed: OnceCell::new(),
            bytes_read: Cell::new(0),
            errors: Vec::new(),
        };
        let root = loader.declarations("").unwrap_or_default();
        let outcome = loader.add_module(ModulePath::default(), "".into(), root, None);
        let Loader { mut config, mut errors, bytes_read, .. } = loader;
        config.source_bytes = bytes_read.get();
        errors.extend(outcome.err());
        if !errors.is_empty() {
            return Err(errors.into());
        }
        for id in config.item_ids() {
            let block = config.resource_address(id).map(|address| address.block());
            config.blocks.extend(block.clone().map(|block| (block, id)));
            config.items[id.index()].block = block;
        }
        config.links = Links::build(&config)?;
        Ok(Rc::new(config))
    }
}

struct Loader<'a> {
    config: Config,
    constants: Constants<'a>,
    folders: FxHashMap<String, Option<Rc<Declarations>>>,
    /// The folders of the manifest, by their keys.
    installed: OnceCell<BTreeMap<String, String>>,
    bytes_read: Cell<usize>,
    errors: Vec<Diagnostic>,
}

impl Loader<'_> {
    fn declarations(&mut self, folder: &str) -> Option<Rc<Declarations>> {
        let read = || {
            let files = read_folder(&self.config.sources, folder, &self.bytes_read, &mut self.errors)?;
            Some(Rc::new(Declarations::read(&files, &mut self.errors)))
        };
        self.folders.entry(folder.to_owned()).or_insert_with(read).clone()
    }

    fn add_item(&mut self, module: ModuleId, kind: ItemKind) -> ItemId {
        self.config.items.push(Item { module, kind, block: None });
        ItemId::new(self.config.items.len() - 1)
    }

    /// Fails only where going on would have no end.
    fn add_module(
        &mut self,
        path: ModulePath,
        folder: Str,
        declarations: Rc<Declarations>,
        caller: Option<Caller>,
    ) -> Result<(), Diagnostic> {
        let id = ModuleId(self.config.modules.len() as u32);
        let (mut names, mut outputs) = (FxHashMap::default(), Vec::new());
        for kind in &declarations.items {
            let item = self.add_item(id, kind.clone());
            names.insert(kind.name(), item);
            outputs.extend(matches!(kind, ItemKind::Output(_)).then_some(item));
        }
        let children = FxHashMap::default();
        self.config.modules.push(Module {
            path,
            folder,
            declarations: declarations.clone(),
            caller,
            outputs,
            names,
            children,
        });
        declarations.calls.iter().try_for_each(|call| self.add_call(id, call))
    }

    fn add_call(&mut self, parent: ModuleId, call: &Rc<Call>) -> Result<(), Diagnostic> {
        let path = self.config.module(parent).path.child(call.name.clone(), Key::None);
        let found = self.called_folder(parent, call, &path).and_then(|folder| {
            let declarations = self.declarations(&folder).ok_or_else(|| missing_folder(call, &folder))?;
            Ok((folder, declarations))
        });
        let Ok((folder, declarations)) = found.map_err(|error| self.errors.push(error)) else {
            return Ok(());
        };
        self.check_growth(parent, call, &folder)?;
        // A module that failed to parse would give false reports of unknown arguments.
        if self.errors.is_empty() {
            check_call(&self.config, parent, call, &declarations, &mut self.errors);
        }
        let child = ModuleId(self.config.modules.len() as u32);
        let start = self.add_item(parent, ItemKind::ModuleStart(call.clone(), child));
        let end = self.add_item(parent, ItemKind::ModuleEnd(call.clone(), child));
        let module = &mut self.config.modules[parent.0 as usize];
        module.names.insert(Name::Module(call.name.clone()), start);
        module.children.insert(call.name.clone(), child);
        self.add_module(
            path,
            folder.into(),
            declarations,
            Some(Caller { parent, call: call.clone(), start, end }),
        )
    }

    fn check_growth(&self, parent: ModuleId, call: &Call, folder: &str) -> Result<(), Diagnostic> {
        let config = &self.config;
        let (summary, detail) = if config.lineage(parent).any(|id| *config.module(id).folder == *folder) {
            (
                "A module calls itself",
                "This call leads back to a folder that is already being loaded.".to_owned(),
            )
        } else if config.module(parent).path.0.len() >= MAX_MODULE_DEPTH {
            ("Modules are nested too deeply", format!("The limit is {MAX_MODULE_DEPTH} levels."))
        } else if config.items.len() > MAX_DECLARATIONS {
            ("Too many declarations", format!("The limit is {MAX_DECLARATIONS}, over all module calls."))
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(summary, detail).at(call.source.span()))
    }

    fn called_folder(&self, parent: ModuleId, call: &Call, path: &ModulePath) -> Result<String, Diagnostic> {
        let span = call.source.span();
        let source =
            self.constants.evaluate(&self.config, parent, &call.source).map_err(|error| error.at(span))?;
        let Some(source) = source.as_str() else {
            return Err(Diagnostic::error("Invalid module source", "It must be a string.").at(span));
        };
        match (local_folder(&self.config.module(parent).folder, source), call.version) {
            (Some(folder), None) => Ok(folder),
            (Some(_), Some(version)) => {
                let detail = "Only a registry has versions.";
                let hint = format!("Remove the version at {}.", self.config.sources.describe(version));
                Err(Diagnostic::error("Version of a local module", detail).at(span).hint(hint))
            }
            (None, _) => self.installed_folder(path).ok_or_else(|| not_installed(call, source)),
        }
    }

    fn installed_folder(&self, path: &ModulePath) -> Option<String> {
        let installed = self.installed.get_or_init(|| {
            let manifest =
                Manifest::parse(&self.config.sources.file_system().read(MANIFEST).unwrap_or_default());
            manifest.modules.into_iter().map(|module| (module.key, module.dir)).gather()
        });
        let key = path.names().map(|name| &**name).collect::<Vec<_>>().join(".");
        installed.get(&key).map(|folder| normalize_path(folder))
    }
}

fn not_installed(call: &Call, source: &str) -> Diagnostic {
    let detail = format!("planwalk downloads nothing, so it lacks {source}.");
    let hint = "Run `terraform init` and open the folder with its .terraform/modules, open a saved plan, \
                or copy the module into a folder and set source = \"./that-folder\".";
    Diagnostic::error("The module is not installed", detail).at(call.header).hint(hint)
}

fn missing_folder(call: &Call, folder: &str) -> Diagnostic {
    Diagnostic::error("The module's folder is missing", format!("There is no folder {folder}."))
        .at(call.source.span())
        .hint(format!("Add {folder}/main.tf, or open a folder that holds the module too."))
}
