//! The state's text with its secrets replaced by numbered stand-ins, and back. Lines keep their numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_core::state::offset_in;
use planwalk_core::{Providers, State};
use planwalk_lang::{Gather, Marks, Sort, Value, json};

const STAND_IN: &str = "\"(sensitive value ";
/// A shorter secret is hidden where it is marked, and not looked for elsewhere.
const SHORTEST_COPY: usize = 4;

/// A state that cannot be read is refused, since nothing then says which values are secret.
pub fn mask(state: &str, catalog: &Rc<dyn Catalog>) -> Result<String, String> {
    let (mut masked, mut done) = (String::new(), 0);
    for (number, secret) in secrets(state, catalog)?.into_iter().enumerate() {
        let start = offset_in(state, secret);
        masked += &format!("{}{STAND_IN}{number})\"", &state[done..start]);
        done = start + secret.len();
    }
    Ok(masked + &state[done..])
}

/// `edited` is a changed copy of what [`mask`] made of `state`.
pub fn unmask(edited: &str, state: &str, catalog: &Rc<dyn Catalog>) -> String {
    let secrets = secrets(state, catalog).unwrap_or_default();
    let mut parts = edited.split(STAND_IN);
    let restore = |part: &str| {
        let found = part
            .split_once(")\"")
            .and_then(|(number, rest)| Some((secrets.get(number.parse::<usize>().ok()?)?, rest)));
        found.map_or_else(|| format!("{STAND_IN}{part}"), |(secret, rest)| format!("{secret}{rest}"))
    };
    parts.next().unwrap_or_default().to_owned() + &parts.map(restore).collect::<String>()
}

/// The JSON scalars to hide, as parts of `text`, in order.
fn secrets<'a>(text: &'a str, catalog: &Rc<dyn Catalog>) -> Result<Vec<&'a str>, String> {
    let state = State::parse(text.as_bytes()).map_err(|error| error.summary)?;
    let providers = Providers { catalog: Some(catalog.clone()), ..Providers::default() };
    let (mut types, reader) = (BTreeMap::new(), json::Reader::default());
    let (mut found, mut places) = (Vec::new(), Vec::new());
    for (address, _, object) in state.objects() {
        let Some(raw) =
            object.place.attributes.as_ref().map(|range| &text[range.start as usize..range.end as usize])
        else {
            continue;
        };
        let (name, source) =
            (address.resource.name.clone(), &state.resources[&address.resource].provider.source);
        let known = types
            .entry((name.mode, name.kind.clone()))
            .or_insert_with(|| providers.known_type(source, name.mode, &name.kind));
        // Without a schema a path may not lead anywhere, so the whole attribute is hidden.
        let attributes: Vec<_> =
            object.sensitive_paths.iter().map(|path| &path[..path.len().min(1)]).collect();
        let marked = || Some(json::from_plain(raw).ok()?.mark_paths(&attributes, Marks::SENSITIVE));
        let value = known.as_ref().and_then(|known| known.decode(object, &reader).ok()).or_else(marked);
        value.iter().for_each(|value| marked_scalars(raw, value, &mut found));
        places.push(raw);
    }
    let outputs =
        members(text.trim_start_matches('\u{feff}')).remove("outputs").map(members).unwrap_or_default();
    if outputs.len() < state.outputs.len() {
        return Err("The state is nested too deeply to be masked.".into());
    }
    for (name, raw) in
        outputs.into_iter().filter_map(|(name, raw)| Some((name, members(raw).remove("value")?)))
    {
        if state.outputs.get(&*name).is_some_and(|output| output.sensitive) {
            scalars(raw, &mut found)
        } else {
            places.push(raw)
        }
    }
    // A provider may copy a secret to an attribute that nothing marks, as terraform_data does to `output`.
    let known: BTreeSet<&str> =
        found.iter().copied().filter(|it| it.starts_with('"') && it.len() >= SHORTEST_COPY + 2).gather();
    let mut others = Vec::new();
    places.into_iter().filter(|_| !known.is_empty()).for_each(|raw| scalars(raw, &mut others));
    found.extend(others.into_iter().filter(|scalar| known.contains(scalar)));
    found.order_by_key(|scalar| offset_in(text, scalar));
    found.dedup_by_key(|scalar| offset_in(text, scalar));
    Ok(found)
}

fn marked_scalars<'a>(raw: &'a str, value: &Value, found: &mut Vec<&'a str>) {
    if !value.deep_marks().sensitive {
        return;
    }
    let fields = members(raw);
    let is_wrapped = fields.keys().eq(["type", "value"])
        && value.get("type").is_none_or(|own| json::to_plain(own) != fields["type"]);
    match value.fields() {
        _ if is_wrapped && json::type_from_json(fields["type"]).is_ok() => {
            marked_scalars(fields["value"], value, found)
        }
        _ if value.marks.sensitive => scalars(raw, found),
        Some(own) => fields
            .iter()
            .filter_map(|(name, raw)| Some((raw, own.get(name)?)))
            .for_each(|(raw, it)| marked_scalars(raw, it, found)),
        None => json::elements(raw)
            .into_iter()
            .zip(value.children())
            .for_each(|(raw, it)| marked_scalars(raw, it, found)),
    }
}

fn scalars<'a>(raw: &'a str, found: &mut Vec<&'a str>) {
    let mut pending = vec![(raw, 0)];
    while let Some((raw, depth)) = pending.pop() {
        let inner = |raw| (raw, depth + 1);
        match raw.as_bytes().first() {
            // What is nested past all reason is hidden whole.
            Some(b'{') if depth < planwalk_lang::limits::MAX_VALUE_DEPTH => {
                pending.extend(members(raw).into_values().map(inner))
            }
            Some(b'[') if depth < planwalk_lang::limits::MAX_VALUE_DEPTH => {
                pending.extend(json::elements(raw).into_iter().map(inner))
            }
            _ => found.extend((raw != "null").then_some(raw)),
        }
    }
}

fn members(raw: &str) -> BTreeMap<String, &str> {
    json::members(raw).into_iter().map(|(name, raw)| (name.into(), raw)).gather()
}
