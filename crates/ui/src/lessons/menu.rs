//! The list of lessons, and the teacher's way in.

use yew::prelude::*;

use super::author::{CourseDialog, LessonForm};
use super::{open_lesson, progress, read_course};
use crate::app::ModelProps;
use crate::model::Study;
use crate::session::use_session;
use crate::sharing::{shown, use_attempt};
use crate::widgets::{Icon, Menu, icon, menu_item};

#[derive(Clone, Copy, PartialEq)]
enum Desk {
    Form,
    Course,
}

#[component]
pub fn LessonMenu(ModelProps { model }: &ModelProps) -> Html {
    let desk = use_state(|| None);
    let show = |wanted: Option<Desk>| {
        let desk = desk.setter();
        Callback::from(move |()| desk.set(wanted))
    };
    html! {
        <>
            <Menu label="Lessons">
                if let Some(study) = model.work.study.as_ref().filter(|study| study.source.is_some()) {
                    <Lessons study={study.clone()} />
                }
                <BuiltIn />
                <h2 class="menu-heading">{"For teachers"}</h2>
                {menu_item("Make this a lesson…", "Adds the current scenario to a course of your own.", show(Some(Desk::Form)).reform(drop))}
                {menu_item("My course…", "Edit it, and hand it out as a file or a link.", show(Some(Desk::Course)).reform(drop))}
            </Menu>
            if *desk == Some(Desk::Form) {
                <LessonForm scenario={model.work.scenario().clone()} view={model.view} onclose={show(None)} />
            }
            if *desk == Some(Desk::Course) {
                <CourseDialog onclose={show(None)} />
            }
        </>
    }
}

/// It is drawn only once the menu is open, so a first visit loads no lesson.
#[component]
fn BuiltIn() -> Html {
    let session = use_session();
    let course = use_attempt(async move { read_course(&session, None, None).await });
    shown(&course, |study| html! { <Lessons study={study.clone()} /> })
}

#[derive(PartialEq, Properties)]
struct Props {
    study: Study,
}

#[component]
fn Lessons(Props { study }: &Props) -> Html {
    let session = use_session();
    let done = progress::of(&study.course);
    let count = done.iter().filter(|done| **done).count();
    let item = |study: Study| {
        let (is_done, number, title) = (done[study.index], study.index + 1, study.lesson().title.clone());
        html! {
            <button class="menu-item lesson-item" onclick={session.task(move |session| open_lesson(session, study.clone()))}>
                <span>{number}</span>
                <b>{title}</b>
                if is_done {
                    <span class="check-mark" role="img" aria-label="done">{icon(Icon::Check)}</span>
                }
            </button>
        }
    };
    let course = study.course.clone();
    html! {
        <>
            <h2 class="menu-heading">
                {&study.course.title}
                <span>{format!("{count} of {} done", done.len())}</span>
                if count > 0 {
                    <button class="place" onclick={move |_| progress::forget(&course)}>{"Reset"}</button>
                }
            </h2>
            {for (0..done.len()).filter_map(|index| study.at(index)).map(item)}
        </>
    }
}
