//! Plans one configured instance of a managed resource.

use std::rc::Rc;

use planwalk_lang::{Diagnostic, Sort, Value};

use super::decide::{is_unchanged, propose};
use super::walk::{Planner, Subject};
use super::{Action, Change, Reason};
use crate::PlanMode;
use crate::address::{BlockAddr, Key};
use crate::config::{Condition, Resource};
use crate::provider::Origin;
use crate::state::Place;

/// An instance's current object.
struct Prior {
    value: Value,
    is_tainted: bool,
    place: Place,
}

impl Planner<'_> {
    /// The value that references to the instance see.
    pub fn plan_managed(&mut self, subject: &Subject) -> Result<Option<Value>, Diagnostic> {
        let outcome =
            subject.frame(&self.world).check_preconditions(&subject.block.resource.lifecycle.preconditions);
        self.world.report(outcome)?;
        let importing = self.import(subject)?;
        let prior = self.refresh(subject, importing.is_some())?;
        if self.is_refresh_only() {
            if prior.is_none() {
                check_absent_self(subject)?;
            }
            return Ok(prior.map(|prior| prior.value));
        }
        let change = Change {
            previous_address: self.moves.origin_of(&subject.address),
            importing,
            place: prior.as_ref().map(|prior| prior.place.clone()).unwrap_or_default(),
            ..self.decide(subject, prior)?
        };
        if self.request.options.mode != PlanMode::Destroy {
            check_prevent_destroy(&subject.block.resource, &change)?;
        }
        let flag = self.stored_flag(subject);
        // No step will write this object, so its dependencies are brought up to date now.
        if change.action == Action::NoOp
            && let Some(object) = self.state.instance_mut(&subject.address).and_then(|it| it.current.as_mut())
        {
            object.dependencies = self.ancestry.of(subject.block.item)?;
            // An imported object gets its flag only along with that write.
            object.create_before_destroy |= flag && !object.dependencies.is_empty();
        }
        let value = change.after.clone();
        self.changes.push(change);
        Ok(Some(value))
    }

    /// Gives the stored object today's flag and dependencies. One that was just imported gets neither.
    fn refresh(&mut self, subject: &Subject, is_imported: bool) -> Result<Option<Prior>, Diagnostic> {
        let Subject { block, address, .. } = subject;
        self.convert_moved_type(subject)?;
        let Some(object) = self.state.object(address, None) else { return Ok(None) };
        let value = self.decode(&block.resource_type, address, object)?;
        let found = Prior { value, is_tainted: object.tainted, place: object.place.clone() };
        if is_imported {
            return Ok(Some(found));
        }
        let (configured, flag) = (self.ancestry.of(block.item)?, self.stored_flag(subject));
        if let Some(object) = &mut self.state.ensure_instance(address, &block.provider).current {
            self.has_refreshed |= std::mem::replace(&mut object.create_before_destroy, flag) != flag;
            object.dependencies = merge(&object.dependencies, configured);
        }
        Ok(Some(found))
    }

    fn stored_flag(&self, subject: &Subject) -> bool {
        self.request.options.rules.cbd_in_state && self.cbd.contains(subject.block.item)
    }

    fn convert_moved_type(&mut self, subject: &Subject) -> Result<(), Diagnostic> {
        let Subject { block, address, .. } = subject;
        let origin = self
            .moves
            .origin_of(address)
            .filter(|origin| origin.resource.name.kind != address.resource.name.kind);
        let (Some(origin), Some(object)) = (origin, self.state.object(address, None)) else { return Ok(()) };
        let provider = &self.state.resources[&address.resource].provider.source;
        let old_type = self.world.setting.blocks.type_of(provider, &origin.resource.name)?;
        let new_type = &block.resource_type;
        let Some(value) = new_type.adopt(&old_type.name, &self.decode(&old_type, address, object)?) else {
            let detail = format!("{origin} is moved here, and its type is not {}.", new_type.name);
            if new_type.origin == Origin::BuiltIn {
                return Err(Diagnostic::error("The move changes the type", detail));
            }
            let detail = format!(
                "{detail} Only the provider knows whether it allows that; attributes are kept by name."
            );
            self.world
                .diagnostics
                .push(Diagnostic::warning("The move changes the type", detail).at(block.resource.header()));
            return Ok(());
        };
        let converted =
            crate::state::Object { attributes: new_type.encode(&value).attributes, ..object.clone() };
        self.state.ensure_instance(address, &block.provider).current = Some(converted);
        Ok(())
    }

    fn decide(&self, subject: &Subject, prior: Option<Prior>) -> Result<Change, Diagnostic> {
        let block = subject.block;
        let config = block.evaluate(&subject.frame(&self.world))?;
        let cause = self.fired_trigger(subject)?;
        let propose = |prior| propose(&self.world, self.request.providers, block, prior, &config);
        let replace =
            if self.cbd.contains(block.item) { Action::CreateThenDelete } else { Action::DeleteThenCreate };
        let mut change = match &prior {
            None => subject.change(Action::Create, None, propose(None).value),
            Some(Prior { value: before, is_tainted: true, .. }) => Change {
                reason: Some(Reason::Tainted),
                ..subject.change(replace, Some(before.clone()), propose(None).value)
            },
            Some(Prior { value: before, .. }) => {
                let proposal = propose(Some(before));
                let requested = cause.is_some() || self.request.replace.contains(&subject.address);
                let forced = !proposal.replace_paths.is_empty();
                let reason =
                    requested.then_some(Reason::Requested).or(forced.then_some(Reason::CannotUpdate));
                let (action, after, undecided_paths) = match reason {
                    Some(_) => (replace, propose(None).value, Vec::new()),
                    None if is_unchanged(before, &proposal.value) => {
                        (Action::NoOp, proposal.value, Vec::new())
                    }
                    None => (Action::Update, proposal.value, proposal.undecided_paths),
                };
                let change = subject.change(action, Some(before.clone()), after);
                Change { reason, replace_paths: proposal.replace_paths, undecided_paths, ..change }
            }
        };
        if cause.is_some() {
            change = Change { reason: Some(Reason::Triggered), cause, ..change };
        }
        Ok(self.defer_to_given(change, &config, replace))
    }
}

