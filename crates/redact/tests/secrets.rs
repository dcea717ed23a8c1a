//! In these scenarios, every secret has `S3CR` in it, or is the number 86753.

mod support;

use planwalk_core::State;
use planwalk_view::{RunMode, RunOptions, Scenario};
use support::*;

const VARIABLE: &str = r#"
variable "pw" {
  sensitive = true
  default   = "S3CR-default"
}
resource "terraform_data" "db" { triggers_replace = var.pw }
resource "terraform_data" "app" { input = { url = "user:${var.pw}@${terraform_data.db.id}", hash = sha256(var.pw) } }
resource "terraform_data" "copy" { input = terraform_data.app.output }
output "url" {
  value     = terraform_data.app.output
  sensitive = true
}
"#;

#[test]
fn a_scenario_without_secrets_is_untouched() {
    let scenario = applied(&main("resource \"terraform_data\" \"a\" {   input = \"plain\" }"));
    assert_eq!(redacted(&scenario).scenario, scenario);
}

#[test]
fn an_unchanged_secret_stays_unchanged_and_so_does_what_is_computed_from_it() {
    let scenario = applied(&main(VARIABLE));
    let shared = check(&scenario);
    assert_eq!(steps(&shared), [""; 0]);
    assert!(shared.files["main.tf"].contains("  default   = \"hidden-1\"\n"));
    let hash = &scenario.state[scenario.state.find("\"hash\": ").unwrap()..][..60];
    assert!(!shared.state.contains(hash));
}

#[test]
fn a_changed_secret_stays_changed_however_it_is_given() {
    let before = applied(&main(VARIABLE));
    let with_file = |path: &str, text: &str| with(&before, path, text);
    for scenario in [
        Scenario { variables: [("pw".into(), "S3CR flag \"x\"".into())].into(), ..before.clone() },
        with_file("terraform.tfvars", "pw = \"S3CR\\n\\\"é\" # was S3CR-default\n"),
        with_file("a.auto.tfvars", "\u{feff}pw = <<-EOT\r\n  S3CR\r\n  lines\r\nEOT\r\n"),
        with_file("a.auto.tfvars.json", r#"{"pw": "S3CR ${not a template} \u00e9"}"#),
        with_file("main.tf", &VARIABLE.replace("S3CR-default", "S3CR-new")),
    ] {
        assert!(steps(&check(&scenario)).contains(&"delete terraform_data.db".to_owned()));
    }
}

#[test]
fn values_that_the_plan_does_not_use_are_left_out_too() {
    let mut scenario =
        with(&main(VARIABLE), "prod.tfvars", "pw = \"S3CR-unused\"\napi_token = \"S3CR-undeclared\"\n");
    scenario.variables.insert("pw".into(), "S3CR".into());
    scenario.applied_files.insert("old.tf".into(), "provider \"x\" { token = \"S3CR-old\" }".into());
    check(&scenario);
}

#[test]
fn literals_are_followed_back_from_each_kind_of_sensitive_place() {
    let child = r#"
        variable "key" { sensitive = true }
        variable "name" {}
        resource "terraform_data" "a" { input = [var.key, var.name] }
        output "made" { value = "S3CR-in-module" }"#;
    let root = r#"
        terraform {
          backend "http" { password = "S3CR-backend" }
        }
        variable "plain" { default = "S3CR-plain" }
        variable "pin" {
          type      = object({ code = number, extra = optional(string, "S3CR-optional") })
          sensitive = true
          default   = { code = 86753 }
        }
        locals {
          db    = { engine = "public-engine", key = "S3CR-local" }
          users = { ana = { role = "public-role", pw = "S3CR-ana" } }
        }
        module "child" {
          source = "./child"
          key    = "${local.db.key}/${var.plain}/S3CR-piece"
          name   = local.db.engine
        }
        resource "terraform_data" "user" {
          for_each = local.users
          input    = [each.value.role, sensitive(each.value.pw), var.pin]
          connection {
            host     = "public-host"
            password = "S3CR-connection"
          }
        }
        resource "terraform_data" "others" {
          input = sensitive([
            module.child.made,
            file("${path.module}/key.pem"),
            yamldecode(file("settings.yaml")).key,
            format("S3CR-format:%s", var.plain),
            "%{ if var.plain != "" }S3CR-if%{ else }S3CR-else%{ endif }",
            [for item in ["S3CR-item"] : upper(item)],
            true ? "S3CR-taken" : "S3CR-not-taken",
            <<-EOT
              S3CR-heredoc ${var.plain}
              S3CR-second-line
            EOT
          ])
        }
        output "out" {
          value     = "S3CR-output"
          sensitive = true
        }"#;
    let mut scenario = main(root);
    for (path, text) in [
        ("child/main.tf", child),
        ("key.pem", "S3CR\nfile\n"),
        ("settings.yaml", "name: public-yaml\nkey: S3CR-yaml\n"),
    ] {
        scenario = with(&scenario, path, text);
    }
    for scenario in [applied(&scenario), scenario] {
        let files = format!("{:?}", check(&scenario).files);
        assert_eq!(files.matches("public-").count(), 4, "{files}");
    }
}

#[test]
fn json_configurations_are_searched() {
    let json = r#"{
        "variable": {"pw": {"sensitive": true, "default": "S3CR \"json\""}},
        "locals": {"joined": "S3CR-left ${var.pw}", "escaped": "${sensitive(\"S3CR-call\")}"},
        "resource": {"terraform_data": {"a": {"input": ["${sensitive(local.joined)}", "${local.escaped}"]}}}
    }"#;
    check(&applied(&with(&Scenario::default(), "main.tf.json", json)));
}

