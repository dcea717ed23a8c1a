//! What can be wrong with a reference before anything is evaluated.

use planwalk_lang::{Diagnostic, Expr, Traversal};

use super::{Reference, Subject};
use crate::config::reader::suggest;
use crate::config::{Config, Import, ItemId, ItemKind, KeyedAddress, ModuleId, Name, Repetition};

/// Keeps many misspelt names in a huge module from taking quadratic time.
const MAX_SUGGESTIONS_SEARCHED: usize = 300;

pub fn check_context(subject: &Subject, repetition: &Repetition, has_self: bool) -> Result<(), Diagnostic> {
    let detail = match (subject, repetition) {
        (Subject::CountIndex, Repetition::Single | Repetition::ForEach(_)) => {
            "count.index exists only inside a block that has count."
        }
        (Subject::EachKey | Subject::EachValue, Repetition::Single | Repetition::Count(_)) => {
            "each exists only inside a block that has for_each."
        }
        (Subject::Own, _) if !has_self => "self exists only in postconditions, provisioners and connections.",
        _ => return Ok(()),
    };
    Err(Diagnostic::error("Not available here", detail))
}

pub fn check_trigger(trigger: &Expr) -> Result<(), Diagnostic> {
    let address = KeyedAddress::read(trigger)?;
    let is_other = |root: &str| {
        ["var", "local", "module", "data", "ephemeral", "path", "terraform", "count", "each"].contains(&root)
    };
    let is_own_key = |key: &Traversal| {
        matches!(Reference::parse(key).map(|it| it.subject), Ok(Subject::CountIndex | Subject::EachKey))
    };
    if !is_other(&address.root) && address.keys().flat_map(Expr::references).all(|key| is_own_key(&key)) {
        return Ok(());
    }
    let detail = "replace_triggered_by lists managed resources, their instances or their attributes. \
                  A key can be count.index or each.key.";
    let hint = "To trigger on another value, make it the input of a terraform_data, and list that.";
    Err(Diagnostic::error("Invalid trigger", detail).at(trigger.span()).hint(hint))
}

pub fn undeclared(config: &Config, module: ModuleId, name: &Name) -> Diagnostic {
    let declarations = &config.module(module).declarations;
    let calls = declarations.calls.iter().map(|call| Name::Module(call.name.clone()));
    let named = declarations.items.iter().take(MAX_SUGGESTIONS_SEARCHED).map(ItemKind::name).chain(calls);
    let declared: Vec<String> = named.map(|name| name.to_string()).collect();
    let error = Diagnostic::error("Undeclared reference", format!("This module does not declare {name}."));
    suggest(error, &name.to_string(), declared.iter().map(String::as_str))
}

/// An import may only repeat the `provider` that its resource sets.
pub fn check_import_provider(config: &Config, import: &Import, target: ItemId) -> Result<(), Diagnostic> {
    let Some(((name, span), resource)) = import.provider.as_ref().zip(config.resource(target)) else {
        return Ok(());
    };
    let detail = if config.item(target).module != ModuleId::ROOT {
        "A resource in a module gets its provider from the module's call.".to_owned()
    } else if resource.provider_span == resource.header() {
        format!("{} sets no provider, so its import cannot.", resource.name)
    } else if resource.provider != *name {
        format!("{} uses {}, not {name}.", resource.name, resource.provider)
    } else {
        return Ok(());
    };
    let hint = "Remove this argument. An import uses its resource's provider.";
    Err(Diagnostic::error("Invalid provider in an import", detail).at(*span).hint(hint))
}
