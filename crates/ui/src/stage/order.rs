//! Steps in waves from left to right.

use planwalk_view::{Picture, Position, Query, Response, StepStatus};
use yew::prelude::*;

use super::order_diagram::{OrderDiagram, StepCard};
use super::{ViewProps, active_node, empty, step};
use crate::diagram::layout::Layout;
use crate::diagram::{Arrow, Badge, Canvas, Card, Progress, Rect};
use crate::model::Selection;
use crate::session::use_answer;

/// How far a wave's band reaches past its cards.
const BAND: f32 = 0.6;

#[component]
pub fn Order(ViewProps { picture, scenario, position, lens, selection }: &ViewProps) -> Html {
    let diagram =
        use_memo((picture.clone(), lens.clone()), |(picture, lens)| OrderDiagram::new(picture, lens));
    let (picked, question) = match *selection {
        Some(Selection::Step(node)) => (vec![node], None),
        Some(Selection::Steps(first, second)) => {
            (vec![first, second], Some((scenario.clone(), Query::Between(first, second))))
        }
        _ => (Vec::new(), None),
    };
    let answer = use_answer(question);
    if diagram.cards.is_empty() {
        return empty("This plan has no steps.");
    }
    let cards_of = |nodes: &[u32]| -> Vec<usize> {
        nodes.iter().filter_map(|&node| *diagram.card_of.get(node as usize)?).collect()
    };
    let chain = match answer.as_deref() {
        Some(Response::Chain(chain)) => cards_of(&chain.nodes),
        _ => Vec::new(),
    };
    let picked = cards_of(&picked);

    let statuses: Vec<_> = diagram.cards.iter().map(|card| status(card, picture, *position)).collect();
    let arrows = diagram.arrows.iter().map(|arrow| {
        let (from, to) = arrow.ends;
        let in_chain = chain.windows(2).any(|pair| pair == [from, to]);
        let state = if in_chain || picked == [to] {
            "is-selected"
        } else if statuses
            .get(from)
            .or(statuses.get(to))
            .is_some_and(|(status, _)| *status == StepStatus::Done)
        {
            "is-met"
        } else {
            "is-pending"
        };
        let kind = match arrow.wait {
            wait if wait.reversed => "by-cbd",
            wait if wait.from_state => "by-state",
            _ => "by-configuration",
        };
        let selects = Some(Selection::Steps(arrow.wait.first, arrow.wait.then));
        html! { <Arrow key={arrow.key.as_str()} route={arrow.route.clone()} {state} {kind} {selects} /> }
    });

    let Layout { width, height, rects, .. } = &diagram.layout;
    let cards = diagram.cards.iter().zip(&statuses).enumerate().map(|(index, (card, &(status, progress)))| {
        let (state, badge) = match status {
            StepStatus::Waiting => ("is-waiting", None),
            StepStatus::Running => ("is-running", Some(("running", card.look.tone))),
            StepStatus::Done => ("is-done", Some(("done", "tone-none"))),
            StepStatus::Failed => ("is-failed", Some(("failed", "tone-delete"))),
            StepStatus::Skipped => ("is-planned", Some(("skipped", "tone-none"))),
        };
        let of_change = step(picture, card.nodes[0]).map(|step| Selection::Change(step.change));
        html! {
            <Card
                key={card.text.key.as_str()}
                text={card.text.clone()}
                rect={rects[index]}
                look={card.look}
                status={badge.map(|(text, tone)| Badge { text, tone })}
                flag={(!card.look.verb.is_empty()).then_some(Badge { text: card.look.verb, tone: card.look.tone })}
                progress={card.is_fold.then_some(progress)}
                selected={picked.contains(&index) || chain.contains(&index) || (!card.is_fold && of_change == *selection)}
                {state}
            />
        }
    });

    let active = active_node(picture, *position).and_then(|node| diagram.card_of[node as usize]);
    html! {
        <>
            <Canvas label="Order" width={*width} height={*height} arrows={arrows.collect::<Html>()} follow={active.map(|card| rects[card])}>
                {bands(&diagram)}
                {cards.collect::<Html>()}
            </Canvas>
            <ul class="legend" aria-label="Where a wait comes from">
                <li class="by-configuration">{"configuration"}</li>
                <li class="by-state">{"state"}</li>
                <li class="by-cbd">{"turned around by CBD"}</li>
            </ul>
        </>
    }
}

/// The waves behind the cards, and the junctions between them.
fn bands(diagram: &OrderDiagram) -> Html {
    let height = diagram.layout.height - 0.8;
    let waves = diagram.waves.iter().map(|(wave, card)| {
        let rect = Rect { x: card.x - BAND, y: 0.4, width: card.width + 2.0 * BAND, height };
        html! { <div class="wave placed" ~style={rect.style()}><span>{format!("Wave {}", wave + 1)}</span></div> }
    });
    let junctions = diagram.layout.rects[diagram.cards.len()..].iter();
    waves
        .chain(junctions.map(|rect| html! { <div class="junction placed" ~style={rect.style()} /> }))
        .collect()
}

/// A fold has failed if any of its steps has, and runs from its first step's start to its last one's end.
fn status(card: &StepCard, picture: &Picture, position: Position) -> (StepStatus, Progress) {
    let (mut waiting, mut running, mut failed, mut skipped) = (0, 0, 0, 0);
    for step in card.nodes.iter().filter_map(|&node| step(picture, node)) {
        match step.status.at(position) {
            StepStatus::Waiting => waiting += 1,
            StepStatus::Running => running += 1,
            StepStatus::Failed => failed += 1,
            StepStatus::Skipped => skipped += 1,
            StepStatus::Done => {}
        }
    }
    let all = card.nodes.len();
    let status = match () {
        () if failed > 0 => StepStatus::Failed,
        () if waiting == all => StepStatus::Waiting,
        () if waiting + running > 0 => StepStatus::Running,
        () if skipped > 0 => StepStatus::Skipped,
        () => StepStatus::Done,
    };
    (status, Progress((all - waiting - running - failed - skipped) * 100 / all))
}
