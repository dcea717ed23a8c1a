//! Plans one configured instance of a managed resource.

use std::rc::Rc;

use planwalk_lang::{Diagnostic, Value};

use super::decide::{is_unchanged, propose};
use super::walk::{Planner, Subject};
use super::{Action, Change, Reason};
use crate::PlanMode;
use crate::address::Key;
use crate::config::{Condition, Resource};
use crate::provider::Origin;
use crate::state::Object;

/// An instance's current object.
struct Prior {
    value: Value,
    object: Rc<Object>,
}

impl Planner<'_> {
    /// The value that references to the instance see.
    pub fn plan_managed(&mut self, subject: &Subject) -> Result<Option<Value>, Diagnostic> {
        self.check_preconditions(subject)?;
        let importing = self.import(subject)?;
        let prior = self.refresh(subject, importing.is_some())?;
        if self.is_refresh_only() {
            if prior.is_none() {
                check_absent_self(subject)?;
            }
            return Ok(prior.map(|prior| prior.value));
        }
        let mut change = self.decide(subject, prior.as_ref())?;
        (change.previous_address, change.importing) = (self.moves.origin_of(&subject.address), importing);
        if self.request.options.mode != PlanMode::Destroy {
            check_prevent_destroy(&subject.block.resource, &change)?;
        }
        if let Some(prior) = prior.filter(|_| change.action == Action::NoOp) {
            self.settle_unchanged(subject, &prior.object)?;
        }
        let value = change.after.clone();
        self.changes.push(change);
        Ok(Some(value))
    }

    /// No step will write this object, so its dependencies are brought up to date now.
    fn settle_unchanged(&mut self, subject: &Subject, prior: &Object) -> Result<(), Diagnostic> {
        let configured = self.ancestry.of(subject.block.item)?;
        // An imported object gets its flag only along with that write.
        let flag = prior.create_before_destroy || (self.stored_flag(subject) && !configured.is_empty());
        // A refreshed list contains the configured one, so the lengths say whether they differ.
        if (flag, configured.len()) != (prior.create_before_destroy, prior.dependencies.len())
            && let Some(object) = self.state.current_mut(&subject.address)
        {
            (object.create_before_destroy, object.dependencies) = (flag, configured);
        }
        Ok(())
    }

    /// Gives the stored object today's flag and dependencies. One that was just imported gets neither.
    fn refresh(&mut self, subject: &Subject, is_imported: bool) -> Result<Option<Prior>, Diagnostic> {
        let Subject { block, address, .. } = subject;
        self.convert_moved_type(subject)?;
        let flag = self.stored_flag(subject);
        let Some(resource) = self.state.resources.get_mut(&address.resource) else { return Ok(None) };
        let Some(object) = resource.instances.get_mut(&address.key).and_then(|it| it.current.as_mut()) else {
            return Ok(None);
        };
        if !is_imported {
            resource.provider = block.provider.clone();
            let merged = self.merger.merge(&object.dependencies, self.ancestry.of(block.item)?);
            self.has_refreshed |= object.create_before_destroy != flag;
            if object.create_before_destroy != flag || !Rc::ptr_eq(&merged, &object.dependencies) {
                let object = Rc::make_mut(object);
                (object.create_before_destroy, object.dependencies) = (flag, merged);
            }
        }
        let object = object.clone();
        Ok(Some(Prior { value: self.decode(&block.resource_type, address, &object)?, object }))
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
        let Some(origin) = origin else { return Ok(()) };
        let Some(object) = self.state.object(address, None) else { return Ok(()) };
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
        let converted = Object { attributes: new_type.encode(&value).attributes, ..Object::clone(object) };
        self.state.set_current(address, &block.provider, converted);
        Ok(())
    }

    fn decide(&self, subject: &Subject, prior: Option<&Prior>) -> Result<Change, Diagnostic> {
        let block = subject.block;
        let config = block.evaluate(&subject.frame(&self.world))?;
        let cause = self.fired_trigger(subject)?;
        let propose = |prior| propose(&self.world, self.request.providers, block, prior, &config);
        let replace =
            if self.cbd.contains(block.item) { Action::CreateThenDelete } else { Action::DeleteThenCreate };
        let mut change = match prior {
            None => subject.change(Action::Create, None, propose(None).value),
            Some(Prior { value: before, object }) if object.tainted => Change {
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
