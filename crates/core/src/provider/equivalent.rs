//! When a configured value and a stored one differ only in ways that a provider overlooks.

use planwalk_lang::{EmptyScope, FileId, Gather, Kind, Sort, Value, evaluate, parse_expression, quoted};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Which other spellings of a string mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spelling {
    Exact,
    Caseless,
    /// The state holds the SHA-1 of the text.
    Hashed,
    /// Case and spaces do not count: `West Europe` is `westeurope`.
    Loose,
    Json,
    /// An AWS policy, where order does not count and a list of one is that one.
    Policy,
    /// ECS containers, to which the API adds defaults.
    Containers,
    /// A name stands for an ARN or link that ends with it.
    Link,
    /// A time in RFC 3339, in any zone.
    Instant,
    /// A domain name, with or without the last dot.
    Domain,
    /// An IP protocol, by name or number.
    Protocol,
}

const PROTOCOLS: [(&str, &str); 5] =
    [("all", "-1"), ("icmp", "1"), ("tcp", "6"), ("udp", "17"), ("icmpv6", "58")];

impl Spelling {
    fn same(self, stored: &str, configured: &str) -> bool {
        let both = |form: &dyn Fn(&str) -> Option<String>| {
            form(stored).is_some_and(|it| Some(it) == form(configured))
        };
        let json =
            |form: fn(Json) -> Json| both(&|text| Some(form(serde_json::from_str(text).ok()?).to_string()));
        match self {
            Self::Exact => false,
            Self::Caseless => stored.eq_ignore_ascii_case(configured),
            Self::Hashed => call("sha1", &[configured]).is_some_and(|hash| hash.as_str() == Some(stored)),
            Self::Loose => both(&|text| Some(text.to_lowercase().replace(' ', ""))),
            Self::Json => json(|value| rebuild(value, &|_, value| value)),
            Self::Policy => json(|value| rebuild(value, &policy_part)),
            Self::Containers => json(|value| rebuild(value, &container_part)),
            Self::Link => is_tail(stored, configured) || is_tail(configured, stored),
            Self::Instant => call("timecmp", &[stored, configured]).is_some_and(|order| is_zero(&order)),
            Self::Domain => both(&|text| Some(text.trim_end_matches('.').to_lowercase())),
            Self::Protocol => both(&|text| {
                let name = text.to_lowercase();
                Some(
                    PROTOCOLS.iter().find(|(known, _)| *known == name).map_or(name, |(_, n)| (*n).to_owned()),
                )
            }),
        }
    }
}

/// One of the language's own functions.
fn call(function: &str, arguments: &[&str]) -> Option<Value> {
    let arguments: Vec<String> = arguments.iter().map(|text| quoted(text)).collect();
    let expr = parse_expression(FileId(0), &format!("{function}({})", arguments.join(", "))).ok()?;
    evaluate(&expr, &EmptyScope::default()).ok()
}

fn is_tail(link: &str, name: &str) -> bool {
    let is_link =
        ["arn:", "https://www.googleapis.com/", "projects/"].iter().any(|start| link.starts_with(start));
    is_link && link.strip_suffix(name).is_some_and(|rest| rest.ends_with(['/', ':']))
}

/// Rebuilds JSON from the leaves up, with sorted keys. `part` gets each value with the key above it.
fn rebuild(value: Json, part: &dyn Fn(&str, Json) -> Json) -> Json {
    fn under(key: &str, value: Json, part: &dyn Fn(&str, Json) -> Json) -> Json {
        let value = match value {
            Json::Array(items) => items.into_iter().map(|item| under(key, item, part)).collect(),
            Json::Object(fields) => {
                let mut fields: Vec<_> = fields.into_iter().collect();
                fields.order_by(|a, b| a.0.cmp(&b.0));
                Json::Object(fields.into_iter().map(|(k, v)| (k.clone(), under(&k, v, part))).gather())
            }
            other => other,
        };
        part(key, value)
    }
    under("", value, part)
}

fn policy_part(key: &str, value: Json) -> Json {
    match value {
        Json::Array(mut items) => {
            items.order_by_cached_key(Json::to_string);
            items.dedup();
            if items.len() == 1 { items.remove(0) } else { items.into() }
        }
        Json::Object(fields) if fields.len() == 1 && fields.get("AWS").is_some_and(|it| it == "*") => {
            "*".into()
        }
        Json::Object(fields) => {
            Json::Object(fields.into_iter().filter(|(_, it)| !is_blank_json(it)).gather())
        }
        // An account's number stands for its root user.
        Json::String(text) if key == "AWS" => {
            text.strip_suffix(":root").and_then(|arn| arn.rsplit(':').next()).unwrap_or(&text).into()
        }
        Json::Bool(_) | Json::Number(_) => value.to_string().into(),
        other => other,
    }
}

fn container_part(key: &str, value: Json) -> Json {
    match value {
        Json::Array(mut items) if ["", "environment", "secrets"].contains(&key) => {
            items.order_by_cached_key(Json::to_string);
            items.into()
        }
        Json::Object(fields) => {
            let is_default = |name: &str, it: &Json| match name {
                "essential" => it == true,
                "protocol" => it == "tcp",
                "hostPort" => it == 0 || fields.get("containerPort") == Some(it),
                _ => is_blank_json(it) || it == 0,
            };
            let kept = fields.iter().filter(|(name, it)| !is_default(name, it));
            Json::Object(kept.map(|(name, it)| (name.clone(), it.clone())).gather())
        }
        other => other,
    }
}

