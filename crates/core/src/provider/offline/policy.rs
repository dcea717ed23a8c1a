//! `aws_iam_policy_document`: statements as blocks in, a policy as JSON out.

use std::collections::BTreeMap;

use planwalk_lang::{Gather, Value, json};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::provider::Seed;

/// The fields of these two stand in the order in which the provider writes them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Policy {
    #[serde(skip_serializing_if = "String::is_empty")]
    version: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statement: Vec<Statement>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Statement {
    #[serde(skip_serializing_if = "String::is_empty")]
    sid: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    effect: String,
    #[serde(skip_serializing_if = "Json::is_null")]
    action: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_action: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    resource: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_resource: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    principal: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    not_principal: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    condition: Json,
}

/// `None` if a document to merge is not a policy.
pub(super) fn render(arguments: &Value) -> Option<Vec<(&'static str, String)>> {
    let documents = |name| -> Option<Vec<Policy>> {
        let given = each(arguments, name).filter_map(Value::as_str).filter(|text| !text.is_empty());
        given.map(|text| serde_json::from_str(text).ok()).collect()
    };
    let own = Policy {
        version: text(arguments, "version"),
        id: text(arguments, "policy_id"),
        statement: each(arguments, "statement").map(statement).collect(),
    };
    let all = documents("source_policy_documents")?
        .into_iter()
        .chain([own])
        .chain(documents("override_policy_documents")?);
    let policy = all.fold(Policy::default(), merge);

    let minified = json::safe_in_html(&serde_json::to_string(&policy).ok()?);
    let id = Seed::default().derive(&minified).digits();
    Some(vec![
        ("id", id),
        ("json", json::safe_in_html(&serde_json::to_string_pretty(&policy).ok()?)),
        ("minified_json", minified),
    ])
}

/// A later statement takes the place of an earlier one with its Sid.
fn merge(mut policy: Policy, later: Policy) -> Policy {
    policy.version = policy.version.max(later.version);
    if !later.id.is_empty() {
        policy.id = later.id;
    }
    for statement in later.statement {
        match policy.statement.iter_mut().find(|it| !it.sid.is_empty() && it.sid == statement.sid) {
            Some(earlier) => *earlier = statement,
            None => policy.statement.push(statement),
        }
    }
    policy
}

fn statement(block: &Value) -> Statement {
    let list = |name| one_or_many(descending(block, name));
    let mut conditions: BTreeMap<String, BTreeMap<String, Vec<String>>> = BTreeMap::new();
    for condition in each(block, "condition") {
        let test = conditions.entry(text(condition, "test")).or_default();
        test.entry(text(condition, "variable")).or_default().extend(texts(condition, "values"));
    }
    let has_conditions = !conditions.is_empty();
    let condition = conditions.into_iter().map(|(test, variables)| (test, object(variables))).gather();
    Statement {
        sid: text(block, "sid"),
        effect: text(block, "effect"),
        action: list("actions"),
        not_action: list("not_actions"),
        resource: list("resources"),
        not_resource: list("not_resources"),
        principal: principals(block, "principals"),
        not_principal: principals(block, "not_principals"),
        condition: if has_conditions { Json::Object(condition) } else { Json::Null },
    }
}

fn principals(block: &Value, name: &str) -> Json {
    let mut by_type: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for principal in each(block, name) {
        by_type.entry(text(principal, "type")).or_default().extend(descending(principal, "identifiers"));
    }
    match by_type.get("*") {
        _ if by_type.is_empty() => Json::Null,
        Some(everyone) if by_type.len() == 1 && everyone == &["*"] => "*".into(),
        _ => object(by_type),
    }
}

fn object(lists: BTreeMap<String, Vec<String>>) -> Json {
    Json::Object(lists.into_iter().map(|(key, list)| (key, one_or_many(list))).gather())
}

fn one_or_many(mut list: Vec<String>) -> Json {
    if list.len() > 1 { list.into() } else { list.pop().into() }
}

fn each<'v>(block: &'v Value, name: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    block.get(name).into_iter().flat_map(Value::children)
}

fn text(block: &Value, name: &str) -> String {
    block.get(name).and_then(Value::as_str).unwrap_or_default().to_owned()
}

/// `&{aws:username}` is how a configuration writes a policy's own `${aws:username}`.
fn texts(block: &Value, name: &str) -> Vec<String> {
    each(block, name).filter_map(Value::as_str).map(|text| text.replace("&{", "${")).collect()
}

/// A set's members come sorted, and the provider writes them the other way round.
fn descending(block: &Value, name: &str) -> Vec<String> {
    texts(block, name).into_iter().rev().collect()
}
