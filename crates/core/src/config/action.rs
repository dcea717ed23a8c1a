//! `action` blocks, and the `action_trigger` blocks that name them. No action is ever run.

use planwalk_lang::{Block, Diagnostic, Expr, Span, Str};

use super::definition::Definition;
use super::keyed_address::KeyedAddress;
use super::reader::Reader;
use super::{ProviderName, Repetition};

const EVENTS: [&str; 4] = ["before_create", "after_create", "before_update", "after_update"];

#[derive(Debug)]
pub struct ActionBlock {
    pub kind: Str,
    pub label: Str,
    pub header: Span,
    pub repetition: Repetition,
    pub provider: ProviderName,
    pub(crate) config: Option<Block>,
}

#[derive(Debug)]
pub(crate) struct ActionTrigger {
    pub actions: Vec<Expr>,
    pub condition: Option<Expr>,
    /// Whether the actions run ahead of the resource's own step, for one event or more.
    pub runs_before: bool,
}

impl ActionBlock {
    pub(super) fn read(definition: &Definition, errors: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader::new(definition, &[("config", 0)], errors);
        let (kind, label) = (definition.label(0), definition.label(1));
        let repetition = Repetition::read(&mut reader);
        let provider = reader.expr("provider").and_then(|expr| ProviderName::read(&expr, &mut reader));
        let config = reader.only_block("config");
        reader.finish();
        let provider = provider.unwrap_or_else(|| ProviderName::implied_by(&kind));
        Self { kind, label, header: definition.block.header, repetition, provider, config }
    }
}

impl ActionTrigger {
    pub(super) fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader::of_block(block, &[], errors);
        let mut events = Vec::new();
        for expr in reader.list("events") {
            match expr.as_keyword().filter(|word| EVENTS.contains(&&**word)) {
                Some(word) if events.contains(&word) => {
                    reader.error(expr.span(), "Repeated event", format!("{word} is in the list already."))
                }
                Some(word) => events.push(word),
                None => {
                    let detail = format!("An event is one of {}, without quotes.", EVENTS.join(", "));
                    reader.error(expr.span(), "Unknown event", detail)
                }
            }
        }
        let actions = reader.list("actions");
        for other in actions.iter().filter(|it| !KeyedAddress::read(it).is_ok_and(|it| &*it.root == "action"))
        {
            reader.error(other.span(), "Not an action", "Name one as action.TYPE.NAME.");
        }
        if events.is_empty() || actions.is_empty() {
            reader.error(block.header, "Nothing to trigger", "It needs an event and an action at least.");
        }
        let condition = reader.expr("condition");
        reader.finish();
        Self { actions, condition, runs_before: events.iter().any(|event| event.starts_with("before")) }
    }
}
