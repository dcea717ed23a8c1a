//! The teacher's own course: Markdown in the browser's storage, which grows by one scenario at a time.

use planwalk_lesson::Outline;
use planwalk_share::Link;
use planwalk_view::{Scenario, ViewKind};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{open_lesson, read_course};
use crate::draft::storage;
use crate::extras::Attempt;
use crate::model::{Msg, Study, Work};
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::sharing::{LinkField, failure};
use crate::widgets::{Dialog, button, choice, value_of};

const KEY: &str = "planwalk.course";
const NEW_COURSE: &str = "# My course\n";

/// What the learner is asked, and the lesson's `ask` block for it.
const QUESTIONS: [(&str, &str); 4] = [
    ("Put the steps in order.", "order"),
    ("How many objects will be replaced?", "count replace"),
    ("How many objects will be destroyed?", "count delete"),
    ("No question", ""),
];

fn own_course() -> String {
    storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_else(|| NEW_COURSE.to_owned())
}

fn keep(course: &str) -> Attempt<()> {
    let kept = storage().and_then(|storage| storage.set_item(KEY, course).ok());
    kept.ok_or_else(|| "This browser cannot store your course.".to_owned())
}

fn area(label: &'static str, value: &str, rows: &'static str, change: Callback<String>) -> Html {
    let oninput = change.reform(|event: InputEvent| value_of(&event));
    html! { <label class="area"><span>{label}</span><textarea {rows} value={value.to_owned()} {oninput} /></label> }
}

#[derive(PartialEq, Properties)]
pub struct FormProps {
    pub scenario: Shared<Scenario>,
    pub view: ViewKind,
    pub onclose: Callback<()>,
}

#[component]
pub fn LessonForm(FormProps { scenario, view, onclose }: &FormProps) -> Html {
    let session = use_session();
    let outline = use_state(|| Outline { goals: "no hazard".to_owned(), view: *view, ..Outline::default() });
    let (asked, refusal) = (use_state(|| 0), use_state(|| None::<String>));
    let field = |label, rows, part: fn(&mut Outline) -> &mut String| {
        let handle = outline.clone();
        let change = Callback::from(move |text| {
            let mut next = Outline::clone(&handle);
            *part(&mut next) = text;
            handle.set(next);
        });
        area(label, part(&mut Outline::clone(&outline)), rows, change)
    };

    let (question, ask) = QUESTIONS[*asked];
    let filled = Outline { question: question.to_owned(), ask: ask.to_owned(), ..Outline::clone(&outline) };
    let (scenario, refuse, close, choose) =
        (scenario.clone(), refusal.setter(), onclose.clone(), asked.setter());
    let onclick = move |_| {
        let (adding, refuse, close) =
            (add(session.clone(), filled.clone(), scenario.clone()), refuse.clone(), close.clone());
        spawn_local(
            async move { adding.await.map_or_else(|why| refuse.set(Some(why)), |()| close.emit(())) },
        );
    };
    html! {
        <Dialog title="Make this a lesson" {onclose}>
            <p class="muted">{"Learners start on the current files, state and options. Sensitive values are left out."}</p>
            {field("Title", "1", |outline| &mut outline.title)}
            {field("Introduction, in Markdown", "3", |outline| &mut outline.introduction)}
            <div class="area">
                <span>{"Question"}</span>
                {choice("Question", &QUESTIONS.map(|(label, _)| label), *asked, Callback::from(move |index| choose.set(index)))}
            </div>
            {field("Task", "2", |outline| &mut outline.task)}
            {field("Goals, one to a line", "2", |outline| &mut outline.goals)}
            <p class="muted">{"Such as: no hazard · no delete · exactly 1 replace · update a.b before delete c.d · state has a.b"}</p>
            {field("Hint", "2", |outline| &mut outline.hint)}
            {refusal.as_deref().map(failure)}
            <div class="actions">
                <button class="button is-primary" disabled={outline.title.trim().is_empty()} {onclick}>{"Add to my course"}</button>
                <span class="muted">{"It then opens. Solve it, and keep that as its solution."}</span>
            </div>
        </Dialog>
    }
}