/// A refresh-only plan checks postconditions even for an instance that has no object yet.
pub(super) fn check_absent_self(subject: &Subject) -> Result<(), Diagnostic> {
    let mut references =
        subject.block.resource.lifecycle.postconditions.iter().flat_map(Condition::references);
    match references.find(|reference| &*reference.root == "self" && subject.each.key != Key::None) {
        None => Ok(()),
        Some(reference) => {
            let error = Diagnostic::error(
                "self has no object",
                "A refresh-only plan neither creates nor reads this instance.",
            );
            Err(error.at(reference.span).hint("Apply an ordinary plan first."))
        }
    }
}

fn merge(stored: &Rc<[BlockAddr]>, configured: Rc<[BlockAddr]>) -> Rc<[BlockAddr]> {
    if stored.iter().all(|block| configured.binary_search(block).is_ok()) {
        return configured;
    }
    let mut all: Vec<BlockAddr> = stored.iter().chain(configured.iter()).cloned().collect();
    all.order();
    all.dedup();
    all.into()
}

pub(super) fn check_prevent_destroy(resource: &Resource, change: &Change) -> Result<(), Diagnostic> {
    let protected = resource.lifecycle.prevent_destroy.is_some_and(|flag| flag.value);
    if !protected || change.deposed.is_some() || !change.action.verbs().contains(&super::Verb::Delete) {
        return Ok(());
    }
    let detail = format!("The plan would destroy {}, which has prevent_destroy = true.", change.address);
    Err(Diagnostic::error("A protected object would be destroyed", detail).at(resource.header()).hint(
        "Undo the change that leads to it, leave the object out with --target, or remove prevent_destroy.",
    ))
}
