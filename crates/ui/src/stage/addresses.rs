//! Old addresses against new ones, with the values sliding between them.

use planwalk_view::{Action, AddressTable, Change, Picture, Position, SlideKind, Slot};
use yew::prelude::*;

use super::{ViewProps, active_step, empty};
use crate::diagram::layout::route;
use crate::diagram::{Arrow, Canvas, Rect, text_width};
use crate::model::{Lens, Msg, Selection};
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::widgets::Look;

const MAX_TABLES: usize = 12;
const MAX_ROWS: usize = 24;
const MARGIN: f32 = 1.2;
const HEADING: f32 = 1.9;
const ROW: f32 = 2.0;
const PITCH: f32 = 2.35;
const GAP: f32 = 5.5;
const VERDICT_WIDTH: f32 = 7.0;
const MAX_TEXT_WIDTH: f32 = 20.0;

/// One table's visible slots, by index, and where it starts.
struct Section<'a> {
    table: &'a AddressTable,
    before: Vec<u32>,
    after: Vec<u32>,
    top: f32,
}

struct Drawing<'a> {
    session: &'a Session,
    picture: &'a Picture,
    position: Position,
    /// Leaves room for the verdicts of slots that are only in state.
    left: f32,
    label_width: f32,
    value_width: f32,
}

#[component]
pub fn Addresses(ViewProps { picture, position, lens, .. }: &ViewProps) -> Html {
    let session = use_session();
    let (sections, height) = sections(picture, lens);
    if sections.is_empty() {
        return empty(if picture.addresses.is_empty() {
            "No address changes in this plan."
        } else {
            "No address matches the search."
        });
    }
    let widest = |text: fn(&Slot) -> &str| {
        let slots = sections.iter().flat_map(Section::slots);
        slots.map(|slot| text_width(text(slot))).fold(4.0, f32::max).min(MAX_TEXT_WIDTH) + 1.4
    };
    let (label_width, value_width) = (widest(|slot| &slot.label), widest(|slot| &slot.value));
    let mut in_state = sections.iter().flat_map(|section| &section.table.before);
    let left = if in_state.any(|slot| leaves(&picture.changes[slot.change as usize])) {
        VERDICT_WIDTH
    } else {
        MARGIN
    };
    let drawing = Drawing { left, session: &session, picture, position: *position, label_width, value_width };
    let (arrows, tables): (Vec<Html>, Vec<Html>) =
        sections.iter().map(|section| drawing.section(section)).unzip();
    let slot_width = label_width + value_width;
    let heading = |x: f32, text: &'static str| {
        html! { <div class="placed column-title" ~style={Rect { x, y: 0.4, width: slot_width, height: 1.4 }.style()}><span>{text}</span></div> }
    };
    let width = drawing.width();
    html! {
        <Canvas label="Addresses" {width} {height} arrows={arrows.into_iter().collect::<Html>()}>
            {heading(left, "In state")}
            {heading(left + slot_width + GAP, "In the configuration")}
            {tables.into_iter().collect::<Html>()}
            if picture.addresses.len() > sections.len() && lens.search.is_empty() {
                <div class="placed table-title" ~style={Rect { x: MARGIN, y: height - MARGIN, width: width - MARGIN, height: MARGIN }.style()}>
                    <span>{format!("Search to see the other {} blocks.", picture.addresses.len() - sections.len())}</span>
                </div>
            }
        </Canvas>
    }
}

fn sections<'a>(picture: &'a Picture, lens: &Lens) -> (Vec<Section<'a>>, f32) {
    let visible = |slots: &[Slot]| -> Vec<u32> {
        let change = |slot: &Slot| &picture.changes[slot.change as usize];
        // In a long list, start just above the first slot to which something happens.
        let first =
            slots.iter().position(|slot| change(slot).action != Action::NoOp).unwrap_or(0).saturating_sub(1);
        let skipped =
            if lens.search.is_empty() { first.min(slots.len().saturating_sub(MAX_ROWS)) } else { 0 };
        let found = (0..).zip(slots).skip(skipped).filter(|(_, slot)| lens.finds(&change(slot).address));
        found.map(|(index, _)| index).take(MAX_ROWS).collect()
    };
    let mut sections = Vec::new();
    let mut top = MARGIN + 0.6;
    for table in &picture.addresses {
        let (before, after) = (visible(&table.before), visible(&table.after));
        let rows = before.len().max(after.len());
        if rows > 0 {
            sections.push(Section { table, before, after, top });
            top += height_of(rows);
        }
        if sections.len() == MAX_TABLES {
            break;
        }
    }
    (sections, top + MARGIN)
}

fn height_of(rows: usize) -> f32 {
    HEADING + rows as f32 * PITCH + 0.3
}

fn leaves(change: &Change) -> bool {
    matches!(change.action, Action::Delete | Action::Forget | Action::Drop)
}

impl Section<'_> {
    fn slots(&self) -> impl Iterator<Item = &Slot> {
        let before = self.before.iter().map(|&index| &self.table.before[index as usize]);
        before.chain(self.after.iter().map(|&index| &self.table.after[index as usize]))
    }
}

