//! Holds a module call against what the called module declares.

use planwalk_lang::Diagnostic;
use rustc_hash::FxHashSet;

use super::reader::{missing_argument, unexpected_argument};
use super::{Call, Config, Declarations, ItemKind, ModuleId};

pub(super) fn check_call(
    config: &Config,
    parent: ModuleId,
    call: &Call,
    called: &Declarations,
    errors: &mut Vec<Diagnostic>,
) {
    let declared: FxHashSet<&str> = called.variables().map(|variable| &*variable.name).collect();
    let unknown = call.arguments.values().filter(|argument| !declared.contains(&*argument.name));
    errors.extend(unknown.map(|argument| {
        unexpected_argument(argument, false)
            .hint(format!("The module has no variable \"{}\".", argument.name))
    }));
    let missing =
        called.variables().filter(|it| it.default.is_none() && !call.arguments.contains_key(&it.name));
    errors.extend(missing.map(|variable| missing_argument(&variable.name, call.header)));

    for (alias, _) in
        called.settings.configuration_aliases.iter().filter(|(alias, _)| !call.providers.contains_key(alias))
    {
        let error = Diagnostic::error(
            "Provider not passed",
            format!("The module needs a configuration for {alias}."),
        );
        errors.push(error.at(call.header).hint(format!("Add providers = {{ {alias} = … }}.")));
    }
    check_own_providers(config, parent, call, called, errors);
}

/// A module that configures a provider exists exactly once, and cannot be given that provider.
fn check_own_providers(
    config: &Config,
    parent: ModuleId,
    call: &Call,
    called: &Declarations,
    errors: &mut Vec<Diagnostic>,
) {
    let own: Vec<_> = (called.items.iter())
        .filter_map(|item| if let ItemKind::Provider(provider) = item { Some(provider) } else { None })
        .filter(|provider| !provider.is_empty())
        .collect();
    for (_, span) in own.iter().filter_map(|provider| call.providers.get(&provider.name)) {
        let detail = "The module configures this provider itself.";
        errors.push(Diagnostic::error("The provider cannot be passed", detail).at(*span));
    }
    let outer_calls =
        config.lineage(parent).filter_map(|id| config.module(id).caller.as_ref()).map(|it| &*it.call);
    let obstacle = [call].into_iter().chain(outer_calls).find_map(|call| {
        call.repetition
            .expr()
            .map(|expr| expr.span())
            .or(call.depends_on.first().map(|reference| reference.span))
    });
    if let Some(span) = obstacle.filter(|_| !own.is_empty()) {
        let detail = "A module with its own provider block cannot be under count, for_each or depends_on.";
        let error = Diagnostic::error("The module configures a provider", detail).at(span);
        errors.push(error.hint("Move the provider block to the root module, and pass it in with providers."));
    }
}
