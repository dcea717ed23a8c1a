//! The question that covers the plan until it is answered.

use planwalk_lesson::Quiz;
use yew::prelude::*;

use super::text::text;
use crate::app::ModelProps;
use crate::model::{Msg, Verdict};
use crate::session::use_session;
use crate::widgets::{Icon, button, flag, notice, prose};

#[component]
pub fn Predict(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let picked = use_state(Vec::<usize>::new);
    let reset = picked.setter();
    use_effect_with(model.planned.scenario.clone(), move |_| reset.set(Vec::new()));

    let prediction = model.work.study.as_ref().and_then(|study| study.lesson().prediction.as_ref());
    let Quiz { options, is_sorting, .. } = model.quiz().filter(|_| !model.is_planning()).unwrap_or_default();
    let option = |(index, label): (usize, &String)| {
        let place = picked.iter().position(|other| *other == index);
        let mut next = if is_sorting { Vec::clone(&picked) } else { Vec::new() };
        next.retain(|other| *other != index);
        next.extend(place.is_none().then_some(index));
        let pick = picked.setter();
        html! {
            <button class="option" aria-pressed={flag(place.is_some())} onclick={move |_| pick.set(next.clone())}>
                <span class="option-mark">{place.filter(|_| is_sorting).map(|place| place + 1)}</span>
                <span>{prose(label)}</span>
            </button>
        }
    };
    let is_complete = !picked.is_empty() && (!is_sorting || picked.len() == options.len());
    let answer = Vec::clone(&picked);
    html! {
        <main class="predict panel" aria-label="Predict">
            <div class="predict-card">
                <h2>{"Predict"}</h2>
                <div class="question lesson-text">
                    if let Some(prediction) = prediction {
                        {text(&prediction.question)}
                    } else {
                        <p>{"What will Terraform do, and in which order?"}</p>
                    }
                </div>
                if is_sorting {
                    <p class="muted">{"Choose them from first to last. Steps that may run at once are right in either order."}</p>
                }
                <div class={classes!("answers", options.iter().all(|label| label.len() < 4).then_some("is-short"))} role="group" aria-label="Answers">
                    {for options.iter().enumerate().map(option)}
                </div>
                <div class="actions">
                    if !options.is_empty() {
                        <button class="button is-primary" disabled={!is_complete} onclick={session.click(move || Msg::Unveil(Some(answer.clone())))}>
                            {"Check"}
                        </button>
                    }
                    {button("Just show me", session.click(|| Msg::Unveil(None)))}
                </div>
            </div>
        </main>
    }
}

pub fn verdict(Verdict { quiz, answer }: &Verdict, reveal: Html) -> Html {
    let (tone, picture, word) = match answer {
        Some(answer) if quiz.accepts(answer) => ("tone-create", Icon::Check, "Right."),
        Some(_) => ("tone-update", Icon::Warning, "Not quite. It is:"),
        None => ("tone-read", Icon::Info, "The answer is:"),
    };
    let labels = quiz.right.iter().map(|&index| &quiz.options[index]);
    let body = html! {
        <div class="lesson-text">
            if quiz.is_sorting {
                <p><b>{word}</b></p>
                if tone != "tone-create" {
                    <ol>{for labels.map(|label| html! { <li>{prose(label)}</li> })}</ol>
                }
            } else {
                <p><b>{word}</b>{" "}{for labels}</p>
            }
            {reveal}
        </div>
    };
    notice(tone, picture, body, Html::default())
}