fn is_blank_json(value: &Json) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// Null, or what the older SDK stores in its place.
pub(super) fn is_zero(value: &Value) -> bool {
    match &value.kind {
        Kind::Null(_) => true,
        Kind::Unknown(_) => false,
        Kind::Bool(flag) => !flag,
        Kind::Number(_) => value.as_i64() == Some(0),
        Kind::String(text) => text.is_empty(),
        Kind::Map(..) => value.children().all(Value::is_null),
        _ => value.children().next().is_none(),
    }
}

/// Whether the provider sees no change. With `legacy`, null is the same as zero at any depth.
pub(super) fn equivalent(stored: &Value, configured: &Value, spelling: Spelling, legacy: bool) -> bool {
    if stored.same_as(configured) || (legacy && is_zero(stored) && is_zero(configured)) {
        return true;
    }
    let same = |stored: &Value, configured: &Value| equivalent(stored, configured, spelling, legacy);
    match (&stored.kind, &configured.kind) {
        _ if !legacy && spelling == Spelling::Exact => false,
        (Kind::String(stored), Kind::String(configured)) => spelling.same(stored, configured),
        (Kind::Set(_, stored), Kind::Set(_, configured)) => pair_off(stored, configured, same),
        (Kind::List(_, stored), Kind::List(_, configured)) => in_order(stored, configured, same),
        (Kind::Map(_, stored), Kind::Map(_, configured)) => {
            let given = || configured.iter().filter(|(_, value)| !value.is_null());
            given().count() == stored.values().filter(|value| !value.is_null()).count()
                && given().all(|(key, value)| stored.get(key).is_some_and(|stored| same(stored, value)))
        }
        // A schema does not say which parts of an attribute are computed, but an id left out always is.
        (Kind::Object(stored), Kind::Object(configured)) => configured.iter().all(|(name, value)| {
            (value.is_null() && &**name == "id") || stored.get(name).is_some_and(|stored| same(stored, value))
        }),
        _ => false,
    }
}

/// Whether a stored value of no known type can have come from the configured one.
/// In blocks, the provider may have filled in whatever was left out.
pub(super) fn may_stem_from(stored: &Value, configured: &Value, is_block: bool) -> bool {
    let same = |stored: &Value, configured: &Value| may_stem_from(stored, configured, is_block);
    if (is_block && configured.is_null()) || (is_zero(stored) && is_zero(configured)) {
        return true;
    }
    match (stored.items(), configured.items(), stored.fields().zip(configured.fields())) {
        (_, Some([]), _) if is_block => true,
        (None, Some([only]), _) if is_block => same(stored, only),
        (Some(items), Some(given), _) => {
            // A state holds a set in sorted order, whatever the configuration's was.
            let may_be_set = is_block || items.is_sorted_by_key(Value::as_str);
            in_order(items, given, same) || (may_be_set && pair_off(items, given, same))
        }
        (.., Some((fields, given))) => {
            (is_block || fields.iter().all(|(name, value)| is_zero(value) || given.get(name).is_some()))
                && given
                    .iter()
                    .all(|(name, value)| fields.get(name).map_or(is_zero(value), |it| same(it, value)))
        }
        _ => configured
            .convert(&stored.ty())
            .is_ok_and(|converted| equivalent(stored, &converted, Spelling::Json, false)),
    }
}

fn in_order(stored: &[Value], configured: &[Value], same: impl Fn(&Value, &Value) -> bool) -> bool {
    stored.len() == configured.len() && stored.iter().zip(configured).all(|(a, b)| same(a, b))
}

fn pair_off(stored: &[Value], configured: &[Value], same: impl Fn(&Value, &Value) -> bool) -> bool {
    let mut left: Vec<&Value> = stored.iter().rev().collect();
    let mut take = |value| left.iter().rposition(|stored| same(stored, value)).map(|at| left.remove(at));
    stored.len() == configured.len() && configured.iter().all(|value| take(value).is_some())
}

#[cfg(test)]
mod tests {
    use super::Spelling::*;

    #[test]
    fn spellings_overlook_only_what_means_the_same() {
        let policy =
            r#"{"Statement":[{"Action":["a","b"],"Principal":{"AWS":"arn:aws:iam::1:root"},"Sid":""}]}"#;
        let containers = r#"[{"name":"a","cpu":0,"essential":true,"mountPoints":[]}]"#;
        for (spelling, stored, same, other) in [
            (Loose, "westeurope", "West Europe", "North Europe"),
            (Json, r#"{"a":1,"b":[1,2]}"#, r#"{ "b": [1, 2], "a": 1 }"#, r#"{"a":1,"b":[2,1]}"#),
            (
                Policy,
                policy,
                r#"{"Statement":{"Principal":{"AWS":["1"]},"Action":["b","a"]}}"#,
                r#"{"Statement":[]}"#,
            ),
            (Containers, containers, r#"[{"name":"a"}]"#, r#"[{"name":"a","essential":false}]"#),
            (Link, "projects/p/global/networks/main", "main", "ain"),
            (Instant, "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", "2030-01-01T01:00:00Z"),
            (Hashed, "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", "a", "b"),
            (Domain, "example.com", "Example.com.", "example.org"),
            (Protocol, "-1", "all", "tcp"),
        ] {
            assert!(spelling.same(stored, same), "{spelling:?}");
            assert!(!spelling.same(stored, other), "{spelling:?}");
        }
    }
}
