//! Reads an object's JSON with no types, and marks its sensitive parts.

use std::collections::BTreeMap;

use planwalk_core::Providers;
use planwalk_core::address::{InstanceAddr, Mode};
use planwalk_core::provider::Schema;
use planwalk_lang::{Marks, PathStep, Value, json};

use crate::leaves;
use crate::sensitivity::{is_sensitive, known_type};

/// Marks what `paths` lead to, and what is sensitive in itself. `None` if the text is not JSON.
pub fn read_marked(
    text: &str,
    address: Option<InstanceAddr>,
    paths: &[Vec<PathStep>],
    providers: &Providers,
) -> Option<Value> {
    let value = json::from_plain(if text.trim().is_empty() { "null" } else { text }).ok()?;
    let name = address.map(|address| address.resource.name);
    let known = name.as_ref().and_then(|name| known_type(providers, name.mode, &name.kind));
    let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
    let value = marked(&value, &paths, known.as_ref().map(|known| &known.schema));
    let is_echo = name.is_some_and(|name| name.mode == Mode::Managed && &*name.kind == "terraform_data");
    Some(if is_echo { with_output_marked(value) } else { value })
}

fn marked(value: &Value, paths: &[&[PathStep]], schema: Option<&Schema>) -> Value {
    if let (Some(wrapped), Some(fields)) = (leaves::unwrapped(value), value.fields()) {
        return Value::object(fields.with("value", marked(wrapped, paths, None)));
    }
    // A path that goes on past a leaf still shows that something in it is secret.
    let is_leaf = value.children().next().is_none();
    if paths.iter().any(|path| path.is_empty() || is_leaf) {
        return value.clone().with_marks(Marks::SENSITIVE);
    }
    // The rest of each path, by the name or the position that it starts with.
    let mut below: BTreeMap<_, Vec<&[PathStep]>> = BTreeMap::new();
    for (first, rest) in paths.iter().filter_map(|path| path.split_first()) {
        let position = if let PathStep::Index(key) = first { key.as_i64() } else { None };
        below.entry((first.name(), position)).or_default().push(rest);
    }
    if let Some(items) = value.items() {
        let item = |(at, item)| marked(item, below.get(&(None, Some(at))).map_or(&[], Vec::as_slice), schema);
        return Value::tuple((0..).zip(items).map(item));
    }
    let Some(fields) = value.fields() else { return value.clone() };
    Value::object(fields.map(|name, field| {
        if is_sensitive(schema, name) {
            return field.clone().with_marks(Marks::SENSITIVE);
        }
        let inner = schema.and_then(|schema| schema.block(name)).map(|nested| &*nested.schema);
        marked(field, below.get(&(Some(&**name), None)).map_or(&[], Vec::as_slice), inner)
    }))
}

/// The `output` of a `terraform_data` is a copy of its `input`, which Terraform leaves unmarked.
fn with_output_marked(object: Value) -> Value {
    let (Some(fields), Some(input), Some(output)) =
        (object.fields(), object.get("input"), object.get("output"))
    else {
        return object;
    };
    Value::object(fields.with("output", with_marks_of(input, output))).with_marks(object.marks)
}

fn with_marks_of(original: &Value, copy: &Value) -> Value {
    let part = |step: PathStep, part: &Value| {
        original.step(&step).map_or_else(|| part.clone(), |it| with_marks_of(it, part))
    };
    let marked = match (copy.fields(), copy.items()) {
        _ if !original.deep_marks().sensitive => return copy.clone(),
        (Some(fields), _) => {
            Value::object(fields.map(|name, field| part(PathStep::Attr(name.clone()), field)))
        }
        (_, Some(items)) => {
            Value::tuple((0..).zip(items).map(|(at, item)| part(PathStep::Index(Value::int(at)), item)))
        }
        _ => copy.clone(),
    };
    marked.with_marks(original.marks | copy.marks)
}

/// The paths to each `true` in a JSON plan's `after_sensitive`.
pub fn true_paths(flags: &Value) -> Vec<Vec<PathStep>> {
    fn with_marks(flags: &Value) -> Value {
        let marks = Marks { sensitive: flags.as_bool() == Some(true), ephemeral: false };
        flags.map_children(with_marks).with_marks(marks)
    }
    with_marks(flags).sensitive_paths()
}
