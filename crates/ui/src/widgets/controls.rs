//! Buttons, fields and tabs.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::{Icon, icon};

/// The value of an ARIA state.
pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="button" {onclick}>{label}</button> }
}

pub fn icon_button(picture: Icon, label: &str, onclick: Callback<MouseEvent>) -> Html {
    pictured_button(picture, label, None, onclick)
}

pub fn toggle_button(picture: Icon, label: &str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    pictured_button(picture, label, Some(pressed), onclick)
}

fn pictured_button(picture: Icon, label: &str, pressed: Option<bool>, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button type="button" class="icon-button" aria-label={&label} title={&label} aria-pressed={pressed.map(flag)} {onclick}>
            {icon(picture)}
        </button>
    }
}

pub fn switch(label: &str, checked: bool, change: Callback<bool>) -> Html {
    let onchange = change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="switch"><input type="checkbox" role="switch" {checked} {onchange} />{label}</label> }
}

/// A drop-down list. It reports the index of the chosen option.
pub fn choice(label: &'static str, options: &[&str], chosen: usize, change: Callback<usize>) -> Html {
    let onchange = change
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <select aria-label={label} {onchange}>
            for (index, option) in options.iter().enumerate() {
                // An option that the user has picked ignores its attribute, so a change makes a new one.
                <option key={index * 2 + usize::from(index == chosen)} selected={index == chosen}>{*option}</option>
            }
        </select>
    }
}

/// A labelled line of text.
#[derive(Default)]
pub struct Field<'a> {
    pub label: &'a str,
    pub value: &'a str,
    pub placeholder: &'a str,
    pub secret: bool,
}

impl Field<'_> {
    /// Reports every keystroke.
    pub fn live(&self, change: Callback<String>) -> Html {
        self.view(Some(change.reform(|event: InputEvent| value_of(&event))), None)
    }

    /// Reports on Enter or on leaving, for text that means nothing while it is half typed.
    pub fn committed(&self, change: Callback<String>) -> Html {
        self.view(None, Some(change.reform(|event: Event| value_of(&event))))
    }

    fn view(&self, oninput: Option<Callback<InputEvent>>, onchange: Option<Callback<Event>>) -> Html {
        // Yew resets `value` whenever it draws, so a committed field starts anew only when its value changes.
        let (live, value) = (oninput.is_some(), AttrValue::from(self.value.to_owned()));
        html! {
            <label class="field">
                <span>{self.label}</span>
                <input
                    type={if self.secret { "password" } else { "text" }}
                    spellcheck="false"
                    autocomplete="off"
                    placeholder={self.placeholder.to_owned()}
                    key={if live { "" } else { self.value }}
                    value={live.then_some(value)}
                    ~defaultValue={if live { "" } else { self.value }.to_owned()}
                    {oninput}
                    {onchange}
                />
            </label>
        }
    }
}

pub fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// A row of tabs. It reports the index of the chosen one.
pub fn tabs(label: &'static str, names: &[&str], chosen: usize, choose: Callback<usize>) -> Html {
    let (count, by_key) = (names.len(), choose.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (chosen + 1) % count,
            "ArrowLeft" => (chosen + count - 1) % count,
            _ => return,
        };
        let row = event.target_unchecked_into::<HtmlElement>().parent_element();
        if let Some(tab) = row.and_then(|row| row.children().item(next as u32)) {
            _ = tab.unchecked_into::<HtmlElement>().focus();
        }
        by_key.emit(next);
    };
    html! {
        <div class="tabs" role="tablist" aria-label={label} {onkeydown}>
            for (index, name) in names.iter().enumerate() {
                <button
                    role="tab"
                    aria-selected={flag(index == chosen)}
                    tabindex={if index == chosen { "0" } else { "-1" }}
                    onclick={choose.reform(move |_| index)}
                >
                    {*name}
                </button>
            }
        </div>
    }
}

/// The addresses in a field, between commas or spaces. A quoted key may hold either.
pub fn split_list(text: &str) -> Vec<String> {
    let (mut quoted, mut escaped) = (false, false);
    let separates = move |character: char| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        !quoted && (character == ',' || character.is_whitespace())
    };
    text.split(separates).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_splits_outside_quotes_only() {
        assert_eq!(super::split_list(r#" a.b, a.c["x, \" y"] a.d,"#), ["a.b", r#"a.c["x, \" y"]"#, "a.d"]);
    }
}
