//! YAML as values.

use libyaml_safer::{Event, EventData, Parser, ScalarStyle};
use rustc_hash::FxHashMap;

use super::scalar;
use crate::Budget;
use crate::functions::prelude::*;
use crate::limits::MAX_VALUE_DEPTH;

pub(in crate::functions) fn decode(args: &mut Arguments) -> Answer {
    args.budget().spend(args.str(0).len())?;
    if let Some(probe) = with_commas_after_tags_spoiled(args.str(0)) {
        read(&probe, args.budget())?;
    }
    read(args.str(0), args.budget())
}

/// The parser panics on a tag that runs into a comma, which is an error anyway. With `@` for each `!` that
/// could start one, it is a plain error, and a `!` inside a scalar is as good as before.
fn with_commas_after_tags_spoiled(text: &str) -> Option<String> {
    let spoiled = |word: &str| {
        let (before, after) = word.split_at(word.rfind(',').unwrap_or(0));
        before.replace('!', "@") + after
    };
    text.contains('!')
        .then(|| text.split_inclusive([' ', '\t', '\n']).map(spoiled).collect())
        .filter(|probe| probe != text)
}

fn read(text: &str, budget: &Budget) -> Answer {
    // The parser panics on a block scalar whose last line has no end, so it is lent one.
    let ended = if text.ends_with('\n') { text.into() } else { format!("{text}\n") };
    let mut input = ended.as_bytes();
    let mut parser = Parser::new();
    parser.set_input_string(&mut input);
    let mut events = parser.map(|event| event.map(|event| without_lent_newline(event, text)));
    let mut reader = Reader { events: &mut events, anchors: FxHashMap::default(), budget };
    reader.next()?;
    if !matches!(reader.next()?, EventData::DocumentStart { .. }) {
        return Err("there is no YAML document in the string".into());
    }
    let first = reader.next()?;
    let value = reader.value(first, 0)?;
    reader.next()?;
    if matches!(reader.next()?, EventData::StreamEnd) {
        Ok(value)
    } else {
        Err("there is more than one YAML document".into())
    }
}

fn without_lent_newline(mut event: Event, text: &str) -> EventData {
    if let EventData::Scalar { value, style: ScalarStyle::Literal | ScalarStyle::Folded, .. } =
        &mut event.data
        && event.end_mark.index > text.len() as u64
        && (value.ends_with("\n\n") || !text.trim_end_matches(' ').ends_with('\n'))
    {
        value.truncate(value.strip_suffix('\n').unwrap_or(value).len());
    }
    event.data
}

struct Reader<'a> {
    events: &'a mut dyn Iterator<Item = libyaml_safer::Result<EventData>>,
    anchors: FxHashMap<String, Value>,
    budget: &'a Budget,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<EventData, Error> {
        self.events.next().ok_or("the YAML ends too soon")?.map_err(|error| {
            let line = error.problem_mark().map_or(1, |mark| mark.line + 1);
            format!("the YAML is not valid on line {line}: {}", error.problem()).into()
        })
    }

    fn value(&mut self, event: EventData, depth: usize) -> Answer {
        if depth > MAX_VALUE_DEPTH {
            return Err(self.budget.too_deep().into());
        }
        let require = |tag: Option<String>, own: &str| match tag.as_deref().map(scalar::short_tag) {
            Some(tag) if tag != own => {
                Err(Error::from("a collection has a tag that Terraform does not take"))
            }
            _ => Ok(()),
        };
        let (anchor, value) = match event {
            EventData::Alias { anchor } => {
                return self
                    .anchors
                    .get(&anchor)
                    .cloned()
                    .ok_or_else(|| "an alias has no finished anchor before it".into());
            }
            EventData::Scalar { anchor, tag, value, style, .. } => {
                (anchor, scalar::resolve(&value, tag.as_deref(), style)?)
            }
            EventData::SequenceStart { anchor, tag, .. } => {
                (anchor, require(tag, "seq").and_then(|()| self.sequence(depth))?)
            }
            EventData::MappingStart { anchor, tag, .. } => {
                (anchor, require(tag, "map").and_then(|()| self.mapping(depth))?)
            }
            _ => return Err("the YAML is not valid".into()),
        };
        self.budget.allow_value(&value)?;
        self.anchors.extend(anchor.map(|anchor| (anchor, value.clone())));
        Ok(value)
    }

    fn sequence(&mut self, depth: usize) -> Answer {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                EventData::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.value(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Answer {
        let mut fields = Vec::new();
        loop {
            let event = self.next()?;
            let is_merge = match &event {
                EventData::MappingEnd => return Ok(Value::object(fields.into())),
                EventData::Scalar { value, .. } => value == "<<",
                _ => false,
            };
            let key = self.value(event, depth + 1)?;
            let event = self.next()?;
            let value = self.value(event, depth + 1)?;
            if is_merge {
                let merged = value.fields().ok_or("only a mapping can be merged with <<")?;
                self.budget.spend_elements(merged.len())?;
                fields.extend_from_slice(merged.as_slice());
            } else if let Ok(Value { kind: Kind::String(key), .. }) = key.convert(&Type::String) {
                fields.push((key, value));
            } else {
                return Err("a key of a mapping is null or a collection".into());
            }
        }
    }
}
