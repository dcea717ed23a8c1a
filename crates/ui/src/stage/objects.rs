//! The real things, and who uses whom.

use planwalk_view::{Cbd, ObjectStatus, Picture, Position, StepStatus, UseStatus};
use yew::prelude::*;

use super::object_diagram::{CLASHING, DANGLING, ObjectCard, ObjectDiagram};
use super::{ViewProps, active_step, empty, selected_change, step};
use crate::diagram::layout::Layout;
use crate::diagram::{Arrow, Badge, Canvas, Card, Progress};
use crate::widgets::Look;

#[component]
pub fn Objects(ViewProps { picture, position, lens, selection, .. }: &ViewProps) -> Html {
    let diagram =
        use_memo((picture.clone(), lens.clone()), |(picture, lens)| ObjectDiagram::new(picture, lens));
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
        let clashes = card.clash.as_ref().is_some_and(|clash| clash.contains(position));
        let alarm = alarmed[index].then_some(DANGLING).or(clashes.then_some(CLASHING));
        let caption = alarm.or((!card.is_fold).then(|| first.caption.at(*position).as_str())).map(str::to_owned);
        html! {
            <Card
                key={card.text.key.as_str()}
                text={card.text.clone()}
                rect={diagram.layout.rects[index]}
                look={if *position >= card.decided_at { card.look } else { Look::NONE }}
                flag={cbd_flag(picture.changes[first.change as usize].cbd, *position >= diagram.spread_at).filter(|_| !card.is_fold)}
                alarmed={alarm.is_some()}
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
        let any_step = |wanted| {
            let mut steps = self.steps.iter().filter_map(|&node| step(picture, node));
            steps.any(|step| *step.status.at(position) == wanted)
        };
        let (state, badge) = match shown {
            ObjectStatus::Tainted => ("is-failed", badge),
            _ if any_step(StepStatus::Failed) => ("is-failed", Some(("failed", "tone-delete"))),
            ObjectStatus::Deposed => (state, badge),
            _ if any_step(StepStatus::Skipped) => (state, Some(("skipped", "tone-none"))),
            _ => (state, badge),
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
