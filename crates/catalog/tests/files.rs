//! Every line of every catalogue.

use planwalk_catalog::{Library, PROVIDERS};
use planwalk_core::Providers;
use planwalk_core::address::Mode;
use planwalk_core::provider::{Catalog, ChangeRequest, ProviderSource, ResourceType, Schema, Seed};
use planwalk_lang::{Value, json};

#[test]
fn every_type_can_be_found_and_read() {
    let library = Library::embedded();
    for provider in PROVIDERS.iter().map(|name| ProviderSource::implied(name)) {
        assert!(!library.type_names(&provider, Mode::Managed).is_empty(), "{provider}");
        for mode in [Mode::Managed, Mode::Data, Mode::Ephemeral] {
            for name in library.type_names(&provider, mode) {
                assert!(library.resource_type(&provider, mode, &name).is_some(), "{name}");
            }
        }
        assert!(library.resource_type(&provider, Mode::Managed, "no_such_type").is_none());
    }
}

/// A configuration with one of each block, two levels deep, and no arguments.
fn skeleton(schema: &Schema, depth: usize) -> Value {
    let attributes = schema.attributes.iter().map(|(name, it)| (name.clone(), Value::null(it.ty.clone())));
    let blocks = schema.blocks.iter().map(|(name, it)| {
        (name.clone(), it.collect((depth < 2).then(|| (None, skeleton(&it.schema, depth + 1)))))
    });
    Value::object(attributes.chain(blocks).collect())
}

fn plan(kind: &ResourceType, prior: Option<&Value>, config: &Value) -> Value {
    kind.plan(&ChangeRequest { prior, config, provider_config: None, providers: &Providers::default() }).value
}

#[test]
fn every_type_plans_no_change_after_a_simulated_create() {
    let library = Library::embedded();
    for provider in PROVIDERS.iter().map(|name| ProviderSource::implied(name)) {
        for name in library.type_names(&provider, Mode::Managed) {
            let kind = library.resource_type(&provider, Mode::Managed, &name).unwrap();
            let config = skeleton(&kind.schema, 0);
            let created = kind.complete(&plan(&kind, None, &config), Seed(1));
            assert!(created.is_wholly_known(), "{name}: {created}");
            let stored =
                kind.decode(&kind.encode(&created), &json::Reader::default()).unwrap().unmarked_deep();
            let again = plan(&kind, Some(&stored), &config);
            assert!(again.same_as(&stored), "{name}:\n{stored}\n{again}");
        }
    }
}

#[test]
fn a_catalogue_is_asked_for_only_when_a_type_needs_it() {
    let library = Library::default();
    let find = |source: &str, name| library.resource_type(&source.parse().unwrap(), Mode::Managed, name);
    assert!(find("PagerDuty/pagerduty", "pagerduty_team").is_some());
    assert!(find("someone/random", "random_pet").is_none());
    assert!(library.take_missing().is_empty());

    assert!(find("hashicorp/random", "random_pet").is_none());
    assert_eq!(library.take_missing(), ["random"]);
    library.add("random", include_str!("../data/random.txt").replace('\n', "\r\n"));
    assert!(find("hashicorp/random", "random_pet").is_some());
    assert!(library.take_missing().is_empty());

    library.add("tls", "<html>Not found</html>".into());
    assert!(find("hashicorp/tls", "tls_private_key").is_none());
}
