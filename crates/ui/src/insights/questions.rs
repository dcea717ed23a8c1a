//! What planwalk cannot know, put to the user.

use planwalk_view::{Answer, Question};
use yew::prelude::*;

use crate::session::Session;
use crate::widgets::{Field, Icon, button, notice, place};

/// The next ones come up as these are answered.
const AT_A_TIME: usize = 6;

pub fn questions(session: &Session, questions: &[Question]) -> Html {
    questions.iter().take(AT_A_TIME).map(|asked| question(session, asked)).collect()
}

fn question(session: &Session, question: &Question) -> Html {
    let (body, actions) = match question {
        Question::UpdateOrReplace { resource_type, attribute, location } => {
            let answer = |replaces| {
                let answer =
                    Answer { resource_type: resource_type.clone(), attribute: attribute.clone(), replaces };
                session.edit(move |scenario, _| scenario.answers.push(answer.clone()))
            };
            let body = html! {
                <>
                    {"Does changing "}<code>{attribute}</code>{" of "}<code>{resource_type}</code>
                    {" force replacement? planwalk cannot know, and shows an update until you say. "}{place(session, location.as_ref())}
                </>
            };
            (
                body,
                html! { <>{button("It updates in place", answer(false))}{button("It forces replacement", answer(true))}</> },
            )
        }
        Question::DataValue { address, location } => {
            let key = address.clone();
            let supply =
                session.edit(move |scenario, json| _ = scenario.data_values.insert(key.clone(), json));
            let body = html! { <><code>{address}</code>{" cannot be read here. Give its result if the plan depends on it. "}{place(session, location.as_ref())}</> };
            let field =
                Field { label: "Result, as JSON", placeholder: r#"{"id": "abc"}"#, ..Field::default() };
            (body, html! { <div key={address.as_str()} class="wide">{field.committed(supply)}</div> })
        }
    };
    notice("tone-update", Icon::Question, body, actions)
}
