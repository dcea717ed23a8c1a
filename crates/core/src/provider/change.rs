//! What a provider would plan for an object, worked out from its type's description.

use planwalk_lang::{Fields, Kind, PathStep, Str, Type, Value};

use super::computed::plan_computed;
use super::equivalent::{equivalent, is_zero, may_stem_from};
use super::{
    AttributeSchema, Computed, Edit, Effect, Moot, Origin, Providers, Recomputed, ResourceType, Schema,
};

/// None of the values carries marks, except the provider's.
pub struct ChangeRequest<'a> {
    /// `None` for a create.
    pub prior: Option<&'a Value>,
    pub config: &'a Value,
    /// The arguments of the provider's block, if it has one.
    pub provider_config: Option<&'a Value>,
    pub providers: &'a Providers,
}

pub struct Proposal {
    pub value: Value,
    pub replace_paths: Vec<Vec<PathStep>>,
    /// Changed, and nothing says whether that replaces the object.
    pub undecided_paths: Vec<Vec<PathStep>>,
}

impl ResourceType {
    pub fn plan(&self, request: &ChangeRequest) -> Proposal {
        let mut walk = Walk::new(self, request, request.prior.is_some());
        let mut value = walk.object(&self.schema, request.prior, request.config);
        let may_recompute = self.schema.has_recomputed && walk.replace_paths.is_empty();
        if let Some(prior) = request.prior.filter(|prior| may_recompute && **prior != value) {
            let changed = changed_names(prior, &value).cloned().collect();
            value = Walk { changed, ..walk.quiet() }.object(&self.schema, request.prior, request.config);
        }
        // The older SDK stores new timeouts only along with another change.
        let is_idle =
            |prior: &&Value| self.legacy && changed_names(prior, &value).all(|name| &**name == "timeouts");
        let value = request.prior.filter(is_idle).cloned().unwrap_or(value);
        Proposal { value, replace_paths: walk.replace_paths, undecided_paths: walk.undecided_paths }
    }
}

/// Goes through an object's attributes and blocks, plans each, and notes what forces replacement.
pub(super) struct Walk<'a> {
    pub kind: &'a ResourceType,
    request: &'a ChangeRequest<'a>,
    pub path: Vec<PathStep>,
    /// How many steps of the path the provider would name, inside a block that it names whole.
    pub named_steps: Option<usize>,
    pub takes_notes: bool,
    /// The arguments that the update changes, once a first walk has found them.
    changed: Vec<Str>,
    replace_paths: Vec<Vec<PathStep>>,
    undecided_paths: Vec<Vec<PathStep>>,
}

/// The stored and the configured object that an attribute is part of.
#[derive(Clone, Copy)]
pub(super) struct Around<'a> {
    pub prior: Option<&'a Value>,
    pub config: &'a Value,
}

impl Moot {
    pub(super) fn holds(&self, around: Around) -> bool {
        let given = around.config.get(&self.attribute).filter(|it| !it.is_null());
        let text = given
            .or(around.prior.and_then(|it| it.get(&self.attribute)))
            .and_then(|it| it.convert(&Type::String).ok());
        text.is_some_and(|text| self.values.iter().any(|value| text.as_str() == Some(value)))
    }
}

impl<'a> Walk<'a> {
    fn new(kind: &'a ResourceType, request: &'a ChangeRequest, takes_notes: bool) -> Self {
        let (replace_paths, undecided_paths) = (Vec::new(), Vec::new());
        let (path, changed) = (Vec::new(), Vec::new());
        Self { kind, request, path, named_steps: None, takes_notes, changed, replace_paths, undecided_paths }
    }

    /// A walk that only plans.
    pub fn quiet(&self) -> Self {
        Self::new(self.kind, self.request, false)
    }

    pub fn object(&mut self, schema: &Schema, prior: Option<&Value>, config: &Value) -> Value {
        map_fields(config, |name, configured| {
            let stored = prior.and_then(|prior| prior.get(name));
            if let Some(attribute) = schema.attributes.get(name) {
                let value = self.attribute(name, attribute, stored, configured, Around { prior, config });
                // To the older SDK, one unknown member makes a whole set unknown.
                let is_blurred = matches!(&value.kind, Kind::Set(element, _) if element.is_primitive() && !value.is_wholly_known());
                return if self.kind.legacy && is_blurred { Value::unknown(value.ty()) } else { value };
            }
            let Some(block) = schema.blocks.get(name) else { return configured.clone() };
            self.path.push(PathStep::Attr(name.clone()));
            let value = self.blocks(block, stored, configured);
            self.path.pop();
            value
        })
    }

