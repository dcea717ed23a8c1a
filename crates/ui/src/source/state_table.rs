//! The prior state as a table. Choosing a row offers the operations on it.

use planwalk_view::{Dependencies, Picture, Query, Response, Scenario, SharedText, StateEntry};
use yew::prelude::*;

use super::state_operations::operations;
use crate::model::{Lens, Msg};
use crate::session::{use_answer, use_session};
use crate::shared::Shared;
use crate::widgets::{Icon, commands, flag, icon_button, value_of};

const MAX_ROWS: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scenario: Shared<Scenario>,
    pub picture: Option<Shared<Picture>>,
}

#[component]
pub fn StateTable(Props { scenario, picture }: &Props) -> Html {
    let session = use_session();
    let chosen = use_state_eq(|| None::<String>);
    let filter = use_state(Lens::default);
    // The commands for the last operation, with the state that it left, so that undo takes them away.
    let done = use_state(|| None::<(SharedText, Vec<String>)>);

    let (operator, from, record) = (session.clone(), scenario.clone(), done.setter());
    let operate = Callback::from(move |operation| {
        let record = record.clone();
        operator.request(from.clone(), Query::EditState(operation), move |response| {
            let Response::EditedState(edited) = response else { return None };
            record.set(Some((edited.state.clone(), edited.commands)));
            Some(Msg::Change(
                "Changed the prior state.".into(),
                Box::new(|work| {
                    work.scenario_mut().state = edited.state;
                }),
            ))
        });
    });
    let stored = use_answer(
        chosen.as_ref().map(|address| (scenario.clone(), Query::StoredDependencies(address.clone()))),
    );
    let stored =
        if let Some(Response::Blocks(blocks)) = stored.as_deref() { Some(&blocks[..]) } else { None };

    let Some(picture) = picture else { return Html::default() };
    let entries = || picture.state_rows.iter().filter_map(|row| row.entry.first.as_ref());
    let count = entries().count();
    let row = |entry: &StateEntry| {
        let Dependencies { first, omitted } = &picture.dependencies[entry.dependencies as usize];
        let more = if *omitted > 0 { format!(" and {omitted} more") } else { String::new() };
        let is_chosen = chosen.as_ref() == Some(&entry.address) && entry.deposed.is_none();
        let (choose, next) = (chosen.setter(), (!is_chosen).then(|| entry.address.clone()));
        html! {
            <>
                <tr class={is_chosen.then_some("is-chosen")}>
                    <th scope="row">
                        <button disabled={session.config.read_only || entry.deposed.is_some()} aria-expanded={flag(is_chosen)} onclick={move |_| choose.set(next.clone())}>
                            {&entry.address}
                        </button>
                        {entry_flags(entry)}
                        if !first.is_empty() {
                            <small title={first.join("\n") + &more}>{"depends on "}{first.join(", ")}{&more}</small>
                        }
                    </th>
                    <td title={entry.id.clone()}>{&entry.id}</td>
                </tr>
                if is_chosen {
                    <tr class="is-chosen"><td colspan="2">{operations(entry, stored, &operate)}</td></tr>
                }
            </>
        }
    };
    let (search, dismiss) = (filter.setter(), done.setter());
    html! {
        <>
            <div class="state-table" tabindex="0">
                if count > MAX_ROWS {
                    <input type="search" aria-label="Filter entries" placeholder={format!("Filter {count} entries")} oninput={move |event: InputEvent| search.set(Lens { search: value_of(&event), ..Lens::default() })} />
                }
                if count == 0 {
                    <p class="empty">{"The state is empty. Press Apply to fill it, or paste a state below."}</p>
                } else {
                    <table>
                        <thead><tr><th scope="col">{"Address (press to edit)"}</th><th scope="col">{"Id"}</th></tr></thead>
                        <tbody>{for entries().filter(|entry| count <= MAX_ROWS || filter.finds(&entry.address)).take(MAX_ROWS).map(row)}</tbody>
                    </table>
                }
            </div>
            if let Some((_, lines)) = done.as_ref().filter(|(state, _)| *state == scenario.state) {
                <div class="subheading">
                    <b>{"The same on a real state"}</b>
                    {icon_button(Icon::Close, "Hide the commands", Callback::from(move |_| dismiss.set(None)))}
                </div>
                {commands(lines)}
            }
        </>
    }
}

pub fn entry_flags(entry: &StateEntry) -> Html {
    let flags = [
        (entry.create_before_destroy, "badge tone-cbd", "CBD"),
        (entry.tainted, "badge tone-delete", "tainted"),
        (entry.deposed.is_some(), "badge tone-update", "deposed"),
    ];
    flags
        .into_iter()
        .filter(|(set, ..)| *set)
        .map(|(_, class, text)| html! { <span {class}>{text}</span> })
        .collect()
}
