//! Reads a state file, and names what it is when it is something else.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use planwalk_lang::{Diagnostic, Sort, Span, json};
use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Instance, Json, Object, Output, Place, State, format};
use crate::Sources;
use crate::address::{BlockAddr, InstanceAddr, Key, KeyMap, Mode, ModulePath, ResourceAddr, ResourceName};
use crate::limits::MAX_STATE_BYTES;
use crate::provider::ProviderConfigAddr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateError {
    pub summary: &'static str,
    pub detail: String,
    /// A byte offset into the file.
    pub offset: usize,
}

impl State {
    /// An empty file is an empty state.
    pub fn parse(bytes: &[u8]) -> Result<Self, StateError> {
        if bytes.len() > MAX_STATE_BYTES {
            let detail = format!("A state may have {} MiB at most.", MAX_STATE_BYTES >> 20);
            return Err(StateError::new("The state is too large", detail, 0));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            let detail = "It is a zip archive, as `terraform plan -out` writes. Open it as a saved plan.";
            return Err(StateError::new("This is a saved plan, not a state", detail, 0));
        }
        let text = str::from_utf8(bytes).map_err(|error| {
            let detail = "Save it as UTF-8. Windows PowerShell's `>` writes UTF-16.";
            StateError::new("The state is not UTF-8 text", detail, error.valid_up_to())
        })?;
        let json = text.trim_start_matches('\u{feff}');
        if json.trim().is_empty() {
            return Ok(Self::default());
        }
        let mut reader = Reader { text, ..Reader::default() };
        match serde_json::from_str::<format::File<&RawValue>>(json) {
            Ok(file) if file.version == format::VERSION => reader.state(file),
            Ok(file) => Err(wrong_version(file.version)),
            Err(error) => Err(wrapped(text)
                .or_else(|| other_document(json))
                .unwrap_or_else(|| reader.json_error(json, &error))),
        }
    }
}

impl StateError {
    fn new(summary: &'static str, detail: impl Into<String>, offset: usize) -> Self {
        Self { summary, detail: detail.into(), offset }
    }

    /// The error as a diagnostic that points into the file, which joins `sources` for that.
    pub fn into_diagnostic(self, sources: &Sources, path: &str, bytes: &[u8]) -> Diagnostic {
        let text = String::from_utf8_lossy(&bytes[..bytes.len().min(self.offset + 200)]);
        let start = text.floor_char_boundary(self.offset);
        let end = text.ceil_char_boundary(start + 1);
        let file = sources.add(path, text.into());
        Diagnostic::error(self.summary, self.detail).at(Span { file, start: start as u32, end: end as u32 })
    }
}

fn wrong_version(version: u64) -> StateError {
    let advice =
        if version < format::VERSION { " An apply with Terraform 0.12 or 0.13 upgrades it." } else { "" };
    let detail = format!("This state has format version {version}, and planwalk reads version 4.{advice}");
    StateError::new("Unsupported state format", detail, 0)
}

/// What pasting from a chat, a ticket or a log leaves around a state, or in it.
fn wrapped(text: &str) -> Option<StateError> {
    text.lines().find_map(|line| {
        // No line of JSON starts like these, since its strings hold no line break.
        let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        let (summary, detail) = if starts(&["```", "~~~"]) {
            ("The state is in a Markdown code fence", "Remove the fence's lines, and leave only the JSON.")
        } else if starts(&["#", "//", "/*"]) {
            ("The state has a comment in it", "JSON has no comments. Remove the line.")
        } else {
            return None;
        };
        Some(StateError::new(summary, detail, offset_in(text, line)))
    })
}

