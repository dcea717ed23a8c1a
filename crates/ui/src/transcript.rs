//! The timeline as text.

use planwalk_view::Position;
use yew::prelude::*;

use crate::app::ModelProps;
use crate::model::Msg;
use crate::session::use_session;
use crate::widgets::{Dialog, Icon, button, icon_button, prose};

const PAGE: usize = 500;

#[component]
pub fn Transcript(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    // How many frames are listed. With none, the dialog is closed.
    let listed = use_state(|| 0);
    let list = |count: usize| {
        let listed = listed.setter();
        Callback::from(move |()| listed.set(count))
    };
    let frames = model.planned.frames();
    html! {
        <>
            {icon_button(Icon::List, "Timeline as text", list(PAGE).reform(drop))}
            if *listed > 0 {
                <Dialog title="Timeline as text" onclose={list(0)}>
                    <ol class="transcript" start="0">
                        for (position, frame) in frames.iter().take(*listed).enumerate() {
                            <li aria-current={(position == model.position as usize).then_some("step")}>
                                <button onclick={session.click(move || Msg::Seek(position as Position))}>{prose(&frame.narration)}</button>
                            </li>
                        }
                    </ol>
                    if frames.len() > *listed {
                        {button("List more", list(*listed + PAGE).reform(drop))}
                    }
                </Dialog>
            }
        </>
    }
}
