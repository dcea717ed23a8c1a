//! Terraform validates every block before it plans, also those that end up with no instance.

use planwalk_lang::{Diagnostic, Memo, Type, Value};

use super::Plan;
use crate::Failure;
use crate::config::ItemId;
use crate::eval::{Frame, Phase, Setting, Values, World};

/// Adds what validation finds to the outcome of the walk. A block that was planned has passed a
/// stricter test already, so a plan in which every block has an instance is not validated at all.
pub(super) fn confirm(
    setting: &Setting,
    walked: Result<(Plan, Vec<bool>), Failure>,
) -> Result<Plan, Failure> {
    match walked {
        Ok((plan, evaluated)) if evaluated.iter().all(|it| *it) => Ok(plan),
        Ok((plan, evaluated)) => {
            let errors = validate(setting, |item| !evaluated[item.index()]);
            if errors.is_empty() { Ok(plan) } else { Err(errors.into()) }
        }
        Err(mut found) => {
            let mut errors = validate(setting, |_| true);
            errors.retain(|error| found.diagnostics.iter().all(|other| other.span != error.span));
            found.diagnostics.extend(errors);
            Err(found)
        }
    }
}

fn validate(setting: &Setting, counts: impl Fn(ItemId) -> bool) -> Vec<Diagnostic> {
    let mut world = World::new(setting, Phase::Validate, Values::new(&setting.config));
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
    let (own, memo) = (Value::unknown(Type::Any), Memo::default());
    for instance in world.instances_around(item) {
        for each in world.expand_resource(instance, &block.resource.repetition)? {
            let frame = world.instance_frame(instance, &each, &memo);
            block.evaluate(&frame)?;
            frame.check_preconditions(&block.resource.lifecycle.preconditions)?;
            let frame = Frame { own: Some(&own), ..frame };
            frame.check_postconditions(&block.resource.lifecycle.postconditions)?;
            block.resource.hooks.iter().try_for_each(|hook| frame.evaluate(hook).map(drop))?;
        }
    }
    Ok(())
}
