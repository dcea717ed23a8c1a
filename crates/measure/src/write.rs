//! Joins a provider's schemas, the findings and the overrides into its catalogue file.

use std::collections::BTreeMap;

use anyhow::Result;
use planwalk_catalog::format::{self, Details, Entry, Fields, flag};
use planwalk_core::address::Mode;
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::overrides::Overrides;
use crate::schema::{Block, Field, Schemas, join};
use crate::verdict;

pub struct Sources<'a> {
    pub version: &'a str,
    pub schemas: &'a Schemas,
    pub findings: &'a BTreeMap<String, Findings>,
    /// The provider's block during probing. A default that came from there is no constant.
    pub settings: &'a Value,
    pub overrides: &'a Overrides,
}

pub fn catalogue(sources: &Sources) -> Result<String> {
    let mut writer = Writer { sources, blocks: BTreeMap::new() };
    let mut lines = vec![format!("!release\t{}\n", json!(sources.version))];
    let Schemas { resources, data_sources, ephemerals, .. } = sources.schemas;
    for (mode, schemas) in
        [(Mode::Managed, resources), (Mode::Data, data_sources), (Mode::Ephemeral, ephemerals)]
    {
        let (is_managed, keyword) = (mode == Mode::Managed, format::keyword(mode));
        for (name, schema) in schemas {
            let found = sources.findings.get(name).filter(|found| is_managed && found.failure.is_none());
            let kind = if is_managed { name.clone() } else { format!("{keyword}:{name}") };
            let fields = writer.fields(&Subject { kind: &kind, found, is_managed }, &schema.block, "")?;
            let (unique, identifying) = sources.overrides.keys(&kind, &fields)?;
            let legacy = found.is_none_or(|found| found.legacy);
            let entry = Entry { version: schema.version, legacy, unique, identifying, fields };
            lines.push(format!("{keyword} {name}\t{}\n", serde_json::to_string(&entry)?));
        }
    }
    sources.overrides.check_all_used()?;
    lines.extend(writer.blocks.iter().map(|(fields, number)| format!("#{number}\t{fields}\n")));
    lines.sort();
    Ok(lines.concat())
}

struct Writer<'a> {
    sources: &'a Sources<'a>,
    /// The number of each distinct nested block, by its JSON.
    blocks: BTreeMap<String, usize>,
}

struct Subject<'a> {
    kind: &'a str,
    found: Option<&'a Findings>,
    is_managed: bool,
}

impl Writer<'_> {
    fn fields(&mut self, subject: &Subject, block: &Block, parent: &str) -> Result<Fields> {
        let described = |(name, field): (&String, _)| {
            Ok((name.clone(), self.field(subject, field, &join(parent, name))?))
        };
        block.fields().map(described).collect()
    }

    fn field(&mut self, subject: &Subject, field: &Field, path: &str) -> Result<format::Field> {
        let nothing = Findings::default();
        let found = subject.found.unwrap_or(&nothing);
        let nesting = field.nested().filter(|_| field.is_block());
        let is_opaque = field.nested().is_some() && !field.is_block();
        let content = match nesting {
            Some((_, inner)) => {
                let (fields, next) =
                    (serde_json::to_string(&self.fields(subject, inner, path)?)?, self.blocks.len());
                json!(self.blocks.entry(fields).or_insert(next))
            }
            None if is_opaque => json!("dynamic"),
            None => field.ty.clone(),
        };
        let is_argument = subject.is_managed && field.is_probed(path);
        let measured = Details {
            edits: is_argument.then(|| verdict::edits(found, field, path)).flatten(),
            spelling: verdict::spelling(found, path),
            after: found.follows.get(path).into_iter().flatten().cloned().collect(),
            min: field.min_items,
            max: Some(field.max_items).filter(|most| *most > 0),
            ..self.default_or_setting(found, path)
        };
        let mut details = self.sources.overrides.apply(subject.kind, path, field, measured)?;
        let edits = details.edits.take().filter(|_| is_argument);
        let edits = edits.unwrap_or(if is_argument { flag::UNDECIDED } else { flag::UPDATES }.into());
        let is_all = |letter| edits.chars().all(|other| other == letter);
        let mode = nesting.map_or("", |(mode, _)| mode);
        let flags = [
            (field.required, flag::REQUIRED),
            (field.optional, flag::OPTIONAL),
            (field.computed || found.filled_in.contains(path), flag::COMPUTED),
            (field.is_sensitive(), flag::SENSITIVE),
            (field.write_only, flag::WRITE_ONLY),
            (found.volatile.contains(path) && details.merge.is_none(), flag::VOLATILE),
            (is_opaque, flag::OPAQUE),
            (mode == "single" || mode == "group", flag::SINGLE),
            (mode == "set", flag::SET),
            (mode == "map", flag::MAP),
            (mode != "set" && found.whole.contains(path), flag::WHOLE),
            (found.emptied.contains(path), flag::EMPTIED),
            (is_all(flag::REPLACES), flag::REPLACES),
            (is_all(flag::KEEPERS), flag::KEEPERS),
            (is_all(flag::UNDECIDED), flag::UNDECIDED),
        ];
        if ![flag::UPDATES, flag::REPLACES, flag::KEEPERS, flag::UNDECIDED].into_iter().any(is_all) {
            details.edits = Some(if edits.len() == 1 { edits.repeat(verdict::EDITS) } else { edits });
        }
        if details.merge.is_some() {
            (details.default, details.after) = (None, Vec::new());
        }
        Ok(format::Field(
            flags.iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| letter).collect(),
            content,
            details,
        ))
    }

    fn default_or_setting(&self, found: &Findings, path: &str) -> Details {
        // Inside a set, the older SDK fills in zeros that are no defaults.
        let is_filler =
            |value: &&Value| found.legacy && [json!(""), json!(0), json!([]), json!({})].contains(value);
        let is_nested = path.contains('.');
        let default = found.defaults.get(path).filter(|value| !(is_nested && is_filler(value)));
        let mut settings = self.sources.settings.as_object().into_iter().flatten();
        let is_source = |(name, value): &(&String, &Value)| {
            ["region", "zone", "project"].contains(&name.as_str()) && Some(*value) == default
        };
        match settings.find(is_source) {
            Some((name, _)) => Details { setting: Some(name.clone()), ..Details::default() },
            None => Details { default: default.cloned(), ..Details::default() },
        }
    }
}
