//! What can be wrong with a reference before anything is evaluated.

use planwalk_lang::{Diagnostic, Expr, PathStep, Traversal};

use super::{Reference, Subject};
use crate::address::Key;
use crate::config::reader::suggest;
use crate::config::{
    Config, Import, ItemId, ItemKind, KeyedAddress, ModuleId, Name, ProviderName, Repetition, Resource,
};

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

/// `depends_on` names whole objects: a declaration, an instance of it, or a module's output.
pub fn check_depends_on(reference: &Reference, traversal: &Traversal) -> Result<(), Diagnostic> {
    let (key, attribute) = reference.selection(traversal);
    let allowed = match &reference.subject {
        Subject::Declared(Name::Resource(_)) => usize::from(key != Key::None),
        Subject::Declared(Name::Module(_)) => {
            usize::from(key != Key::None) + usize::from(attribute.is_some())
        }
        _ => 0,
    };
    let (whole, extra) = traversal.steps.split_at(reference.used + allowed);
    let summary = match extra {
        [] => return Ok(()),
        [(PathStep::Attr(_), _), ..] => "Attribute in depends_on",
        _ => "Index in depends_on",
    };
    let whole = Traversal { steps: whole.into(), ..traversal.clone() };
    Err(Diagnostic::error(summary, "depends_on names whole objects.").hint(format!("Write {whole}.")))
}

/// What follows the name of a resource or a module. Not even `try` hides a fault here.
pub fn check_instance_use(reference: &Reference, traversal: &Traversal) -> Result<(), Diagnostic> {
    let detail = match &traversal.steps[reference.used..] {
        [(PathStep::Index(key), _), ..] if key.as_str().is_none() && key.as_number().is_none() => {
            "An instance's key is a string or a number."
        }
        [(PathStep::Index(_), _), (PathStep::Index(_), _), ..] => {
            "After an instance's key comes a dot and a name, not a second index."
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error("Invalid reference", detail))
}

pub fn check_resource_use(
    config: &Config,
    user: ItemId,
    used: &Resource,
    key: &Key,
    names_attribute: bool,
) -> Result<(), Diagnostic> {
    let name = &used.name;
    let inside = |check: &_| matches!(&config.item(user).kind, ItemKind::Check(it) if it.name == *check);
    if used.check.as_ref().is_some_and(|check| !inside(check)) {
        let detail = format!("Only its own check block can use {name}.");
        return Err(Diagnostic::error("Data source of a check", detail));
    }
    match (used.repetition.expr(), key) {
        (Some(_), Key::None) if names_attribute => {
            let detail = format!("{name} has count or for_each, so its attributes belong to its instances.");
            Err(Diagnostic::error("Missing instance key", detail).hint(format!("Pick one first: {name}[…].")))
        }
        (None, Key::Index(_) | Key::Name(_)) => {
            let detail = format!("{name} has neither count nor for_each, so it has no instance {key}.");
            Err(Diagnostic::error("Unexpected instance key", detail))
        }
        _ => Ok(()),
    }
}

/// One entry of a module call's `providers`, by each side's module and name.
pub fn check_passed_provider(
    config: &Config,
    (caller, outer): (ModuleId, &ProviderName),
    (called, inner): (ModuleId, &ProviderName),
) -> Result<(), Diagnostic> {
    let settings = |module| &config.module(module).declarations.settings;
    let (wanted, given) =
        (settings(called).provider_source(&inner.local), settings(caller).provider_source(&outer.local));
    if !wanted.same_provider(&given) {
        let detail = format!("The module means {wanted} by {inner}, and {outer} is {given}.");
        return Err(Diagnostic::error("Another provider is passed", detail));
    }
    config.resolve_provider(caller, outer).map_err(|why| Diagnostic::error("No such provider", why))?;
    let module = config.module(caller);
    if module.find(&Name::Provider(outer.clone())).is_some()
        || settings(caller).required_providers.contains_key(&outer.local)
        || module.caller.as_ref().is_some_and(|it| it.call.providers.contains_key(outer))
    {
        return Ok(());
    }
    let detail = format!("This module passes {outer} on, and neither declares it nor is given it.");
    Err(Diagnostic::error("No such provider", detail).hint("Add it to required_providers."))
}

pub fn check_trigger(trigger: &Expr) -> Result<(), Diagnostic> {
    let address = KeyedAddress::read(trigger)?;
    let is_other = |root: &str| {
        ["var", "local", "module", "data", "ephemeral", "path", "terraform", "count", "each", "self"]
            .contains(&root)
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

/// Nothing calls the root module, so it must configure its own `configuration_aliases`.
pub fn missing_aliases(config: &Config) -> impl Iterator<Item = Diagnostic> {
    let aliases = config.root().declarations.settings.configuration_aliases.iter();
    aliases
        .filter(|(name, _)| {
            name.alias.is_some() && config.root().find(&Name::Provider(name.clone())).is_none()
        })
        .map(|(name, span)| {
            let hint = "Add a provider block with this alias, or open the folder that calls this module.";
            Diagnostic::error("No such provider", format!("Nothing configures {name}.")).at(*span).hint(hint)
        })
}
