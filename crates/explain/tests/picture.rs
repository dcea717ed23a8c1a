//! What the page is given for particular scenarios.

mod common;

use std::rc::Rc;

use common::{ask, catalog, edited, example, outcome};
use planwalk_catalog::Library;
use planwalk_explain::reasons::wait_reason;
use planwalk_explain::{Engine, Run};
use planwalk_view::{
    ApiRule, HazardKind, ObjectStatus, Query, Request, Response, Scenario, StepStatus, When,
};

fn warnings(scenario: &Scenario) -> Vec<(When, Vec<String>)> {
    let hazards = outcome(scenario).picture.unwrap().hazards;
    hazards
        .into_iter()
        .filter(|hazard| hazard.kind != HazardKind::Gap)
        .map(|hazard| (hazard.when, hazard.steps))
        .collect()
}

fn final_statuses(scenario: &Scenario) -> Vec<(String, StepStatus)> {
    let nodes = outcome(scenario).picture.unwrap().order.nodes;
    nodes.into_iter().filter_map(|node| node.step).map(|step| (step.id, *step.status.last())).collect()
}

#[test]
fn harmless_examples_have_no_warning() {
    for name in
        ["delete-last", "cbd-spreads", "cbd-remembered", "count-churn", "for-each-steady", "data-only"]
    {
        assert_eq!(warnings(&example(name)), [], "{name}");
    }
}

#[test]
fn a_provider_that_detaches_fails_only_on_the_last_target() {
    let mut scenario = example("on-call");
    assert_eq!(
        warnings(&scenario)[0].1,
        ["delete pagerduty_schedule.weekly", "update pagerduty_escalation_policy.pager"]
    );
    for rule in &mut scenario.api.rules {
        if let ApiRule::Detaches { unless_last, .. } = rule {
            *unless_last = false;
        }
    }
    assert_eq!(warnings(&scenario), []);
}

#[test]
fn a_lost_race_is_refused_and_the_next_plan_starts_from_there() {
    let mut scenario = example("rename-race");
    scenario.api.enforced = true;
    scenario.schedule.held_back = vec!["create terraform_data.assets".into()];
    assert!(final_statuses(&scenario).iter().all(|(_, status)| *status == StepStatus::Done));
    scenario.schedule.held_back = outcome(&scenario).picture.unwrap().hazards.remove(0).lose_by_holding_back;
    assert!(final_statuses(&scenario).contains(&("create terraform_data.assets".into(), StepStatus::Failed)));
    let Response::Applied(next) = ask(&scenario, Query::Apply) else { panic!("not applied") };
    assert_eq!(final_statuses(&next), [("create terraform_data.assets".into(), StepStatus::Done)]);
}

#[test]
fn a_failed_create_leaves_a_tainted_object_beside_a_deposed_one() {
    let mut scenario = example("cbd-spreads");
    scenario.schedule.failing = vec!["create terraform_data.network".into()];
    let objects = outcome(&scenario).picture.unwrap().objects;
    let last: Vec<_> = objects.iter().take(4).map(|object| *object.status.last()).collect();
    assert_eq!(
        last,
        [ObjectStatus::Deposed, ObjectStatus::Tainted, ObjectStatus::Live, ObjectStatus::Planned]
    );
}

#[test]
fn an_unknown_value_is_traced_back_to_the_change_that_began_it() {
    let config = |version: u32| {
        format!(
            "resource \"terraform_data\" \"a\" {{\n  triggers_replace = {version}\n}}\nlocals {{\n  id = terraform_data.a.id\n}}\n\
             resource \"terraform_data\" \"b\" {{\n  triggers_replace = local.id\n}}"
        )
    };
    let Response::Details(details) = ask(&edited(&config(1), &config(2)), Query::Details(1)) else {
        panic!("no details")
    };
    let lines: Vec<u32> =
        details.action.iter().map(|reason| reason.location.as_ref().unwrap().line).collect();
    assert_eq!(lines, [8, 5, 2]);
}

#[test]
fn a_secret_reaches_no_answer_and_survives_an_edit_of_the_masked_state() {
    let config = |version: u32| {
        format!(
            "variable \"key\" {{\n  default = \"opal-secret\"\n  sensitive = true\n}}\n\
             resource \"terraform_data\" \"a\" {{\n  input = {{ key = var.key, user = \"ada\" }}\n  triggers_replace = {version}\n}}\n\
             output \"key\" {{\n  value = var.key\n  sensitive = true\n}}"
        )
    };
    let scenario = edited(&config(1), &config(2));
    for query in [Query::Picture, Query::PlanText, Query::Details(0), Query::MaskState] {
        let answer = format!("{:?}", ask(&scenario, query));
        assert!(!answer.contains("opal"), "{answer}");
    }
    let Response::StateText(masked) = ask(&scenario, Query::MaskState) else { panic!("not masked") };
    assert_eq!(masked.lines().count(), scenario.state.lines().count());
    assert_eq!(
        ask(&scenario, Query::UnmaskState(masked.replace("ada", "bo"))),
        Response::StateText(scenario.state.replace("ada", "bo"))
    );
}