#[test]
fn what_only_the_catalogue_marks_is_left_out() {
    let scenario = applied(&main(
        r#"
        provider "aws" {
          region     = "eu-west-1"
          secret_key = "S3CR-provider"
        }
        resource "aws_ssm_parameter" "a" {
          name  = "a"
          type  = "SecureString"
          value = "S3CR-value"
        }"#,
    ));
    let removed = with(&scenario, "main.tf", "");
    let state = removed.state.replace("\"sensitive_attributes\"", "\"private\": \"S3CR\", \"unread\"");
    assert_eq!(steps(&check(&scenario)), [""; 0]);
    assert_eq!(steps(&check(&Scenario { state: state.into(), ..removed })), ["delete aws_ssm_parameter.a"]);
}

#[test]
fn a_name_that_is_spelt_like_a_weak_secret_stays() {
    let text = "variable \"password\" { default = \"password\" }\nresource \"terraform_data\" \"password\" { input = var.password }\n";
    let shared = check(&applied(&main(text)));
    assert_eq!(shared.files["main.tf"], text.replace("= \"password\"", "= \"hidden-1\""));
}

#[test]
fn a_stand_in_decodes_and_converts_where_its_secret_did() {
    let text = r#"
        variable "s" {
          sensitive = true
          default   = { json = "{\"key\": \"S3CR\"}", base64 = "UzNDUg==", port = "86753", set = ["S3CR-b", "S3CR-a"] }
          validation {
            condition     = length(var.s.base64) == 8
            error_message = "Wrong length."
          }
        }
        resource "terraform_data" "a" {
          input = [jsondecode(var.s.json).key, base64decode(var.s.base64), var.s.port + 1, toset([for it in var.s.set : sha1(it)])]
        }"#;
    assert!(!format!("{:?}", check(&applied(&main(text)))).contains("UzNDUg"));
}

#[test]
fn a_secret_in_an_address_is_replaced_everywhere() {
    let text = r#"
        variable "pw" {
          sensitive = true
          default   = "S3CR-key"
        }
        resource "terraform_data" "a" { for_each = toset([nonsensitive(var.pw)]) }"#;
    let mut scenario = applied(&main(text));
    scenario.run.replace.push("terraform_data.a[\"S3CR-key\"]".into());
    let shared = redacted(&scenario);
    assert_eq!((leak(&shared.scenario), shared.difference), (None, None));
    assert_eq!(steps(&shared.scenario).len(), 2);
}

#[test]
fn a_secret_with_a_quote_in_it_is_replaced_in_an_address() {
    let text = r#"resource "terraform_data" "a" { for_each = toset([nonsensitive(sensitive("a\"S3CR"))]) }"#;
    let shared = redacted(&applied(&main(text)));
    assert_eq!((leak(&shared.scenario), shared.difference), (None, None));
}

#[test]
fn literals_are_followed_through_shadowed_names_and_namespaced_calls() {
    for value in [
        r#"sensitive([for it in [["S3CR"]] : [for it in it : it]])"#,
        r#"[for it in [["S3CR"]] : [for it in sensitive(it) : 1]]"#,
        r#"core::sensitive("S3CR")"#,
        r#"sensitive(core::file("key.txt"))"#,
    ] {
        let text = format!("locals {{ a = {value} }}");
        let scenario =
            if value.contains("file") { with(&main(&text), "key.txt", "S3CR") } else { main(&text) };
        assert_eq!(leak(&redacted(&scenario).scenario), None, "{value}");
    }
}

#[test]
fn a_sensitive_count_keeps_its_number() {
    let text = "variable \"n\" {\n sensitive = true\n default = 2\n}\nresource \"terraform_data\" \"a\" { count = var.n }";
    assert_eq!(steps(&check(&main(text))).len(), 2);
}

