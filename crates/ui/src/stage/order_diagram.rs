//! The cards and arrows of the Order view: all that does not depend on the position.

use std::collections::BTreeMap;

use planwalk_view::{Picture, Wait};
use yew::AttrValue;

use super::focus::{Focus, waits_by_node};
use super::step;
use crate::diagram::fold::{Thing, fold};
use crate::diagram::layout::{Layout, Route, Shape, arrange};
use crate::diagram::{CardText, Rect, Wording};
use crate::model::{Lens, Selection};
use crate::shared::Shared;
use crate::widgets::Look;

const CARD_HEIGHT: f32 = 3.4;
const JUNCTION_SIZE: f32 = 0.8;
/// Room for the waves' headings.
const TOP: f32 = 1.6;
/// A junction is drawn only where it saves more arrows than this.
const WORTH_A_JUNCTION: usize = 4;

pub struct OrderDiagram {
    /// The first shapes of the layout. The rest are junctions.
    pub cards: Vec<StepCard>,
    pub card_of: Vec<Option<usize>>,
    pub arrows: Vec<WaitArrow>,
    /// Each column of cards, by its first wave.
    pub waves: BTreeMap<u32, Rect>,
    pub layout: Layout,
}

pub struct StepCard {
    pub text: Shared<CardText>,
    pub nodes: Vec<u32>,
    pub is_fold: bool,
    pub look: Look,
}

pub struct WaitArrow {
    pub key: AttrValue,
    pub route: Shared<Route>,
    /// Indexes of shapes.
    pub ends: (usize, usize),
    /// One of the waits that it stands for.
    pub wait: Wait,
}

impl OrderDiagram {
    pub fn new(picture: &Picture, lens: &Lens) -> Self {
        let focus = Focus::of(picture, lens);
        let nodes = (0..).zip(&picture.order.nodes).filter(|(index, _)| focus.nodes[*index as usize]);
        let things: Vec<Thing> = nodes
            .filter_map(|(index, node)| {
                Some(Thing { index, change: node.step.as_ref()?.change, column: node.wave, quiet: false })
            })
            .collect();

        let (mut cards, mut shapes, mut card_of) =
            (Vec::new(), Vec::new(), vec![None; picture.order.nodes.len()]);
        let wording = Wording::new(picture, "step");
        for pile in fold(picture, &things, lens) {
            let mut steps = pile.members.iter().filter_map(|&node| step(picture, node));
            let Some(first) = steps.next() else { continue };
            let look = if steps.all(|step| step.kind == first.kind) {
                first.kind.into()
            } else {
                Look { symbol: "±", ..Look::NONE }
            };
            let text = wording.card(&pile, first.id.clone(), &first.id, Selection::Step(pile.members[0]));
            let stack = picture.changes[pile.change as usize].group;
            shapes.push(Shape {
                column: pile.column * 2 + 1,
                stack,
                width: text.width([].into_iter()),
                height: CARD_HEIGHT,
            });
            pile.members.iter().for_each(|&node| card_of[node as usize] = Some(cards.len()));
            cards.push(StepCard {
                text: Shared::new(text),
                is_fold: pile.fold.is_some(),
                nodes: pile.members,
                look,
            });
        }

        let links = link(picture, &focus, &card_of, &mut shapes);
        let mut layout = arrange(&shapes, &links.keys().copied().collect::<Vec<_>>(), TOP);
        let name = |shape: usize| {
            cards.get(shape).map_or_else(|| shape.to_string(), |card| card.text.key.to_string())
        };
        let arrows = links.into_iter().zip(layout.routes.drain(..)).map(|((ends, wait), route)| WaitArrow {
            key: format!("{}>{}", name(ends.0), name(ends.1)).into(),
            route: Shared::new(route),
            ends,
            wait,
        });
        let arrows = arrows.collect();
        let waves = shapes
            .iter()
            .zip(&layout.rects)
            .take(cards.len())
            .map(|(shape, rect)| (shape.column / 2, *rect))
            .collect();
        Self { cards, card_of, arrows, waves, layout }
    }
}

/// The arrows between shapes. It adds a shape for each junction that is still needed once steps have folded.
fn link(
    picture: &Picture,
    focus: &Focus,
    card_of: &[Option<usize>],
    shapes: &mut Vec<Shape>,
) -> BTreeMap<(usize, usize), Wait> {
    let order = &picture.order;
    let mut followers = vec![BTreeMap::new(); order.nodes.len()];
    for wait in order.waits.iter().filter(|wait| order.nodes[wait.first as usize].step.is_none()) {
        followers[wait.first as usize]
            .insert(card_of[wait.then as usize].unwrap_or(shapes.len() + wait.then as usize), ());
    }
    // The shapes that stand for a node, each with the wait that leads from it.
    let mut sources: Vec<BTreeMap<usize, Wait>> = vec![BTreeMap::new(); order.nodes.len()];
    let mut links = BTreeMap::new();
    for (node, waits) in waits_by_node(picture).into_iter().enumerate().filter(|(node, _)| focus.nodes[*node])
    {
        let mut incoming = BTreeMap::new();
        for wait in waits.into_iter().map(|index| order.waits[index]) {
            incoming.extend(sources[wait.first as usize].iter().map(|(&shape, earlier)| {
                let (from_state, reversed) =
                    (earlier.from_state || wait.from_state, earlier.reversed || wait.reversed);
                (shape, Wait { first: earlier.first, then: wait.then, from_state, reversed })
            }));
        }
        let (ins, outs) = (incoming.len(), followers[node].len());
        let shape = match card_of[node] {
            Some(card) => card,
            None if ins * outs <= ins + outs + WORTH_A_JUNCTION => {
                sources[node] = incoming;
                continue;
            }
            None => {
                let column = order.nodes[node].wave * 2;
                shapes.push(Shape {
                    column,
                    stack: node as u32,
                    width: JUNCTION_SIZE,
                    height: JUNCTION_SIZE,
                });
                shapes.len() - 1
            }
        };
        links.extend(
            incoming.into_iter().filter(|(from, _)| *from != shape).map(|(from, wait)| ((from, shape), wait)),
        );
        sources[node].insert(
            shape,
            Wait { first: node as u32, then: node as u32, from_state: false, reversed: false },
        );
    }
    links
}
