//! What no recording can show: other releases of a provider, unknown types, and the user's answers.

use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_core::provider::attribute_name;
use planwalk_core::{Action, Config, GivenChange, Options, Plan, Providers, Sources, State, apply, plan};
use planwalk_lang::PathStep;
use planwalk_lang::json::from_plain;
use serde_json::{Value, json};

fn providers() -> Providers {
    Providers { catalog: Some(Rc::new(Library::embedded())), ..Providers::default() }
}

fn plan_with(text: &str, state: &State, providers: &Providers) -> Plan {
    let config = Config::load(&Sources::in_memory([("main.tf", text)])).unwrap();
    plan(&config, state, &Options::default(), providers).unwrap()
}

fn applied(text: &str) -> State {
    let done = apply(&plan_with(text, &State::default(), &providers()), &[]);
    assert!(done.succeeded(), "{:?}", done.diagnostics);
    done.state
}

/// A state with one object, named `a`.
fn stored(mode: &str, kind: &str, attributes: Value) -> State {
    let provider =
        format!("provider[\"registry.terraform.io/hashicorp/{}\"]", kind.split('_').next().unwrap());
    let resource = json!({"mode": mode, "type": kind, "name": "a", "provider": provider, "instances": [{"attributes": attributes}]});
    State::parse(
        json!({"version": 4, "serial": 1, "lineage": "x", "resources": [resource]}).to_string().as_bytes(),
    )
    .unwrap()
}

/// The first change's action, then what forces (`!`) or may force (`?`) replacement.
fn summary(plan: &Plan) -> String {
    let change = &plan.changes[0];
    let marked = [("!", &change.replace_paths), ("?", &change.undecided_paths)];
    let paths = marked
        .iter()
        .flat_map(|(mark, paths)| paths.iter().map(move |path| format!(" {mark}{}", attribute_name(path))));
    format!("{:?}{}", change.action, paths.collect::<String>())
}

fn decide(text: &str, state: &State) -> String {
    summary(&plan_with(text, state, &providers()))
}

fn warnings(plan: &Plan) -> Vec<&str> {
    plan.warnings.iter().map(|warning| warning.summary.as_str()).collect()
}

#[test]
fn an_uncatalogued_type_asks_before_it_replaces() {
    let text = |size, port| {
        format!(
            "resource \"acme_box\" \"a\" {{\n size = {size}\n zones = [\"b\", \"a\"]\n rule {{ port = {port} }}\n}}"
        )
    };
    let attributes =
        json!({"id": "1", "size": "2", "zones": ["a", "b"], "url": "u", "rule": [{"port": 80, "id": "r"}]});
    let state = stored("managed", "acme_box", attributes);
    let unchanged = plan_with(&text(2, 80), &state, &providers());
    assert_eq!(summary(&unchanged), "NoOp");
    assert_eq!(warnings(&unchanged), ["acme_box is not in the catalogue"]);
    assert_eq!(decide(&text(3, 81), &state), "Update ?rule ?size");
    for (replaces, expected) in [(true, "DeleteThenCreate !size"), (false, "Update")] {
        let answers = [(("acme_box".into(), "size".into()), replaces)].into();
        assert_eq!(
            summary(&plan_with(&text(3, 80), &state, &Providers { answers, ..providers() })),
            expected
        );
    }
    assert_eq!(decide(&text(2, 80), &applied(&text(2, 80))), "NoOp");
}

#[test]
fn an_argument_from_another_release_still_plans() {
    let text = |vpc| format!("resource \"aws_eip\" \"a\" {{ vpc = {vpc} }}");
    let state = stored("managed", "aws_eip", json!({"id": "e", "vpc": true, "dropped": 1, "tags": null}));
    let unchanged = plan_with(&text(true), &state, &providers());
    assert_eq!(summary(&unchanged), "NoOp");
    assert_eq!(warnings(&unchanged), ["\"vpc\" is not in the catalogue"]);
    let changed = plan_with(&text(false), &state, &providers());
    assert_eq!(summary(&changed), "Update ?vpc");
    assert!(apply(&changed, &[]).state.to_json().contains("\"dropped\": 1"));
}

