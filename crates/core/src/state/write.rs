//! Writes a state file that Terraform reads.

use planwalk_lang::json::{self, Each, Pairs, Raw, ToJson, Typed};
use planwalk_lang::{PathStep, Sort, Str, Type};

use super::{FORMAT_VERSION, Object, Output, Resource, State};
use crate::TERRAFORM_VERSION;
use crate::address::{Key, ResourceAddr};

impl State {
    pub fn to_json(&self) -> String {
        let mut resources: Vec<_> =
            self.resources.iter().map(|(address, it)| (address.module.to_string(), address, it)).collect();
        resources.order_by(|a, b| a.0.cmp(&b.0));
        let file = json::Object(|json| {
            json.entry("version", &FORMAT_VERSION);
            json.entry("terraform_version", TERRAFORM_VERSION);
            json.entry("serial", &self.serial);
            json.entry("lineage", &self.lineage);
            json.entry("outputs", &Pairs(self.outputs.iter().map(|(name, it)| (name, output(it)))));
            json.entry(
                "resources",
                &Each(resources.iter().map(|(module, address, it)| resource(module, address, it))),
            );
            json.entry("check_results", &Raw(self.check_results.as_deref().unwrap_or("null")));
        });
        json::indented(&json::to_text(&file))
    }
}

fn output(Output { value, sensitive }: &Output) -> impl ToJson {
    json::Object(|json| {
        let ty = value.ty();
        json.entry("value", &Typed(value, &ty));
        json.entry("type", &ty);
        json.entry_if_some("sensitive", sensitive.then_some(true));
    })
}

fn resource(module: &str, address: &ResourceAddr, resource: &Resource) -> impl ToJson {
    json::Object(move |json| {
        json.entry_if_some("module", Some(module).filter(|it| !it.is_empty()));
        json.entry("mode", address.name.mode.as_str());
        json.entry("type", &*address.name.kind);
        json.entry("name", &*address.name.label);
        json.entry("provider", &*resource.provider.to_string());
        let objects = (resource.instances.iter()).flat_map(|(key, instance)| {
            instance.objects().map(move |(deposed, it)| object(key, deposed, it))
        });
        json.entry("instances", &Each(objects));
    })
}

fn object(key: &Key, deposed: Option<&Str>, object: &Object) -> impl ToJson {
    json::Object(move |json| {
        json.entry_if_some("index_key", Some(key).filter(|key| **key != Key::None));
        json.entry_if_some("status", object.tainted.then_some("tainted"));
        json.entry_if_some("deposed", deposed.map(|key| &**key));
        json.entry("schema_version", &object.schema_version);
        json.entry("attributes", &Raw(&object.attributes));
        let paths = object.sensitive_paths.iter().map(|path| Each(path.iter().map_while(path_step)));
        json.entry("sensitive_attributes", &Each(paths));
        json.entry("identity_schema_version", &object.identity_schema_version);
        json.entry_if_some("identity", object.identity.as_deref().map(Raw));
        json.entry_if_some("private", object.private.as_deref().map(Raw));
        json.entry_if_some("dependencies", Some(&*object.dependencies).filter(|list| !list.is_empty()));
        json.entry_if_some("create_before_destroy", object.create_before_destroy.then_some(true));
    })
}

fn path_step(step: &PathStep) -> Option<impl ToJson> {
    if let PathStep::Index(index) = step {
        Key::from_value(index)?;
    }
    Some(json::Object(move |json| match step {
        PathStep::Attr(name) => {
            json.entry("type", "get_attr");
            json.entry("value", &**name);
        }
        PathStep::Index(index) => {
            json.entry("type", "index");
            json.entry("value", &Typed(index, &Type::Any));
        }
    }))
}
