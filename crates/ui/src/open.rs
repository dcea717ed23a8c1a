//! Opening or dropping a folder, a zip, a state or a saved plan. The engine reads them.

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{Array, Promise};
use planwalk_view::Scenario;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::host::{encode, message_of};
use crate::model::{Arrival, Keeping, Msg, Work};
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::start::{self, Opening};
use crate::widgets::{Menu, menu_item};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// What a state or variables file that comes alone is added to.
    pub scenario: Shared<Scenario>,
}

#[component]
pub fn Open(Props { scenario }: &Props) -> Html {
    let session = use_session();
    let (files, folder) = (use_node_ref(), use_node_ref());
    let dragging = use_dropping(&session, scenario);
    let press = |input: &NodeRef| {
        let input = input.clone();
        Callback::from(move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click()))
    };
    let current = scenario.clone();
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open(&session, Promise::resolve(&session.host.chosen_files(&input)), &current);
        // Otherwise the same file could not be chosen twice.
        input.set_value("");
    });
    html! {
        <>
            <Menu label="Open" at_end=true>
                {menu_item("A folder…", "A configuration, with its modules and state.", press(&folder))}
                {menu_item("Files…", "A zip, .tf files, a state, a saved plan, a scenario or a course. You can also drop any of these on the page. Nothing is uploaded.", press(&files))}
            </Menu>
            <input ref={files} type="file" multiple=true hidden=true aria-label="Files to open" onchange={onchange.clone()} />
            <input ref={folder} type="file" webkitdirectory=true hidden=true aria-label="Folder to open" {onchange} />
            if dragging {
                <div class="drop-target"><p>{"Drop to open. Nothing leaves this browser."}</p></div>
            }
        </>
    }
}

/// Takes files that are dropped anywhere in the window, and returns whether some are over it.
#[hook]
fn use_dropping(session: &Session, scenario: &Shared<Scenario>) -> bool {
    let dragging = use_state_eq(|| false);
    let (session, setter) = (session.clone(), dragging.setter());
    use_effect_with(scenario.clone(), move |scenario| {
        let window = web_sys::window().expect("the UI runs in a window");
        // Ahead of the editor, which would insert a file's text.
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listeners = ["dragover", "dragleave", "drop"].map(|name| {
            let (session, setter, scenario) = (session.clone(), setter.clone(), scenario.clone());
            EventListener::new_with_options(&window, name, options, move |event| {
                let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
                let Some(transfer) =
                    transfer.filter(|transfer| transfer.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                event.stop_propagation();
                setter.set(name == "dragover");
                if name == "drop" {
                    open(&session, session.host.dropped_files(&transfer), &scenario);
                }
            })
        });
        move || drop(listeners)
    });
    *dragging
}

fn open(session: &Session, picked: Promise, current: &Scenario) {
    let (session, current) = (session.clone(), encode(current));
    spawn_local(async move {
        let opened = async {
            let picked = JsFuture::from(picked).await.map_err(message_of)?;
            let handed_out = JsFuture::from(session.host.handover().handed_out(&picked)).await;
            if let Some(text) = handed_out.map_err(message_of)?.as_string() {
                return start::open(&session, Opening::File(text)).await.map(|()| None);
            }
            session
                .host
                .call::<(Scenario, Vec<String>)>("open", Array::of2(&picked, &current))
                .await
                .map(Some)
        };
        match opened.await {
            Ok(Some((scenario, notes))) => {
                session.send(Msg::Load {
                    work: Work::new(scenario, Keeping::IfAsked),
                    view: None,
                    arrival: Arrival::PLANNED,
                });
                if !notes.is_empty() {
                    session.send(Msg::Tell(notes.join("\n")));
                }
            }
            Ok(None) => {}
            Err(why) => session.send(Msg::Tell(why)),
        }
    });
}