#[test]
fn a_constraint_that_shuts_out_the_catalogues_release_excuses_what_that_would_refuse() {
    let bodies = [
        "resource \"aws_subnet\" \"a\" {}",
        "resource \"aws_vpc\" \"a\" {\n arn { part = 1 }\n}",
        "resource \"aws_vpc\" \"a\" { arn = \"set\" }",
        "resource \"aws_instance\" \"a\" { root_block_device = { size = 1 } }",
        "resource \"aws_security_group\" \"a\" {\n ingress { port = 1 }\n}",
    ];
    for body in bodies {
        let plans = |version: &str| {
            let text = format!("terraform {{\n required_providers {{ aws = \"{version}\" }}\n}}\n{body}");
            let config = Config::load(&Sources::in_memory([("main.tf", text)])).unwrap();
            plan(&config, &State::default(), &Options::default(), &providers())
        };
        assert!(plans(">= 5.0").is_err(), "{body}");
        let older = plans("~> 5.0").unwrap();
        assert_eq!(summary(&older), "Create", "{body}");
        assert_eq!(warnings(&older)[0], "The catalogue has another release of this provider");
    }
}

#[test]
fn a_providers_function_stops_a_plan_unless_it_only_feeds_a_condition() {
    let text = |more: &str| {
        format!(
            r#"
            terraform {{
              required_providers {{ aws = {{}} }}
            }}
            variable "arn" {{
              default = "a"
              validation {{
                condition     = can(provider::aws::arn_parse(var.arn))
                error_message = "No ARN."
              }}
            }}
            resource "terraform_data" "a" {{ {more} }}"#
        )
    };
    let planned = plan_with(&text(""), &State::default(), &providers());
    assert_eq!(warnings(&planned), ["A condition cannot be checked here"]);
    let main = text("input = try(provider::aws::arn_parse(var.arn), null)");
    let config = Config::load(&Sources::in_memory([("main.tf", main)])).unwrap();
    let failure = plan(&config, &State::default(), &Options::default(), &providers()).unwrap_err();
    assert_eq!(failure.diagnostics[0].summary, "Provider function");
}

#[test]
fn actions_get_a_warning_where_terraform_may_plan_otherwise() {
    let text = |release| {
        format!(
            r#"
            action "local_command" "a" {{}}
            resource "terraform_data" "a" {{
              triggers_replace = {release}
              lifecycle {{
                action_trigger {{
                  events  = [before_create]
                  actions = [action.local_command.a]
                }}
              }}
            }}"#
        )
    };
    let state = applied(&text(1));
    assert!(plan_with(&text(1), &state, &providers()).warnings.is_empty());
    assert_eq!(
        warnings(&plan_with(&text(2), &state, &providers())),
        ["planwalk cannot know all that the actions of terraform_data.a do"]
    );
}

#[test]
fn made_up_ids_can_be_taken_apart_and_a_fault_over_one_is_put_in_doubt() {
    let text = |value: &str| {
        format!(
            r#"
            resource "google_folder" "f" {{
              display_name = "f"
              parent       = "organizations/1"
            }}
            resource "google_project" "p" {{
              name       = "p"
              project_id = "p"
            }}
            resource "google_pubsub_topic" "t" {{
              name    = "t"
              project = "mine"
            }}
            resource "terraform_data" "plain" {{}}
            output "o" {{ value = {value} }}"#
        )
    };
    let parts = r#"[
        tonumber(split("/", google_folder.f.name)[1]) > 0 && google_folder.f.name == google_folder.f.id,
        tonumber(google_project.p.number) > 0,
        split("/", google_pubsub_topic.t.id)[1] == "mine",
    ]"#;
    assert_eq!(applied(&text(parts)).outputs["o"].value, from_plain("[true, true, true]").unwrap());
    let hint = |value| {
        apply(&plan_with(&text(value), &State::default(), &providers()), &[]).diagnostics[0].hint.clone()
    };
    assert!(hint("regex(\"^x\", google_project.p.number)").unwrap().contains("a real apply may succeed"));
    assert_eq!(hint("regex(\"^x\", terraform_data.plain.id)"), None);
}

