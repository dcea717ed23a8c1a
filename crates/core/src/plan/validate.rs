//! Terraform validates every block before it plans, also those that end up with no instance.

use std::borrow::Cow;

use petgraph::Direction::Outgoing;
use planwalk_lang::{Diagnostic, Memo, Type, Value};
use rustc_hash::FxHashSet;

use super::Plan;
use crate::Failure;
use crate::config::{ItemId, ItemKind, Provisioner};
use crate::eval::{Frame, Phase, Setting, Values, World};
use crate::traversal::Reached;

/// A block that was planned has passed a stricter test already, so only the others count here, and those
/// that use a module with no instance. Most plans have neither, and are not validated at all.
pub(super) fn confirm(plan: Plan, evaluated: &[bool]) -> Result<Plan, Failure> {
    let config = &plan.config;
    let is_empty_call = |item: &ItemId| match config.item(*item).kind {
        ItemKind::ModuleStart(_, module) => plan.values.instances_of(module).is_empty(),
        _ => false,
    };
    let empty_calls: Vec<_> = config.item_ids().filter(is_empty_call).collect();
    if empty_calls.is_empty() && evaluated.iter().all(|it| *it) {
        return Ok(plan);
    }
    let users = Reached::search(&config.links.graph, empty_calls, Outgoing);
    let errors = validate(&plan.setting, |item| !evaluated[item.index()] || users.contains(item));
    if errors.is_empty() { Ok(plan) } else { Err(errors.into()) }
}

/// Adds what validation finds in other places.
pub(super) fn add_errors(setting: &Setting, mut found: Failure) -> Failure {
    let places: FxHashSet<_> = found.diagnostics.iter().map(|it| it.span).collect();
    found.diagnostics.extend(validate(setting, |_| true).into_iter().filter(|it| !places.contains(&it.span)));
    found
}

fn validate(setting: &Setting, counts: impl Fn(ItemId) -> bool) -> Vec<Diagnostic> {
    let mut world = World::new(setting, Phase::Validate, Cow::Owned(Values::new(&setting.config)));
    let mut errors = Vec::new();
    for &item in &setting.config.links.sorted {
        let outcome = match setting.config.resource(item) {
            Some(_) if counts(item) => validate_resource(&mut world, item),
            _ => world.evaluate_item(item),
        };
        errors.extend(outcome.err().filter(|_| counts(item)));
        if world.budget.is_exceeded() {
            break;
        }
    }
    errors
}

fn validate_resource(world: &mut World, item: ItemId) -> Result<(), Diagnostic> {
    let block = world.setting.blocks.get(item);
    let (own, memo) = (Value::unknown(block.resource_type.schema.ty.clone()), Memo::default());
    for instance in world.instances_around(item) {
        for each in world.expand_resource(instance, &block.resource.repetition)? {
            let frame = world.instance_frame(instance, &each, &memo);
            block.evaluate(&frame)?;
            frame.check_preconditions(&block.resource.lifecycle.preconditions)?;
            let frame = Frame { own: Some(&own), ..frame };
            frame.check_postconditions(&block.resource.lifecycle.postconditions)?;
            block.resource.provisioners.all.iter().try_for_each(|it| validate_provisioner(&frame, it))?;
            for condition in block.resource.lifecycle.action_triggers.iter().flat_map(|it| &it.condition) {
                frame.evaluate_argument("condition", condition, &Type::Bool)?;
            }
        }
    }
    Ok(())
}

fn validate_provisioner(frame: &Frame, provisioner: &Provisioner) -> Result<(), Diagnostic> {
    let choices: Vec<_> = provisioner.exactly_one_of.split_whitespace().collect();
    let mut chosen = 0;
    for argument in &provisioner.arguments {
        let value = frame.evaluate_argument(argument.name, &argument.expr, &argument.ty())?;
        chosen += usize::from(choices.contains(&argument.name) && !value.is_null());
    }
    if choices.is_empty() || chosen == 1 {
        return Ok(());
    }
    let detail = format!("It needs exactly one of {}.", choices.join(", "));
    Err(Diagnostic::error("Invalid provisioner", detail).at(provisioner.header))
}
