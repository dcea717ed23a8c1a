//! Evaluates every kind of item but resources.

use planwalk_lang::{Diagnostic, Marks, Memo, Severity, Span, Type, Value};
use rustc_hash::FxHashMap;

use super::values::ModuleInstance;
use super::{InstanceId, Phase, World};
use crate::config::{Call, ItemId, ItemKind, ModuleId, Output, Provider, Variable};

impl World<'_> {
    /// Evaluates an item in every instance of its module.
    pub fn evaluate_item(&mut self, item: ItemId) -> Result<(), Diagnostic> {
        // The instances of one call share what its arguments have in common.
        let mut memos: FxHashMap<InstanceId, Memo> = FxHashMap::default();
        for instance in self.instances_around(item) {
            let value = match &self.config.item(item).kind {
                ItemKind::Variable(variable) => {
                    let memo = memos.entry(self.values.instance(instance).parent).or_default();
                    self.variable(instance, item, variable, memo)?
                }
                ItemKind::Local(local) => self.frame(instance).evaluate(&local.expr)?,
                ItemKind::Output(output) => self.output(instance, output)?,
                ItemKind::Provider(provider) => match self.provider(instance, item, provider) {
                    Err(_) if self.is_unused_provider(item) && !self.budget.is_exceeded() => continue,
                    settings => settings?,
                },
                ItemKind::ModuleStart(call, child) => {
                    self.expand_call(instance, item, call, *child)?;
                    continue;
                }
                ItemKind::Check(check) => {
                    let outcome =
                        self.frame(instance).check(&check.asserts, "A check failed", Severity::Warning);
                    self.report(outcome)?;
                    continue;
                }
                ItemKind::Resource(_) | ItemKind::Action(_) | ItemKind::ModuleEnd(..) => continue,
            };
            self.values.to_mut().set_named(self.config, instance, item, value);
        }
        Ok(())
    }

    fn expand_call(
        &mut self,
        parent: InstanceId,
        item: ItemId,
        call: &Call,
        module: ModuleId,
    ) -> Result<(), Diagnostic> {
        let so_far = if self.phase == Phase::Plan { self.values.instance_count() } else { 0 };
        for each in self.frame(parent).expand(&call.repetition, so_far)? {
            let path = self.values.instance(parent).path.child(call.name.clone(), each.key.clone());
            self.values.to_mut().set_child(item, ModuleInstance { module, path, parent, each });
        }
        Ok(())
    }

    fn variable(
        &mut self,
        instance: InstanceId,
        item: ItemId,
        variable: &Variable,
        memo: &Memo,
    ) -> Result<Value, Diagnostic> {
        let given = self.given_value(instance, variable, memo)?;
        let span = given.as_ref().and_then(|(_, span)| *span).unwrap_or(variable.header);
        let name = &variable.name;
        let invalid =
            |detail: String| Diagnostic::error(format!("Invalid value for var.{name}"), detail).at(span);
        let value = match given.map(|(value, _)| value).filter(|value| variable.nullable || !value.is_null())
        {
            Some(value) => variable
                .convert(&value)
                .map_err(|why| invalid(format!("It does not fit the type: {why}.")))?,
            None if self.phase == Phase::Validate && instance == InstanceId::ROOT => {
                Value::unknown(Type::Any)
            }
            None => variable.default.clone().ok_or_else(|| {
                Diagnostic::error(
                    format!("No value for var.{name}"),
                    "It has no default, and nothing gives it a value.",
                )
                .at(span)
                .hint("Give it a default, or set it in terraform.tfvars or with --var.")
            })?,
        };
        if value.deep_marks().ephemeral && !variable.ephemeral {
            return Err(invalid(
                "The value is ephemeral, and the variable lacks ephemeral = true.".to_owned(),
            ));
        }

        let marks = Marks { sensitive: variable.sensitive, ephemeral: variable.ephemeral };
        let value = value.with_marks(marks);
        self.values.to_mut().set_named(self.config, instance, item, value.clone());
        for validation in &variable.validations {
            if let Some(message) = self.frame(instance).failure_message(validation)? {
                let rule = self.config.sources.describe(validation.header);
                return Err(invalid(message).hint(format!("The rule is at {rule}.")));
            }
        }
        // While validating, only the variable's own rules see its value.
        Ok(if self.phase == Phase::Validate {
            Value::unknown(variable.ty()).with_marks(marks)
        } else {
            value
        })
    }

    /// What the call or the run gives a variable, and where that is written.
    fn given_value(
        &self,
        instance: InstanceId,
        variable: &Variable,
        memo: &Memo,
    ) -> Result<Option<(Value, Option<Span>)>, Diagnostic> {
        let here = self.values.instance(instance);
        let Some(caller) = &self.config.module(here.module).caller else {
            return Ok(self
                .setting
                .inputs
                .get(&variable.name)
                .filter(|_| self.phase != Phase::Validate)
                .cloned());
        };
        let Some(argument) = caller.call.arguments.get(&variable.name) else { return Ok(None) };
        let value = self.instance_frame(here.parent, &here.each, memo).evaluate(&argument.expr)?;
        Ok(Some((value, Some(argument.expr.span()))))
    }

    fn output(&mut self, instance: InstanceId, output: &Output) -> Result<Value, Diagnostic> {
        let outcome = self.frame(instance).check_preconditions(&output.preconditions);
        self.report(outcome)?;
        let mut value = self.frame(instance).evaluate(&output.expr)?;
        if let Some(constraint) = &output.constraint {
            let unfit = |why| {
                Diagnostic::error("Invalid output", format!("It does not fit the type: {why}."))
                    .at(output.expr.span())
            };
            value = constraint.apply(&value).map_err(unfit)?;
        }
        if instance == InstanceId::ROOT {
            self.check_root_output(output, &value)?;
        }
        if value.deep_marks().ephemeral && !output.ephemeral {
            let detail = "Only a called module's output with ephemeral = true can return an ephemeral value.";
            return Err(Diagnostic::error("Ephemeral value in an output", detail).at(output.expr.span()));
        }
        Ok(value.with_marks(Marks { sensitive: output.sensitive, ephemeral: output.ephemeral }))
    }

    fn check_root_output(&self, output: &Output, value: &Value) -> Result<(), Diagnostic> {
        self.check_finite(value).map_err(|error| error.at(output.expr.span()))?;
        if value.deep_marks().sensitive && !output.sensitive {
            let error = Diagnostic::error(
                "The output would show a secret",
                "Its value comes from something sensitive.",
            );
            return Err(error.at(output.header).hint("Add sensitive = true to the output."));
        }
        if output.ephemeral {
            let detail = "The root module's outputs are stored, so they cannot be ephemeral.";
            return Err(Diagnostic::error("Ephemeral output", detail).at(output.header));
        }
        if let Some(span) = output.deprecated {
            let detail = "Nothing calls the root module, so its outputs cannot be deprecated.";
            return Err(Diagnostic::error("Deprecated output", detail).at(span));
        }
        Ok(())
    }

    /// Terraform does not read such a block, so nothing in it can fail a run.
    fn is_unused_provider(&self, item: ItemId) -> bool {
        self.config.links.spare_providers.contains_key(&item)
            && !self.values.leavers_providers.contains(&item)
    }

    fn provider(&self, instance: InstanceId, item: ItemId, provider: &Provider) -> Result<Value, Diagnostic> {
        if let Some(fault) = self.config.links.spare_providers.get(&item).and_then(|faults| faults.first()) {
            return Err(fault.clone());
        }
        self.frame(instance).evaluate_freeform(&provider.arguments(&|_| None))
    }
}
