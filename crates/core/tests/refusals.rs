//! Input past a limit, or of the wrong kind, gets a located error that names the cause.

use planwalk_core::limits::{MAX_MODULE_DEPTH, MAX_SOURCE_BYTES};
use planwalk_core::{Config, Options, Providers, Sources, State, plan};

/// The first error as `place: summary`, and its hint.
fn refusal<P: AsRef<str>, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, T)>) -> (String, String) {
    let sources = Sources::in_memory(files);
    let planned = Config::load(&sources)
        .and_then(|it| plan(&it, &State::default(), &Options::default(), &Providers::default()));
    let error = planned.unwrap_err().diagnostics.remove(0);
    let place = error.span.map(|span| sources.describe(span)).unwrap_or_default();
    (format!("{place}: {}", error.summary), error.hint.unwrap_or_default())
}

fn resource(body: &str) -> String {
    format!("resource \"terraform_data\" \"a\" {{\n  {body}\n}}\n")
}

fn call(name: &str, source: &str, more: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n  {more}\n}}\n")
}

#[test]
fn too_many_instances_are_refused_before_any_is_made() {
    for count in ["2000000000", "1e18"] {
        assert_eq!(
            refusal([("main.tf", resource(&format!("count = {count}")))]).0,
            "main.tf:2: Too many instances"
        );
    }
    let nested = [
        ("main.tf", call("m", "./m", "count = 1000")),
        ("m/main.tf", call("n", "./n", "count = 1000")),
        ("m/n/main.tf", resource("")),
    ];
    assert_eq!(refusal(nested).0, "m/main.tf:3: Too many instances");
}

#[test]
fn module_calls_that_have_no_end_are_refused() {
    assert_eq!(refusal([("main.tf", call("m", "./", ""))]).0, "main.tf:2: A module calls itself");
    let level = |at: usize, calls: &[&str]| {
        let path = if at == 0 { "main.tf".to_owned() } else { format!("m{at}/main.tf") };
        let source = format!("{}/m{}", if at == 0 { "." } else { ".." }, at + 1);
        (path, calls.iter().map(|name| call(name, &source, "")).collect::<String>())
    };
    assert!(
        refusal((0..=MAX_MODULE_DEPTH + 1).map(|at| level(at, &["next"]))).0.ends_with("nested too deeply")
    );
    let doubling = (0..30).map(|at| level(at, &["left", "right"])).chain([level(30, &[])]);
    assert!(refusal(doubling).0.ends_with("Too many declarations"));
}

#[test]
fn files_that_are_too_large_or_not_utf8_are_named() {
    assert_eq!(
        refusal([("main.tf", vec![b' '; MAX_SOURCE_BYTES + 1])]).0,
        ": The configuration is too large"
    );
    assert_eq!(refusal([("main.tf", b"locals {}\n# caf\xe9\n")]).0, "main.tf:2: The file is not UTF-8 text");
}

#[test]
fn old_syntax_and_misspellings_get_a_hint() {
    let hint = |text: &str| refusal([("main.tf", text)]).1;
    assert!(
        hint("resource \"null_resource\" \"a\" {\n  triggers {\n    a = 1\n  }\n}").contains("triggers = {")
    );
    assert!(hint("variable \"a\" {\n  type = \"list\"\n}").contains("list(string)"));
    assert_eq!(hint(&resource("inptu = 1")), "Did you mean input?");
    assert_eq!(
        hint(&resource("lifecycle { create_before_destory = true }")),
        "Did you mean create_before_destroy?"
    );
    assert_eq!(hint("locals {\n  name = 1\n  b = local.nmae\n}"), "Did you mean local.name?");
}

