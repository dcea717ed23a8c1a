//! The editor for what only the remote API knows.

use planwalk_view::ApiRule;
use yew::prelude::*;

use super::options::removable;
use crate::session::{Session, use_session};
use crate::widgets::{Field, button, switch};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub rules: Vec<ApiRule>,
}

#[component]
pub fn ApiRules(Props { rules }: &Props) -> Html {
    let session = use_session();
    let add = |label, rule: ApiRule| {
        button(label, session.edit(move |scenario, _| scenario.api.rules.push(rule.clone())))
    };
    let blank = String::new;
    html! {
        <>
            <p class="muted">{"An object is in use while another holds its id. Add what else the API would refuse."}</p>
            {for rules.iter().enumerate().map(|(index, rule)| editor(&session, index, rule))}
            <div class="actions">
                {add("+ Unique value", ApiRule::Unique { resource: blank(), attribute: blank() })}
                {add("+ Use by value", ApiRule::Uses { holder: blank(), holder_attribute: blank(), resource: blank(), attribute: blank() })}
                {add("+ Provider detaches", ApiRule::Detaches { resource: blank(), holder: blank(), unless_last: false })}
            </div>
        </>
    }
}

/// A rule's sentence, and its texts by label.
fn parts(rule: &mut ApiRule) -> (&'static str, Vec<(&'static str, &mut String)>) {
    match rule {
        ApiRule::Unique { resource, attribute } => (
            "No two objects may share this value.",
            vec![("Type or block", resource), ("Attribute", attribute)],
        ),
        ApiRule::Uses { holder, holder_attribute, resource, attribute } => (
            "An object cannot go while a holder lists its value.",
            vec![
                ("Type or block", resource),
                ("Attribute", attribute),
                ("Holder", holder),
                ("Holder's attribute", holder_attribute),
            ],
        ),
        ApiRule::Detaches { resource, holder, .. } => (
            "The provider detaches an object before deleting it.",
            vec![("Type or block", resource), ("Holder", holder)],
        ),
    }
}

fn editor(session: &Session, index: usize, rule: &ApiRule) -> Html {
    let mut copy = rule.clone();
    let (sentence, texts) = parts(&mut copy);
    let fields = texts.into_iter().enumerate().map(|(place, (label, value))| {
        let set = session.edit(move |scenario, text: String| {
            if let Some(rule) = scenario.api.rules.get_mut(index)
                && let Some((_, value)) = parts(rule).1.get_mut(place)
            {
                text.trim().clone_into(value);
            }
        });
        Field { label, value, ..Field::default() }.committed(set)
    });
    let set_unless_last = session.edit(move |scenario, on| {
        if let Some(ApiRule::Detaches { unless_last, .. }) = scenario.api.rules.get_mut(index) {
            *unless_last = on;
        }
    });
    let remove = session.edit(move |scenario, _| {
        if index < scenario.api.rules.len() {
            scenario.api.rules.remove(index);
        }
    });
    let body = html! {
        <div class="rule">
            <b>{sentence}</b>
            {fields.collect::<Html>()}
            if let ApiRule::Detaches { unless_last, .. } = rule {
                {switch("Unless it is the holder's last", *unless_last, set_unless_last)}
            }
        </div>
    };
    removable(body, remove)
}
