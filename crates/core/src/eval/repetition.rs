//! `count` and `for_each`.

use planwalk_lang::{Diagnostic, Expr, Kind, Type, Value};

use super::{Frame, InstanceId, Phase, WORK_PER_INSTANCE, World};
use crate::address::Key;
use crate::config::Repetition;
use crate::limits::MAX_INSTANCES;

/// How the summary ends where `count` or `for_each` is unknown.
pub(crate) const NOT_KNOWN_YET: &str = "is not known yet";

/// One instance's key and, under `for_each`, its value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Each {
    pub key: Key,
    pub value: Option<Value>,
}

impl World<'_> {
    /// The instances of a resource, in the order of their keys.
    pub fn expand_resource(
        &mut self,
        instance: InstanceId,
        repetition: &Repetition,
    ) -> Result<Vec<Each>, Diagnostic> {
        let found = self.frame(instance).expand(repetition, self.resource_instances)?;
        self.resource_instances += found.len();
        Ok(found)
    }
}

impl Frame<'_> {
    /// `so_far` counts towards the limit. Validation gets one instance whose key is unknown.
    pub fn expand(&self, repetition: &Repetition, so_far: usize) -> Result<Vec<Each>, Diagnostic> {
        let found = match repetition {
            Repetition::Single => None,
            Repetition::Count(expr) => self.count(expr, so_far).map_err(|error| error.or_at(expr.span()))?,
            Repetition::ForEach(expr) => self.for_each(expr).map_err(|error| error.or_at(expr.span()))?,
        };
        let found =
            found.filter(|_| self.world.phase != Phase::Validate).unwrap_or_else(|| vec![Each::default()]);
        check_room(so_far + found.len())
            .map_err(|error| Diagnostic { span: repetition.expr().map(Expr::span), ..error })?;
        self.world.budget.grant(found.len() * WORK_PER_INSTANCE);
        Ok(found)
    }

    fn count(&self, expr: &Expr, so_far: usize) -> Result<Option<Vec<Each>>, Diagnostic> {
        let invalid = |detail: &str| Diagnostic::error("Invalid count", detail);
        let value = self.evaluate(expr)?;
        if value.marks.ephemeral {
            return Err(invalid("It cannot be ephemeral, since the instances are stored."));
        }
        let value =
            value.convert(&Type::Number).map_err(|why| invalid(&format!("count is a number: {why}.")))?;
        if !value.is_known() {
            return self.not_known_yet("count");
        }
        let count = value.as_i64().and_then(|count| u64::try_from(count).ok());
        let count = count.ok_or_else(|| invalid("count is a whole number from 0 up."))?;
        check_room(usize::try_from(count).unwrap_or(usize::MAX).saturating_add(so_far))?;
        Ok(Some((0..count).map(|index| Each { key: Key::Index(index), value: None }).collect()))
    }

    fn for_each(&self, expr: &Expr) -> Result<Option<Vec<Each>>, Diagnostic> {
        let invalid = |detail: &str| Diagnostic::error("Invalid for_each", detail);
        let value = self.evaluate(expr)?;
        if !value.marks.is_empty() {
            return Err(invalid("It cannot be sensitive or ephemeral, since its keys show in addresses."));
        }
        let each = |key: &planwalk_lang::Str, value: &Value| Each {
            key: Key::Name(key.clone()),
            value: Some(value.clone()),
        };
        match &value.kind {
            Kind::Map(_, fields) | Kind::Object(fields) => {
                Ok(Some(fields.iter().map(|(key, it)| each(key, it)).collect()))
            }
            Kind::Set(..) if !value.is_wholly_known() => self.not_known_yet("for_each"),
            Kind::Set(_, items) => (items.iter())
                .map(|item| if let Kind::String(key) = &item.kind { Some(each(key, item)) } else { None })
                .collect::<Option<_>>()
                .map(Some)
                .ok_or_else(|| invalid("A set for for_each holds only strings, and no null.")),
            Kind::Unknown(unknown)
                if unknown.ty.is_keyed() || matches!(unknown.ty, Type::Any | Type::Set(_)) =>
            {
                self.not_known_yet("for_each")
            }
            _ => {
                let error =
                    invalid(&format!("for_each takes a map or a set of strings, not {}.", value.describe()));
                Err(if value.items().is_some() { error.hint("Wrap the list in toset(…).") } else { error })
            }
        }
    }

    fn not_known_yet(&self, argument: &str) -> Result<Option<Vec<Each>>, Diagnostic> {
        if self.world.phase == Phase::Validate {
            return Ok(None);
        }
        let detail =
            "It depends on a value that only the apply will give, so the instances cannot be planned.";
        let hint = "Base it on values in the configuration, or first apply what it depends on with --target.";
        Err(Diagnostic::error(format!("{argument} {NOT_KNOWN_YET}"), detail).hint(hint))
    }
}

fn check_room(instances: usize) -> Result<(), Diagnostic> {
    if instances <= MAX_INSTANCES {
        return Ok(());
    }
    let error = Diagnostic::error("Too many instances", format!("A plan can have {MAX_INSTANCES} at most."));
    Err(error.hint("This is a limit of planwalk, not of Terraform."))
}
