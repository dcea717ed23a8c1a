//! Share and Export. Both say what will leave the page before it does.

mod export;
mod link;

pub use link::LinkField;
use planwalk_share::Link;
use planwalk_view::{Position, Redacted, Scenario, ViewKind};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use self::export::Exports;
use crate::app::ModelProps;
use crate::extras::Attempt;
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Dialog, Icon, button, notice};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Link,
    /// The same, with its QR code as large as can be.
    Scan,
    Export,
}

/// What is handed on: the scenario, and where the user was in it.
#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub way: Way,
    pub scenario: Shared<Scenario>,
    pub step: Position,
    pub view: ViewKind,
    pub onclose: Callback<()>,
}

#[component]
pub fn ShareButtons(ModelProps { model }: &ModelProps) -> Html {
    let way = use_state(|| None);
    let choose = |chosen: Option<Way>| {
        let way = way.setter();
        Callback::from(move |()| way.set(chosen))
    };
    html! {
        <>
            {button("Share", choose(Some(Way::Link)).reform(drop))}
            {button("Export", choose(Some(Way::Export)).reform(drop))}
            if let Some(way) = *way {
                <ShareDialog {way} scenario={model.work.scenario().clone()} step={model.position} view={model.view} onclose={choose(None)} />
            }
        </>
    }
}

#[component]
pub fn ShareDialog(props: &Props) -> Html {
    let host = use_session().host;
    let scenario = props.scenario.clone();
    // The timeline may play on behind the dialog.
    let (step, view) = *use_state(|| (props.step, props.view));
    let prepared = use_attempt(async move {
        let redacted: Redacted = host.redact(&scenario).await?;
        let contents: Vec<String> = host.extra("contents", &redacted).await?;
        let link =
            Link { scenario: redacted.scenario, step: Some(step), view: Some(view), ..Link::default() };
        Ok((Shared::new(link), contents))
    });
    let is_export = props.way == Way::Export;
    let body = shown(&prepared, |(link, contents)| {
        html! {
            <>
                <section class="contents">
                    <h3>{if is_export { "What an export is made from" } else { "What is in the link" }}</h3>
                    <ul aria-label="Contents">{for contents.iter().map(|line| html! { <li>{line}</li> })}</ul>
                </section>
                if is_export {
                    <Exports link={link.clone()} />
                } else {
                    <LinkField link={link.clone()} scan={props.way == Way::Scan} />
                }
            </>
        }
    });
    html! { <Dialog title={if is_export { "Export" } else { "Share" }} onclose={&props.onclose}>{body}</Dialog> }
}

/// Does the work once, when the component is first drawn.
#[hook]
pub fn use_attempt<T: 'static, Work: Future<Output = Attempt<T>> + 'static>(
    work: Work,
) -> UseStateHandle<Option<Attempt<T>>> {
    let outcome = use_state(|| None);
    let setter = outcome.setter();
    use_effect_with((), move |()| spawn_local(async move { setter.set(Some(work.await)) }));
    outcome
}

pub fn shown<T>(outcome: &Option<Attempt<T>>, view: impl FnOnce(&T) -> Html) -> Html {
    match outcome {
        None => html! { <p class="muted">{"One moment…"}</p> },
        Some(Ok(value)) => view(value),
        Some(Err(why)) => failure(why),
    }
}

/// A toast would lie behind a dialog.
pub fn failure(why: &str) -> Html {
    notice("tone-delete", Icon::Warning, html! { <p role="alert">{why}</p> }, Html::default())
}
