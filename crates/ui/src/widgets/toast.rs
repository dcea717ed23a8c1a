use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::{Icon, button, icon_button, prose};
use crate::model::{Msg, Offer, Toast};
use crate::session::use_session;
use crate::shared::Shared;

const SHOWN_FOR_MS: u32 = 6000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub toast: Option<Shared<Toast>>,
}

/// News of a change goes by itself. A refusal stays until it is dismissed.
#[component]
pub fn ToastBar(Props { toast }: &Props) -> Html {
    let session = use_session();
    let dismisser = session.clone();
    use_effect_with(toast.clone(), move |toast| {
        let passing = toast.as_ref().is_some_and(|toast| toast.offer.is_some());
        let timer = passing.then(|| Timeout::new(SHOWN_FOR_MS, move || dismisser.send(Msg::DismissToast)));
        move || drop(timer)
    });
    html! {
        <div class="toasts" aria-live="polite">
            if let Some(toast) = toast {
                <div class="toast">
                    <p>{prose(&toast.text)}</p>
                    {toast.offer.map(|offer| match offer {
                        Offer::Undo => button("Take back", session.click(|| Msg::Undo)),
                        Offer::Redo => button("Bring back", session.click(|| Msg::Redo)),
                    })}
                    {icon_button(Icon::Close, "Dismiss", session.click(|| Msg::DismissToast))}
                </div>
            }
        </div>
    }
}
