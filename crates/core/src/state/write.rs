//! Writes a state file that Terraform reads.

use std::borrow::Cow;

use planwalk_lang::{Gather, Sort, Str, json};
use serde_json::value::{RawValue, to_raw_value};

use super::{Object, Output, State, format};
use crate::TERRAFORM_VERSION;
use crate::address::{BlockAddr, Key, Mode};

impl State {
    pub fn to_json(&self) -> String {
        let mut resources: Vec<_> = (self.resources.iter())
            .map(|(address, resource)| format::Resource {
                module: address.module.to_string().into(),
                mode: if address.name.mode == Mode::Data {
                    format::Mode::Data
                } else {
                    format::Mode::Managed
                },
                kind: Cow::Borrowed(&address.name.kind),
                name: Cow::Borrowed(&address.name.label),
                provider: resource.provider.to_string().into(),
                instances: Some(
                    (resource.instances.iter())
                        .flat_map(|(key, instance)| {
                            instance.objects().map(|(deposed, it)| object(key, deposed, it))
                        })
                        .collect(),
                ),
            })
            .collect();
        resources.order_by(|a, b| a.module.cmp(&b.module));
        let file = format::File {
            version: format::VERSION,
            terraform_version: TERRAFORM_VERSION.into(),
            serial: self.serial,
            lineage: Cow::Borrowed(&self.lineage),
            outputs: Some(
                self.outputs.iter().map(|(name, it)| (Cow::Borrowed(&**name), output(it))).gather(),
            ),
            resources: Some(resources),
            check_results: self.check_results.as_deref(),
        };
        let compact = serde_json::to_string(&file).expect("the format has only string keys");
        // Attributes are raw text, which serde_json would not indent.
        jsonformat::format(&compact, jsonformat::Indentation::TwoSpace)
    }
}

fn output(output: &Output) -> format::Output {
    let ty = output.value.ty();
    format::Output {
        value: to_raw_value(&json::Typed(&output.value, &ty)).unwrap_or_default(),
        ty: to_raw_value(&ty).unwrap_or_default(),
        sensitive: output.sensitive,
    }
}

fn object<'a>(
    key: &'a Key,
    deposed: Option<&'a Str>,
    object: &'a Object,
) -> format::Object<'a, &'a [BlockAddr]> {
    let path = |steps: &Vec<_>| steps.iter().map_while(format::Step::new).collect();
    format::Object {
        index_key: match key {
            Key::None => None,
            Key::Index(index) => Some(format::IndexKey::Index(*index)),
            Key::Name(name) => Some(format::IndexKey::Name(Cow::Borrowed(name))),
        },
        status: object.tainted.then_some(format::Status::Tainted),
        deposed: deposed.map(|key| Cow::Borrowed(&**key)),
        schema_version: object.schema_version,
        attributes: &object.attributes,
        sensitive_attributes: Some(object.sensitive_paths.iter().map(path).collect()),
        identity_schema_version: object.identity_schema_version,
        identity: object.identity.as_deref(),
        private: object.private.as_deref(),
        dependencies: Some(&*object.dependencies).filter(|list| !list.is_empty()),
        create_before_destroy: object.create_before_destroy.then_some(RawValue::TRUE),
    }
}
