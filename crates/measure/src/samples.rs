//! Made-up values for attributes, improved by what the provider says against them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::notes::{Notes, Pairs};

const POLICY: &str =
    r#"{"Statement":[{"Action":"s3:Get#","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}"#;

/// A word of a complaint, and a form that may answer it. `#` is 1 or 2.
const FORMS: [(&str, &str); 12] = [
    ("json", POLICY),
    ("policy string", POLICY),
    ("arn", "arn:aws:iam::123456789012:role/sample#"),
    ("rfc3339", "203#-01-01T00:00:00Z"),
    ("cidr", "10.#.0.0/16"),
    ("duration", "#h"),
    ("uuid", "00000000-0000-4000-8000-00000000000#"),
    ("account id", "12345678901#"),
    ("base64", "YWJ#"),
    ("url", "https://example.com/#"),
    ("ip address", "10.0.0.#"),
    ("ipv4", "10.0.0.#"),
];
/// What comes before a list of legal values in a complaint.
const CHOICES: [&str; 3] = ["one of [", "one of: [", "Valid Values: ["];

pub struct Samples<'a> {
    /// Some providers crash on an empty block in a set.
    pub fills_sets: bool,
    by_name: &'a Pairs,
    written: Pairs,
    learned: BTreeMap<String, [Value; 2]>,
    legal: BTreeMap<String, Vec<Value>>,
}

impl<'a> Samples<'a> {
    pub fn new(notes: &'a Notes, kind: &str) -> Self {
        let written = [&notes.values, &notes.seeds].into_iter().filter_map(|all| all.get(kind)).flatten();
        let written = written.map(|(path, pair)| (path.clone(), pair.clone())).collect();
        Self {
            fills_sets: false,
            by_name: &notes.samples,
            written,
            learned: BTreeMap::new(),
            legal: BTreeMap::new(),
        }
    }

    /// The first (0) or second (1) sample for an attribute.
    pub fn get(&self, path: &str, ty: &Value, which: usize) -> Value {
        if let Some(pair) = self.written.get(path) {
            return pair[which].clone();
        }
        self.shaped(path, ty, which)
    }

    /// What a made-up state holds for an attribute that the provider fills in.
    pub fn stored(&self, path: &str, ty: &Value) -> Value {
        match ty.as_str().or(ty[0].as_str()) {
            Some("string") if self.written.contains_key(path) || self.learned.contains_key(path) => {
                self.get(path, ty, 0)
            }
            Some("string") if path.ends_with("arn") => json!("arn:aws:iam::123456789012:role/computed"),
            // Providers parse the times that they stored, and little else.
            Some("string") => json!("2099-01-01T00:00:00Z"),
            Some("number") => json!(0),
            Some("bool") => json!(false),
            // A computed collection left null would read as a pending change.
            Some("list" | "set") => json!([]),
            Some("map") => json!({}),
            _ => Value::Null,
        }
    }

    fn shaped(&self, path: &str, ty: &Value, which: usize) -> Value {
        let learned =
            |fits: fn(&Value) -> bool| self.learned.get(path).map(|pair| pair[which].clone()).filter(fits);
        match (ty.as_str().or(ty[0].as_str()).unwrap_or_default(), &ty[1]) {
            ("string", _) => learned(Value::is_string).unwrap_or_else(|| self.text(path, which)),
            ("number", _) => learned(Value::is_number).unwrap_or(json!(which + 1)),
            ("bool", _) => learned(Value::is_boolean).unwrap_or(json!(which == 0)),
            ("list" | "set", element) => json!([self.shaped(path, element, which)]),
            ("map", element) => json!({ "key": self.shaped(path, element, which) }),
            ("object", Value::Object(fields)) => fields
                .iter()
                .map(|(name, ty)| (name, self.get(&format!("{path}.{name}"), ty, which)))
                .collect(),
            _ => Value::Null,
        }
    }

    fn text(&self, path: &str, which: usize) -> Value {
        let name = path.rsplit('.').next().unwrap_or(path);
        if let Some(pair) = self.by_name.get(name) {
            return pair[which].clone();
        }
        let word = name.rsplit('_').next().unwrap_or(name).trim_end_matches('s');
        let form = match word {
            "policy" | "document" | "definition" => POLICY,
            _ => FORMS.iter().find(|(known, _)| *known == word).map_or("sample#", |(_, form)| form),
        };
        numbered(form)[which].clone()
    }