fn other_document(json: &str) -> Option<StateError> {
    #[derive(serde::Deserialize)]
    struct Outline {
        version: Option<u64>,
        format_version: Option<IgnoredAny>,
        planned_values: Option<IgnoredAny>,
        resource_changes: Option<IgnoredAny>,
        encrypted_data: Option<IgnoredAny>,
    }
    let outline: Outline = serde_json::from_str(json).ok()?;
    let advice = "Give terraform.tfstate, or what `terraform state pull` prints.";
    let summary = match outline {
        Outline { version: Some(version), .. } if version != format::VERSION => {
            return Some(wrong_version(version));
        }
        Outline { planned_values: Some(_), .. } | Outline { resource_changes: Some(_), .. } => {
            "This is a plan in JSON, not a state"
        }
        Outline { format_version: Some(_), .. } => {
            "This is the output of `terraform show -json`, not a state file"
        }
        Outline { encrypted_data: Some(_), .. } => "This state is encrypted",
        _ => return None,
    };
    Some(StateError::new(summary, advice, 0))
}

/// What many entries repeat is parsed once, and then shared.
#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    dependencies: FxHashMap<&'a str, Rc<[BlockAddr]>>,
    blocks: FxHashMap<Cow<'a, str>, BlockAddr>,
    modules: FxHashMap<Cow<'a, str>, ModulePath>,
    providers: FxHashMap<Cow<'a, str>, Rc<ProviderConfigAddr>>,
}

impl<'a> Reader<'a> {
    fn state(&mut self, file: format::File<'a, &'a RawValue>) -> Result<State, StateError> {
        let mut state = State {
            serial: file.serial,
            lineage: file.lineage.into_owned(),
            check_results: file.check_results.map(shared),
            ..State::default()
        };
        for (name, output) in file.outputs.unwrap_or_default() {
            let value = json::type_from_json(output.ty.get())
                .and_then(|ty| json::from_typed(output.value.get(), &ty));
            let value = value.map_err(|why| {
                let offset = self.text.find(&format!("\"{name}\"")).unwrap_or(0);
                StateError::new("Invalid output in the state", format!("Output {name}: {why}"), offset)
            })?;
            state.outputs.insert(name.into(), Output { value, sensitive: output.sensitive });
        }
        for resource in file.resources.unwrap_or_default() {
            self.resource(resource, &mut state)?;
        }
        Ok(state)
    }

    fn resource(
        &mut self,
        entry: format::Resource<'a, &'a RawValue>,
        state: &mut State,
    ) -> Result<(), StateError> {
        let objects = entry.instances.unwrap_or_default();
        let Some(first) = objects.first() else { return Ok(()) };
        let offset = match entry.name {
            Cow::Borrowed(name) => self.offset(name),
            Cow::Owned(_) => self.offset(first.attributes.get()),
        };
        let invalid = |why: String| StateError::new("Invalid resource in the state", why, offset);
        let mode = match entry.mode {
            format::Mode::Data => Mode::Data,
            format::Mode::Managed => Mode::Managed,
        };
        let name = ResourceName { mode, kind: entry.kind.into(), label: entry.name.into() };
        let address = ResourceAddr {
            module: once(&mut self.modules, entry.module, str::parse).map_err(invalid)?,
            name,
        };
        let provider =
            once(&mut self.providers, entry.provider, |text| text.parse().map(Rc::new)).map_err(invalid)?;
        let resource = (state.resources.entry(address.clone()))
            .or_insert_with(|| super::Resource { provider, instances: KeyMap::default() });
        for entry in objects {
            let key = match &entry.index_key {
                None => Key::None,
                Some(format::IndexKey::Index(index)) => Key::Index(*index),
                Some(format::IndexKey::Name(name)) => Key::Name(name.as_ref().into()),
            };
            let object = Rc::new(self.object(&entry)?);
            let instance = resource.instances.get_or_insert_with(key.clone(), Instance::default);
            let twin = match entry.deposed.filter(|deposed| !deposed.is_empty()) {
                Some(deposed) => instance.deposed.insert(deposed.into(), object),
                None => instance.current.replace(object),
            };
            if twin.is_some() {
                let detail = format!("{address}{key} stands in the state twice.");
                return Err(StateError::new(
                    "Duplicate instance",
                    detail,
                    self.offset(entry.attributes.get()),
                ));
            }
        }
        Ok(())
    }

