//! Fills in what an apply would learn, with values that look right to the expressions that read them.

use planwalk_lang::{Type, Value};

use super::change::map_fields;
use super::{Computed, NestedBlock, ResourceType, Schema, Seed};

const ACCOUNT: &str = "123456789012";
const SUBSCRIPTION: &str = "00000000-0000-0000-0000-000000000000";
/// No value is made up longer than this, whatever length is asked for.
const MAX_INVENTED_LENGTH: i64 = 4096;
/// Configurations often take the first three of a list, such as of zones.
const INVENTED_ITEMS: usize = 3;

impl ResourceType {
    /// The object after a create or update: the planned one, with nothing left unknown.
    pub fn complete(&self, planned: &Value, seed: Seed) -> Value {
        self.complete_object(&self.schema, planned, seed)
    }

    fn complete_object(&self, schema: &Schema, planned: &Value, seed: Seed) -> Value {
        if planned.is_wholly_known() {
            return planned.clone();
        }
        let inventor = Inventor { kind: self, schema, planned, seed };
        map_fields(planned, |name, value| match schema.blocks.get(name) {
            _ if value.is_wholly_known() => value.clone(),
            Some(block) => self.complete_blocks(block, value, seed.derive(name)),
            None => inventor.attribute(name, value),
        })
    }

    fn complete_blocks(&self, block: &NestedBlock, planned: &Value, mut seed: Seed) -> Value {
        if planned.is_known() {
            return block.map(planned, |object| {
                seed = seed.derive("next");
                self.complete_object(&block.schema, object, seed)
            });
        }
        // Configurations read `block[0]` of a block that the provider always fills in.
        let only = (block.max_items == Some(1))
            .then(|| self.complete_object(&block.schema, &blank(&block.schema), seed));
        block.collect(only.map(|object| (None, object)))
    }
}

/// An object of which only the provider has said anything.
fn blank(schema: &Schema) -> Value {
    let attributes = schema.attributes.iter().map(|(name, it)| {
        let empty = if it.computed.is_some() || it.required { Value::unknown } else { Value::null };
        (name.clone(), it.default.clone().unwrap_or_else(|| empty(it.ty.clone())))
    });
    let blocks = schema
        .blocks
        .iter()
        .map(|(name, it)| (name.clone(), if it.computed { Value::unknown(it.ty()) } else { it.collect([]) }));
    Value::object(attributes.chain(blocks).collect())
}

struct Inventor<'a> {
    kind: &'a ResourceType,
    schema: &'a Schema,
    planned: &'a Value,
    seed: Seed,
}

