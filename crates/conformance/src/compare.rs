//! Lists where a plan or a state differs from what was recorded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::order::{self, Waits};
use crate::recording::{self, Entries, Error, Round, items, text};

/// Attributes whose values a provider makes up.
const INVENTED: [&str; 2] = ["id", "random"];

pub fn entries(what: &str, expected: &Entries, found: &Entries) -> Vec<String> {
    let names: BTreeSet<_> = expected.keys().chain(found.keys()).collect();
    let difference = |name: &String| {
        let [expected, found] = [expected, found].map(|side| side.get(name).unwrap_or(&Value::Null));
        (!equal(expected, found)).then(|| format!("{what} {name}: expected {expected}, found {found}"))
    };
    names.into_iter().filter_map(difference).collect()
}

/// JSON equality, in which 1 equals 1.0.
fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        _ => a == b,
    }
}

/// For a round that Terraform refused, against the status and the JSON of `plan`.
pub fn refusal(expected: &Round, status: u8, plan: &Value) -> Vec<String> {
    let found = recording::errors_of(items(&plan["diagnostics"]).iter().filter(|_| status == 1));
    errors(expected.errors.as_deref().unwrap_or_default(), &found)
}

/// One error must be on the same line as one of Terraform's, or both must be cycles.
fn errors(expected: &[Error], found: &[Error]) -> Vec<String> {
    let same = |a: &Error, b: &Error| {
        if a.summary == "Cycle" || b.summary == "Cycle" {
            a.summary == b.summary
        } else {
            a.at.is_none() || a.at == b.at
        }
    };
    if expected.iter().any(|a| found.iter().any(|b| same(a, b))) {
        return Vec::new();
    }
    vec![format!("errors: expected one of {expected:?}, found {found:?}")]
}

/// The `order` of a JSON plan.
pub fn waits_of(plan: &Value) -> Waits {
    let entry = |node: &Value| {
        (text(&node["id"]).into(), items(&node["after"]).iter().map(|id| text(id).into()).collect())
    };
    items(&plan["order"]).iter().map(entry).collect()
}

pub fn order(expected: &Waits, found: &Waits) -> Vec<String> {
    let steps: BTreeSet<_> = expected.keys().cloned().collect();
    let missing = steps.iter().filter(|&step| !found.contains_key(step));
    let mut differences: Vec<_> = missing.map(|step| format!("order: {step} is missing")).collect();
    let found = order::closure(found, &steps);
    for (step, earlier) in order::closure(expected, &steps) {
        let absent =
            earlier.difference(&found[&step]).map(|other| format!("order: {step} must wait for {other}"));
        let added =
            found[&step].difference(&earlier).map(|other| format!("order: {step} must not wait for {other}"));
        differences.extend(absent.chain(added));
    }
    differences
}

pub(crate) fn states(expected: &Value, found: &Value, prior: &Value) -> Vec<String> {
    entries("state", &comparable(expected, prior), &comparable(found, prior))
}

/// Each object of a state, with its address and provider.
fn objects_of(state: &Value) -> impl Iterator<Item = (String, &Value, &Value)> {
    items(&state["resources"]).iter().flat_map(|resource| {
        let mode = if resource["mode"] == "data" { "data" } else { "" };
        let parts = [text(&resource["module"]), mode, text(&resource["type"]), text(&resource["name"])];
        let block = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
        items(&resource["instances"]).iter().map(move |object| {
            let key = object.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();
            (format!("{block}{key}"), &resource["provider"], object)
        })
    })
}

/// The state by address, with each value that a provider invented replaced by its origin.
fn comparable(state: &Value, prior: &Value) -> Entries {
    let kept: BTreeSet<_> =
        objects_of(prior).map(|(_, _, object)| text(&object["attributes"]["id"])).collect();
    let mut invented = BTreeMap::new();
    for (address, _, object) in objects_of(state) {
        for name in INVENTED {
            let value = text(&object["attributes"][name]);
            if !["", "static"].contains(&value) && !kept.contains(value) {
                invented.insert((Reverse(value.len()), value), format!("<{name} of {address}>"));
            }
        }
    }
    let masked = |value: &Value| {
        let mut value = value.clone();
        edit_strings(&mut value, &|string| {
            for ((_, real), origin) in &invented {
                *string = string.replace(real, origin);
            }
        });
        value
    };

    let outputs = state["outputs"].as_object().into_iter().flatten();
    let mut found: Entries =
        outputs.map(|(name, output)| (format!("output.{name}"), masked(&output["value"]))).collect();
    for (mut name, provider, object) in objects_of(state) {
        let mut attributes = masked(&object["attributes"]);
        attributes.as_object_mut().into_iter().for_each(recording::omit_key_material);
        if object["deposed"].is_string() {
            name += &format!(" (deposed, id {})", text(&attributes["id"]));
        }
        let mut dependencies: Vec<_> = items(&object["dependencies"]).iter().map(text).collect();
        dependencies.sort_unstable();
        let entry = json!({
            "provider": provider,
            "status": object["status"],
            "create_before_destroy": object["create_before_destroy"] == true,
            "dependencies": dependencies,
            "attributes": attributes,
        });
        found.insert(name, entry);
    }
    found
}

fn edit_strings(value: &mut Value, edit: &impl Fn(&mut String)) {
    match value {
        Value::String(string) => edit(string),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_strings(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_strings(field, edit)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_that_is_missing_or_added_is_a_difference_but_a_junction_is_not() {
        let waits = |value| serde_json::from_value::<Waits>(value).unwrap();
        let expected = waits(json!({"a": [], "b": ["a"], "c": []}));
        assert!(order(&expected, &waits(json!({"a": [], "j": ["a"], "b": ["j"], "c": []}))).is_empty());
        let differences = order(&expected, &waits(json!({"a": [], "b": [], "c": ["a"]})));
        assert_eq!(differences, ["order: b must wait for a", "order: c must not wait for a"]);
    }

    #[test]
    fn invented_ids_are_compared_by_origin() {
        let state = |id: &str, input: &str| json!({"resources": [{"type": "t", "name": "n", "instances": [{"attributes": {"id": id, "input": input}}]}]});
        assert!(states(&state("one", "x/one"), &state("two", "x/two"), &Value::Null).is_empty());
        assert_eq!(states(&state("one", "x/one"), &state("two", "x/one"), &Value::Null).len(), 1);
        assert_eq!(states(&state("one", ""), &state("two", ""), &state("one", "")).len(), 1);
    }
}
