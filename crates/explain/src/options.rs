//! What a scenario's settings mean to the ordering crate.

use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_core::{Action, GivenChange, Input, Options, PlanMode, Providers, Reason, Rules};
use planwalk_lang::{Diagnostic, Gather, Marks, PathStep, Type, Value, json};
use planwalk_view::{BehavesLike, RunMode, SavedChange, Scenario};

pub fn options(scenario: &Scenario, extra: &[Input]) -> Options {
    let Scenario { run, behaviour, .. } = scenario;
    let files = scenario.variable_files.iter().map(|path| Input::File { path: path.clone() });
    let flags =
        scenario.variables.iter().map(|(name, text)| Input::Flag { name: name.clone(), text: text.clone() });
    Options {
        mode: match run.mode {
            RunMode::Normal => PlanMode::Normal,
            RunMode::Destroy => PlanMode::Destroy,
            RunMode::RefreshOnly => PlanMode::RefreshOnly,
        },
        inputs: files.chain(flags).chain(extra.iter().cloned()).collect(),
        targets: run.targets.clone(),
        replace: run.replace.clone(),
        workspace: scenario.workspace.clone(),
        rules: Rules {
            cbd_in_state: behaviour.like != BehavesLike::Terraform012,
            cbd_spreads: !behaviour.cbd_does_not_spread,
            updates_before_lone_deletes: behaviour.updates_before_lone_deletes,
            opentofu: behaviour.like == BehavesLike::OpenTofu,
        },
        given: scenario.saved_changes.iter().filter_map(given).collect(),
        // Without files of its own, the scenario stands for a folder that is read as it was saved.
        edited_since_given: !scenario.files.is_empty() && scenario.is_edited_since_saved(),
    }
}

pub fn providers(scenario: &Scenario, catalog: &Rc<dyn Catalog>) -> Result<Providers, Diagnostic> {
    let supplied = |(address, text): (&String, &String)| match json::from_plain(text) {
        Ok(value) if value.fields().is_some() => Ok((address.clone(), value)),
        _ => Err(Diagnostic::error(
            "Invalid value for a data source",
            format!("The value for {address} must be a JSON object."),
        )),
    };
    let answers =
        scenario.answers.iter().map(|it| ((it.resource_type.clone(), it.attribute.clone()), it.replaces));
    let supplied = scenario
        .data_values
        .iter()
        .filter(|(_, text)| !text.trim().is_empty())
        .map(supplied)
        .collect::<Result<Vec<_>, _>>()?;
    Ok(Providers {
        catalog: Some(catalog.clone()),
        answers: answers.gather(),
        supplied: supplied.into_iter().gather(),
    })
}

fn given(saved: &SavedChange) -> Option<GivenChange> {
    use Action::*;
    let is_named = |action: &Action| match action.verbs() {
        [] => saved.actions == ["no-op"],
        verbs => verbs.iter().map(|verb| verb.as_str()).eq(&saved.actions),
    };
    let action = [NoOp, Create, Update, DeleteThenCreate, CreateThenDelete]
        .into_iter()
        .find(is_named)
        .filter(|_| saved.deposed.is_none())?;
    let [after, unknown, sensitive, paths] =
        [&saved.after, &saved.after_unknown, &saved.after_sensitive, &saved.replace_paths]
            .map(|text| json::from_plain(text).ok());
    let step = |step: &Value| {
        step.as_str().map_or_else(|| PathStep::Index(step.clone()), |name| PathStep::Attr(name.into()))
    };
    Some(GivenChange {
        address: saved.address.clone(),
        action,
        importing: saved.importing,
        reason: saved.reason.as_deref().and_then(Reason::from_name),
        after: after.map(|after| overlay(Some(&after), unknown.as_ref(), sensitive.as_ref())),
        replace_paths: paths
            .iter()
            .flat_map(Value::children)
            .map(|path| path.children().map(step).collect())
            .collect(),
    })
}

/// Joins a JSON plan's three views of a value. `true` in a mask stands for the whole part.
fn overlay(known: Option<&Value>, unknown: Option<&Value>, sensitive: Option<&Value>) -> Value {
    let is_set = |mask: Option<&Value>| mask.and_then(Value::as_bool) == Some(true);
    let at = |step: PathStep| {
        let [known, unknown, sensitive] =
            [known, unknown, sensitive].map(|value| value.and_then(|value| value.step(&step)));
        overlay(known, unknown, sensitive)
    };
    let value = match known {
        _ if is_set(unknown) => Value::unknown(Type::Any),
        Some(object) if object.fields().is_some() => {
            let names = [known, unknown]
                .into_iter()
                .flatten()
                .filter_map(Value::fields)
                .flat_map(|fields| fields.keys());
            Value::object(names.map(|name| (name.clone(), at(PathStep::Attr(name.clone())))).collect())
        }
        Some(list) if list.items().is_some() => {
            Value::tuple((0..).zip(list.children()).map(|(index, _)| at(PathStep::Index(Value::int(index)))))
        }
        other => other.cloned().unwrap_or_else(|| Value::null(Type::Any)),
    };
    value.with_marks(Marks { sensitive: is_set(sensitive), ephemeral: false })
}
