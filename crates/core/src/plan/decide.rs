//! Asks a resource type what it would make of an instance's arguments. Plan and apply both do.

use planwalk_lang::{Marks, PathStep, Value};

use super::ignore_changes::ignore_changes;
use crate::Providers;
use crate::eval::{PreparedBlock, World};
use crate::provider::{ChangeRequest, Proposal};

/// The object that `config` leads to, from `prior` or from nothing. Sensitive parts are marked.
pub(crate) fn propose(
    world: &World,
    providers: &Providers,
    block: &PreparedBlock,
    prior: Option<&Value>,
    config: &Value,
) -> Proposal {
    let resource_type = &block.resource_type;
    let config = match prior {
        Some(prior) => {
            ignore_changes(&block.resource.lifecycle.ignore_changes, &resource_type.schema, prior, config)
        }
        None => config.clone(),
    };
    let proposal = resource_type.plan(&ChangeRequest {
        prior: prior.map(Value::unmarked_deep).as_ref(),
        config: &config.unmarked_deep(),
        provider_config: block.provider_config(world),
        providers,
    });
    let value = copy_marks(&config, proposal.value);
    // What the provider carries over from the state stays as secret as it was there.
    // So does what has no schema to say whether the provider made it secret.
    let mut carried = prior.map(Value::sensitive_paths).unwrap_or_default();
    carried.retain(|path| {
        let attribute =
            |object: &Value| path.first().and_then(|step| object.step(step)).is_some_and(|it| !it.is_null());
        let is_inferred =
            path.first().and_then(PathStep::name).is_some_and(|name| resource_type.schema.is_inferred(name));
        is_inferred || (!attribute(&config) && attribute(&value))
    });
    Proposal { value: resource_type.mark_sensitive(value.mark_paths(&carried, Marks::SENSITIVE)), ..proposal }
}

pub(crate) fn copy_marks(from: &Value, to: Value) -> Value {
    to.mark_paths(&from.sensitive_paths(), Marks::SENSITIVE)
}

/// A change of sensitivity alone is an update too, since the state records it.
pub(crate) fn is_unchanged(before: &Value, after: &Value) -> bool {
    before.same_as(after) && before.sensitive_paths() == after.sensitive_paths()
}
