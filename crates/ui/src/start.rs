//! What a playground opens on, and how links and handed-out files get in.

use gloo_events::EventListener;
use js_sys::Array;
use planwalk_share::Link;
use planwalk_view::{Query, Response, Scenario};
use serde::Deserialize;
use yew::prelude::*;

use crate::draft::Slot;
use crate::extras::Attempt;
use crate::model::{Arrival, Keeping, Msg, Work};
use crate::session::Session;
use crate::shared::Shared;
use crate::{draft, lessons};

/// A stranger's input. It never goes into the draft unless the user asks.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Opening {
    /// An address, or its fragment.
    Link(String),
    /// The text of a scenario file or a course.
    File(String),
    /// Runs from no state, of which all but the last are applied.
    Runs(Vec<Scenario>),
}

pub fn start(session: &Session) {
    let own = session.clone();
    session.spawn(async move {
        let opened = match own.config.opening.clone() {
            Some(opening) => Some(open(&own, opening).await),
            None => None,
        };
        let is_open = matches!(opened, Some(Ok(())));
        // An embed shows what it was asked to, or why it cannot.
        if !own.config.embedded || opened.is_none() {
            open_usual(&own, !is_open).await?;
        }
        opened.unwrap_or(Ok(()))
    });
}

/// Lists the examples. With `loads`, it opens the host's scenario or example, else the draft, else the first example.
pub async fn open_usual(session: &Session, loads: bool) -> Attempt<()> {
    let config = &session.config;
    let arrival = Arrival { position: Some(config.step.unwrap_or(0)), play: config.autoplay };
    let given = config.scenario.clone().map(|scenario| Work::new(scenario, Keeping::IfAsked));
    let work = given
        .or_else(|| (config.keep_draft && config.example.is_none()).then(|| draft::load(Slot::Latest))?);
    let needs_example = loads && work.is_none();
    if let Some(work) = work.filter(|_| loads) {
        // People's own work opens on its plan. An example opens at its start, ready to play.
        let is_own = !config.embedded && config.step.is_none();
        session.send(Msg::Load {
            work,
            view: config.view,
            arrival: if is_own { Arrival::PLANNED } else { arrival },
        });
    }
    let examples = match session.host.ask(None, &Scenario::default(), &Query::Examples).await {
        Some(Response::Examples(examples)) => examples,
        Some(Response::Refused(why)) => return Err(why),
        _ => return Ok(()),
    };
    if needs_example {
        let is_wanted = |name: &String| config.example.as_ref().is_none_or(|wanted| wanted == name);
        let example = examples
            .iter()
            .find(|example| is_wanted(&example.name))
            .ok_or("There is no example of that name.")?;
        session.send(Msg::Load {
            work: Work::from_example(example),
            view: config.view.or(Some(example.view)),
            arrival,
        });
    }
    session.send(Msg::Examples(examples));
    Ok(())
}

pub async fn open(session: &Session, opening: Opening) -> Attempt<()> {
    let (host, config) = (&session.host, &session.config);
    let (link, history, fragment) = match opening {
        Opening::Link(address) => {
            (host.call("readLink", Array::of1(&address.as_str().into())).await?, Vec::new(), Some(address))
        }
        Opening::File(text) => (host.call("readFile", Array::of1(&text.into())).await?, Vec::new(), None),
        Opening::Runs(runs) => (Link::default(), runs, None),
    };
    let Link { scenario, step, view, course, lesson } = link;
    if course.is_some() || lesson.is_some() {
        return lessons::open_course(session, course, config.lesson.clone().or(lesson), fragment).await;
    }
    let runs = applied_in_turn(session, if history.is_empty() { vec![scenario] } else { history }).await?;
    let work = Work { current: runs.len() - 1, runs, fragment, keeping: Keeping::IfAsked, ..Work::default() };
    let arrival = Arrival { position: Some(config.step.or(step).unwrap_or(0)), play: config.autoplay };
    session.send(Msg::Load { work, view: config.view.or(view), arrival });
    Ok(())
}

/// Gives each run the state that applying the one before it leaves.
pub async fn applied_in_turn(session: &Session, runs: Vec<Scenario>) -> Attempt<Vec<Shared<Scenario>>> {
    let mut ready: Vec<Shared<Scenario>> = Vec::new();
    for mut run in runs {
        if let Some(before) = ready.last() {
            run = match session.host.ask(None, before, &Query::Apply).await {
                Some(Response::Applied(applied)) => run.following(*applied),
                Some(Response::Refused(why)) => {
                    return Err(format!("Run {} cannot be applied. {why}", ready.len()));
                }
                _ => return Err("The engine gave no answer.".to_owned()),
            };
        }
        ready.push(Shared::new(run));
    }
    Ok(ready)
}

/// Opens a link that is pasted into the address bar, and keeps there only one that a reload should open.
#[hook]
pub fn use_address(session: &Session, work: &Work, is_loaded: bool) {
    let is_page = !session.config.embedded;
    let fragment = work.fragment.clone().filter(|_| !work.is_draft()).unwrap_or_default();
    let host = session.host.clone();
    use_effect_with((fragment, is_loaded), move |(fragment, _)| {
        if is_page && is_loaded {
            host.handover().show_fragment(fragment);
        }
    });
    let open_link = session.task(async |session| match session.host.handover().link() {
        Some(link) => open(&session, Opening::Link(link)).await,
        None => Ok(()),
    });
    use_effect_with((), move |()| {
        let window = web_sys::window().filter(|_| is_page);
        let listener =
            window.map(|window| EventListener::new(&window, "hashchange", move |_| open_link.emit(())));
        move || drop(listener)
    });
}
