//! What each step does to the state.

use planwalk_lang::{Diagnostic, Memo, Str, Value};

use super::{Applier, Fault, Outcome, StepResult};
use crate::PlanMode;
use crate::address::InstanceAddr;
use crate::eval::{Frame, InstanceId, PreparedBlock};
use crate::plan::decide::{copy_marks, is_unchanged, propose};
use crate::plan::outputs::unknown_as_null;
use crate::plan::{Action, Change, ChangeId, Verb, data};
use crate::state::Object;

/// A change to a configured instance, with where that instance is.
#[derive(Clone, Copy)]
struct Subject<'a> {
    change: &'a Change,
    block: &'a PreparedBlock,
    instance: InstanceId,
}

impl<'a> Applier<'a> {
    pub fn run_step(&mut self, result: &mut StepResult, fault: Option<Fault>) -> Result<(), Diagnostic> {
        let change = self.plan.change(result.step.change);
        result.outcome = Outcome::Failed;
        if result.step.verb.removes() {
            self.inject(result, fault)?;
            let deposed = change.deposed.as_ref().or(self.set_aside.get(&result.step.change));
            self.state.remove_object(&change.address, deposed);
            result.outcome = Outcome::Done;
            return Ok(());
        }
        let subject = self.locate(change)?;
        self.check_preconditions(subject)?;
        let config = subject.block.evaluate(&self.frame(subject))?;
        let value = match result.step.verb {
            Verb::Read => self.read(subject, &config, result, fault)?,
            _ => self.write(subject, &config, result, fault)?,
        };
        self.world.values.to_mut().set_object(
            subject.instance,
            subject.block.item,
            change.address.key.clone(),
            value.clone(),
        );
        self.check_postconditions(subject, &value)
    }

    pub fn check_unchanged(&mut self, change: ChangeId) -> Result<(), Diagnostic> {
        let subject = self.locate(self.plan.change(change))?;
        self.check_preconditions(subject)?;
        self.check_postconditions(subject, &subject.change.after)
    }

    fn check_preconditions(&mut self, subject: Subject) -> Result<(), Diagnostic> {
        let outcome =
            self.frame(subject).check_preconditions(&subject.block.resource.lifecycle.preconditions);
        self.world.report(outcome)
    }

    fn check_postconditions(&mut self, subject: Subject, value: &Value) -> Result<(), Diagnostic> {
        let outcome = Frame { own: Some(value), ..self.frame(subject) }
            .check_postconditions(&subject.block.resource.lifecycle.postconditions);
        self.world.report(outcome)
    }

    /// A real plan would have read these. Without results, what uses them would never settle.
    pub fn make_up_unread_results(&mut self) {
        let plan = self.plan;
        for read in plan.reads.iter().filter(|read| !read.is_known && plan.mode == PlanMode::Normal) {
            let (address, block) = (&read.address, plan.setting.blocks.get(read.item));
            let value = self.made_up_result(block, address, &unknown_as_null(&read.value));
            self.state.set_current(address, &block.provider, block.resource_type.encode(&value));
            if let Some(instance) = self.world.values.find_instance(&plan.config, address.module()) {
                self.world.values.to_mut().set_object(instance, read.item, address.key.clone(), value);
            }
        }
    }

    /// It starts from what the provider would plan, or the next plan would take it for another read's result.
    fn made_up_result(&self, block: &PreparedBlock, address: &InstanceAddr, config: &Value) -> Value {
        let planned = propose(&self.world, &self.plan.providers, block, None, config).value;
        copy_marks(
            &planned,
            block.resource_type.complete(&planned.unmarked_deep(), self.seed.derive(address)),
        )
    }

    fn read(
        &mut self,
        subject: Subject,
        config: &Value,
        result: &mut StepResult,
        fault: Option<Fault>,
    ) -> Result<Value, Diagnostic> {
        self.inject(result, fault)?;
        let Subject { change: Change { address, .. }, block, .. } = subject;
        let last = self.plan.last_results.get(address);
        let value = data::read(&self.world, &self.plan.providers, block, address, config, last, self.seed)
            .unwrap_or_else(|| {
                self.world.diagnostics.push(data::unknown_result(address, block));
                self.made_up_result(block, address, config)
            });
        self.state.set_current(
            address,
            &block.provider,
            block.resource_type.encode(&unknown_as_null(&value)),
        );
        (result.outcome, result.object) = (Outcome::Done, Some(value.clone()));
        Ok(value)
    }

