use yew::prelude::*;

use super::{Icon, flag, icon};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// Whether the list hangs from the button's right edge.
    #[prop_or_default]
    pub at_end: bool,
    pub children: Html,
}

/// A button that opens a list. Any click, or Escape, closes it.
#[component]
pub fn Menu(Props { label, at_end, children }: &Props) -> Html {
    let open = use_state_eq(|| false);
    let (is_open, toggle, close) = (*open, open.setter(), open.setter());
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.set(false);
        }
    };
    html! {
        <div class={classes!("menu", at_end.then_some("at-end"))} onclick={move |_| toggle.set(!is_open)} {onkeydown}>
            <button class="button" aria-expanded={flag(is_open)}>{label}{icon(Icon::Down)}</button>
            if is_open {
                <div class="menu-backdrop" />
                <div class="menu-list">{children}</div>
            }
        </div>
    }
}

pub fn menu_item(title: &str, detail: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="menu-item" {onclick}><b>{title}</b><span>{detail}</span></button> }
}
