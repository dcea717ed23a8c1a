//! The moves that a configuration asks for, in `moved` blocks or by adding or removing `count`.

use std::collections::BTreeSet;

use planwalk_lang::{Gather, Span};

use crate::address::{Key, ModulePath, Pattern, ResourceAddr};
use crate::config::{Config, Module, Moved, Repetition};
use crate::state::Resource;
use crate::{Rules, State};

pub(super) struct Statement {
    /// It holds in every instance of this module, and its ends are relative to that.
    pub module: ModulePath,
    pub from: Pattern,
    pub to: Pattern,
    /// Whether it moves one instance, rather than a whole resource or call.
    pub keyed: bool,
    pub span: Option<Span>,
}

impl Statement {
    pub fn written(module: &Module, moved: &Moved) -> Self {
        let keyed = *moved.from.last_key() != Key::None || *moved.to.last_key() != Key::None;
        Self {
            module: module.path.clone(),
            from: moved.from.clone(),
            to: moved.to.clone(),
            keyed,
            span: Some(moved.header),
        }
    }

    fn implied(from: Pattern, to: Pattern) -> Self {
        Self { module: ModulePath::default(), from, to, keyed: true, span: None }
    }
}

pub(super) fn collect(config: &Config, state: &State, rules: Rules) -> Vec<Statement> {
    let written = config
        .modules
        .iter()
        .flat_map(|module| module.declarations.moved.iter().map(move |it| Statement::written(module, it)));
    let mut statements: Vec<Statement> = written.collect();
    // A block that any `moved` names is left to those.
    let ends = statements.iter().flat_map(|it| [it.from.under(&it.module), it.to.under(&it.module)]);
    let named: BTreeSet<String> = ends.map(|end| end.without_keys().to_string()).gather();
    let is_free = |statement: &Statement| !named.contains(&statement.from.without_keys().to_string());
    statements.extend(
        state
            .resources
            .iter()
            .filter_map(|(address, stored)| implied_for_resource(config, address, stored))
            .filter(is_free),
    );
    if rules.opentofu {
        let calls: BTreeSet<_> = state
            .resources
            .keys()
            .flat_map(|it| (1..=it.module.0.len()).map(|depth| &it.module.0[..depth]))
            .gather();
        statements.extend(
            calls
                .into_iter()
                .filter_map(|steps| implied_for_call(config, &ModulePath(steps.into())))
                .filter(is_free),
        );
    }
    statements
}

/// The key that an instance loses, and the key that it gets.
fn implied_keys(repetition: &Repetition) -> Option<(Key, Key)> {
    match repetition {
        Repetition::Single => Some((Key::Index(0), Key::None)),
        Repetition::Count(_) => Some((Key::None, Key::Index(0))),
        Repetition::ForEach(_) => None,
    }
}

fn implied_for_resource(config: &Config, address: &ResourceAddr, stored: &Resource) -> Option<Statement> {
    let (old, new) = implied_keys(&config.resource(config.find_block(&address.block())?)?.repetition)?;
    let end = |key| Pattern { module: address.module.clone(), resource: Some((address.name.clone(), key)) };
    stored.instances.get(&old).map(|_| Statement::implied(end(old), end(new)))
}

fn implied_for_call(config: &Config, path: &ModulePath) -> Option<Statement> {
    let (old, new) =
        implied_keys(&config.module(config.find_module(path)?).caller.as_ref()?.call.repetition)?;
    let (last, outer) = path.0.split_last().filter(|(last, _)| last.key == old)?;
    let end =
        |key| Pattern { module: ModulePath(outer.into()).child(last.name.clone(), key), resource: None };
    Some(Statement::implied(end(old), end(new)))
}
