//! Variables, run options and the settings of the simulation.

use planwalk_view::{BehavesLike, Outcome, RunMode, Scenario, VariableFile};
use yew::prelude::*;

use super::api_rules::ApiRules;
use crate::model::Msg;
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::transport::reshuffle;
use crate::widgets::{Field, Icon, choice, icon, icon_button, prose, split_list, switch};

const MODES: [(RunMode, &str); 3] =
    [(RunMode::Normal, "Normal"), (RunMode::Destroy, "Destroy"), (RunMode::RefreshOnly, "Refresh only")];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scenario: Shared<Scenario>,
    pub outcome: Shared<Outcome>,
}

#[component]
pub fn Options(Props { scenario, outcome }: &Props) -> Html {
    let session = use_session();
    let behaviour = scenario.behaviour;
    html! {
        <div class="pane options">
            <fieldset disabled={session.config.read_only}>
                {group("Variables", variables(&session, scenario, outcome))}
                {group("Run", run(&session, scenario))}
                {group("Schedule", schedule(&session, scenario))}
                {group("Rules of the remote API", html! { <ApiRules rules={scenario.api.rules.clone()} /> })}
                {group("What if", html! {
                    <>
                        {switch("CBD does not spread", behaviour.cbd_does_not_spread, session.edit(|scenario, on| scenario.behaviour.cbd_does_not_spread = on))}
                        {switch("Updates go before lone deletes", behaviour.updates_before_lone_deletes, session.edit(|scenario, on| scenario.behaviour.updates_before_lone_deletes = on))}
                    </>
                })}
                if !scenario.answers.is_empty() || !scenario.data_values.is_empty() {
                    {group("Your answers", answers(&session, scenario))}
                }
            </fieldset>
        </div>
    }
}

fn group(title: &'static str, body: Html) -> Html {
    html! { <section><h2>{title}</h2>{body}</section> }
}

fn variables(session: &Session, scenario: &Scenario, outcome: &Outcome) -> Html {
    let declared = &outcome.variables;
    let field = |name: &str, placeholder: &str, secret: bool| {
        let key = name.to_owned();
        let set = session.edit(move |scenario, value: String| {
            _ = if value.is_empty() {
                scenario.variables.remove(&key)
            } else {
                scenario.variables.insert(key.clone(), value)
            };
        });
        let value = scenario.variables.get(name).map_or("", String::as_str);
        html! { <div key={name}>{Field { label: name, value, placeholder, secret }.live(set)}</div> }
    };
    let fields = declared.iter().map(|variable| {
        let placeholder = match &variable.set_in {
            Some(path) => format!("set in {path}"),
            None if variable.required => "required".to_owned(),
            None => variable.default.clone().unwrap_or_else(|| "default".to_owned()),
        };
        field(&variable.name, &placeholder, variable.sensitive)
    });
    // Nothing says that these are not sensitive.
    let undeclared =
        scenario.variables.keys().filter(|name| declared.iter().all(|variable| variable.name != **name));
    let files = outcome.variable_files.iter().map(|VariableFile { path, is_automatic }| {
        if *is_automatic && !scenario.variable_files.contains(path) {
            return html! { <p class="muted"><code>{path}</code>{" is always read."}</p> };
        }
        let file = path.clone();
        let toggle = session.edit(move |scenario, on: bool| {
            scenario.variable_files.retain(|other| *other != file);
            scenario.variable_files.extend(on.then(|| file.clone()));
        });
        switch(&format!("-var-file={path}"), scenario.variable_files.contains(path), toggle)
    });
    html! {
        <>
            if declared.is_empty() {
                <p class="muted">{"The configuration declares no variables."}</p>
            }
            {fields.chain(undeclared.map(|name| field(name, "", true))).collect::<Html>()}
            {files.collect::<Html>()}
        </>
    }
}

fn run(session: &Session, scenario: &Scenario) -> Html {
    let run = &scenario.run;
    let mode = MODES.iter().position(|(mode, _)| *mode == run.mode).unwrap_or(0);
    let addresses = |label, list: &[String], change| {
        Field { label, value: &list.join(", "), placeholder: "addresses, between commas", secret: false }
            .committed(change)
    };
    html! {
        <>
            <label class="field">
                <span>{"Mode"}</span>
                {choice("Mode", &MODES.map(|(_, name)| name), mode, session.edit(|scenario, index: usize| scenario.run.mode = MODES[index].0))}
            </label>
            {addresses("-target", &run.targets, session.edit(|scenario, list: String| scenario.run.targets = split_list(&list)))}
            {addresses("-replace", &run.replace, session.edit(|scenario, list: String| scenario.run.replace = split_list(&list)))}
            if scenario.behaviour.like == BehavesLike::Hcp {
                {switch("allow-empty-apply", run.allow_empty_apply, session.edit(|scenario, on| scenario.run.allow_empty_apply = on))}
            }
            if !scenario.saved_changes.is_empty() {
                {removable(prose("The provider's own actions come from the saved plan."), session.edit(|scenario, _| scenario.saved_changes.clear()))}
            }
        </>
    }
}

fn schedule(session: &Session, scenario: &Scenario) -> Html {
    let parallelism = session.on(|text: String| match text.trim().parse() {
        Ok(steps @ 1..) => Msg::Edit(Box::new(move |scenario| scenario.schedule.parallelism = steps)),
        _ => Msg::Tell("Parallelism is a whole number from 1 up.".into()),
    });
    html! {
        <>
            {Field { label: "Parallelism", value: &scenario.schedule.parallelism.to_string(), ..Field::default() }.committed(parallelism)}
            <div class="actions">
                <button class="button" onclick={reshuffle(session)}>{icon(Icon::Shuffle)}{"Reshuffle"}</button>
                <span class="muted">{"Another schedule that the same order allows."}</span>
            </div>
        </>
    }
}

fn answers(session: &Session, scenario: &Scenario) -> Html {
    let answers = scenario.answers.iter().map(|answer| {
        let effect = if answer.replaces { "forces replacement" } else { "updates in place" };
        let given = answer.clone();
        let forget = session.edit(move |scenario, _| scenario.answers.retain(|other| *other != given));
        removable(prose(&format!("{}.{} {effect}.", answer.resource_type, answer.attribute)), forget)
    });
    let values = scenario.data_values.iter().map(|(address, value)| {
        let (set, unset) = (address.clone(), address.clone());
        let change = session.edit(move |scenario, json| _ = scenario.data_values.insert(set.clone(), json));
        let forget = session.edit(move |scenario, _| _ = scenario.data_values.remove(&unset));
        removable(Field { label: address, value, ..Field::default() }.committed(change), forget)
    });
    answers.chain(values).collect()
}

pub fn removable(body: Html, remove: Callback<MouseEvent>) -> Html {
    html! { <div class="removable"><div>{body}</div>{icon_button(Icon::Trash, "Remove", remove)}</div> }
}
