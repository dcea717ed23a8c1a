//! The cards and arrows of the Objects view: all that does not depend on the position.

use std::collections::BTreeMap;
use std::ops::Range;

use planwalk_view::{
    Action, Cbd, Event, HazardKind, Object, ObjectStatus, Picture, Position, StepStatus, UseStatus,
};
use yew::AttrValue;

use super::focus::Focus;
use crate::diagram::fold::{Thing, fold};
use crate::diagram::layout::{Layout, Route, Shape, arrange};
use crate::diagram::{CardText, Wording};
use crate::model::{Lens, Selection};
use crate::shared::Shared;
use crate::widgets::Look;

const CARD_HEIGHT: f32 = 4.3;
/// The width that a flag and a status need side by side.
const TWO_BADGES: f32 = 12.6;
pub const DANGLING: &str = "holds a deleted id";
pub const CLASHING: &str = "its name is taken";

pub struct ObjectDiagram {
    pub cards: Vec<ObjectCard>,
    pub card_of: Vec<Option<usize>>,
    /// Each arrow's key, its route and the uses that it stands for.
    pub arrows: Vec<(AttrValue, Shared<Route>, Vec<usize>)>,
    pub layout: Layout,
    pub spread_at: Position,
}

pub struct ObjectCard {
    pub text: Shared<CardText>,
    pub objects: Vec<u32>,
    /// The nodes of the order that act on its objects.
    pub steps: Vec<u32>,
    /// When it has a unique value that another object still holds.
    pub clash: Option<Range<Position>>,
    pub is_fold: bool,
    pub look: Look,
    pub decided_at: Position,
}

impl ObjectDiagram {
    pub fn new(picture: &Picture, lens: &Lens) -> Self {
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
            dangles[held.holder as usize] |=
                held.status.values().any(|status| *status == UseStatus::Dangling);
        }
        let clashes = clashes(picture);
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
            let clash = pile.members.iter().find_map(|object| clashes.get(object));
            let is_alarming = clash.is_some() || pile.members.iter().any(|&object| dangles[object as usize]);
            let captions = picture.objects[pile.members[0] as usize].caption.values().map(String::as_str);
            let width =
                text.width(captions.filter(|_| pile.fold.is_none()).chain(is_alarming.then_some(DANGLING)));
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
                steps: Vec::new(),
                clash: clash.cloned(),
            });
        }

        for (index, node) in (0..).zip(&picture.order.nodes) {
            if let Some(card) = node.step.as_ref().and_then(|step| card_of[step.object as usize]) {
                cards[card].steps.push(index);
            }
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

/// For each object that is created into a name clash: from then until the other object's delete has ended.
fn clashes(picture: &Picture) -> BTreeMap<u32, Range<Position>> {
    let mut hazards = picture.hazards.iter().filter(|hazard| hazard.kind == HazardKind::NameClash).peekable();
    if hazards.peek().is_none() {
        return BTreeMap::new();
    }
    let mut steps = BTreeMap::new();
    steps.extend(picture.order.nodes.iter().flat_map(|node| &node.step).map(|step| (step.id.as_str(), step)));
    let mut clashes = BTreeMap::new();
    clashes.extend(hazards.filter_map(|hazard| {
        let step = |index: usize| steps.get(hazard.steps.get(index)?.as_str());
        let freed = step(1)
            .and_then(|delete| delete.status.changes.iter().find(|(_, status)| *status == StepStatus::Done));
        Some((step(0)?.object, hazard.strikes_at?..freed.map_or(Position::MAX, |(at, _)| *at)))
    }));
    clashes
}