#[test]
fn what_is_not_a_state_of_format_4_is_named_as_what_it_is() {
    let summary = |text: &[u8]| State::parse(text).unwrap_err().summary;
    assert_eq!(summary(br#"{"version": 3, "modules": []}"#), "Unsupported state format");
    assert_eq!(
        summary(br#"{"format_version": "1.2", "planned_values": {}}"#),
        "This is a plan in JSON, not a state"
    );
    assert_eq!(summary(b"```json\n{\"version\": 4}\n```"), "The state is in a Markdown code fence");
    assert_eq!(summary(b"{\n  // pulled today\n\"version\": 4}"), "The state has a comment in it");
    assert_eq!(summary(b"PK\x03\x04"), "This is a saved plan, not a state");
    assert_eq!(summary(b"\xff\xfe{\0"), "The state is not UTF-8 text");
    assert_eq!(State::parse(b"{\"version\": 4,\r\n \"serial\": x}").unwrap_err().offset, 27);
    assert_eq!(State::parse("\u{feff}{\"version\": 4,\r\n \"serial\": 7}".as_bytes()).unwrap().serial, 7);
}

#[test]
fn variable_files_count_towards_the_one_limit_on_size() {
    let third = format!("#{}\n", "x".repeat(MAX_SOURCE_BYTES / 3));
    let files = ["main.tf", "a.auto.tfvars", "b.auto.tfvars"].map(|path| (path, &third));
    assert_eq!(refusal(files).0, ": The configuration is too large");
}

/// As Terraform 1.15.5 validates them with the `local` provider.
#[test]
fn the_references_of_an_action_are_checked_and_make_no_cycle() {
    let trigger =
        "lifecycle {\n action_trigger {\n events = [after_create]\n actions = [action.local_command.a]\n}\n}";
    let text = |body: &str| format!("action \"local_command\" \"a\" {{\n{body}\n}}\n{}", resource(trigger));
    for body in ["config { command = var.nope }", "count = local.nope", "config { command = count.index }"] {
        assert!(refusal([("main.tf", text(body))]).0.starts_with("main.tf:2: "), "{body}");
    }
    let valid = text("count = 1\nconfig { command = [terraform_data.a.id, count.index] }");
    Config::load(&Sources::in_memory([("main.tf", valid)])).unwrap();
}

#[test]
fn many_sensitive_elements_are_marked_in_linear_time() {
    let text = resource("input = [for it in setproduct(range(200), range(200)) : sensitive(it[0])]");
    let config = Config::load(&Sources::in_memory([("main.tf", text)])).unwrap();
    let planned = |state: &State| plan(&config, state, &Options::default(), &Providers::default()).unwrap();
    let state = planwalk_core::apply(&planned(&State::default()), &[]).state;
    assert_eq!(planned(&state).changes[0].before.sensitive_paths().len(), 40_000);
}

#[test]
fn a_fault_in_a_state_is_placed_and_quotes_no_value() {
    let state = |instance: &str| {
        let resource = r#""mode": "managed", "type": "t_a", "name": "a", "provider": "provider[\"a/b/t\"]""#;
        format!("\u{feff}{{\"resources\": [{{\"instances\": [{instance}], {resource}}}], \"version\": 4}}")
    };
    for (instance, at, detail) in [
        (r#"{"attributes": {}, "schema_version": "hunter2"}"#, "\"hunter2", "whole number"),
        (r#"{"attributes": {}, "dependencies": ["a.b", 77]}"#, "77", "expected string"),
        (r#"{"attributes": {}, "status": "hunter2"}"#, "}], \"mode", "tainted"),
        (r#"{"attributes": ["hunter2"]}"#, "[\"hunter2", "must be a JSON object"),
        (r#"{"index_key": 1}"#, "}], \"mode", "missing field `attributes`"),
        (r#"{"attributes": {"a": tru}}"#, "}}]", "expected ident"),
        (r#"{"attributes": {}}, {"attributes": {"b": 1}}"#, "{\"b\"", "twice"),
    ] {
        let text = state(instance);
        let error = State::parse(text.as_bytes()).unwrap_err();
        assert!(text[error.offset..].starts_with(at), "{instance}: {}", &text[error.offset..]);
        assert!(error.detail.contains(detail) && !error.detail.contains("hunter2"), "{error:?}");
    }
    let endless = state(&format!(r#"{{"attributes": {{"a": {}"#, "[".repeat(100_000)));
    assert!(State::parse(endless.as_bytes()).unwrap_err().detail.contains("limit"));
}

#[test]
fn a_state_holds_the_deepest_type_that_a_value_can_have() {
    let depth = planwalk_lang::limits::MAX_VALUE_DEPTH;
    let ty = format!("{}\"bool\"{}", "[\"tuple\",[".repeat(depth), "]]".repeat(depth));
    let attributes = format!(r#"{{"input":{{"value":null,"type":{ty}}}}}"#);
    let resource = r#""mode": "managed", "type": "t_a", "name": "a", "provider": "provider[\"a/b/t\"]""#;
    let text = format!(
        r#"{{"version": 4, "resources": [{{{resource}, "instances": [{{"attributes": {attributes}}}]}}]}}"#
    );
    let state = State::parse(text.as_bytes()).unwrap();
    assert_eq!(*state.objects().next().unwrap().2.attributes, *attributes);
}

#[test]
fn a_state_that_is_nested_too_deeply_is_refused_with_the_limit() {
    let value = "[".repeat(300) + &"]".repeat(300);
    let text = format!(r#"{{"version": 4, "outputs": {{"o": {{"value": {value}, "type": "dynamic"}}}}}}"#);
    let error = State::parse(text.as_bytes()).unwrap_err();
    assert!(error.detail.contains("200 levels"), "{error:?}");
}
