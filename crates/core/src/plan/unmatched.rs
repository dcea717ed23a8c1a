//! Warnings about targets and replacements, which a typo would otherwise turn into a quiet "No changes".

use planwalk_lang::{Diagnostic, Sort, nearest};

use super::Plan;
use crate::Options;
use crate::address::{InstanceAddr, Mode, Pattern};

/// How many instances a hint lists.
const MAX_LISTED: usize = 8;

/// `plan` is an ordinary one, before a destroy plan replaces its changes.
pub(super) fn warnings(plan: &Plan, options: &Options) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if !plan.targets.is_empty() {
        let detail = "This plan covers only its targets and what they need. Other changes may be pending.";
        found.push(Diagnostic::warning("Targeting is in effect", detail));
    }
    // What a saved plan names was not typed here.
    if !options.given.is_empty() || plan.targets.is_empty() && options.replace.is_empty() {
        return found;
    }
    let planned = plan.changes.iter().map(|it| &it.address).chain(plan.reads.iter().map(|it| &it.address));
    let stored = plan.prior.objects().map(|(address, ..)| address);
    let mut instances: Vec<InstanceAddr> = planned.chain(&plan.dropped).cloned().chain(stored).collect();
    instances.order();
    instances.dedup();

    let warning = |summary: String, detail: &str, pattern: &Pattern| Diagnostic {
        hint: hint(plan, &instances, pattern),
        ..Diagnostic::warning(summary, detail)
    };
    for target in &plan.targets {
        let is_ephemeral = target.resource.as_ref().is_some_and(|(name, _)| name.mode == Mode::Ephemeral);
        if !is_ephemeral && !instances.iter().any(|it| target.contains(it)) {
            let detail = "Neither this plan nor the state has an instance at that address.";
            found.push(warning(format!("The target {target} matches nothing"), detail, target));
        }
    }
    for address in options.replace.iter().filter_map(|text| text.parse::<InstanceAddr>().ok()) {
        if plan.find_change(&address).is_none() {
            let resource = Some((address.resource.name.clone(), address.key.clone()));
            let pattern = Pattern { module: address.module().clone(), resource };
            let detail = "A replacement names exactly one instance, and this plan has none at that address.";
            found.push(warning(format!("{address} is not replaced"), detail, &pattern));
        }
    }
    found
}

/// The instances of the same block, or else a block with a similar name.
fn hint(plan: &Plan, instances: &[InstanceAddr], pattern: &Pattern) -> Option<String> {
    let alike: Vec<_> = instances.iter().filter(|it| pattern.contains_block(&it.resource)).collect();
    if alike.is_empty() {
        let config = &plan.config;
        let resources = config.resources().map(|(item, _)| config.describe(item));
        let names: Vec<_> = resources.chain(config.modules.iter().map(|it| it.path.to_string())).collect();
        let typed = pattern.without_keys().to_string();
        let near = nearest(&typed, names.iter().map(String::as_str)).filter(|near| *near != typed)?;
        return Some(format!("Did you mean {near}?"));
    }
    let listed: Vec<_> = alike.iter().take(MAX_LISTED).map(ToString::to_string).collect();
    let more = match alike.len() - listed.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!("Its instances are {}{more}.", listed.join(", ")))
}