    /// Makes the first sample differ from the default, so that setting it is a change.
    pub fn avoid(&mut self, path: &str, ty: &Value, default: &Value) {
        let [first, second] = [0, 1].map(|which| self.get(path, ty, which));
        if first == *default {
            self.learned.insert(path.to_owned(), [second, first]);
        }
    }

    /// Takes a hint from a complaint about an attribute. False if it holds nothing new.
    pub fn learn(&mut self, path: &str, complaint: &str) -> bool {
        let lower = complaint.to_lowercase().replace(&path.replace('.', ".0."), "");
        let form = || FORMS.iter().find(|(word, _)| lower.contains(word)).map(|(_, form)| numbered(form));
        let legal = choices(complaint).unwrap_or_default();
        // With one legal value, only an illegal second one can show what a change does.
        let chosen =
            legal.first().map(|first| [first.clone(), legal.get(1).cloned().unwrap_or("sample2".into())]);
        match chosen.or_else(|| range(complaint)).or_else(form) {
            Some(pair) if !self.learned.contains_key(path) => {
                self.legal.insert(path.to_owned(), legal);
                self.learned.insert(path.to_owned(), pair).is_none()
            }
            _ => false,
        }
    }

    /// A legal value beyond the two samples.
    pub fn further(&self, path: &str, index: usize) -> Option<Value> {
        self.legal.get(path)?.get(2 + index).cloned()
    }
}

fn numbered(form: &str) -> [Value; 2] {
    ["1", "2"].map(|number| form.replace('#', number).into())
}

fn choices(complaint: &str) -> Option<Vec<Value>> {
    let list = CHOICES.iter().find_map(|lead| complaint.split_once(lead))?.1.split_once(']')?.0;
    let quoted = list.contains('"');
    let words =
        list.split(if quoted { '"' } else { ' ' }).filter(|word| word.contains(char::is_alphanumeric));
    let value = |word: &str| word.parse::<i64>().ok().filter(|_| !quoted).map_or(word.into(), Value::from);
    Some(words.map(value).collect())
}

fn range(complaint: &str) -> Option<[Value; 2]> {
    let rest = ["in the range (", "at least ("].iter().find_map(|lead| complaint.split_once(lead))?.1;
    let low: i64 = rest.split([' ', ')']).next()?.parse().ok().filter(|_| !complaint.contains("length"))?;
    Some([json!(low.max(1)), json!(low.max(1) + 1)])
}

/// The same JSON text with other spacing.
pub fn respaced(sample: &Value) -> Option<Value> {
    let parsed =
        serde_json::from_str::<Value>(sample.as_str()?).ok().filter(|v| v.is_object() || v.is_array())?;
    Some(format!("{parsed:#}").into())
}

/// The same policy with its action in a list.
pub fn rephrased(sample: &Value) -> Option<Value> {
    let text = sample.as_str().filter(|text| text.contains("s3:Get1"))?;
    Some(text.replace("\"s3:Get1\"", "[\"s3:Get1\"]").into())
}

pub fn recased(sample: &Value) -> Option<Value> {
    let text = sample.as_str().filter(|text| !text.starts_with(['{', '[']))?;
    [text.to_uppercase(), text.to_lowercase()].into_iter().find(|other| other != text).map(Value::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_name_legal_values() {
        let notes = Notes::default();
        for (ty, complaint, expected) in [
            ("string", r#"expected mode to be one of ["a b" "c"], got sample1"#, json!(["a b", "c"])),
            ("string", "Valid Values: [ON OFF]", json!(["ON", "OFF"])),
            ("number", "expected mode to be in the range (60 - 900), got 1", json!([60, 61])),
            ("string", "not a valid CIDR block", json!(["10.1.0.0/16", "10.2.0.0/16"])),
        ] {
            let mut samples = Samples::new(&notes, "kind");
            assert!(samples.learn("mode", complaint));
            assert!(!samples.learn("mode", complaint));
            assert_eq!(json!([0, 1].map(|which| samples.get("mode", &json!(ty), which))), expected);
        }
    }
}
