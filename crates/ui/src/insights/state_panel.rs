//! The state at the timeline's position.

use planwalk_view::{Event, Picture, Position, StateEntry, StateRow};
use yew::prelude::*;

use crate::model::Lens;
use crate::shared::Shared;
use crate::stage::active_step;
use crate::widgets::use_following;

/// A longer state shows this many rows, from just above the one that is being written.
const MAX_ROWS: usize = 30;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub picture: Shared<Picture>,
    pub position: Position,
    pub lens: Lens,
}

#[component]
pub fn StatePanel(Props { picture, position, lens }: &Props) -> Html {
    let position = (*position).min(picture.frames.len() as Position - 1);
    // A row that has left stays, struck out, so that the others keep their places.
    let rows: Vec<(&StateRow, &StateEntry)> = picture
        .state_rows
        .iter()
        .filter_map(|row| Some((row, latest_entry(row, position)?)))
        .filter(|(_, entry)| lens.finds(&entry.address))
        .collect();
    let active = active_step(picture, position)
        .and_then(|step| rows.iter().position(|(row, _)| row.object >= step.object));
    let first = active.filter(|_| rows.len() > MAX_ROWS).map_or(0, |active| active.saturating_sub(1));
    let list = use_following(".is-written", position);
    let finished = picture.frames[position as usize].event == Event::Finish;
    let count = picture.state_rows.iter().filter(|row| row.entry.at(position).is_some()).count();
    html! {
        <section class="panel state" aria-label="State">
            <header>
                <h2>{format!("State, serial {}", if finished { picture.serials.1 } else { picture.serials.0 })}</h2>
                <span class="muted">{format!("{count} {}", if count == 1 { "entry" } else { "entries" })}</span>
            </header>
            <ul ref={list} class="panel-body state-rows" tabindex="0">
                {for rows.iter().skip(first).take(MAX_ROWS).map(|(row, entry)| state_row(row, entry, position))}
                if rows.len() > MAX_ROWS {
                    <li class="muted">{"Search to find the others."}</li>
                }
            </ul>
        </section>
    }
}

fn latest_entry(row: &StateRow, position: Position) -> Option<&StateEntry> {
    let past = row.entry.changes.iter().rev().filter(|(from, _)| *from <= position);
    past.map(|(_, entry)| entry).chain([&row.entry.first]).find_map(Option::as_ref)
}

fn state_row(row: &StateRow, entry: &StateEntry, position: Position) -> Html {
    let written = row.entry.changes.iter().any(|(at, _)| *at == position);
    let left = row.entry.at(position).is_none();
    let tone = if left {
        "tone-delete"
    } else if row.entry.first.is_none() {
        "tone-create"
    } else {
        "tone-update"
    };
    html! {
        <li class={classes!(tone, written.then_some("is-written"), left.then_some("has-left"))} title={entry.address.clone()}>
            <code>if left { <del dir="ltr">{&entry.address}</del> } else { <bdi>{&entry.address}</bdi> }</code>
            {crate::source::entry_flags(entry)}
            <small>{&entry.id}</small>
        </li>
    }
}
