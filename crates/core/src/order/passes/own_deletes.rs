//! An instance's create or update waits for the deletes of its own objects.

use planwalk_lang::Diagnostic;

use crate::order::draft::Draft;
use crate::order::{Rule, Source};
use crate::plan::Verb;

pub fn add(draft: &mut Draft) -> Result<(), Diagnostic> {
    let steps = draft.steps(&[Verb::Create, Verb::Update, Verb::Delete]);
    for own in steps.chunk_by(|(.., a), (.., b)| a.address == b.address) {
        let Some((write, ..)) = own.iter().find(|(_, step, _)| step.verb != Verb::Delete) else { continue };
        for (delete, step, _) in own.iter().filter(|(_, step, _)| step.verb == Verb::Delete) {
            draft.wait(*delete, *write, Rule::OwnDelete, Source::State(step.change));
        }
    }
    Ok(())
}
