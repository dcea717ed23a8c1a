//! Reads a state file of format 4.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use planwalk_lang::json::{self, Cursor, Next};
use planwalk_lang::{PathStep, Sort, Str, Value};
use rustc_hash::FxHashMap;

use super::error::{other_document, wrapped, wrong_version};
use super::{FORMAT_VERSION, Instance, Object, Output, Resource, State, StateError};
use crate::address::{BlockAddr, InstanceAddr, Key, KeyMap, Mode, ModulePath, ResourceAddr, ResourceName};
use crate::limits::MAX_STATE_BYTES;
use crate::provider::ProviderConfigAddr;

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
        let mut reader = Reader { text: json, start: offset_in(text, json), ..Reader::default() };
        Cursor::whole(json, |json| reader.state(json)).map_err(|error| {
            let error = StateError { offset: reader.start + error.offset, ..error };
            wrapped(text).or_else(|| other_document(json)).unwrap_or(error)
        })
    }
}

/// What many entries repeat is parsed once, and then shared.
#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    /// Where the text starts in the file, which is after any byte order mark.
    start: usize,
    dependencies: FxHashMap<&'a str, Rc<[BlockAddr]>>,
    /// Its clones share their empty parts.
    blank: Object,
    blocks: FxHashMap<Cow<'a, str>, BlockAddr>,
    names: FxHashMap<Cow<'a, str>, Str>,
    modules: FxHashMap<Cow<'a, str>, ModulePath>,
    providers: FxHashMap<Cow<'a, str>, Rc<ProviderConfigAddr>>,
}

/// One entry of a resource's `instances`.
struct Entry {
    key: Key,
    deposed: Option<Str>,
    object: Rc<Object>,
    offset: usize,
}

impl<'a> Reader<'a> {
    fn state(&mut self, json: &mut Cursor<'a>) -> Result<State, StateError> {
        let (mut state, mut version) = (State::default(), None);
        fields(json, |json, field| {
            match field {
                "version" => version = Some(json.whole_number()?),
                "serial" => state.serial = json.whole_number()?,
                "lineage" => state.lineage = json.string()?.into_owned(),
                "outputs" => json.object(|json, name| {
                    output(json, &name).map(|it| _ = state.outputs.insert(name.into(), it))
                })?,
                "resources" => _ = json.array(|json| self.resource(json, &mut state))?,
                "check_results" => state.check_results = Some(json.raw()?.into()),
                _ => _ = json.skip()?,
            }
            Ok(())
        })?;
        match required(json, "version", version)? {
            FORMAT_VERSION => Ok(state),
            other => Err(wrong_version(other)),
        }
    }

    fn resource(&mut self, json: &mut Cursor<'a>, state: &mut State) -> Result<(), StateError> {
        let [mut module, mut mode, mut kind, mut label, mut provider] = [const { None }; 5];
        let (mut entries, mut offset) = (Vec::new(), json.offset());
        fields(json, |json, field| {
            match field {
                "module" => module = Some(json.string()?),
                "mode" => mode = Some(json.string()?),
                "type" => kind = Some(json.string()?),
                "name" => (offset, label) = (json.offset() + 1, Some(json.string()?)),
                "provider" => provider = Some(json.string()?),
                "instances" => entries = json.array(|json| self.entry(json))?,
                _ => _ = json.skip()?,
            }
            Ok(())
        })?;
        let invalid = |why: String| StateError::new("Invalid resource in the state", why, offset);
        let mode = match &*required(json, "mode", mode)? {
            "data" => Mode::Data,
            "managed" => Mode::Managed,
            _ => return Err(invalid("Its mode must be \"managed\" or \"data\".".into())),
        };
        let mut shared = |name| once(&mut self.names, name, |text| Ok(text.into())).map_err(invalid);
        let (kind, label) = (shared(required(json, "type", kind)?)?, shared(required(json, "name", label)?)?);
        let name = ResourceName { mode, kind, label };
        let provider = required(json, "provider", provider)?;
        let module = once(&mut self.modules, module.unwrap_or_default(), str::parse).map_err(invalid)?;
        let provider =
            once(&mut self.providers, provider, |text| text.parse().map(Rc::new)).map_err(invalid)?;
        let address = ResourceAddr { module, name };
        let resource = (state.resources.entry(address.clone()))
            .or_insert_with(|| Resource { provider, instances: KeyMap::default() });
        for Entry { key, deposed, object, offset } in entries {
            let instance = resource.instances.get_or_insert_with(key.clone(), Instance::default);
            let twin = match deposed {
                Some(deposed) => instance.deposed.insert(deposed, object),
                None => instance.current.replace(object),
            };
            if twin.is_some() {
                let detail = format!("{address}{key} stands in the state twice.");
                return Err(StateError::new("Duplicate instance", detail, offset));
            }
        }
        Ok(())
    }

