//! `replace_triggered_by`

use planwalk_lang::{Diagnostic, Expr, Kind, PathStep, Span, Traversal, Type, Value};

use super::walk::{Planner, Subject};
use super::{Action, Cause, Change};
use crate::address::ResourceAddr;
use crate::config::{KeyedAddress, Name};
use crate::links::{self, Reference};
use crate::provider::Origin;

impl Planner<'_> {
    pub fn fired_trigger(&self, subject: &Subject) -> Result<Option<Cause>, Diagnostic> {
        for trigger in &subject.block.triggers {
            if let Some(change) =
                self.firing_change(subject, trigger).map_err(|error| error.or_at(trigger.span))?
            {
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
        let traversal: Traversal = trigger.resolve(|key| self.own_key(subject, key))?;
        let reference = Reference::parse(&traversal)?;
        let links::Subject::Declared(name) = &reference.subject else { return Ok(None) };
        let config = self.world.config;
        let module = config.item(subject.block.item).module;
        let item = config.module(module).find(name).ok_or_else(|| links::undeclared(config, module, name))?;
        let absent = || {
            Diagnostic::error("The trigger names no instance", format!("Nothing is planned for {traversal}."))
        };
        let expansion = self.expansions.get(subject.instance, item);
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
        let may_fire = change.action == Action::Update || change.action.is_replace();
        Ok((may_fire && (path.is_empty() || differs_at(change, path)?)).then_some(change))
    }

    fn own_key(&self, subject: &Subject, key: &Expr) -> Result<Value, Diagnostic> {
        let detail = "A key in a trigger is a literal, count.index or each.key, with nothing around it.";
        let traversal = key.as_traversal().ok_or_else(|| Diagnostic::error("Invalid trigger", detail))?;
        links::check_context(
            &Reference::parse(&traversal)?.subject,
            &subject.block.resource.repetition,
            false,
        )?;
        subject.frame(&self.world).evaluate(key)
    }
}

/// Another type or sensitivity counts as a difference, and so does a path that leads somewhere on one side only.
fn differs_at(change: &Change, path: &[(PathStep, Span)]) -> Result<bool, Diagnostic> {
    let described = &change.resource_type;
    let name = path[0].0.name().unwrap_or_default();
    if described.origin == Origin::BuiltIn && !described.schema.has(name) {
        return Err(described.unknown_attribute(name));
    }
    // Without a schema, a stored map cannot be told from an object, nor one type from another.
    if described.schema.is_inferred(name) {
        let part = |value| path.iter().try_fold(value, |value: &Value, (step, _)| value.step(step));
        return Ok(match (part(&change.before), part(&change.after)) {
            (Some(before), Some(after)) => !before.same_as(after),
            (before, after) => before.is_some() || after.is_some(),
        });
    }
    let part =
        |value: &Value| path.iter().try_fold(value.clone(), |value, (step, _)| strict_step(&value, step));
    Ok(part(&change.before) != part(&change.after))
}

/// Unlike in an expression, `.name` leads only into an object and `["name"]` only into a map.
fn strict_step(value: &Value, step: &PathStep) -> Option<Value> {
    let ty = value.ty();
    let fits = match (&ty, step) {
        (Type::Object(_), PathStep::Attr(_)) | (Type::Set(_), PathStep::Index(_)) => true,
        (Type::Map(_), PathStep::Index(key)) => key.as_str().is_some(),
        (Type::List(_) | Type::Tuple(_), PathStep::Index(key)) => key.as_number().is_some(),
        _ => false,
    };
    let part = match (&value.kind, step) {
        _ if !fits => None,
        (Kind::Unknown(_), _) => Some(Value::unknown(Type::Any)),
        (Kind::Set(_, members), PathStep::Index(key)) => members.iter().find(|it| it.same_as(key)).cloned(),
        _ => value.step(step).cloned(),
    };
    part.map(|part| part.with_marks(value.marks))
}
