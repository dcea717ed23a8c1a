//! The types that need no catalogue.

use std::collections::BTreeMap;

use planwalk_lang::{Gather, Type, Value};

use super::{AttributeSchema, Computed, OnChange, Origin, ProviderSource, Recomputed, ResourceType, Schema};
use crate::address::Mode;

/// Whether every type of this mode that the provider has is listed here.
pub(super) fn is_complete(provider: &ProviderSource, mode: Mode) -> bool {
    matches!(
        (&*provider.namespace, &*provider.name, mode),
        ("hashicorp", "null", _) | ("builtin", _, Mode::Managed)
    )
}

/// Whether the provider is known to have no arguments, actions or `provider_meta`.
pub(crate) fn is_plain(provider: &ProviderSource) -> bool {
    is_complete(provider, Mode::Managed)
}

pub fn type_names(mode: Mode) -> &'static [&'static str] {
    match mode {
        Mode::Managed => &["terraform_data", "null_resource"],
        Mode::Data => &["null_data_source"],
        Mode::Ephemeral => &[],
    }
}

pub(super) fn resource_type(provider: &ProviderSource, mode: Mode, name: &str) -> Option<ResourceType> {
    let strings = || Type::map(Type::String);
    let constant =
        |text: &str| AttributeSchema::computed(Type::String, Computed::Constant(Value::string(text)));
    let attributes = match (&*provider.name, mode, name) {
        ("terraform", Mode::Managed, "terraform_data") => vec![
            (
                "id",
                AttributeSchema {
                    recomputed: Recomputed::After(["triggers_replace".into()].into()),
                    ..AttributeSchema::computed(Type::String, Computed::Uuid)
                },
            ),
            ("input", AttributeSchema::optional(Type::Any, OnChange::Update)),
            ("output", AttributeSchema::computed(Type::Any, Computed::Mirror("input".into()))),
            ("triggers_replace", AttributeSchema::optional(Type::Any, OnChange::Replace)),
        ],
        ("null", Mode::Managed, "null_resource") => vec![
            ("id", AttributeSchema::computed(Type::String, Computed::Digits)),
            ("triggers", AttributeSchema::optional(strings(), OnChange::Keepers)),
        ],
        ("null", Mode::Data, "null_data_source") => vec![
            ("has_computed_default", AttributeSchema { optional: true, ..constant("default") }),
            ("id", constant("static")),
            ("inputs", AttributeSchema::optional(strings(), OnChange::Update)),
            ("outputs", AttributeSchema::computed(strings(), Computed::Mirror("inputs".into()))),
            ("random", AttributeSchema::computed(Type::String, Computed::Digits)),
        ],
        _ => return None,
    };
    let schema =
        Schema::new(attributes.into_iter().map(|(name, it)| (name.into(), it)).gather(), BTreeMap::new());
    Some(ResourceType {
        importable: name == "terraform_data",
        ..ResourceType::new(name.into(), Origin::BuiltIn, schema)
    })
}