    fn entry(&mut self, json: &mut Cursor<'a>) -> Result<Entry, StateError> {
        let (mut key, mut deposed, mut attributes) = (Key::None, None, None);
        let mut object = self.blank.clone();
        fields(json, |json, field| {
            let start = json.offset();
            match field {
                "index_key" => key = index_key(json)?,
                "status" => object.tainted = is_tainted(json)?,
                "deposed" => deposed = Some(json.string()?).filter(|key| !key.is_empty()).map(Str::from),
                "schema_version" => object.schema_version = json.whole_number()?,
                "attributes" => attributes = Some(json.skip()?),
                "sensitive_attributes" => object.sensitive_paths = json.array(path)?,
                "identity_schema_version" => object.identity_schema_version = json.whole_number()?,
                "identity" => object.identity = Some(json.raw()?.into()),
                "private" => object.private = Some(json.raw()?.into()),
                "dependencies" => {
                    object.dependencies = self.dependencies(json.raw()?, start)?;
                    object.place.dependencies = Some(self.in_file(start..json.offset()));
                }
                "create_before_destroy" => {
                    object.create_before_destroy = json.bool()?;
                    object.place.create_before_destroy = Some(self.in_file(start..json.offset()));
                }
                _ => _ = json.skip()?,
            }
            Ok(())
        })?;
        let attributes = required(json, "attributes", attributes)?;
        let offset = attributes.start;
        (object.attributes, object.place.attributes) =
            (self.text[attributes.clone()].into(), Some(self.in_file(attributes)));
        if !object.attributes.starts_with('{') {
            let detail = "An instance's attributes must be a JSON object.";
            return Err(StateError::new("Invalid instance in the state", detail, offset));
        }
        Ok(Entry { key, deposed, object: Rc::new(object), offset })
    }

    fn dependencies(&mut self, raw: &'a str, offset: usize) -> Result<Rc<[BlockAddr]>, StateError> {
        if let Some(known) = self.dependencies.get(raw) {
            return Ok(known.clone());
        }
        let invalid = |why| StateError::new("Invalid dependency in the state", why, 0);
        let mut list = Cursor::new(raw)
            .array(|json| once(&mut self.blocks, json.string()?, block_named).map_err(invalid))
            .map_err(|error| StateError { offset: offset + error.offset, ..error })?;
        list.order();
        list.dedup();
        Ok(self.dependencies.entry(raw).or_insert(list.into()).clone())
    }

    fn in_file(&self, range: Range<usize>) -> Range<u32> {
        (self.start + range.start) as u32..(self.start + range.end) as u32
    }
}

/// An object's entries but for those that are null, which Terraform takes as absent.
fn fields<'a>(
    json: &mut Cursor<'a>,
    mut read: impl FnMut(&mut Cursor<'a>, &str) -> Result<(), StateError>,
) -> Result<(), StateError> {
    json.object(|json, field| if json.null()? { Ok(()) } else { read(json, &field) })
}

/// For an object that has just ended.
fn required<T>(json: &Cursor, field: &str, value: Option<T>) -> Result<T, json::Error> {
    value.ok_or_else(|| json::Error {
        offset: json.offset() - 1,
        ..json.error(format_args!("missing field `{field}`"))
    })
}

fn output(json: &mut Cursor, name: &str) -> Result<Output, StateError> {
    let (mut value, mut ty, mut sensitive, offset) = ("null", None, false, json.offset());
    fields(json, |json, field| {
        match field {
            "value" => value = json.raw()?,
            "type" => ty = Some(json.raw()?),
            "sensitive" => sensitive = json.bool()?,
            _ => _ = json.skip()?,
        }
        Ok(())
    })?;
    let value = json::type_from_json(required(json, "type", ty)?).and_then(|ty| json::from_typed(value, &ty));
    let invalid =
        |why| StateError::new("Invalid output in the state", format!("Output {name}: {why}"), offset);
    Ok(Output { value: value.map_err(invalid)?, sensitive })
}

fn index_key(json: &mut Cursor) -> Result<Key, json::Error> {
    if json.peek()? == Next::String {
        return Ok(Key::Name(json.string()?.into()));
    }
    let index = json.raw()?.parse();
    index.map(Key::Index).map_err(|_| json.error("index_key must be a whole number from 0 up, or a string"))
}

fn is_tainted(json: &mut Cursor) -> Result<bool, json::Error> {
    match &*json.string()? {
        "tainted" => Ok(true),
        "" => Ok(false),
        _ => Err(json.error("status must be \"tainted\" or empty")),
    }
}

/// A step that we cannot follow ends the path, so that more is masked and never less.
fn path(json: &mut Cursor) -> Result<Vec<PathStep>, json::Error> {
    Ok(json.array(Cursor::raw)?.into_iter().map_while(path_step).collect())
}

fn path_step(raw: &str) -> Option<PathStep> {
    let step = json::from_plain(raw).ok()?;
    let value = step.get("value")?;
    match value.as_str() {
        Some(name) => Some(PathStep::Attr(name.into())),
        None => {
            let index = value.get("value")?;
            index.as_str().map(Value::string).or_else(|| index.as_i64().map(Value::int)).map(PathStep::Index)
        }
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
        Ok(BlockAddr::new(text.into()))
    }
}

/// Where `part`, which is a slice of `text`, starts.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
