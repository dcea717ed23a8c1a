//! Operations on a state, each with the commands that do the same to a real one.

mod counted;

use std::rc::Rc;

pub(crate) use counted::renumber;
use planwalk_core::State;
use planwalk_core::address::{BlockAddr, InstanceAddr, Key, Mode};
use planwalk_core::state::Object;
use planwalk_lang::Sort;
use planwalk_view::{EditedState, StateOperation};
use serde_json::json;

use crate::shell::word;

pub fn edit_state(state: &str, operation: &StateOperation) -> Result<EditedState, String> {
    let mut editor = Editor::new(state)?;
    match operation {
        StateOperation::Remove { address } => editor.remove(&address.parse()?)?,
        StateOperation::Move { from, to } => editor.relocate(&[(from.parse()?, to.parse()?)])?,
        StateOperation::SetTainted { address, tainted } => editor.taint(&address.parse()?, *tainted)?,
        StateOperation::SetCreateBeforeDestroy { address, enabled } => {
            editor
                .rewrite(&address.parse()?, "create_before_destroy", json!(enabled))?
                .create_before_destroy = *enabled;
        }
        StateOperation::SetDependencies { address, dependencies } => {
            let blocks =
                dependencies.iter().map(|text| text.trim().parse().map(|it: InstanceAddr| it.block()));
            let mut blocks: Vec<BlockAddr> = blocks.collect::<Result<_, _>>()?;
            blocks.order();
            blocks.dedup();
            editor.rewrite(&address.parse()?, "dependencies", json!(blocks))?.dependencies =
                blocks.clone().into();
        }
        StateOperation::Compact { resource } => counted::compact(&mut editor, resource)?,
        StateOperation::Insert { resource, index } => {
            counted::insert(&mut editor, resource, (*index).into())?
        }
        StateOperation::Swap { resource, first, second } => {
            counted::swap(&mut editor, resource, (*first).into(), (*second).into())?
        }
    }
    Ok(editor.finish())
}

pub(crate) struct Editor {
    pub state: State,
    commands: Vec<String>,
}

impl Editor {
    pub fn new(text: &str) -> Result<Self, String> {
        let state =
            State::parse(text.as_bytes()).map_err(|error| format!("{}. {}", error.summary, error.detail))?;
        Ok(Self { state, commands: Vec::new() })
    }

    pub fn finish(mut self) -> EditedState {
        self.state.advance();
        EditedState { state: self.state.to_json().into(), commands: self.commands }
    }

    fn remove(&mut self, address: &InstanceAddr) -> Result<(), String> {
        self.state.remove_instance(address).ok_or_else(|| absent(address))?;
        self.commands.push(format!("terraform state rm {}", word(address)));
        Ok(())
    }

    /// Carries out the moves in turn.
    fn relocate(&mut self, moves: &[(InstanceAddr, InstanceAddr)]) -> Result<(), String> {
        for (from, to) in moves {
            let (old, new) = (&from.resource.name, &to.resource.name);
            if (old.mode, &old.kind) != (new.mode, &new.kind) {
                return Err(format!("{from} and {to} are of different types."));
            }
            if self.state.instance(to).is_some() {
                return Err(format!("The state has {to} already."));
            }
            let provider =
                self.state.resources.get(&from.resource).ok_or_else(|| absent(from))?.provider.clone();
            let instance = self.state.remove_instance(from).ok_or_else(|| absent(from))?;
            *self.state.ensure_instance(to, &provider) = instance;
            self.commands.push(format!("terraform state mv {} {}", word(from), word(to)));
        }
        let mut moved: Vec<BlockAddr> = moves.iter().map(|(from, _)| from.block()).collect();
        moved.dedup();
        self.forget_dependencies_on(&moved);
        Ok(())
    }

    /// `state mv` empties the stored dependencies of everything that depended on what it moves.
    fn forget_dependencies_on(&mut self, moved: &[BlockAddr]) {
        let instances =
            self.state.resources.values_mut().flat_map(|resource| resource.instances.values_mut());
        for object in instances.filter_map(|instance| instance.current.as_mut()) {
            if moved.iter().any(|block| object.dependencies.contains(block)) {
                Rc::make_mut(object).dependencies = Default::default();
            }
        }
    }

    fn taint(&mut self, address: &InstanceAddr, tainted: bool) -> Result<(), String> {
        self.managed_object(address)?.tainted = tainted;
        self.commands.push(format!(
            "terraform {} {}",
            if tainted { "taint" } else { "untaint" },
            word(address)
        ));
        Ok(())
    }

    /// Terraform has no command for these fields, so the state goes through `jq`.
    fn rewrite(
        &mut self,
        address: &InstanceAddr,
        field: &str,
        value: serde_json::Value,
    ) -> Result<&mut Object, String> {
        let name = &address.resource.name;
        let module =
            if address.module().is_root() { json!(null) } else { json!(address.module().to_string()) };
        let key = match &address.key {
            Key::None => json!(null),
            Key::Index(index) => json!(index),
            Key::Name(name) => json!(name),
        };
        let (kind, label) = (json!(name.kind), json!(name.label));
        let program = format!(
            "(.resources[] | select(.mode == \"managed\" and .module == {module} and .type == {kind} and .name == {label}) \
             | .instances[] | select(.index_key == {key} and .deposed == null) | .{field}) = {value} | .serial += 1"
        );
        self.commands.push(format!("terraform state pull | jq {} > edited.tfstate", word(program)));
        self.commands.push("terraform state push edited.tfstate".to_owned());
        self.managed_object(address)
    }

    fn managed_object(&mut self, address: &InstanceAddr) -> Result<&mut Object, String> {
        if address.mode() != Mode::Managed {
            return Err(format!("{address} is a data source, which is only ever read."));
        }
        self.state.current_mut(address).ok_or_else(|| absent(address))
    }
}

fn absent(address: &InstanceAddr) -> String {
    format!("The state has no {address}.")
}
