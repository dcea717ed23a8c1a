//! Lessons in the page. `planwalk-lesson` reads and judges them.

mod author;
mod menu;
mod panel;
mod predict;
mod progress;
mod text;

pub use menu::LessonMenu;
pub use panel::LessonPanel;
use planwalk_lesson::Course;
pub use predict::Predict;

use crate::extras::Attempt;
use crate::model::{Arrival, Keeping, Msg, Study, Work};
use crate::session::Session;
use crate::shared::Shared;
use crate::start::applied_in_turn;

async fn read_course(session: &Session, source: Option<String>, fragment: Option<String>) -> Attempt<Study> {
    let course: Course = session.host.extra("read_course", &source).await?;
    Ok(Study {
        course: Shared::new(course),
        source: Shared::new(source),
        fragment,
        index: 0,
        is_solution: false,
    })
}

/// Opens the named lesson, or else the first that is not done. With no `source`, the course is the built-in one.
pub async fn open_course(
    session: &Session,
    source: Option<String>,
    name: Option<String>,
    fragment: Option<String>,
) -> Attempt<()> {
    let study = read_course(session, source, fragment).await?;
    let index = match name {
        Some(name) => {
            let index = study.course.lessons.iter().position(|lesson| lesson.name == name);
            index.ok_or_else(|| format!("There is no lesson called \"{name}\"."))?
        }
        None => progress::of(&study.course).iter().position(|done| !done).unwrap_or(0),
    };
    open_lesson(session.clone(), Study { index, ..study }).await
}

async fn open_lesson(session: Session, study: Study) -> Attempt<()> {
    let (lesson, config) = (study.lesson(), &session.config);
    let runs = applied_in_turn(&session, lesson.runs.clone()).await?;
    let fragment = if study.source.is_none() {
        Some(format!("#lesson={}", lesson.name))
    } else {
        study.fragment.clone()
    };
    let view = config.view.or(Some(lesson.view));
    let work = Work {
        current: runs.len() - 1,
        runs,
        keeping: Keeping::Never,
        fragment,
        study: Some(study),
        ..Work::default()
    };
    session.send(Msg::Load {
        work,
        view,
        arrival: Arrival { position: Some(config.step.unwrap_or(0)), play: config.autoplay },
    });
    // An embed that asks for a step or to play has no use for a question that hides it.
    if config.autoplay || config.step.is_some() {
        session.send(Msg::SkipPrediction);
    }
    Ok(())
}

/// The learner's own attempt is an undo away.
async fn show_solution(session: Session, study: Study) -> Attempt<()> {
    let runs = applied_in_turn(&session, study.lesson().solved_runs()).await?;
    let study = Some(Study { is_solution: true, ..study });
    let change = move |work: &mut Work| {
        (work.current, work.study) = (0, study);
        work.continue_with(runs);
    };
    session.send(Msg::Change("This is the lesson's solution.".to_owned(), Box::new(change)));
    Ok(())
}

/// To the solution, or from there to the next lesson.
pub fn go_on(session: &Session, study: &Study) {
    if !study.is_solution && !study.lesson().solution.is_empty() {
        session.spawn(show_solution(session.clone(), study.clone()));
    } else if let Some(next) = study.at(study.index + 1) {
        session.spawn(open_lesson(session.clone(), next));
    }
}