#[test]
fn a_sensitive_import_id_reaches_no_picture() {
    let text = "import {\n  to = terraform_data.a\n  id = sensitive(\"opal-id\")\n}\n\
                resource \"terraform_data\" \"a\" {}\n\
                resource \"terraform_data\" \"b\" { input = terraform_data.a.id }";
    for scenario in [edited("", text), edited(text, text)] {
        for query in [Query::Picture, Query::PlanText, Query::Details(0), Query::Details(1)] {
            let answer = format!("{:?}", ask(&scenario, query));
            assert!(!answer.contains("opal") && !answer.starts_with("Refused"), "{answer}");
        }
    }
}

#[test]
fn no_depth_of_nesting_lets_a_secret_past_the_mask() {
    for depth in 190..210 {
        let state = format!(
            r#"{{"version": 4, "outputs": {{"a": {{"value": "opal", "type": "string", "sensitive": true}}}},
            "resources": [{{"mode": "managed", "type": "t_a", "name": "a", "provider": "provider[\"a/b/t\"]",
            "instances": [{{"attributes": {{"a": {}{}}}}}]}}]}}"#,
            "[".repeat(depth),
            "]".repeat(depth)
        );
        let answer = ask(&Scenario { state: state.into(), ..Scenario::default() }, Query::MaskState);
        assert!(!format!("{answer:?}").contains("opal"), "{depth}");
        assert!(depth > 190 || matches!(answer, Response::StateText(_)));
    }
}

#[test]
fn locations_count_as_an_editor_does() {
    let text = format!("# {}😀\r\nlocals {{ a = local.b }}\r\n", "é".repeat(300));
    let scenario = Scenario { files: [("main.tf".into(), text)].into(), ..Scenario::default() };
    let location = outcome(&scenario).diagnostics.remove(0).location.unwrap();
    assert_eq!((location.line, location.from, location.to), (2, 318, 325));
}

#[test]
fn an_id_that_the_api_echoes_is_no_use() {
    let role = "resource \"aws_iam_role\" \"a\" { assume_role_policy = \"{}\" }";
    let policy = "resource \"aws_iam_policy\" \"a\" {\n name = \"read\"\n policy = \"{}\"\n}";
    let mut scenario = edited(&format!("{role}\n{policy}"), role);
    let mut state: serde_json::Value = serde_json::from_str(&scenario.state).unwrap();
    let arn = state["resources"][0]["instances"][0]["attributes"]["arn"].clone();
    let mut with = |attribute: &str, value| {
        state["resources"][1]["instances"][0]["attributes"][attribute] = value;
        scenario.state = state.to_string().into();
        warnings(&scenario).len()
    };
    assert_eq!(with("managed_policy_arns", serde_json::json!([arn])), 0);
    assert_eq!(with("permissions_boundary", arn), 1);
}

#[test]
fn the_order_of_a_chain_grows_with_its_length_and_keeps_each_reason() {
    let chain = |length: usize, release: u32| -> String {
        let trigger = |at: usize| {
            at.checked_sub(1).map_or(release.to_string(), |it| format!("terraform_data.link{it}.id"))
        };
        let link = |at| {
            format!("resource \"terraform_data\" \"link{at}\" {{\n  triggers_replace = {}\n}}\n", trigger(at))
        };
        (0..length).map(link).collect()
    };
    let plan = |length| {
        Run::new(&edited(&chain(length, 1), &chain(length, 2)), &catalog()).outcome.ok().unwrap().plan
    };
    let (short, long) = (plan(20), plan(200));
    assert!(long.order.graph.edge_count() < 12 * short.order.graph.edge_count());
    for edge in short.order.graph.edge_indices() {
        let reason = wait_reason(&short, edge);
        assert!(reason.place.is_some() && !reason.text.contains("every create"), "{reason:?}");
    }
}

#[test]
fn one_engine_tells_states_of_one_length_apart() {
    let config = |input: &str| format!("resource \"terraform_data\" \"a\" {{\n  input = \"{input}\"\n}}");
    let mut engine = Engine::new(Rc::new(Library::embedded()));
    let summaries = ["x", "y", "x"].map(|stored| {
        let request = Request { scenario: edited(&config(stored), &config("x")), query: Query::Picture };
        let Response::Outcome(outcome) = engine.answer(&request) else { panic!("no outcome") };
        outcome.picture.unwrap().summary.starts_with("No changes")
    });
    assert_eq!(summaries, [true, false, true]);
}

#[test]
fn a_wait_that_the_creates_between_imply_is_not_drawn() {
    let config = |release: u32| {
        format!(
            "resource \"terraform_data\" \"subnet\" {{\n  count = 5\n  triggers_replace = {release}\n}}\n\
             resource \"terraform_data\" \"user\" {{\n  count = 5\n  input = terraform_data.subnet[*].id\n}}"
        )
    };
    let order = outcome(&edited(&config(1), &config(2))).picture.unwrap().order;
    assert_eq!(order.nodes.iter().filter(|node| node.step.is_none()).count(), 1);
    assert_eq!(order.waits.len(), 15);
}
