//! `replace_triggered_by`

use planwalk_lang::{Diagnostic, PathStep, Traversal, Value};

use super::walk::{Planner, Subject};
use super::{Action, Cause, Change};
use crate::address::ResourceAddr;
use crate::config::{KeyedAddress, Name};
use crate::links::{self, Reference};

impl Planner<'_> {
    pub fn fired_trigger(&self, subject: &Subject) -> Result<Option<Cause>, Diagnostic> {
        for trigger in &subject.block.triggers {
            if let Some(change) = self.firing_change(subject, trigger)? {
                return Ok(Some(Cause { span: trigger.span, instance: Some(change.address.clone()) }));
            }
        }
        Ok(None)
    }

    /// Only an update or a replacement fires a trigger. One on an attribute also needs that to change.
    fn firing_change(
        &self,
        subject: &Subject,
        trigger: &KeyedAddress,
    ) -> Result<Option<&Change>, Diagnostic> {
        let frame = subject.frame(&self.world);
        let traversal: Traversal = trigger.resolve(|key| frame.evaluate(key))?;
        let reference = Reference::parse(&traversal)?;
        let links::Subject::Declared(name) = &reference.subject else { return Ok(None) };
        let module = self.world.config.module(self.world.config.item(subject.block.item).module);
        let absent = || {
            Diagnostic::error("The trigger names no instance", format!("Nothing is planned for {traversal}."))
                .at(trigger.span)
        };
        let expansion = module.find(name).and_then(|item| self.expansions.get(subject.instance, item));
        let expansion =
            expansion.filter(|it| !it.changes.is_empty() || it.pending.is_some()).ok_or_else(absent)?;

        let (key, _) = reference.selection(&traversal);
        let rest = &traversal.steps[reference.used..];
        if rest.is_empty() {
            return Ok(expansion.updated.map(|at| &self.changes[at]));
        }
        let changes = &self.changes[expansion.changes.clone()];
        let Ok(at) = changes.binary_search_by(|change| change.address.key.cmp(&key)) else {
            // An instance that is being deleted has a change too, though one that fires nothing.
            let module = self.world.values.instance(subject.instance).path.clone();
            let is_stored = matches!(name, Name::Resource(name) if self.state.instance(&ResourceAddr { module, name: name.clone() }.instance(key)).is_some());
            return if is_stored { Ok(None) } else { Err(absent()) };
        };
        let change = &changes[at];
        let path = &rest[usize::from(matches!(rest[0].0, PathStep::Index(_)))..];
        let part = |value| path.iter().try_fold(value, |value: &Value, (step, _)| value.step(step));
        let differs = match (part(&change.before), part(&change.after)) {
            (Some(before), Some(after)) => path.is_empty() || !before.same_as(after),
            (before, after) => before.is_some() || after.is_some(),
        };
        Ok((differs && (change.action == Action::Update || change.action.is_replace())).then_some(change))
    }
}