async fn add(session: Session, outline: Outline, scenario: Shared<Scenario>) -> Attempt<()> {
    let redacted = session.host.redact(&scenario).await?;
    let lesson: String =
        session.host.extra("write_lesson", &Outline { start: redacted.scenario, ..outline }).await?;
    let course = format!("{}\n{lesson}", own_course());
    let study = read_course(&session, Some(course.clone()), None).await?;
    keep(&course)?;
    open_lesson(session.clone(), Study { index: study.course.lessons.len() - 1, ..study }).await?;
    redacted.difference.into_iter().for_each(|difference| session.send(Msg::Tell(difference)));
    Ok(())
}

/// For a lesson of the teacher's own that has no solution yet, once its goal is met.
pub fn keep_solution_button(session: &Session, work: &Shared<Work>, study: &Study) -> Html {
    let lesson = study.lesson();
    if !lesson.solution.is_empty() || lesson.goals.is_empty() || *study.source != Some(own_course()) {
        return Html::default();
    }
    let (work, study) = (work.clone(), study.clone());
    button(
        "Keep as the solution",
        session.task(move |session| keep_solution(session, work.clone(), study.clone())),
    )
}

async fn keep_solution(session: Session, work: Shared<Work>, study: Study) -> Attempt<()> {
    let first = (study.lesson().runs.len() - 1).min(work.current);
    let mut runs = Vec::new();
    for run in &work.runs[first..=work.current] {
        runs.push(session.host.redact(run).await?.scenario);
    }
    let course: String = session.host.extra("add_solution", &(own_course(), study.index, runs)).await?;
    keep(&course)?;
    let study = Some(Study { index: study.index, ..read_course(&session, Some(course), None).await? });
    session
        .send(Msg::Change("The solution is in your course.".to_owned(), Box::new(|work| work.study = study)));
    Ok(())
}

#[derive(PartialEq, Properties)]
pub struct CourseProps {
    pub onclose: Callback<()>,
}

#[derive(Clone, Copy)]
enum Use {
    Try,
    Download,
    Link,
}

#[component]
pub fn CourseDialog(CourseProps { onclose }: &CourseProps) -> Html {
    let session = use_session();
    let text = use_state(own_course);
    let outcome = use_state(|| Attempt::<Option<Shared<Link>>>::Ok(None));
    let (set_text, set_outcome) = (text.setter(), outcome.setter());
    let edit = Callback::from(move |typed: String| {
        set_outcome.set(keep(&typed).map(|()| None));
        set_text.set(typed);
    });
    let action = |label, wanted: Use| {
        let (session, text, outcome, close) =
            (session.clone(), text.clone(), outcome.setter(), onclose.clone());
        let onclick = Callback::from(move |_| {
            let (using, outcome) =
                (put_to_use(session.clone(), String::clone(&text), wanted, close.clone()), outcome.clone());
            spawn_local(async move { outcome.set(using.await) });
        });
        button(label, onclick)
    };
    html! {
        <Dialog title="My course" {onclose}>
            <p class="muted">{"It is kept in this browser. A file or a link holds exactly this text. Learners open the file with Open, or drop it on the page."}</p>
            {area("The course, in Markdown", &text, "16", edit)}
            <div class="actions">{action("Try it", Use::Try)}{action("Download", Use::Download)}{action("Make a link", Use::Link)}</div>
            {match &*outcome {
                Ok(link) => link.clone().map(|link| html! { <LinkField {link} /> }).unwrap_or_default(),
                Err(why) => failure(why),
            }}
        </Dialog>
    }
}

/// A course is read first, so that none with a mistake is handed out.
async fn put_to_use(
    session: Session,
    text: String,
    wanted: Use,
    close: Callback<()>,
) -> Attempt<Option<Shared<Link>>> {
    let study = read_course(&session, Some(text.clone()), None).await?;
    match wanted {
        Use::Try => close.emit(open_lesson(session, study).await?),
        Use::Download => session.host.handover().download("course.md", text.as_bytes()),
        Use::Link => return Ok(Some(Shared::new(Link { course: Some(text), ..Link::default() }))),
    }
    Ok(None)
}
