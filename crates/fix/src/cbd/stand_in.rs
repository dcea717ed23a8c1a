//! Without the last run's files, a temporary block declares the doomed instances once more.
//! A refresh-only run evaluates no arguments, so the block needs only its keys and the flag.

use std::collections::BTreeSet;

use planwalk_core::address::{InstanceAddr, Key};
use planwalk_core::provider::Schema;
use planwalk_core::{Change, Plan, join_path};
use planwalk_lang::{Gather, Value, quoted};
use planwalk_view::Files;

use super::Deletes;
use crate::baseline::Baseline;
use crate::text::{append, is_editable};

pub fn with_stand_ins(baseline: &Baseline, deletes: &Deletes) -> Option<Files> {
    let config = &baseline.plan.config;
    let mut files = baseline.scenario.files.clone();
    for changes in deletes.values() {
        let Change { address, item, before, resource_type, .. } = changes.first()?;
        let (name, arguments) = match item {
            Some(_) => ("store_flag_override.tf", String::new()),
            None => ("store_flag.tf", required_arguments(&resource_type.schema, before, "  ")?),
        };
        let path = Some(join_path(&config.module(config.find_module(address.module())?).folder, name))
            .filter(|path| is_editable(path))?;
        let (kind, label) = (quoted(&address.resource.name.kind), quoted(&address.resource.name.label));
        let repetition = repetition(baseline.plan, address);
        let flag = "  lifecycle {\n    create_before_destroy = true\n  }\n";
        append(&mut files, &path, &format!("resource {kind} {label} {{\n{repetition}{arguments}{flag}}}\n"));
    }
    Some(files)
}

/// A `count` or `for_each` that gives the keys in the state.
fn repetition(plan: &Plan, doomed: &InstanceAddr) -> String {
    let of_block = plan
        .prior
        .resources
        .iter()
        .filter(|(it, _)| it.name == doomed.resource.name && it.module.same_module(doomed.module()));
    let keys: BTreeSet<&Key> = of_block.flat_map(|(_, resource)| resource.instances.keys()).gather();
    let names: Vec<String> = keys
        .iter()
        .filter_map(|key| if let Key::Name(name) = key { Some(quoted(name)) } else { None })
        .collect();
    match keys.last() {
        Some(Key::Index(last)) => format!("  count = {}\n\n", last.saturating_add(1)),
        Some(Key::Name(_)) => format!("  for_each = toset([{}])\n\n", names.join(", ")),
        _ => String::new(),
    }
}

/// What validation insists on, from the stored object. `None` if that would write out a secret.
fn required_arguments(schema: &Schema, object: &Value, indent: &str) -> Option<String> {
    let mut text = String::new();
    for name in schema.attributes.iter().filter(|(_, attribute)| attribute.required).map(|(name, _)| name) {
        text += &format!(
            "{indent}{name} = {}\n",
            object.get(name).filter(|value| !value.deep_marks().sensitive)?
        );
    }
    for (name, block) in schema.blocks.iter().filter(|(_, block)| block.min_items > 0) {
        let stored = object.get(name).filter(|value| !value.marks.sensitive)?;
        for item in stored.items().unwrap_or(std::slice::from_ref(stored)).iter().take(block.min_items) {
            text += &format!(
                "{indent}{name} {{\n{}{indent}}}\n",
                required_arguments(&block.schema, item, &format!("{indent}  "))?
            );
        }
    }
    Some(text)
}
