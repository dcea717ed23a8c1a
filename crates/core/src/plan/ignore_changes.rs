//! `ignore_changes` puts parts of the stored object back into the configured one.

use planwalk_lang::{Fields, Kind, PathStep, Value};

use crate::config::IgnoreChanges;
use crate::provider::Schema;

pub(super) fn ignore_changes(
    ignored: &IgnoreChanges,
    schema: &Schema,
    prior: &Value,
    config: &Value,
) -> Value {
    if let (true, Some(fields)) = (ignored.all, config.fields()) {
        let is_settable =
            |name: &str| schema.attributes.get(name).is_none_or(|attribute| attribute.is_settable());
        return Value::object(
            fields.map(|name, own| prior.get(name).filter(|_| is_settable(name)).unwrap_or(own).clone()),
        );
    }
    ignored
        .paths
        .iter()
        .fold(config.clone(), |config, (path, _)| restore(prior, &config, path).unwrap_or(config))
}

/// `None` where the path does not lead through both values.
fn restore(prior: &Value, config: &Value, path: &[PathStep]) -> Option<Value> {
    match path {
        [] => Some(prior.clone()),
        [PathStep::Index(key)] if key.as_str().is_some() => Some(restore_key(prior, config, key.as_str()?)),
        [step, rest @ ..] => {
            let target = strict_step(config, step)?;
            let restored = restore(strict_step(prior, step)?, target, rest)?;
            Some(config.map_children(|child| {
                if std::ptr::eq(child, target) { restored.clone() } else { child.clone() }
            }))
        }
    }
}

/// Unlike in an expression, `.name` enters only an object here, and `["name"]` only a map.
fn strict_step<'a>(value: &'a Value, step: &PathStep) -> Option<&'a Value> {
    let fits = matches!(step, PathStep::Attr(_)) == matches!(value.kind, Kind::Object(_));
    value.step(step).filter(|_| fits)
}

/// A key at the end can also be missing on either side. On anything but a map, Terraform ignores the whole.
fn restore_key(prior: &Value, config: &Value, key: &str) -> Value {
    let planwalk_lang::Type::Map(element) = config.ty() else { return prior.clone() };
    let others = config.fields().into_iter().flat_map(Fields::iter).filter(|(name, _)| &***name != key);
    let kept = prior.get(key).map(|value| (key.into(), value.clone()));
    let fields: Fields = others.map(|(name, value)| (name.clone(), value.clone())).chain(kept).collect();
    if !config.is_known() || (config.is_null() && fields.is_empty()) {
        return config.clone();
    }
    Value::map((*element).clone(), fields).with_marks(config.marks)
}