    fn object(&mut self, entry: &format::Object<'a, &'a RawValue>) -> Result<Object, StateError> {
        let attributes = entry.attributes.get();
        if !attributes.starts_with('{') {
            let detail = "An instance's attributes must be a JSON object.";
            return Err(StateError::new("Invalid instance in the state", detail, self.offset(attributes)));
        }
        // A step that we cannot follow ends the path, so that more is masked and never less.
        let path = |steps: &Vec<format::Step>| steps.iter().map_while(format::Step::to_path_step).collect();
        Ok(Object {
            attributes: shared(entry.attributes),
            sensitive_paths: entry.sensitive_attributes.iter().flatten().map(path).collect(),
            tainted: entry.status == Some(format::Status::Tainted),
            create_before_destroy: entry.create_before_destroy.map_or(Ok(false), |raw| self.parse(raw))?,
            dependencies: entry.dependencies.map_or(Ok(Rc::default()), |raw| self.dependencies(raw))?,
            schema_version: entry.schema_version,
            identity_schema_version: entry.identity_schema_version,
            identity: entry.identity.map(shared),
            private: entry.private.map(shared),
            place: Place {
                attributes: Some(self.range(entry.attributes)),
                dependencies: entry.dependencies.map(|raw| self.range(raw)),
                create_before_destroy: entry.create_before_destroy.map(|raw| self.range(raw)),
            },
        })
    }

    fn dependencies(&mut self, raw: &'a RawValue) -> Result<Rc<[BlockAddr]>, StateError> {
        if let Some(known) = self.dependencies.get(raw.get()) {
            return Ok(known.clone());
        }
        let names: Vec<format::Text> = self.parse(raw)?;
        let offset = self.offset(raw.get());
        let blocks = names.into_iter().map(|name| once(&mut self.blocks, name.0, block_named));
        let mut list: Vec<BlockAddr> = blocks
            .collect::<Result<_, _>>()
            .map_err(|why| StateError::new("Invalid dependency in the state", why, offset))?;
        list.order();
        list.dedup();
        Ok(self.dependencies.entry(raw.get()).or_insert(list.into()).clone())
    }

    fn parse<T: serde::Deserialize<'a>>(&self, raw: &'a RawValue) -> Result<T, StateError> {
        serde_json::from_str(raw.get()).map_err(|error| self.json_error(raw.get(), &error))
    }

    /// `json` is the part of the text that was being parsed.
    fn json_error(&self, json: &str, error: &serde_json::Error) -> StateError {
        let line_start: usize =
            json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = self.offset(json) + line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let detail = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
        let summary = if error.is_data() { "Invalid state" } else { "The state is not valid JSON" };
        StateError::new(summary, format!("The JSON reader says: {detail}."), offset)
    }

    fn offset(&self, part: &str) -> usize {
        offset_in(self.text, part)
    }

    fn range(&self, raw: &RawValue) -> Range<u32> {
        let start = self.offset(raw.get());
        start as u32..(start + raw.get().len()) as u32
    }
}

fn once<'a, T: Clone>(
    known: &mut FxHashMap<Cow<'a, str>, T>,
    text: Cow<'a, str>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<T, String> {
    if let Some(found) = known.get(&text) {
        return Ok(found.clone());
    }
    let parsed = parse(&text)?;
    Ok(known.entry(text).or_insert(parsed).clone())
}

/// Terraform 0.12 stored the keys of module instances in dependencies.
fn block_named(text: &str) -> Result<BlockAddr, String> {
    if text.contains('[') {
        text.parse().map(|it: InstanceAddr| it.block())
    } else {
        Ok(BlockAddr(text.into()))
    }
}

/// Where `part`, which is a slice of `text`, starts.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

fn shared(raw: &RawValue) -> Json {
    raw.to_owned().into()
}
