//! The real things, and who uses whom.

use std::collections::BTreeMap;

use planwalk_view::{Action, Cbd, Event, Object, ObjectStatus, Picture, Position, UseStatus};
use yew::prelude::*;

use super::focus::Focus;
use super::{ViewProps, active_step, empty, selected_change};
use crate::diagram::fold::{Thing, fold};
use crate::diagram::layout::{Layout, Route, Shape, arrange};
use crate::diagram::{Arrow, Badge, Canvas, Card, CardText, Progress, Wording};
use crate::model::{Lens, Selection};
use crate::shared::Shared;
use crate::widgets::Look;

const CARD_HEIGHT: f32 = 4.3;
/// The width that a flag and a status need side by side.
const TWO_BADGES: f32 = 12.6;
const DANGLING: &str = "holds a deleted id";

/// All that does not depend on the position.
struct Diagram {
    cards: Vec<ObjectCard>,
    card_of: Vec<Option<usize>>,
    /// Each arrow's key, its route and the uses that it stands for.
    arrows: Vec<(AttrValue, Shared<Route>, Vec<usize>)>,
    layout: Layout,
    spread_at: Position,
}

struct ObjectCard {
    text: Shared<CardText>,
    objects: Vec<u32>,
    is_fold: bool,
    look: Look,
    decided_at: Position,
}

#[component]
pub fn Objects(ViewProps { picture, position, lens, selection, .. }: &ViewProps) -> Html {
    let diagram = use_memo((picture.clone(), lens.clone()), |(picture, lens)| Diagram::new(picture, lens));
    if diagram.cards.is_empty() {
        return empty("There are no objects. Write a resource block to plan one.");
    }
    let status = |index: usize| *picture.uses[index].status.at(*position);
    let mut alarmed = vec![false; diagram.cards.len()];
    for (index, held) in picture.uses.iter().enumerate() {
        if let (UseStatus::Dangling, Some(card)) = (status(index), diagram.card_of[held.holder as usize]) {
            alarmed[card] = true;
        }
    }
    let arrows = diagram.arrows.iter().map(|(key, route, uses)| {
        let any = |wanted| uses.iter().any(|&index| status(index) == wanted);
        let state = if any(UseStatus::Dangling) {
            "is-dangling"
        } else if any(UseStatus::Holding) {
            "is-holding"
        } else {
            "is-absent"
        };
        html! { <Arrow key={key.as_str()} route={route.clone()} {state} /> }
    });
    let selected = selected_change(picture, *selection);
    let cards = diagram.cards.iter().enumerate().map(|(index, card)| {
        let first = &picture.objects[card.objects[0] as usize];
        let (state, status, progress) = card.status(picture, *position);
        let caption = if alarmed[index] { Some(DANGLING.to_owned()) } else { (!card.is_fold).then(|| first.caption.at(*position).clone()) };
        html! {
            <Card
                key={card.text.key.as_str()}
                text={card.text.clone()}
                rect={diagram.layout.rects[index]}
                look={if *position >= card.decided_at { card.look } else { Look::NONE }}
                flag={cbd_flag(picture.changes[first.change as usize].cbd, *position >= diagram.spread_at).filter(|_| !card.is_fold)}
                alarmed={alarmed[index]}
                selected={!card.is_fold && selected == Some(first.change)}
                {state} {status} {caption} {progress}
            />
        }
    });
    let active = active_step(picture, *position).and_then(|step| diagram.card_of[step.object as usize]);
    let Layout { width, height, rects, .. } = &diagram.layout;
    html! {
        <Canvas label="Objects" width={*width} height={*height} arrows={arrows.collect::<Html>()} follow={active.map(|card| rects[card])}>
            {cards.collect::<Html>()}
        </Canvas>
    }
}