impl Drawing<'_> {
    fn width(&self) -> f32 {
        self.left + 2.0 * (self.label_width + self.value_width) + GAP + VERDICT_WIDTH + MARGIN
    }

    /// The section's arrows, and all the rest.
    fn section(&self, section: &Section) -> (Html, Html) {
        let Section { table, before, after, top } = section;
        let slot_width = self.label_width + self.value_width;
        let rect = |right: bool, row: usize| {
            let x = if right { self.left + slot_width + GAP } else { self.left };
            Rect { x, y: HEADING + row as f32 * PITCH, width: slot_width, height: ROW }
        };
        let on_canvas = |rect: Rect| Rect { y: rect.y + top, ..rect };
        let row_of = |rows: &[u32], index: u32| rows.iter().position(|row| *row == index);
        let (mut arrows, mut parts, mut filled) = (Vec::new(), Vec::new(), Vec::new());
        let mut movers = Vec::new();
        for slide in &table.slides {
            let Some((from, to)) = row_of(before, slide.before).zip(row_of(after, slide.after)) else {
                continue;
            };
            let slid = self.position >= slide.at;
            let (tone, arrow) = match slide.kind {
                SlideKind::Stays => ("tone-none", "is-holding"),
                SlideKind::Moved => ("tone-read", "is-moved"),
                SlideKind::Churn => ("tone-replace", "is-churn"),
            };
            let route = Shared::new(route(&[rect(false, from), rect(true, to)].map(on_canvas)));
            arrows.push(html! { <Arrow {route} state={if slid { arrow } else { "is-absent" }} /> });
            let (tone, at) = if slid { (tone, rect(true, to)) } else { ("tone-none", rect(false, from)) };
            movers.push(self.value(
                &table.before[slide.before as usize].value,
                at,
                classes!("is-sliding", tone),
            ));
            filled.push(slide.after);
        }
        for (row, slot) in before.iter().map(|&index| &table.before[index as usize]).enumerate() {
            let leaves = self.decided(slot).filter(|change| leaves(change));
            let look = leaves.map_or(Look::NONE, |change| change.action.into());
            parts.push(self.slot(slot, rect(false, row), look, leaves.is_some()));
            parts.push(self.value(&slot.value, rect(false, row), classes!("is-left", look.tone)));
        }
        for (row, &index) in after.iter().enumerate() {
            let (slot, rect) = (&table.after[index as usize], rect(true, row));
            let look = self.decided(slot).map_or(Look::NONE, |change| change.action.into());
            parts.push(self.slot(slot, rect, look, false));
            let hidden = filled.contains(&index) || self.decided(slot).is_none();
            parts.push(self.value(&slot.value, rect, classes!(look.tone, hidden.then_some("is-absent"))));
            let verdict = Rect { x: rect.right() + 0.6, width: VERDICT_WIDTH, ..rect };
            parts.push(html! { <div class={classes!("placed", "verdict", look.tone)} ~style={verdict.style()}><b>{look.symbol}</b>{look.verb}</div> });
        }
        let (shown, all) = (before.len().max(after.len()), table.before.len().max(table.after.len()));
        let title =
            Rect { x: self.left, y: 0.0, width: 2.0 * slot_width + GAP + VERDICT_WIDTH, height: HEADING };
        let title = html! {
            <div class="placed table-title" ~style={title.style()}>
                <span><b>{&table.title}</b>{(shown < all).then(|| format!("  {shown} of {all} shown"))}</span>
            </div>
        };
        let whole = Rect { x: 0.0, y: *top, width: self.width(), height: height_of(shown) };
        let parts: Html = [title].into_iter().chain(parts).chain(movers).collect();
        (
            arrows.into_iter().collect(),
            html! { <div class="placed table" ~style={whole.style()}>{parts}</div> },
        )
    }

    fn decided(&self, slot: &Slot) -> Option<&Change> {
        Some(&self.picture.changes[slot.change as usize]).filter(|change| change.decided_at <= self.position)
    }

    fn slot(&self, slot: &Slot, rect: Rect, look: Look, leaves: bool) -> Html {
        let change = slot.change;
        let active = active_step(self.picture, self.position).is_some_and(|step| step.change == change);
        let class = classes!(
            "placed",
            "slot",
            look.tone,
            active.then_some("is-active"),
            leaves.then_some("is-leaving")
        );
        html! {
            <button {class} ~style={rect.style()} title={slot.label.clone()} onclick={self.session.click(move || Msg::Select(Some(Selection::Change(change))))}>
                <span ~style={format!("width:{}%", (self.label_width / rect.width * 100.0) as u32)}>{&slot.label}</span>
                if leaves {
                    <i class="verdict"><b>{look.symbol}</b>{look.verb}</i>
                }
            </button>
        }
    }

    fn value(&self, value: &str, slot: Rect, class: Classes) -> Html {
        const INSET: f32 = 0.25;
        let rect = Rect {
            x: slot.x + self.label_width,
            y: slot.y + INSET,
            width: self.value_width - INSET,
            height: ROW - 2.0 * INSET,
        };
        html! { <div class={classes!("placed", "value", class, value.is_empty().then_some("is-blank"))} ~style={rect.style()}><span>{value}</span></div> }
    }
}
