//! What a plan shows for an attribute that the provider fills in.

use planwalk_lang::{Fields, Type, Value};

use super::change::Around;
use super::{Computed, Merge};

pub(super) fn plan_computed(
    how: &Computed,
    ty: &Type,
    stored: Option<&Value>,
    around: Around,
    provider: Option<&Value>,
    legacy: bool,
) -> Value {
    let unknown = || Value::unknown(ty.clone());
    match (how, stored) {
        (Computed::Mirror(source), _) => match (around.prior.zip(stored), around.config.get(source)) {
            (Some((prior, stored)), _) if prior.get(source) == around.config.get(source) => stored.clone(),
            (None, Some(input)) if input.is_null() => input.clone(),
            (_, input) => Value::unknown(input.map_or(Type::Any, Value::ty)),
        },
        (Computed::Merged(merge), _) => match (merged(merge, stored, around, provider), stored) {
            (None, _) => unknown(),
            // A release from before this attribute stored none.
            (Some(_), Some(stored)) if stored.is_null() => stored.clone(),
            (Some(fields), None) if legacy && fields.is_empty() => unknown(),
            (Some(fields), _) => Value::map(Type::String, fields),
        },
        (Computed::Setting(name), _) if !stored.is_some_and(Value::is_null) => {
            let given = setting(provider, name).and_then(|value| value.convert(ty).ok());
            given.filter(Value::is_known).or(stored.cloned()).unwrap_or_else(unknown)
        }
        (_, Some(stored)) => stored.clone(),
        (Computed::Uuid, None) => Value::unknown_not_null(ty.clone()),
        (_, None) => unknown(),
    }
}

/// An argument of the provider's block, by a dotted path through the first of each nested block.
pub(super) fn setting(provider: Option<&Value>, path: &str) -> Option<Value> {
    let found = path.split('.').try_fold(provider?, |outer, name| match outer.items() {
        Some(blocks) => blocks.first()?.get(name),
        None if !outer.is_known() => Some(outer),
        None => outer.get(name),
    });
    found.filter(|value| !value.is_null()).map(Value::unmarked_deep)
}

/// `None` while any of the entries is unknown.
fn merged(merge: &Merge, stored: Option<&Value>, around: Around, provider: Option<&Value>) -> Option<Fields> {
    let entries = |map: Option<&Value>| -> Option<Vec<_>> {
        let Some(map) = map else { return Some(Vec::new()) };
        let map = map.convert(&Type::map(Type::String)).ok().filter(Value::is_wholly_known)?;
        Some(
            map.fields()
                .map_or(&[][..], Fields::as_slice)
                .iter()
                .filter(|(_, it)| !it.is_null())
                .cloned()
                .collect(),
        )
    };
    let mut all = entries(merge.on_create.as_ref())?;
    all.retain(|(key, _)| stored.is_none_or(|stored| stored.get(key).is_some()));
    if let Some((name, prior)) = merge.keeps_all_but.as_ref().zip(around.prior) {
        let is_foreign = |key: &str| prior.get(name).is_none_or(|managed| managed.get(key).is_none());
        all.extend(entries(stored)?.into_iter().filter(|(key, _)| is_foreign(key)));
    }
    all.extend(entries(merge.defaults.as_ref().and_then(|path| setting(provider, path)).as_ref())?);
    all.extend(entries(around.config.get(&merge.own))?);
    Some(all.into_iter().collect())
}
