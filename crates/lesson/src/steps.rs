//! Finds steps in a picture, as goals and questions name them.

use planwalk_view::{Action, Order, Picture};
use serde::{Deserialize, Serialize};

const VERBS: [&str; 7] = ["create", "update", "delete", "read", "forget", "replace", "step"];

/// `delete terraform_data.server[1]`. An address covers all that is in it, and none covers everything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// A step's verb, `step` for any, or `replace` for replacements, each counted once.
    pub verb: String,
    pub address: String,
}

impl Steps {
    pub fn parse(text: &str) -> Option<Self> {
        let (verb, address) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let verb = VERBS.into_iter().find(|known| verb == *known || verb.strip_suffix('s') == Some(known))?;
        let address = address.trim();
        // Otherwise a slip such as "no delete at all" would name an address that never matches.
        let name = address.split(['[', '(']).next().unwrap_or_default().trim_end();
        let is_address = address.is_empty() || name.contains('.') && !name.contains(' ');
        is_address.then(|| Self { verb: verb.to_owned(), address: address.to_owned() })
    }

    /// The nodes of the order that it names. A replacement is named by its create.
    pub fn nodes(&self, picture: &Picture) -> Vec<usize> {
        let is_named = |step: &planwalk_view::Step| {
            let (verb, address) = step.id.split_once(' ').unwrap_or_default();
            let action = picture.changes[step.change as usize].action;
            let has_verb = match self.verb.as_str() {
                "step" => true,
                "replace" => verb == "create" && action != Action::Create,
                wanted => verb == wanted,
            };
            has_verb && covers(&self.address, address)
        };
        let nodes = picture.order.nodes.iter().enumerate();
        nodes.filter(|(_, node)| node.step.as_ref().is_some_and(is_named)).map(|(index, _)| index).collect()
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.verb, self.address).trim_end().to_owned()
    }

    /// `2 objects are replaced`, for an amount of `2`.
    pub fn sentence(&self, amount: &str, plural: bool) -> String {
        let (noun, done) = match self.verb.as_str() {
            "step" => ("step", "planned"),
            "create" => ("object", "created"),
            "update" => ("object", "updated"),
            "delete" => ("object", "destroyed"),
            "replace" => ("object", "replaced"),
            "forget" => ("object", "forgotten"),
            _ => ("data source", "read during the apply"),
        };
        let of = if self.address.is_empty() { String::new() } else { format!(" of {}", self.address) };
        if plural {
            format!("{amount} {noun}s{of} are {done}")
        } else {
            format!("{amount} {noun}{of} is {done}")
        }
    }
}

/// Whether `address` is `pattern` or lies in it. A pattern that ends in `(deposed)` takes any deposed key.
pub fn covers(pattern: &str, address: &str) -> bool {
    let rest = address.strip_prefix(pattern.strip_suffix(')').unwrap_or(pattern));
    pattern.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', ' ', ')']))
}

/// Which nodes wait for which, through any others.
pub struct Reach(Vec<Vec<usize>>);

impl Reach {
    pub fn new(order: &Order) -> Self {
        let mut waiting = vec![Vec::new(); order.nodes.len()];
        for wait in &order.waits {
            waiting[wait.first as usize].push(wait.then as usize);
        }
        Self(waiting)
    }

    /// For each node, whether it waits for any of `firsts`. Waits run from lower indexes to higher ones.
    pub fn after(&self, firsts: &[usize]) -> Vec<bool> {
        let mut waits = vec![false; self.0.len()];
        for &then in firsts.iter().flat_map(|&first| &self.0[first]) {
            waits[then] = true;
        }
        for (node, waiting) in self.0.iter().enumerate() {
            if waits[node] {
                waiting.iter().for_each(|&then| waits[then] = true);
            }
        }
        waits
    }
}