#[test]
fn a_plan_that_needs_the_real_value_is_said_to_differ_and_leaks_nothing() {
    let text = "variable \"pw\" {\n sensitive = true\n default = \"S3CR,S3CR\"\n}\n\
        resource \"terraform_data\" \"a\" { count = length(split(\",\", nonsensitive(var.pw))) }";
    let shared = redacted(&main(text));
    assert_eq!(leak(&shared.scenario), None);
    assert!(shared.difference.unwrap().contains("differs"));
}

#[test]
fn a_scenario_that_does_not_plan_is_searched_and_one_that_does_not_parse_is_refused() {
    let scenario = applied(&main(VARIABLE));
    assert_eq!(leak(&redacted(&with(&scenario, "b.tf", "locals { a = local.a }")).scenario), None);
    assert!(try_redact(&with(&scenario, "b.tf", "locals {")).unwrap_err().starts_with("b.tf has an error"));
    assert!(
        try_redact(&Scenario { state: "{".into(), ..scenario }).unwrap_err().starts_with("The prior state")
    );
}

#[test]
fn sharing_a_shared_scenario_again_changes_nothing_in_its_files() {
    let once = check(&applied(&main(VARIABLE)));
    assert_eq!(check(&once).files, once.files);
}

/// The marks end at `a.output`, and `b` holds what is made of it.
const LAUNDERED: &str = r#"
variable "pw" {
  sensitive = true
  default   = "S3CR-first"
}
resource "terraform_data" "a" { input = var.pw }
"#;

#[test]
fn what_came_from_a_secret_is_left_out_where_nothing_computes_it_again() {
    for function in ["base64encode", "sha256", "strrev", "base64gzip", "lower"] {
        let value = format!("{function}(terraform_data.a.output)");
        let text = format!(
            "{LAUNDERED}resource \"terraform_data\" \"b\" {{ input = [{value}, terraform_data.a.id] }}\n\
             resource \"terraform_data\" \"c\" {{ input = upper(terraform_data.b.output[0]) }}\n\
             output \"o\" {{ value = {value} }}"
        );
        let before = applied(&main(&text));
        let state = State::parse(before.state.as_bytes()).unwrap();
        let derived = state.outputs["o"].value.as_str().unwrap().to_owned();
        let run = |mode, targets: &[&str]| {
            let targets = targets.iter().map(ToString::to_string).collect();
            Scenario { run: RunOptions { mode, targets, ..RunOptions::default() }, ..before.clone() }
        };
        for scenario in [
            before.clone(),
            run(RunMode::Destroy, &[]),
            run(RunMode::RefreshOnly, &[]),
            run(RunMode::Normal, &["terraform_data.a"]),
            with(&before, "main.tf", LAUNDERED),
            with(&before, "main.tf", ""),
            with(&before, "main.tf", &text.replace("S3CR-first", "S3CR-second")),
            with(&before, "main.tf", &text.replace(&value, "\"plain\"")),
        ] {
            let shared = format!("{:?}", check(&scenario)).to_lowercase();
            assert!(!shared.contains(&derived.to_lowercase()), "{function}: {shared}");
        }
        let broken = redacted(&with(&before, "b.tf", "locals { a = local.a }")).scenario;
        assert!(!broken.state.contains(&derived), "{function}");
    }
}

#[test]
fn the_old_value_of_a_credential_that_nothing_marks_is_left_out() {
    let text = "variable \"api_token\" { default = \"S3CR-old\" }\nresource \"terraform_data\" \"a\" { input = var.api_token }";
    check(&with(&applied(&main(text)), "main.tf", &text.replace("old", "new")));
}

#[test]
fn public_values_stay_beside_and_downstream_of_a_secret() {
    let text = format!(
        r#"{LAUNDERED}
        resource "terraform_data" "b" {{ input = [upper("kept"), "id-${{terraform_data.a.id}}"] }}
        resource "terraform_data" "apart" {{ input = "old-name" }}"#
    );
    let scenario = with(&applied(&main(&text)), "main.tf", &text.replace("old-name", "new-name"));
    let state = check(&scenario).state;
    assert!(["KEPT", "\"id-", "old-name"].iter().all(|it| state.contains(it)), "{state:?}");
    assert_eq!(redacted(&scenario).hidden, 1);
}

#[test]
fn a_secret_in_an_escape_block_is_found() {
    let root = r#"
        module "m" {
          source = "./m"
          _ { key = "S3CR-for-module" }
        }
        resource "aws_ssm_parameter" "a" {
          name = "a"
          type = "SecureString"
          _ { value = "S3CR-for-provider" }
        }"#;
    let json = r#"{"module": {"n": {"source": "./m", "_": {"key": "S3CR-in-json"}}}}"#;
    let scenario = with(&main(root), "m/main.tf", "variable \"key\" { sensitive = true }");
    check(&with(&scenario, "n.tf.json", json));
}
