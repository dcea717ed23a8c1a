//! The question before playing. Orders and counts are read from the plan, so a lesson cannot hold a wrong one.

use planwalk_view::Picture;
use serde::{Deserialize, Serialize};

use crate::Prose;
use crate::steps::{Reach, Steps};

/// Nobody sorts more cards than this.
const MAX_SORTED_STEPS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub question: Vec<Prose>,
    pub ask: Ask,
    /// Shown once the learner has answered.
    pub reveal: Vec<Prose>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// Put these steps in order, or all of the plan's if none is named.
    Order(Vec<Steps>),
    Count(Steps),
    /// Each answer, and whether it is right.
    Choice(Vec<(String, bool)>),
}

/// A question made ready for one plan. An answer is a list of indexes into `options`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quiz {
    pub options: Vec<String>,
    /// Whether an answer has every option, in order. If not, it has one.
    pub is_sorting: bool,
    /// One right answer.
    pub right: Vec<usize>,
    /// When sorting, the pairs that must stay in this order.
    ordered: Vec<(usize, usize)>,
}

impl Ask {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        match lines.next()? {
            "order" => lines.map(Steps::parse).collect::<Option<_>>().map(Self::Order),
            line => Steps::parse(line.strip_prefix("count ")?).map(Self::Count),
        }
    }

    /// `None` if the question is about a plan and there is none, or nothing to sort.
    pub fn quiz(&self, picture: Option<&Picture>) -> Option<Quiz> {
        match self {
            Self::Order(named) => sorting(picture?, named),
            Self::Count(steps) => {
                let count = steps.nodes(picture?).len();
                // A window of six numbers whose place does not give the answer away.
                let lowest = count - count % 6;
                let options = (lowest..lowest + 6).map(|number| number.to_string()).collect();
                Some(Quiz { options, right: vec![count - lowest], ..Quiz::default() })
            }
            Self::Choice(answers) => {
                let options = answers.iter().map(|(text, _)| text.clone()).collect();
                Some(Quiz {
                    options,
                    right: vec![answers.iter().position(|(_, right)| *right)?],
                    ..Quiz::default()
                })
            }
        }
    }
}

fn sorting(picture: &Picture, named: &[Steps]) -> Option<Quiz> {
    let all = [Steps { verb: "step".to_owned(), address: String::new() }];
    let named = if named.is_empty() { &all } else { named };
    let mut nodes: Vec<usize> = named.iter().flat_map(|steps| steps.nodes(picture)).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes.truncate(MAX_SORTED_STEPS);

    let id = |node: usize| picture.order.nodes[node].step.as_ref().map_or("", |step| &step.id);
    let mut shown = nodes.clone();
    shown.sort_by_key(|&node| id(node));
    let reach = Reach::new(&picture.order);
    let mut ordered = Vec::new();
    for (first, &node) in shown.iter().enumerate() {
        let waits = reach.after(&[node]);
        ordered.extend((0..shown.len()).filter(|&then| waits[shown[then]]).map(|then| (first, then)));
    }
    let right = nodes.iter().filter_map(|node| shown.iter().position(|other| other == node)).collect();
    let options = shown.iter().map(|&node| id(node).to_owned()).collect();
    (nodes.len() > 1).then_some(Quiz { options, is_sorting: true, right, ordered })
}

impl Quiz {
    /// Steps that may run at once are right in either order.
    pub fn accepts(&self, answer: &[usize]) -> bool {
        if !self.is_sorting {
            return answer == self.right;
        }
        let place = |option: &usize| answer.iter().position(|other| other == option);
        self.right.iter().all(|option| place(option).is_some())
            && self.ordered.iter().all(|(first, then)| place(first) < place(then))
    }
}
