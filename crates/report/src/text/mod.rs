//! The plan as Terraform prints it, one line at a time, each with a tone for its colour.

mod change;
mod diagnostic;
mod pairing;
mod value;

use std::borrow::Cow;

use planwalk_core::plan::Verb;
use planwalk_core::{Action, ChangeId, Plan};
use planwalk_view::Tone;

use crate::Masking;
pub use change::change_lines;
pub use diagnostic::diagnostic_lines;
use pairing::Pair;
use value::Printer;

const LEGEND: [(Action, &str); 7] = [
    (Action::Create, "create"),
    (Action::Update, "update in-place"),
    (Action::Delete, "destroy"),
    (Action::DeleteThenCreate, "destroy and then create replacement"),
    (Action::CreateThenDelete, "create replacement and then destroy"),
    (Action::Read, "read (data resources)"),
    (Action::Forget, "forget"),
];

/// Emits the whole plan, but at most `max_changes` changes. Returns how many it left out.
pub fn plan_lines(
    plan: &Plan,
    masking: Masking,
    max_changes: usize,
    emit: &mut dyn FnMut(Option<ChangeId>, Tone, &str),
) -> usize {
    let numbered = (0..).map(ChangeId).zip(&plan.changes);
    let shown: Vec<_> = numbered.filter(|(_, change)| change.has_effect()).collect();
    let has_outputs = plan.changes_outputs();
    if shown.is_empty() {
        let text = if has_outputs {
            "No resource changes."
        } else {
            "No changes. Your infrastructure matches the configuration."
        };
        emit(None, Tone::Heading, text);
    } else {
        let mut legend =
            LEGEND.iter().filter(|(action, _)| shown.iter().any(|(_, it)| it.action == *action)).peekable();
        if legend.peek().is_some() {
            emit(None, Tone::Plain, "Resource actions are indicated with the following symbols:");
            for (action, meaning) in legend {
                let (symbol, tone) = change::symbol(*action);
                emit(None, tone, &format!("{symbol} {meaning}"));
            }
            emit(None, Tone::Plain, "");
        }
        emit(None, Tone::Plain, "Terraform will perform the following actions:");
        for &(id, change) in shown.iter().take(max_changes) {
            emit(None, Tone::Plain, "");
            change_lines(plan, change, masking, &mut |tone, line| emit(Some(id), tone, line));
        }
        emit(None, Tone::Plain, "");
        emit(None, Tone::Heading, &summary(plan));
    }
    if has_outputs {
        emit(None, Tone::Plain, "");
        emit(None, Tone::Heading, "Changes to Outputs:");
        output_lines(plan, masking, &mut |tone, line| emit(None, tone, line));
    }
    shown.len().saturating_sub(max_changes)
}

/// `Plan: 1 to add, 0 to change, 1 to destroy.`
pub fn summary(plan: &Plan) -> String {
    if !plan.changes.iter().any(planwalk_core::Change::has_effect) {
        return if plan.changes_outputs() { "No resource changes." } else { "No changes." }.to_owned();
    }
    let count = |verb| plan.changes.iter().filter(|change| change.action.verbs().contains(&verb)).count();
    let imports = match plan.changes.iter().filter(|change| change.importing.is_some()).count() {
        0 => String::new(),
        imports => format!("{imports} to import, "),
    };
    let [add, change, destroy] = [Verb::Create, Verb::Update, Verb::Delete].map(count);
    format!("Plan: {imports}{add} to add, {change} to change, {destroy} to destroy.")
}

fn output_lines(plan: &Plan, masking: Masking, emit: &mut dyn FnMut(Tone, &str)) {
    let changed = plan.outputs.iter().filter(|output| output.action != Action::NoOp);
    let sides: Vec<_> = changed
        .map(|it| (it, [&it.before, &it.after].map(|side| masking.lone(plan, side, it.sensitive))))
        .collect();
    let pairs = sides.iter().map(|(output, [before, after])| {
        let before = (output.action != Action::Create).then_some(before);
        (&*output.name, Pair { before, after: (output.action != Action::Delete).then_some(after) })
    });
    let mut printer = Printer::new(emit, Vec::new());
    printer.outputs(&pairs.collect::<Vec<_>>());
}

/// Text that is safe on a terminal: each control character but the tab is shown as a replacement character.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| c.is_control() && c != '\t';
    if text.contains(is_control) { text.replace(is_control, "\u{fffd}").into() } else { text.into() }
}
