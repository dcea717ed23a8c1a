//! The prior state, as a table and as JSON with its sensitive values masked.

use planwalk_view::{Document, Query, Response, Scenario};
use yew::prelude::*;

use super::PaneProps;
use super::editor::{Content, Editor};
use super::state_table::StateTable;
use crate::model::{Keeping, Msg};
use crate::session::{use_asking, use_session};
use crate::shared::Shared;
use crate::widgets::{Icon, notice, switch};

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
    let unmask_error = use_state_eq(|| None::<String>);

    let outdated = shown.as_ref().is_none_or(|shown| shown.revision != *revision);
    let show = {
        let (shown, work, revealed, revision) = (shown.setter(), work.clone(), *revealed, *revision);
        // A state that cannot be read cannot be masked either. If it was opened, nobody has seen it yet.
        let withhold = outdated && work.keeping == Keeping::IfAsked && !revealed;
        Callback::from(move |response| {
            let scenario = work.scenario();
            let (text, is_masked) = match (response, &work.masked_state_edit) {
                (_, Some(edit)) => (edit.clone(), true),
                (Response::StateText(masked), None) if !revealed => {
                    (masked.clone(), masked != scenario.state)
                }
                _ if withhold && !scenario.state.trim().is_empty() => return shown.set(None),
                _ => (scenario.state.clone(), false),
            };
            let content = Shared::new(Content { document: Document::State, text });
            shown.set(Some(Shown { content, masked_from: is_masked.then(|| scenario.clone()), revision }));
        })
    };
    let wants_masks = outdated || !(*typing || work.masked_state_edit.is_some());
    // Switching the masks on or off must ask again, and a copy of the scenario is a new question.
    let subject =
        use_memo((scenario.clone(), *revealed), |(scenario, _)| Shared::new(Scenario::clone(scenario)));
    use_asking(wants_masks.then(|| (Shared::clone(&subject), Query::MaskState)), &session, show);

    let masked_from = shown.as_ref().and_then(|shown| shown.masked_from.clone());
    let edit = work.masked_state_edit.clone().map(Query::UnmaskState);
    let (sender, error) = (session.clone(), unmask_error.setter());
    let unmasked = Callback::from(move |response| match response {
        Response::StateText(state) => sender.send(Msg::Unmasked(state)),
        Response::Refused(why) => error.set(Some(why)),
        _ => {}
    });
    use_asking(masked_from.clone().zip(edit), &session, unmasked);

    let (started, is_masked) = (typing.setter(), masked_from.is_some());
    let onchange = session.on(move |(_, text): (String, String)| {
        started.set(true);
        if is_masked {
            Msg::EditMaskedState(text)
        } else {
            Msg::Edit(Box::new(|scenario| scenario.state = text))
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
            if let Some(why) = unmask_error.as_ref().filter(|_| work.masked_state_edit.is_some()) {
                {notice("tone-delete", Icon::Warning, html! { why.clone() }, Html::default())}
            }
        </div>
    }
}
