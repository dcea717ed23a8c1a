//! The prior state, as a table and as JSON with its sensitive values masked.

use planwalk_view::{Document, Query, Response, Scenario};
use yew::prelude::*;

use super::PaneProps;
use super::editor::{Content, Editor};
use super::state_table::StateTable;
use crate::model::{Keeping, Msg};
use crate::session::{use_asking, use_session};
use crate::shared::Shared;
use crate::widgets::switch;

/// What the editor was last given.
#[derive(Clone)]
struct Shown {
    content: Shared<Content>,
    /// The scenario that holds the values behind the masks, if there are masks.
    masked_from: Option<Shared<Scenario>>,
    revision: u32,
}

#[component]
pub fn PriorState(PaneProps { work, planned, revision, lit, .. }: &PaneProps) -> Html {
    let session = use_session();
    let scenario = work.scenario();
    let shown = use_state(|| None::<Shown>);
    let revealed = use_state_eq(|| false);
    // Masks go on after a paste and on leaving the editor, never under the cursor.
    let typing = use_state_eq(|| false);

    let outdated = shown.as_ref().is_none_or(|shown| shown.revision != *revision);
    let show = {
        let (shown, work, revealed, revision) = (shown.clone(), work.clone(), *revealed, *revision);
        Callback::from(move |response| {
            let scenario = work.scenario();
            let has_masks = shown.as_ref().is_some_and(|shown| shown.masked_from.is_some());
            let text = match response {
                _ if revealed => scenario.state.to_string(),
                Response::StateText(masked) => masked,
                // A state that cannot be read cannot be masked. The masks that are there stay, and an opened
                // file, which the user may never have seen, is withheld.
                _ if has_masks && !outdated => return,
                _ if outdated && work.keeping == Keeping::IfAsked && !scenario.state.is_empty() => {
                    return shown.set(None);
                }
                _ => scenario.state.to_string(),
            };
            let masked_from = (text != *scenario.state).then(|| scenario.clone());
            let content = Shared::new(Content { document: Document::State, text });
            shown.set(Some(Shown { content, masked_from, revision }));
        })
    };
    // Switching the masks on or off must ask again, and a copy of the scenario is a new question.
    let subject =
        use_memo((scenario.clone(), *revealed), |(scenario, _)| Shared::new(Scenario::clone(scenario)));
    use_asking((outdated || !*typing).then(|| (Shared::clone(&subject), Query::MaskState)), &session, show);

    let (started, masked_from) =
        (typing.setter(), shown.as_ref().and_then(|shown| shown.masked_from.clone()));
    let onchange = Callback::from(move |(_, text): (String, String)| {
        started.set(true);
        let write = |state: String| Msg::Edit(Box::new(|scenario| scenario.state = state.into()));
        match masked_from.clone() {
            Some(from) => session.request(from, Query::UnmaskState(text), move |response| match response {
                Response::StateText(state) => Some(write(state)),
                _ => None,
            }),
            None => session.send(write(text)),
        }
    });
    let (pasted, left, reveal) = (typing.setter(), typing.setter(), revealed.setter());
    html! {
        <div class="pane prior-state">
            <StateTable scenario={scenario.clone()} picture={planned.picture.clone()} />
            <div class="subheading">
                <b>{"terraform.tfstate"}</b>
                {switch("Show sensitive values", *revealed, Callback::from(move |on| reveal.set(on)))}
            </div>
            <div class="pane" onpaste={move |_| pasted.set(false)} onfocusout={move |_| left.set(false)}>
                if let Some(shown) = &*shown {
                    <Editor label="Prior state" content={shown.content.clone()} planned={planned.clone()} lit={lit.clone()} {onchange} />
                } else if planned.failed() {
                    <p class="empty">{"This state cannot be read, so it cannot be masked. Show sensitive values to see its text."}</p>
                }
            </div>
        </div>
    }
}
