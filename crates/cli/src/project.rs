//! Gathers what the arguments name: the configuration's folder, the prior state and the settings.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use planwalk_core::provider::Catalog;
use planwalk_core::{FileSystem, Input, Sources};
use planwalk_explain::{Planned, Run, StateFile};
use planwalk_lang::Diagnostic;
use planwalk_view::{RunMode, Scenario, Tone};

use crate::arguments::ProjectArguments;
use crate::disk::{Disk, read_input};
use crate::reasons::Citer;
use crate::settings::{self, add_behaviour, workspace};
use crate::{FAILURE, Shell, warnings};

const STATE: &str = "terraform.tfstate";

pub struct Project {
    /// A scenario without its files and state, which stay on disk and in `state`.
    pub settings: Scenario,
    /// The variables of the environment and the command line.
    pub inputs: Vec<Input>,
    pub disk: Rc<Disk>,
    pub catalog: Rc<dyn Catalog>,
    pub state: Rc<StateFile>,
    /// Where the state is or would be.
    pub state_path: PathBuf,
    /// The warning that `--state` gave nothing.
    pub empty_state: Option<Diagnostic>,
    /// The addresses that `--data` names.
    pub supplied: Vec<String>,
}

impl Project {
    pub fn open(arguments: &ProjectArguments, shell: &mut Shell) -> Result<Self> {
        let mut project = Self::open_quietly(arguments, shell)?;
        shell
            .err
            .diagnostics(project.empty_state.take().as_slice(), &Sources::in_memory::<&str, &str>([]))?;
        Ok(project)
    }

    /// For a command that prints [`Self::warnings`] in a place of its own.
    pub fn open_quietly(arguments: &ProjectArguments, shell: &mut Shell) -> Result<Self> {
        let dir = arguments.dir.clone().unwrap_or_default();
        let root = shell.folder.join(&dir);
        ensure!(
            !root.is_file(),
            "{} is a file. Name its folder, or give it with --state or --plan.",
            dir.display()
        );
        let root =
            root.canonicalize().with_context(|| format!("Cannot open the folder {}", dir.display()))?;

        let mut settings = Scenario { workspace: workspace(&root, shell), ..Scenario::default() };
        let local_state =
            settings.workspace.as_ref().map_or(STATE.into(), |name| format!("{STATE}.d/{name}/{STATE}"));
        let state_name = arguments.state.clone().unwrap_or_else(|| dir.join(local_state));
        let plan =
            arguments.plan.as_ref().map(|path| shell.read(path).map(|bytes| (path, bytes))).transpose()?;
        let is_saved = plan.as_ref().is_some_and(|(_, bytes)| planwalk_import::is_saved_plan(bytes));
        ensure!(
            !is_saved || arguments.state.is_none(),
            "A saved plan holds its own state, so leave out --state."
        );
        let state = match read_input(&shell.folder, &state_name) {
            _ if is_saved => Vec::new(),
            Err(error) if error.kind() == ErrorKind::NotFound && arguments.state.is_none() => Vec::new(),
            result => result.with_context(|| format!("Cannot read {}", state_name.display()))?,
        };

        let is_empty =
            arguments.state.is_some() && planwalk_import::without_bom(&state).trim_ascii().is_empty();
        let empty_state = is_empty.then(|| warnings::empty_state(&state_name));

        let shown_name = if is_saved { "tfstate in the plan".into() } else { state_name.to_string_lossy() };
        let mut inputs = Vec::new();
        let state = if let Some((path, bytes)) = &plan {
            settings.state = String::from_utf8(state)
                .with_context(|| format!("{} is not UTF-8", state_name.display()))?
                .into();
            let notes = planwalk_import::add_plan(bytes, &mut settings)
                .map_err(|error| anyhow!("{}: {error}", path.display()))?;
            notes.iter().try_for_each(|note| shell.err.line(Tone::Comment, note))?;
            StateFile::new(&shown_name, std::mem::take(&mut settings.state))
        } else {
            inputs = settings::inputs(arguments, shell, &root)?;
            settings.run.targets = arguments.target.clone();
            settings.run.replace = arguments.replace.clone();
            settings.run.mode = match (arguments.destroy, arguments.refresh_only) {
                (true, _) => RunMode::Destroy,
                (_, true) => RunMode::RefreshOnly,
                _ => RunMode::Normal,
            };
            StateFile::new(&shown_name, state)
        };
        add_behaviour(arguments, shell, &mut settings)?;
        let disk = Disk::new(root, std::mem::take(&mut settings.files).into_iter().collect(), is_saved);
        Ok(Self {
            settings,
            inputs,
            disk: Rc::new(disk),
            catalog: Rc::new(planwalk_catalog::Library::embedded()),
            state,
            state_path: shell.folder.join(state_name),
            empty_state,
            supplied: arguments.data.iter().map(|(address, _)| address.clone()).collect(),
        })
    }

    pub fn plan(&self) -> Run {
        let mut run = Run::from_outside(
            &self.settings,
            self.disk.clone(),
            self.state.clone(),
            &self.inputs,
            &self.catalog,
        );
        self.add_to_failure(&mut run);
        run
    }

    /// Plans and goes on with `proceed`, or prints why there is no plan.
    pub fn with_plan(
        &self,
        shell: &mut Shell,
        proceed: impl FnOnce(&Planned, &Citer, &mut Shell) -> Result<u8>,
    ) -> Result<u8> {
        let run = self.plan();
        let citer = Citer(&run);
        let status = match &run.outcome {
            Ok(planned) => proceed(planned, &citer, shell)?,
            Err(failure) => citer.print_failure(&mut shell.err, failure).map(|()| FAILURE)?,
        };
        shell.dispose(run);
        Ok(status)
    }

    pub fn has_configuration(&self) -> bool {
        self.disk.list("").into_iter().flatten().any(|entry| planwalk_import::is_configuration(&entry.name))
    }
}
