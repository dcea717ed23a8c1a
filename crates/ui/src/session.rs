//! What every component of one playground can reach: the host, the configuration and the reducer.

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use planwalk_view::{Query, Response, Scenario};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::config::Config;
use crate::host::Host;
use crate::model::{Model, Msg};
use crate::shared::Shared;

#[derive(Clone, PartialEq)]
pub struct Session {
    pub host: Host,
    pub config: Shared<Config>,
    pub dispatcher: UseReducerDispatcher<Model>,
    /// Set on Compare's second side, whose indexes and lines mean nothing to the current scenario.
    pub is_other_side: bool,
}

impl Session {
    pub fn send(&self, message: Msg) {
        if !(self.is_other_side && matches!(message, Msg::Select(_) | Msg::PickStep(_) | Msg::Reveal(_))) {
            self.dispatcher.dispatch(message);
        }
    }

    /// A callback that sends the message made from its input.
    pub fn on<T: 'static>(&self, message: impl Fn(T) -> Msg + 'static) -> Callback<T> {
        let session = self.clone();
        Callback::from(move |input| session.send(message(input)))
    }

    pub fn click(&self, message: impl Fn() -> Msg + 'static) -> Callback<MouseEvent> {
        self.on(move |_| message())
    }

    /// A callback that changes the current scenario.
    pub fn edit<T: 'static>(&self, change: impl Fn(&mut Scenario, T) + 'static) -> Callback<T> {
        let change = Rc::new(change);
        self.on(move |input| {
            let change = Rc::clone(&change);
            Msg::Edit(Box::new(move |scenario| change(scenario, input)))
        })
    }

    /// Asks the engine and sends the message made from its answer. A refusal becomes a toast.
    pub fn request(
        &self,
        scenario: Shared<Scenario>,
        query: Query,
        message: impl FnOnce(Response) -> Option<Msg> + 'static,
    ) {
        let session = self.clone();
        spawn_local(async move {
            let message = match session.host.ask(None, &scenario, &query).await {
                Some(Response::Refused(why)) => Some(Msg::Tell(why)),
                response => response.and_then(message),
            };
            if let Some(message) = message {
                session.send(message);
            }
        });
    }
}

#[hook]
pub fn use_session() -> Session {
    use_context().expect("App provides the session")
}

/// Asks whenever `question` changes, and hands on only the answer to the latest one.
#[hook]
pub fn use_asking(
    question: Option<(Shared<Scenario>, Query)>,
    session: &Session,
    answered: Callback<Response>,
) {
    let slot = use_memo((), |()| new_slot());
    let host = session.host.clone();
    use_effect_with(question, move |question| {
        let latest = Rc::new(Cell::new(true));
        if let Some((scenario, query)) = question.clone() {
            let (latest, host, slot) = (Rc::clone(&latest), host.clone(), Rc::clone(&slot));
            spawn_local(async move {
                if let Some(response) = host.ask(Some(&slot), &scenario, &query).await
                    && latest.get()
                {
                    answered.emit(response);
                }
            });
        }
        move || {
            latest.set(false);
            host.cancel(&slot);
        }
    });
}

/// The answer to `question`, once it has come.
#[hook]
pub fn use_answer(question: Option<(Shared<Scenario>, Query)>) -> Option<Shared<Response>> {
    let session = use_session();
    let answer = use_state(|| None);
    let (setter, asked) = (answer.setter(), question.clone());
    let answered = Callback::from(move |response| setter.set(Some((asked.clone(), Shared::new(response)))));
    use_asking(question.clone(), &session, answered);
    answer.as_ref().filter(|(asked, _)| *asked == question).map(|(_, response)| response.clone())
}

/// A name in the engine's queue that no other asker on the page has.
fn new_slot() -> String {
    thread_local!(static SLOTS: Cell<u32> = const { Cell::new(0) });
    SLOTS.replace(SLOTS.get() + 1).to_string()
}

/// Whether `value` has stayed the same for `pause_ms`.
#[hook]
pub fn use_settled<T: Clone + PartialEq + 'static>(value: T, pause_ms: u32) -> bool {
    let settled = use_state(|| None);
    let setter = settled.setter();
    use_effect_with(value.clone(), move |value| {
        let value = value.clone();
        let timer = Timeout::new(pause_ms, move || setter.set(Some(value)));
        move || drop(timer)
    });
    settled.as_ref() == Some(&value)
}