impl Diagram {
    fn new(picture: &Picture, lens: &Lens) -> Self {
        let focus = Focus::of(picture, lens);
        let thing = |(index, object): (u32, &Object)| {
            let change = &picture.changes[object.change as usize];
            let column = picture.groups[change.group as usize].rank;
            Thing { index, change: object.change, column, quiet: change.action == Action::NoOp }
        };
        let things: Vec<Thing> = (0..)
            .zip(&picture.objects)
            .map(thing)
            .filter(|thing| focus.changes[thing.change as usize])
            .collect();

        let (mut cards, mut shapes, mut card_of) =
            (Vec::new(), Vec::new(), vec![None; picture.objects.len()]);
        let mut twins = BTreeMap::<&str, u32>::new();
        let mut dangles = vec![false; picture.objects.len()];
        for held in &picture.uses {
            let mut statuses =
                held.status.changes.iter().map(|(_, status)| status).chain([&held.status.first]);
            dangles[held.holder as usize] |= statuses.any(|status| *status == UseStatus::Dangling);
        }
        let wording = Wording::new(picture, "object");
        for pile in fold(picture, &things, lens) {
            let change = &picture.changes[pile.change as usize];
            let twin = twins.entry(&change.address).and_modify(|count| *count += 1).or_default();
            let key = format!("{}#{twin}", change.address);
            let mut text = wording.card(&pile, key, &change.address, Selection::Change(pile.change));
            if pile.fold.is_none()
                && matches!(change.action, Action::DeleteThenCreate | Action::CreateThenDelete)
            {
                let is_new = picture.objects[pile.members[0] as usize].status.first == ObjectStatus::Absent;
                text.qualify(if is_new { "new" } else { "old" });
            }
            let captions = &picture.objects[pile.members[0] as usize].caption;
            let captions = captions
                .changes
                .iter()
                .map(|(_, caption)| caption)
                .chain([&captions.first])
                .map(String::as_str);
            let width = text.width(
                captions
                    .filter(|_| pile.fold.is_none())
                    .chain(pile.members.iter().any(|&object| dangles[object as usize]).then_some(DANGLING)),
            );
            let width = if change.cbd == Cbd::Off { width } else { width.max(TWO_BADGES) };
            shapes.push(Shape { column: pile.column, stack: change.group, width, height: CARD_HEIGHT });
            pile.members.iter().for_each(|&object| card_of[object as usize] = Some(cards.len()));

            let changes = || {
                pile.members
                    .iter()
                    .map(|&object| &picture.changes[picture.objects[object as usize].change as usize])
            };
            let weightiest = changes().map(|change| change.action).max_by_key(|action| weight(*action));
            cards.push(ObjectCard {
                text: Shared::new(text),
                is_fold: pile.fold.is_some(),
                look: weightiest.map_or(Look::NONE, Look::from),
                decided_at: changes().map(|change| change.decided_at).max().unwrap_or(0),
                objects: pile.members,
            });
        }

        let mut bundles = BTreeMap::<(usize, usize), Vec<usize>>::new();
        for (index, held) in picture.uses.iter().enumerate() {
            if let Some(ends) = card_of[held.holder as usize]
                .zip(card_of[held.target as usize])
                .filter(|(from, to)| from != to)
            {
                bundles.entry(ends).or_default().push(index);
            }
        }
        let mut layout = arrange(&shapes, &bundles.keys().copied().collect::<Vec<_>>(), 0.0);
        let arrows = bundles.into_iter().zip(layout.routes.drain(..)).map(|(((from, to), uses), route)| {
            (format!("{}>{}", cards[from].text.key, cards[to].text.key).into(), Shared::new(route), uses)
        });
        let spread_at =
            picture.frames.iter().position(|frame| frame.event == Event::Spread).unwrap_or(0) as Position;
        Self { arrows: arrows.collect(), cards, card_of, layout, spread_at }
    }
}

/// A fold shows the action that most deserves a look.
fn weight(action: Action) -> u8 {
    match action {
        Action::NoOp => 0,
        Action::Read | Action::Drop | Action::Forget => 1,
        Action::Create => 2,
        Action::Update => 3,
        Action::Delete => 4,
        Action::DeleteThenCreate | Action::CreateThenDelete => 5,
    }
}

impl ObjectCard {
    fn status(
        &self,
        picture: &Picture,
        position: Position,
    ) -> (&'static str, Option<Badge>, Option<Progress>) {
        let tracks = || self.objects.iter().map(|&object| &picture.objects[object as usize].status);
        let statuses = || tracks().map(|track| *track.at(position));
        let first = *picture.objects[self.objects[0] as usize].status.at(position);
        let busy = statuses().find(|status| {
            matches!(status, ObjectStatus::Creating | ObjectStatus::Updating | ObjectStatus::Deleting)
        });
        let shown =
            busy.unwrap_or(if statuses().all(|status| status == first) { first } else { ObjectStatus::Live });
        let (state, badge) = match shown {
            ObjectStatus::Absent => ("is-absent", None),
            ObjectStatus::Planned => ("is-planned", Some(("planned", "tone-none"))),
            ObjectStatus::Creating => ("is-running", Some(("creating", "tone-create"))),
            ObjectStatus::Live if self.look.symbol.is_empty() && position >= self.decided_at => {
                ("is-quiet", None)
            }
            ObjectStatus::Live => ("is-live", None),
            ObjectStatus::Updating => ("is-running", Some(("updating", "tone-update"))),
            ObjectStatus::Deposed => ("is-deposed", Some(("deposed", "tone-update"))),
            ObjectStatus::Tainted => ("is-live", Some(("tainted", "tone-delete"))),
            ObjectStatus::Deleting => ("is-running", Some(("deleting", "tone-delete"))),
            ObjectStatus::Gone => ("is-gone", Some(("gone", "tone-none"))),
            ObjectStatus::Forgotten => ("is-planned", Some(("not in state", "tone-none"))),
        };
        let ends = || tracks().filter_map(|track| track.changes.last());
        let progress = self.is_fold.then(|| {
            Progress(ends().filter(|(at, _)| *at <= position).count() * 100 / ends().count().max(1))
        });
        (state, badge.map(|(text, tone)| Badge { text, tone }), progress)
    }
}

fn cbd_flag(cbd: Cbd, has_spread: bool) -> Option<Badge> {
    let text = match cbd {
        Cbd::Configured => "CBD",
        Cbd::Inherited if has_spread => "CBD inherited",
        Cbd::Stored => "CBD in state",
        Cbd::Inherited | Cbd::Off => return None,
    };
    Some(Badge { text, tone: "tone-cbd" })
}
