//! A destroy plan. It starts from the state that an ordinary plan has brought up to date.

use std::rc::Rc;

use planwalk_lang::{Diagnostic, Sort, json};

use super::managed::check_prevent_destroy;
use super::orphans::provider_is_gone;
use super::outputs::deletion;
use super::{Action, Change, Plan};
use crate::address::{InstanceAddr, Mode};
use crate::order;
use crate::state::Object;

pub(super) fn delete_everything(plan: &mut Plan) -> Result<(), Diagnostic> {
    let reader = json::Reader::default();
    let changes = plan.prior.objects().map(|(address, deposed, object)| {
        Ok(Change { deposed: deposed.cloned(), ..delete(plan, address, object, &reader)? })
    });
    plan.changes = changes.collect::<Result<_, Diagnostic>>()?;
    if !plan.targets.is_empty() {
        let kept = order::changes_kept_by_targets(plan)?;
        let mut kept = kept.into_iter();
        plan.changes.retain(|_| kept.next() == Some(true));
    }
    // Data sources take part in targeting, and then leave the state with no step.
    let data = plan.changes.extract_if(.., |change| change.address.mode() == Mode::Data);
    plan.dropped.extend(data.map(|change| change.address));
    for change in &plan.changes {
        match change.item.and_then(|item| plan.config.resource(item)) {
            Some(resource) => check_prevent_destroy(resource, change)?,
            None => drop(
                plan.config
                    .find_provider(&change.provider)
                    .ok_or_else(|| provider_is_gone(&change.provider, &change.address.resource))?,
            ),
        }
    }
    plan.dropped.order();

    let outputs = plan.prior.outputs.iter().filter(|_| plan.targets.is_empty());
    plan.outputs = outputs.map(|(name, stored)| deletion(name, Some(stored))).collect();
    Ok(())
}

fn delete(
    plan: &Plan,
    address: InstanceAddr,
    object: &Rc<Object>,
    reader: &json::Reader,
) -> Result<Change, Diagnostic> {
    let item = plan.config.find_block(&address.block());
    let provider = item.map_or(&plan.prior.resources[&address.resource].provider, |item| {
        &plan.setting.blocks.get(item).provider
    });
    let resource_type = plan.setting.blocks.type_of(&provider.source, &address.resource.name)?;
    let before = resource_type.decode(object, reader).map_err(|why| super::walk::misfit(&address, &why))?;
    Ok(Change {
        item,
        before,
        stored: Some(object.clone()),
        ..Change::new(address, Action::Delete, provider, &resource_type)
    })
}