    fn attribute(
        &mut self,
        name: &Str,
        attribute: &AttributeSchema,
        stored: Option<&Value>,
        configured: &Value,
        around: Around,
    ) -> Value {
        let legacy = self.kind.legacy;
        let is_unset = configured.is_null()
            || (legacy && attribute.computed.is_some() && configured.as_str() == Some(""));
        let wanted = match (&attribute.default, &attribute.computed) {
            _ if !is_unset => configured.clone(),
            // A state that lacks a default is an older release's, or the attribute does not apply here.
            (Some(_), _) if stored.is_some_and(Value::is_null) => configured.clone(),
            (Some(default), _) => default.clone(),
            (None, None) => configured.clone(),
            (None, Some(_)) if self.is_recomputed(attribute) => return Value::unknown(attribute.ty.clone()),
            (None, Some(how)) => {
                let value =
                    plan_computed(how, &attribute.ty, stored, around, self.request.provider_config, legacy);
                if !matches!(how, Computed::Setting(_)) {
                    return value;
                }
                value
            }
        };
        let Some(stored) = stored else {
            if !is_zero(&wanted) || !(legacy || wanted.is_null()) {
                self.note(Some(name), attribute.on_change.effect(Edit::Set));
            }
            return wanted;
        };
        let is_same = match self.kind.origin {
            _ if attribute.inferred => may_stem_from(stored, &wanted, false),
            Origin::BuiltIn => *stored == wanted,
            _ => equivalent(stored, &wanted, attribute.spelling, legacy),
        };
        let is_moot = attribute.moot_if.as_ref().is_some_and(|moot| moot.holds(around));
        if is_same || is_moot {
            return stored.clone();
        }
        let switch =
            attribute.replace_switch.as_ref().and_then(|switch| around.config.get(switch)?.as_bool());
        match attribute.on_change.between(stored, &wanted) {
            Effect::Ignore => return stored.clone(),
            // Only their types differ, which Terraform does not let force a replacement.
            _ if stored.is_null() && wanted.is_null() => {}
            _ if switch == Some(true) => self.note(Some(name), Effect::Replace),
            effect => self.note(Some(name), effect),
        }
        wanted
    }

    fn is_recomputed(&self, attribute: &AttributeSchema) -> bool {
        match &attribute.recomputed {
            Recomputed::Never => false,
            Recomputed::Always => !self.changed.is_empty(),
            Recomputed::After(causes) => causes.iter().any(|cause| self.changed.contains(cause)),
        }
    }

    /// Notes the effect of a change to the current block, or to one of its attributes.
    pub fn note(&mut self, attribute: Option<&Str>, effect: Effect) {
        if !self.takes_notes || matches!(effect, Effect::Update | Effect::Ignore) {
            return;
        }
        let mut path: Vec<_> =
            self.path.iter().cloned().chain(attribute.cloned().map(PathStep::Attr)).collect();
        path.truncate(self.named_steps.unwrap_or(path.len()));
        let answer =
            || self.request.providers.answers.get(&(self.kind.name.to_string(), attribute_name(&path)));
        let paths = match if effect == Effect::Replace { Some(&true) } else { answer() } {
            Some(true) => &mut self.replace_paths,
            Some(false) => return,
            None => &mut self.undecided_paths,
        };
        // A path repeats only within a block that is named whole, and so without another in between.
        if paths.last() != Some(&path) {
            paths.push(path);
        }
    }
}

/// The name by which [`Providers::answers`] knows a path: `rule.target.id`.
pub fn attribute_name(path: &[PathStep]) -> String {
    let names = path.iter().filter(|step| matches!(step, PathStep::Attr(_))).filter_map(PathStep::name);
    names.collect::<Vec<_>>().join(".")
}

pub(super) fn map_fields(object: &Value, change: impl FnMut(&Str, &Value) -> Value) -> Value {
    object
        .fields()
        .map_or_else(|| object.clone(), |fields| Value::object(fields.map(change)).with_marks(object.marks))
}

fn changed_names<'v>(prior: &'v Value, planned: &'v Value) -> impl Iterator<Item = &'v Str> {
    let fields = planned.fields().into_iter().flat_map(Fields::iter);
    fields.filter(|(name, value)| prior.get(name) != Some(value)).map(|(name, _)| name)
}
