//! Goals: one line each, judged on the plan.

use planwalk_view::{HazardKind, Picture, Scenario};
use serde::{Deserialize, Serialize};

use crate::Lesson;
use crate::steps::{Reach, Steps, covers};

/// `A before B` walks the order once for each step that A names.
const MAX_COMPARED_STEPS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Nothing is deleted while in use, and no names clash.
    NoHazard,
    NoGap,
    Has(Steps),
    AtMost(u32, Steps),
    Exactly(u32, Steps),
    Before(Steps, Steps),
    Alongside(Steps, Steps),
    StateHas(String),
    /// An empty address asks for an empty state.
    StateLacks(String),
}

/// A line of the learner's checklist.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub text: String,
    pub met: bool,
}

impl Goal {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let counted = |prefix| {
            let (count, steps) = line.strip_prefix(prefix)?.split_once(' ')?;
            Some((count.parse().ok()?, Steps::parse(steps)?))
        };
        let pair = |word| {
            let (first, second) = line.split_once(word)?;
            Some((Steps::parse(first)?, Steps::parse(second)?))
        };
        match line.as_str() {
            "no hazard" => return Some(Self::NoHazard),
            "no gap" => return Some(Self::NoGap),
            "empty state" => return Some(Self::StateLacks(String::new())),
            _ => {}
        }
        line.strip_prefix("state has ")
            .map(|address| Self::StateHas(address.to_owned()))
            .or_else(|| line.strip_prefix("state lacks ").map(|address| Self::StateLacks(address.to_owned())))
            .or_else(|| Some(Self::AtMost(0, Steps::parse(line.strip_prefix("no ")?)?)))
            .or_else(|| counted("at most ").map(|(count, steps)| Self::AtMost(count, steps)))
            .or_else(|| counted("exactly ").map(|(count, steps)| Self::Exactly(count, steps)))
            .or_else(|| pair(" before ").map(|(first, then)| Self::Before(first, then)))
            .or_else(|| pair(" alongside ").map(|(one, other)| Self::Alongside(one, other)))
            .or_else(|| Steps::parse(&line).map(Self::Has))
    }

    fn sentence(&self) -> String {
        match self {
            Self::NoHazard => "Nothing is deleted while in use, and no names clash".to_owned(),
            Self::NoGap => "No replacement leaves a time with no object".to_owned(),
            Self::Has(steps) => format!("The plan has: {}", steps.label()),
            Self::AtMost(0, steps) => steps.sentence("No", false),
            Self::AtMost(count, steps) => steps.sentence(&format!("At most {count}"), *count != 1),
            Self::Exactly(count, steps) => steps.sentence(&format!("Exactly {count}"), *count != 1),
            Self::Before(first, then) => format!("First {}, then {}", first.label(), then.label()),
            Self::Alongside(one, other) => format!("At the same time: {} and {}", one.label(), other.label()),
            Self::StateHas(address) => format!("Afterwards the state has {address}"),
            Self::StateLacks(address) if address.is_empty() => "Afterwards the state is empty".to_owned(),
            Self::StateLacks(address) => format!("Afterwards the state has no {address}"),
        }
    }

    fn is_met(&self, picture: &Picture) -> bool {
        let stays = |address: &str| {
            let mut entries = picture.state_rows.iter().filter_map(|row| row.entry.last().as_ref());
            entries.any(|entry| covers(address, &entry.address))
        };
        let has_hazard = |gap| picture.hazards.iter().any(|hazard| (hazard.kind == HazardKind::Gap) == gap);
        match self {
            Self::NoHazard => !has_hazard(false),
            Self::NoGap => !has_hazard(true),
            Self::Has(steps) => !steps.nodes(picture).is_empty(),
            Self::AtMost(count, steps) => steps.nodes(picture).len() <= *count as usize,
            Self::Exactly(count, steps) => steps.nodes(picture).len() == *count as usize,
            Self::Before(first, then) => both(picture, first, then, |reach, firsts, thens| {
                let precedes_all = |&first: &usize| {
                    let waits = reach.after(&[first]);
                    thens.iter().all(|&then| waits[then])
                };
                firsts.len() <= MAX_COMPARED_STEPS && firsts.iter().all(precedes_all)
            }),
            Self::Alongside(one, other) => both(picture, one, other, |reach, ones, others| {
                [(ones, others), (others, ones)].iter().all(|(firsts, thens)| {
                    let waits = reach.after(firsts);
                    thens.iter().all(|&then| !waits[then])
                })
            }),
            Self::StateHas(address) => stays(address),
            Self::StateLacks(address) => !stays(address),
        }
    }
}

/// A goal about two steps is not met by removing one of them.
fn both(picture: &Picture, a: &Steps, b: &Steps, judge: impl Fn(&Reach, &[usize], &[usize]) -> bool) -> bool {
    let (a, b) = (a.nodes(picture), b.nodes(picture));
    !a.is_empty() && !b.is_empty() && judge(&Reach::new(&picture.order), &a, &b)
}

impl Lesson {
    /// The checklist for the learner's scenario, whose `picture` is `None` if it does not plan.
    pub fn checks(&self, scenario: &Scenario, picture: Option<&Picture>) -> Vec<Check> {
        let start = self.start();
        let keeps_rules = scenario.behaviour == start.behaviour && scenario.api.rules == start.api.rules;
        let faults = [
            (picture.is_none(), "It plans, with no error or cycle"),
            (!keeps_rules, "Terraform and the remote API behave as the lesson set them"),
        ];
        let faults = faults.into_iter().filter(|(fails, _)| *fails);
        let judged =
            |goal: &Goal| Check { text: goal.sentence(), met: picture.is_some_and(|it| goal.is_met(it)) };
        let faults = faults.map(|(_, text)| Check { text: text.to_owned(), met: false });
        faults.chain(self.goals.iter().map(judged)).collect()
    }
}
