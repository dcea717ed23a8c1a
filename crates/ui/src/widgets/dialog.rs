use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Icon, icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    pub onclose: Callback<()>,
    pub children: Html,
}

/// Modal for as long as it is drawn. The browser keeps the focus inside, and returns it on closing.
#[component]
pub fn Dialog(Props { title, onclose, children }: &Props) -> Html {
    let node = use_node_ref();
    let (opener, closer) = (node.clone(), node.clone());
    use_effect_with((), move |()| _ = opener.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let close = Callback::from(move |_| _ = closer.cast::<HtmlDialogElement>().map(|dialog| dialog.close()));
    html! {
        <dialog class="dialog" ref={node} aria-label={title} onclose={onclose.reform(drop)}>
            <div class="dialog-title"><h2>{title}</h2>{icon_button(Icon::Close, "Close", close)}</div>
            {children.clone()}
        </dialog>
    }
}