#[test]
fn an_older_state_lacks_defaults_and_has_other_types() {
    let state =
        stored("managed", "aws_vpc", json!({"id": "v", "cidr_block": "10.0.0.0/16", "owner_id": [{}]}));
    let text = "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_vpc\" \"a\" { cidr_block = \"10.0.0.0/16\" }";
    assert_eq!(decide(text, &state), "NoOp");
}

#[test]
fn the_providers_region_replaces_what_follows_it() {
    let text = |region| {
        format!("provider \"aws\" {{ region = \"{region}\" }}\nresource \"aws_sqs_queue\" \"a\" {{}}")
    };
    assert_eq!(decide(&text("eu-west-2"), &applied(&text("eu-west-1"))), "DeleteThenCreate !region");
}

#[test]
fn shrinking_a_disk_replaces_it_and_growing_does_not() {
    let text = |size| format!("resource \"google_compute_disk\" \"a\" {{\n name = \"a\"\n size = {size}\n}}");
    let state = applied(&text(10));
    assert_eq!(decide(&text(20), &state), "Update");
    assert_eq!(decide(&text(5), &state), "DeleteThenCreate !size");
}

#[test]
fn labels_that_others_added_stay() {
    let text = |team| {
        format!(
            "resource \"google_pubsub_topic\" \"a\" {{\n name = \"a\"\n labels = {{ team = \"{team}\" }}\n}}"
        )
    };
    let own = json!({"team": "x"});
    let attributes = json!({"id": "a", "name": "a", "labels": own, "terraform_labels": own, "effective_labels": {"team": "x", "by": "api"}});
    let state = stored("managed", "google_pubsub_topic", attributes);
    assert_eq!(decide(&text("x"), &state), "NoOp");
    let changed = plan_with(&text("y"), &state, &providers());
    let labels = changed.changes[0].after.get("effective_labels").unwrap();
    assert_eq!(planwalk_lang::json::to_plain(labels), r#"{"by":"api","team":"y"}"#);
}

#[test]
fn what_only_the_catalogue_calls_sensitive_is_marked_at_any_depth() {
    let text = r#"resource "azurerm_linux_web_app" "a" {
      name = "a"
      location = "West Europe"
      resource_group_name = "a"
      service_plan_id = "p"
      site_config {}
      connection_string {
        name = "db"
        type = "MySql"
        value = "hunter2"
      }
    }"#;
    for state in [State::default(), applied(text)] {
        let shown = plan_with(text, &state, &providers()).changes[0].after.to_string();
        assert!(shown.contains("West Europe") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_data_source_keeps_its_result_only_while_its_arguments_stay() {
    let text = |arguments| format!("data \"aws_availability_zones\" \"a\" {{ {arguments} }}");
    let state =
        stored("data", "aws_availability_zones", json!({"id": "r", "state": "available", "names": ["old"]}));
    let names = |arguments, providers: &Providers| {
        let plan = plan_with(&text(arguments), &state, providers);
        assert_eq!(plan.warnings.is_empty(), plan.reads[0].is_known);
        Some(plan.reads[0].value.get("names")?.items()?[0].as_str()?.to_owned())
    };
    assert_eq!(names("state = \"available\"", &providers()).as_deref(), Some("old"));
    assert_eq!(names("state = \"impaired\"", &providers()), None);
    assert_eq!(names("", &providers()), None);
    let supplied =
        [("data.aws_availability_zones.a".into(), from_plain(r#"{"names": ["new"]}"#).unwrap())].into();
    assert_eq!(names("", &Providers { supplied, ..providers() }).as_deref(), Some("new"));
}

#[test]
fn a_simulated_apply_makes_up_what_could_not_be_read() {
    let text = r#"
        data "aws_ami" "a" { owners = ["amazon"] }
        resource "aws_instance" "a" { ami = data.aws_ami.a.id }"#;
    assert_eq!(decide(text, &applied(text)), "NoOp");
    let in_region = &format!("{text}\nprovider \"aws\" {{ region = \"eu-west-1\" }}");
    let state = applied(in_region);
    assert_eq!(decide(in_region, &state), "NoOp");
    assert!(state.to_json().contains("arn:aws:ec2:eu-west-1:"));
}

#[test]
fn a_mistyped_type_gets_the_near_one() {
    for text in ["resource \"aws_vcp\" \"a\" {}", "data \"aws_vcp\" \"a\" {}"] {
        let plan = plan_with(text, &State::default(), &providers());
        assert!(plan.warnings[0].hint.as_ref().unwrap().starts_with("Did you mean aws_vpc?"));
    }
}

#[test]
fn an_uncatalogued_type_has_whatever_attributes_are_read_from_it() {
    let text = r#"
        resource "acme_box" "a" {
          count = 2
          rule { port = 80 }
        }
        resource "terraform_data" "user" {
          for_each = { for index, box in acme_box.a : index => box }
          input = [
            each.value.url,
            acme_box.a[*].serial,
            acme_box.a[0].rule[0].id,
            acme_box.a[0].metadata[0].name,
            join(",", try(acme_box.a[each.key].ips, ["fallback"])),
          ]
        }"#;
    let first = plan_with(text, &State::default(), &providers());
    let input = first.changes.iter().find_map(|change| change.after.get("input")).unwrap();
    assert!(input.children().all(|part| !part.is_wholly_known()), "{input}");
    let second = plan_with(text, &applied(text), &providers());
    assert!(second.changes.iter().all(|change| change.action == Action::NoOp));
}

#[test]
fn a_saved_plan_vouches_for_what_the_catalogue_would_refuse() {
    let text = "resource \"aws_subnet\" \"a\" { arn = \"set\" }";
    let config = Config::load(&Sources::in_memory([("main.tf", text)])).unwrap();
    let plans = |given| {
        plan(&config, &State::default(), &Options { given, ..Options::default() }, &providers()).is_ok()
    };
    let change = GivenChange {
        address: "aws_subnet.a".into(),
        action: Action::Create,
        reason: None,
        importing: false,
        after: None,
        replace_paths: Vec::new(),
    };
    assert!(!plans(Vec::new()));
    assert!(plans(vec![change]));
}

#[test]
fn a_failure_names_the_unread_data_sources_behind_it() {
    let text = r#"
        data "aws_caller_identity" "unrelated" {}
        data "aws_availability_zones" "all" {}
        locals { zones = data.aws_availability_zones.all.names }
        resource "terraform_data" "a" { count = length(local.zones) }"#;
    let config = Config::load(&Sources::in_memory([("main.tf", text)])).unwrap();
    let failure = plan(&config, &State::default(), &Options::default(), &providers()).unwrap_err();
    let unread: Vec<_> = failure.unread.iter().map(|(address, _)| address.to_string()).collect();
    assert_eq!(unread, ["data.aws_availability_zones.all"]);
    assert!(failure.diagnostics[0].hint.as_ref().unwrap().starts_with("Supply"));
}

#[test]
fn what_the_state_hides_stays_hidden_without_a_schema() {
    let text = |password| {
        format!(
            "resource \"acme_db\" \"a\" {{\n password = \"{password}\"\n login {{ token = \"hunter3\" }}\n}}"
        )
    };
    let attributes =
        json!({"id": "1", "password": "hunter2", "login": [{"token": "hunter3", "key": "hunter4"}]});
    let mut state = stored("managed", "acme_db", attributes);
    let [password, login, token, key] =
        ["password", "login", "token", "key"].map(|name| PathStep::Attr(name.into()));
    let first = PathStep::Index(planwalk_lang::Value::int(0));
    let object = state.current_mut(&"acme_db.a".parse().unwrap()).unwrap();
    object.sensitive_paths =
        vec![vec![password], vec![login.clone(), first.clone(), token], vec![login, first, key]];
    assert_eq!(decide(&text("hunter2"), &state), "NoOp");
    for replaces in [false, true] {
        let answers = [(("acme_db".into(), "password".into()), replaces)].into();
        let shown = plan_with(&text("hunter5"), &state, &Providers { answers, ..providers() }).changes[0]
            .after
            .to_string();
        assert!(!shown.contains("hunter"), "{shown}");
    }
}