impl Inventor<'_> {
    fn attribute(&self, name: &str, value: &Value) -> Value {
        let seed = self.seed.derive(name);
        let attribute = self.schema.attributes.get(name);
        match attribute.and_then(|it| it.computed.as_ref()).filter(|_| !value.is_known()) {
            Some(Computed::Uuid) => Value::string(seed.uuid()),
            Some(Computed::Digits) => Value::string(seed.digits()),
            Some(Computed::Constant(constant)) => constant.clone(),
            Some(Computed::Mirror(source)) => self.planned.get(source).unwrap_or(value).clone(),
            Some(Computed::Shaped(ty)) => self.made_up(name, ty, seed),
            Some(Computed::Form(form)) => Value::string(self.fill(form, seed)),
            Some(Computed::Merged(_)) => Value::map(Type::String, Default::default()),
            // An argument that was left out holds nothing, where an output always holds something.
            Some(_) if attribute.is_some_and(|it| it.optional) => {
                self.empty_or_made_up(name, &value.ty(), seed)
            }
            Some(_) => self.made_up(name, &value.ty(), seed),
            None if !value.is_known() && attribute.is_some_and(|it| it.required) => {
                self.made_up(name, &value.ty(), seed)
            }
            None => value.clone(),
        }
    }

    /// Another attribute of the object as text, made up too if need be.
    fn text_of(&self, name: &str) -> Option<String> {
        let value = self.planned.get(name)?;
        let value = if value.is_known() { value.clone() } else { self.attribute(name, value) };
        Some(value.convert(&Type::String).ok()?.as_str()?.to_owned())
    }

    fn fill(&self, form: &str, seed: Seed) -> String {
        let part = |(index, part): (usize, &str)| match part.strip_prefix('#') {
            _ if index % 2 == 0 => part.to_owned(),
            Some(count) => {
                let count = count.parse().ok().or_else(|| self.planned.get(count)?.as_i64());
                seed.derive(index).hex(count.unwrap_or_default().clamp(0, MAX_INVENTED_LENGTH) as usize)
            }
            None => self.text_of(part).unwrap_or_default(),
        };
        form.split(['{', '}']).enumerate().map(part).collect()
    }

    fn empty_or_made_up(&self, name: &str, ty: &Type, seed: Seed) -> Value {
        match ty {
            Type::List(element) => Value::list((**element).clone(), []),
            Type::Set(element) => Value::set((**element).clone(), []),
            Type::String if name.ends_with("_prefix") || name.ends_with("policy") => Value::string(""),
            _ => self.made_up(name, ty, seed),
        }
    }

    fn made_up(&self, name: &str, ty: &Type, seed: Seed) -> Value {
        let some = |element: &Type| -> Vec<Value> {
            let count = if element.is_primitive() { INVENTED_ITEMS } else { 1 };
            (0..count).map(|index| self.made_up(name, element, seed.derive(index))).collect()
        };
        match ty {
            Type::Any | Type::String => Value::string(self.made_up_text(name, seed)),
            Type::Bool => Value::bool(false),
            Type::Number => {
                let bound = |name| self.planned.get(name).and_then(Value::as_i64);
                Value::int(bound("min").zip(bound("max")).map_or(1, |(low, high)| seed.between(low, high)))
            }
            Type::List(element) => Value::list((**element).clone(), some(element)),
            Type::Set(element) => Value::set((**element).clone(), some(element)),
            Type::Map(element) => Value::map((**element).clone(), Default::default()),
            Type::Tuple(parts) => Value::tuple(parts.iter().map(|part| self.made_up(name, part, seed))),
            Type::Object(parts) => {
                let field = |name: &str, part| self.made_up(name, part, seed.derive(name));
                Value::object(parts.iter().map(|(name, part)| (name.clone(), field(name, part))).collect())
            }
        }
    }

    fn made_up_arn(&self, seed: Seed) -> String {
        let (service, kind) = match self.kind.name.trim_start_matches("aws_") {
            kind @ ("lb" | "alb" | "elb") => ("elasticloadbalancing", kind),
            kind @ ("ami" | "eip" | "instance" | "subnet" | "vpc" | "launch_template" | "security_group"
            | "route_table" | "internet_gateway") => ("ec2", kind),
            kind => kind.split_once('_').unwrap_or((kind, kind)),
        };
        // The types of a global service have no region.
        let region = self.text_of("region").unwrap_or_default();
        format!("arn:aws:{service}:{region}:{ACCOUNT}:{kind}/{}", seed.hex(20))
    }

    /// Google's and Azure's ids are paths, which configurations take apart.
    fn made_up_id(&self, seed: Seed) -> String {
        let part = |name: &str| self.text_of(name).unwrap_or_else(|| "default".into());
        match self.kind.name.split_once('_') {
            Some(("google", "folder")) => format!("folders/{}", seed.digits()),
            Some(("google", kind)) => {
                format!(
                    "projects/{}/locations/{}/{kind}s/{}",
                    part("project"),
                    part("location"),
                    seed.hex(20)
                )
            }
            Some(("azurerm", kind)) => format!(
                "/subscriptions/{SUBSCRIPTION}/resourceGroups/{}/providers/Microsoft.Example/{kind}s/{}",
                part("resource_group_name"),
                seed.hex(20)
            ),
            _ => seed.uuid(),
        }
    }

    /// Goes by the words of the attribute's name.
    fn made_up_text(&self, name: &str, seed: Seed) -> String {
        let prefix =
            self.planned.get(&format!("{name}_prefix")).and_then(Value::as_str).filter(|it| !it.is_empty());
        if let Some(prefix) = prefix {
            return format!("{prefix}{}", seed.digits());
        }
        let has = |words: &[&str]| {
            name.split('_').any(|word| words.contains(&word) || words.contains(&word.trim_end_matches('s')))
        };
        let [a, b, c, ..] = seed.0.to_le_bytes();
        match name {
            // The environment gives these, so all objects have the same.
            "project" | "region" | "zone" => format!("default-{name}"),
            "owner_id" | "account_id" => ACCOUNT.to_owned(),
            "id" => self.made_up_id(seed),
            "name" if &*self.kind.name == "google_folder" => self.text_of("id").unwrap_or_default(),
            _ if has(&["number", "numeric"]) || has(&["id"]) && self.kind.name.starts_with("google_") => {
                seed.digits()
            }
            _ if has(&["id"]) => seed.uuid(),
            _ if has(&["arn"]) => self.made_up_arn(seed),
            _ if has(&["ipv6"]) => {
                format!("2001:db8:{a:x}{b:02x}:{c:x}00::{}", if has(&["cidr"]) { "/56" } else { "1" })
            }
            _ if has(&["cidr"]) => format!("10.{a}.{b}.0/24"),
            _ if has(&["ip", "ipv4"]) => format!("10.{a}.{b}.{c}"),
            _ if has(&["url", "uri", "link", "issuer"]) => format!("https://{}.example.com/", seed.hex(20)),
            _ if has(&["dns", "fqdn", "domain", "hostname", "endpoint", "address"]) => {
                format!("{}.example.com", seed.hex(20))
            }
            _ if has(&["time", "timestamp", "date", "at", "rfc3339"]) => "2030-01-01T00:00:00Z".to_owned(),
            _ if has(&["json", "policy"]) => format!("{{\"Id\":\"{}\"}}", seed.hex(20)),
            // Configurations decode these, which needs Base64 of text.
            _ if has(&["base64", "b64", "certificate", "data"]) => "cGxhbndhbGsg".repeat(2),
            _ => seed.uuid(),
        }
    }
}
