//! The shapes of `www/package/api.d.ts`.

use std::borrow::Cow;

use planwalk_view::{
    self as view, Action, Cbd, Document, Event, HazardKind, Outcome, Picture, Severity, StepStatus, When,
};
use serde::Serialize;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer<'a> {
    Planned { plan: Plan<'a>, log: Vec<LogEntry<'a>> },
    Failed { diagnostics: Vec<Diagnostic<'a>> },
}

#[derive(Serialize)]
pub struct Plan<'a> {
    summary: &'a str,
    changes: Vec<Change<'a>>,
    order: Vec<OrderEntry<'a>>,
    hazards: Vec<Hazard<'a>>,
    questions: Vec<Question<'a>>,
    diagnostics: Vec<Diagnostic<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    address: &'a str,
    actions: &'static [&'static str],
    create_before_destroy: bool,
}

#[derive(Serialize)]
struct OrderEntry<'a> {
    id: Cow<'a, str>,
    after: Vec<Cow<'a, str>>,
    wave: u32,
}

#[derive(Serialize)]
struct Hazard<'a> {
    kind: HazardKind,
    when: When,
    steps: &'a [String],
    message: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Question<'a> {
    UpdateOrReplace { resource_type: &'a str, attribute: &'a str },
    DataValue { address: &'a str },
}

#[derive(Serialize)]
pub struct Diagnostic<'a> {
    severity: &'static str,
    summary: &'a str,
    detail: &'a str,
    hint: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize)]
pub struct LogEntry<'a> {
    step: &'a str,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
}

impl<'a> Answer<'a> {
    pub fn new(outcome: &'a Outcome, with_log: bool) -> Self {
        let diagnostics = outcome.diagnostics.iter().map(diagnostic).collect();
        let Some(picture) = &outcome.picture else { return Self::Failed { diagnostics } };
        let plan = Plan {
            summary: &picture.summary,
            changes: picture.changes.iter().filter(|it| it.action != Action::NoOp).map(change).collect(),
            order: order(&picture.order),
            hazards: picture.hazards.iter().map(hazard).collect(),
            questions: outcome.questions.iter().map(question).collect(),
            diagnostics,
        };
        Self::Planned { plan, log: if with_log { log(picture) } else { Vec::new() } }
    }
}

fn change(change: &view::Change) -> Change<'_> {
    let actions: &[&str] = match change.action {
        Action::NoOp | Action::Drop => &[],
        Action::Create => &["create"],
        Action::Update => &["update"],
        Action::Delete => &["delete"],
        Action::DeleteThenCreate => &["delete", "create"],
        Action::CreateThenDelete => &["create", "delete"],
        Action::Read => &["read"],
        Action::Forget => &["forget"],
    };
    Change { address: &change.address, actions, create_before_destroy: change.cbd != Cbd::Off }
}

fn order(order: &view::Order) -> Vec<OrderEntry<'_>> {
    let id = |node: usize| match &order.nodes[node].step {
        Some(step) => Cow::from(&step.id),
        None => format!("junction {node}").into(),
    };
    let entry = |node: usize| OrderEntry { id: id(node), after: Vec::new(), wave: order.nodes[node].wave };
    let mut entries: Vec<_> = (0..order.nodes.len()).map(entry).collect();
    order.waits.iter().for_each(|wait| entries[wait.then as usize].after.push(id(wait.first as usize)));
    entries
}

fn hazard(hazard: &view::Hazard) -> Hazard<'_> {
    Hazard { kind: hazard.kind, when: hazard.when, steps: &hazard.steps, message: &hazard.reason.text }
}

/// The steps in the order in which they end, then those that never start.
fn log(picture: &Picture) -> Vec<LogEntry<'_>> {
    let ended = picture.frames.iter().filter_map(|frame| {
        let Event::End(node) = frame.event else { return None };
        let step = picture.order.nodes[node as usize].step.as_ref()?;
        let outcome = if *step.status.last() == StepStatus::Failed { "failed" } else { "done" };
        Some(LogEntry { step: &step.id, outcome, message: Some(&frame.narration) })
    });
    let steps = picture.order.nodes.iter().filter_map(|node| node.step.as_ref());
    let skipped = steps.filter(|step| *step.status.last() == StepStatus::Skipped);
    ended.chain(skipped.map(|step| LogEntry { step: &step.id, outcome: "skipped", message: None })).collect()
}

fn question(question: &view::Question) -> Question<'_> {
    match question {
        view::Question::UpdateOrReplace { resource_type, attribute, .. } => {
            Question::UpdateOrReplace { resource_type, attribute }
        }
        view::Question::DataValue { address, .. } => Question::DataValue { address },
    }
}

fn diagnostic(
    view::Diagnostic { severity, summary, detail, hint, location }: &view::Diagnostic,
) -> Diagnostic<'_> {
    Diagnostic {
        severity: if *severity == Severity::Error { "error" } else { "warning" },
        summary,
        detail,
        hint: hint.as_deref(),
        file: location.as_ref().map(|location| match &location.document {
            Document::File(path) => path,
            Document::State => "terraform.tfstate",
        }),
        line: location.as_ref().map(|location| location.line),
    }
}