    fn write(
        &mut self,
        subject: Subject,
        config: &Value,
        result: &mut StepResult,
        fault: Option<Fault>,
    ) -> Result<Value, Diagnostic> {
        let Subject { change, block, .. } = subject;
        let prior = (result.step.verb == Verb::Update).then_some(&change.before);
        let planned =
            settle(&change.after, &propose(&self.world, &self.plan.providers, block, prior, config).value);
        if prior.is_some_and(|prior| is_unchanged(prior, &planned)) {
            (result.outcome, result.object) = (Outcome::Unneeded, Some(planned.clone()));
            return Ok(planned);
        }
        let leaves_tainted = fault == Some(Fault::Failed) && prior.is_none();
        if !leaves_tainted {
            self.inject(result, fault)?;
        }
        let seed = self.seed.derive(&change.address);
        let value = unknown_as_null(&copy_marks(
            &planned,
            block.resource_type.complete(&planned.unmarked_deep(), seed),
        ));
        let mut object = Object {
            tainted: leaves_tainted,
            create_before_destroy: result.step.cbd && self.plan.rules.cbd_in_state,
            dependencies: self.plan.dependencies_of(block.item)?,
            ..block.resource_type.encode(&value)
        };
        let instance = self.state.ensure_instance(&change.address, &block.provider);
        match instance.current.take() {
            Some(old) if change.action == Action::CreateThenDelete => {
                let key: Str = seed.derive("deposed").uuid()[..8].into();
                instance.deposed.insert(key.clone(), old);
                self.set_aside.insert(result.step.change, key.clone());
                result.deposed = Some(key);
            }
            Some(old) => {
                (object.private, object.identity, object.identity_schema_version) =
                    (old.private.clone(), old.identity.clone(), old.identity_schema_version)
            }
            None => {}
        }
        instance.current = Some(object.into());
        result.object = Some(value.clone());
        self.inject(result, fault)?;
        result.outcome = Outcome::Done;
        Ok(value)
    }

    fn inject(&self, result: &StepResult, fault: Option<Fault>) -> Result<(), Diagnostic> {
        let Some(fault) = fault else { return Ok(()) };
        let detail =
            if fault == Fault::Refused { "The remote API refused it." } else { "It was set to fail." };
        let span =
            self.plan.change(result.step.change).item.map(|item| self.plan.config.item(item).kind.span());
        Err(Diagnostic {
            span,
            ..Diagnostic::error(format!("Failed to {}", self.plan.step_id(result.step)), detail)
        })
    }

    /// Also evaluates the block's `for_each` again, since its values may have become known.
    fn locate(&mut self, change: &'a Change) -> Result<Subject<'a>, Diagnostic> {
        let instance = self.world.values.find_instance(&self.plan.config, change.address.module());
        let lost = || {
            Diagnostic::error("The instance is gone", format!("{} is no longer configured.", change.address))
        };
        let (instance, item) = instance.zip(change.item).ok_or_else(lost)?;
        let block = self.plan.setting.blocks.get(item);
        if self.expansions.get(instance, item).is_none() {
            let all = self.world.expand_resource(instance, &block.resource.repetition)?;
            self.expansions.insert(instance, item, (all, Memo::default()));
        }
        Ok(Subject { change, block, instance })
    }

    fn frame(&self, subject: Subject) -> Frame<'_> {
        let (all, memo) =
            self.expansions.get(subject.instance, subject.block.item).expect("`locate` expands the block");
        Frame {
            each: all
                .binary_search_by(|each| each.key.cmp(&subject.change.address.key))
                .ok()
                .map(|at| &all[at]),
            memo: Some(memo),
            ..self.world.frame(subject.instance)
        }
    }
}

/// The apply keeps what the plan promised, and learns the rest.
fn settle(planned: &Value, now: &Value) -> Value {
    let Some(fields) = planned.fields() else { return now.clone() };
    Value::object(fields.map(|name, promised| {
        let is_kept = |now: &&Value| promised.is_wholly_known() && !now.same_as(promised);
        now.get(name).filter(|now| !is_kept(now)).unwrap_or(promised).clone()
    }))
}
