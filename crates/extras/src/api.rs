//! Between the JavaScript API's JSON and the engine's postcard. `www/package/api.d.ts` describes the JSON,
//! which is a promise to users as the engine's own types are not.

use planwalk_share::Link;
use planwalk_view::{
    Action, Cbd, Diagnostic, Document, Event, Location, Outcome, Picture, Query, Question, Request, Response,
    Severity, StepStatus,
};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// `question` is `plan`, `text` or `apply`.
#[wasm_bindgen]
pub fn api_request(scenario: &str, question: &str) -> Result<Vec<u8>, JsError> {
    let scenario = Link::from_file(scenario).map_err(|why| JsError::new(&why))?.scenario;
    let query = match question {
        "text" => Query::PlanText,
        "apply" => Query::Apply,
        _ => Query::Picture,
    };
    Ok(postcard::to_allocvec(&Request { scenario, query })?)
}

#[wasm_bindgen]
pub fn api_answer(response: &[u8]) -> Result<String, JsError> {
    let answer = match postcard::from_bytes(response)? {
        Response::Outcome(outcome) => self::outcome(&outcome),
        Response::PlanText(text) => {
            text.lines.iter().map(|line| format!("{}\n", line.text)).collect::<String>().into()
        }
        Response::Applied(scenario) => json!(scenario),
        Response::Refused(why) => return Err(JsError::new(&why)),
        _ => Value::Null,
    };
    Ok(answer.to_string())
}

fn outcome(outcome: &Outcome) -> Value {
    let diagnostics: Value = outcome.diagnostics.iter().map(diagnostic).collect();
    let Some(picture) = &outcome.picture else { return json!({ "diagnostics": diagnostics }) };
    let changes = picture.changes.iter().filter(|change| change.action != Action::NoOp).map(|change| {
        json!({ "address": change.address, "actions": actions(change.action), "createBeforeDestroy": change.cbd != Cbd::Off })
    });
    let hazards = picture.hazards.iter().map(|hazard| {
        json!({ "kind": hazard.kind, "when": hazard.when, "steps": hazard.steps, "message": hazard.reason.text })
    });
    let plan = json!({
        "summary": picture.summary,
        "changes": changes.collect::<Value>(),
        "order": order(picture),
        "hazards": hazards.collect::<Value>(),
        "questions": outcome.questions.iter().map(question).collect::<Value>(),
        "diagnostics": diagnostics,
    });
    json!({ "plan": plan, "log": log(picture) })
}

fn actions(action: Action) -> &'static [&'static str] {
    match action {
        Action::NoOp | Action::Drop => &[],
        Action::Create => &["create"],
        Action::Update => &["update"],
        Action::Delete => &["delete"],
        Action::DeleteThenCreate => &["delete", "create"],
        Action::CreateThenDelete => &["create", "delete"],
        Action::Read => &["read"],
        Action::Forget => &["forget"],
    }
}

fn order(Picture { order, .. }: &Picture) -> Value {
    let id = |node: usize| {
        order.nodes[node].step.as_ref().map_or_else(|| format!("junction {node}"), |it| it.id.clone())
    };
    let mut after = vec![Vec::new(); order.nodes.len()];
    for wait in &order.waits {
        after[wait.then as usize].push(id(wait.first as usize));
    }
    let entry = |(node, after)| json!({ "id": id(node), "after": after, "wave": order.nodes[node].wave });
    after.into_iter().enumerate().map(entry).collect()
}

/// The steps in the order in which they end, then those that never start.
fn log(picture: &Picture) -> Value {
    let step = |node: u32| picture.order.nodes[node as usize].step.as_ref();
    let ended = picture.frames.iter().filter_map(|frame| {
        let Event::End(node) = frame.event else { return None };
        let step = step(node)?;
        let outcome = if *step.status.last() == StepStatus::Failed { "failed" } else { "done" };
        Some(json!({ "step": step.id, "outcome": outcome, "message": frame.narration }))
    });
    let steps = picture.order.nodes.iter().filter_map(|node| node.step.as_ref());
    let skipped = steps.filter(|step| *step.status.last() == StepStatus::Skipped);
    ended.chain(skipped.map(|step| json!({ "step": step.id, "outcome": "skipped" }))).collect()
}

fn question(question: &Question) -> Value {
    match question {
        Question::UpdateOrReplace { resource_type, attribute, .. } => {
            json!({ "kind": "update-or-replace", "resourceType": resource_type, "attribute": attribute })
        }
        Question::DataValue { address, .. } => json!({ "kind": "data-value", "address": address }),
    }
}

fn diagnostic(Diagnostic { severity, summary, detail, hint, location }: &Diagnostic) -> Value {
    let file = |location: &Location| match &location.document {
        Document::File(path) => path.clone(),
        Document::State => "terraform.tfstate".to_owned(),
    };
    json!({
        "severity": if *severity == Severity::Error { "error" } else { "warning" },
        "summary": summary,
        "detail": detail,
        "hint": hint,
        "file": location.as_ref().map(file),
        "line": location.as_ref().map(|location| location.line),
    })
}
