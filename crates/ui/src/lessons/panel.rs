//! The lesson beside the playground: its text, its goal as a live checklist, hints and the way on.

use planwalk_lesson::Check;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::predict::verdict;
use super::text::text;
use super::{author, open_lesson, progress, show_solution};
use crate::app::ModelProps;
use crate::model::{Model, Study};
use crate::session::{Session, use_session};
use crate::start::open_usual;
use crate::widgets::{Icon, button, icon, icon_button, notice, prose};

/// Draw it only while the work belongs to a lesson.
#[component]
pub fn LessonPanel(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let study = model.work.study.clone().expect("the work belongs to a lesson");
    let lesson = study.lesson();
    let (hints, has_met) = (use_state(|| 0), use_state_eq(|| false));
    let (heading, outcome) = (use_node_ref(), use_node_ref());

    // While the engine works on an edit, the last verdict stands. That of another lesson does not.
    let judged = (model.planned.scenario.clone(), !model.is_newly_loaded && !model.planned.failed());
    let checks = use_memo((judged, study.clone()), |((scenario, is_fresh), study)| {
        let picture = model.planned.playable().filter(|_| *is_fresh);
        scenario
            .as_ref()
            .map(|scenario| study.lesson().checks(scenario, picture.map(|it| &**it)))
            .unwrap_or_default()
    });
    let is_met = !model.is_planning() && !model.is_veiled() && checks.iter().all(|check| check.met);
    let meet = has_met.setter();
    use_effect_with((is_met, study.clone()), move |(is_met, study)| {
        if *is_met && !study.is_solution {
            progress::mark_done(&study.course, study.lesson());
            meet.set(true);
        }
    });

    let (reset_hints, reset_met, title, is_page) =
        (hints.setter(), has_met.setter(), heading.clone(), !session.config.embedded);
    use_effect_with((study.course.clone(), study.index), move |_| {
        reset_hints.set(0);
        reset_met.set(false);
        _ = title.cast::<HtmlElement>().filter(|_| is_page).map(|title| title.focus());
    });
    // The question's buttons are gone, so the focus goes to what they led to.
    let (answered, shown) = (model.verdict.clone(), outcome.clone());
    use_effect_with(answered, move |answered| {
        _ = shown.cast::<HtmlElement>().filter(|_| answered.is_some()).map(|shown| shown.focus());
    });

    let visit = |index: usize, picture, label| {
        let Some(other) = study.at(index).filter(|_| is_page || study.source.is_some()) else {
            return Html::default();
        };
        icon_button(picture, label, session.task(move |session| open_lesson(session, other.clone())))
    };
    let reveal = lesson.prediction.as_ref().map(|prediction| text(&prediction.reveal)).unwrap_or_default();
    html! {
        <aside class="lesson panel" aria-label="Lesson">
            <div class="toolbar">
                <span class="muted">{format!("Lesson {} of {}", study.index + 1, study.course.lessons.len())}</span>
                {visit(study.index.wrapping_sub(1), Icon::Previous, "Lesson before")}
                {visit(study.index + 1, Icon::Next, "Lesson after")}
                if is_page {
                    {icon_button(Icon::Close, "Leave the lesson", session.task(async |session| open_usual(&session, true).await))}
                }
            </div>
            <div class="lesson-body" tabindex="0">
                <h2 ref={heading} tabindex="-1">{&lesson.title}</h2>
                <div class="lesson-text lesson-opening">{text(&lesson.introduction)}</div>
                <div class="lesson-verdict" ref={outcome} tabindex="-1">
                    {model.verdict.as_ref().filter(|_| !model.is_veiled() && !study.is_solution).map(|it| verdict(it, reveal))}
                </div>
                if !model.is_veiled() {
                    {goal(&session, &study, &checks, &hints)}
                }
            </div>
            <div class="lesson-end" aria-live="polite">
                if !model.is_veiled() && (*has_met || study.is_solution) {
                    {ending(&session, model, &study, is_met)}
                }
            </div>
        </aside>
    }
}

fn goal(session: &Session, study: &Study, checks: &[Check], hints: &UseStateHandle<usize>) -> Html {
    let lesson = study.lesson();
    if lesson.goals.is_empty() {
        return Html::default();
    }
    let check = |Check { text, met }: &Check| {
        html! {
            <li class={met.then_some("is-met")}>
                <span class="check-mark" role="img" aria-label={if *met { "Met:" } else { "Not met:" }}>{met.then(|| icon(Icon::Check))}</span>
                <span>{prose(text)}</span>
            </li>
        }
    };
    let (more, shown, solved) = (hints.setter(), **hints, study.clone());
    let hint = |words: &Vec<_>| {
        notice(
            "tone-read",
            Icon::Question,
            html! { <div class="lesson-text">{text(words)}</div> },
            Html::default(),
        )
    };
    html! {
        <div class="goal">
            <h3>{"Goal"}</h3>
            <div class="lesson-text">{text(&lesson.task)}</div>
            <ul class="checks" aria-label="Goal">{for checks.iter().map(check)}</ul>
            if study.is_solution {
                <h3>{"Solution"}</h3>
                <div class="lesson-text explanation">{text(&lesson.explanation)}</div>
            } else {
                <div class="hints" aria-live="polite">{for lesson.hints.iter().take(shown).map(hint)}</div>
                <div class="actions">
                    if !lesson.hints.is_empty() {
                        <button class="button" disabled={shown >= lesson.hints.len()} onclick={move |_| more.set(shown + 1)}>{"Hint"}</button>
                    }
                    if !lesson.solution.is_empty() {
                        {button("Show the solution", session.task(move |session| show_solution(session, solved.clone())))}
                    }
                </div>
            }
        </div>
    }
}

fn ending(session: &Session, model: &Model, study: &Study, is_met: bool) -> Html {
    let is_alone = session.config.embedded && study.source.is_none();
    let next = study.at(study.index + 1).filter(|_| !is_alone);
    let again = study.at(study.index).filter(|_| study.is_solution);
    let open = |other: Study| session.task(move |session| open_lesson(session, other.clone()));
    let words = match (study.is_solution, progress::of(&study.course).contains(&false)) {
        (true, _) => "This is one solution.",
        (_, false) if study.course.lessons.len() > 1 => "Lesson done, and with it the whole course.",
        _ => "Lesson done.",
    };
    let actions = html! {
        <>
            {next.map(|next| html! { <button class="button is-primary" onclick={open(next)}>{"Next lesson"}</button> })}
            {again.map(|again| button("Start again", open(again)))}
            if is_met {
                {author::keep_solution_button(session, &model.work, study)}
            }
        </>
    };
    let (tone, picture) =
        if study.is_solution { ("tone-read", Icon::Info) } else { ("tone-create", Icon::Check) };
    notice(tone, picture, html! { <b>{words}</b> }, actions)
}
