use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use planwalk_share::{Link, MAX_LINK_BYTES, MAX_LINK_CHARACTERS};
use planwalk_view::{ApiRule, BehavesLike, RunMode, ViewKind};

/// Every later release must open this link.
const VERSION_1: &str = include_str!("fixtures/link-v1.txt");

fn packed(json: &[u8]) -> String {
    format!("#v1:{}", URL_SAFE_NO_PAD.encode(compress_to_vec(json, 1)))
}

#[test]
fn a_link_of_version_1_opens_with_its_step_and_options() {
    let Link { scenario, step, view, .. } = Link::from_address(VERSION_1).unwrap();
    assert_eq!((step, view), (Some(5), Some(ViewKind::Order)));
    assert!(scenario.files["main.tf"].contains("Zürich") && scenario.state.contains("\"serial\""));
    assert_eq!(
        (scenario.variables["servers"].as_str(), scenario.workspace.as_deref()),
        ("1", Some("staging"))
    );
    assert_eq!((scenario.run.mode, scenario.behaviour.like), (RunMode::Normal, BehavesLike::OpenTofu));
    assert_eq!((scenario.schedule.parallelism, scenario.schedule.seed), (2, 3));
    assert!(scenario.api.enforced && matches!(scenario.api.rules[..], [ApiRule::Unique { .. }]));
}

#[test]
fn a_scenario_file_of_version_1_opens_with_its_saved_plan() {
    let scenario = Link::from_file(include_str!("fixtures/scenario-v1.planwalk.json")).unwrap().scenario;
    assert!(scenario.files.contains_key("main.tf") && scenario.state.contains("\"serial\""));
    assert!(scenario.saved_changes.iter().any(|change| change.actions == ["update"]));
    assert!(!scenario.is_edited_since_saved());
}

#[test]
fn a_link_and_a_file_give_back_what_went_in() {
    let link = Link::from_address(VERSION_1).unwrap();
    let course = Link { course: Some("# Course".into()), lesson: Some("one".into()), ..Link::default() };
    for link in [link, course, Link { lesson: Some("one".into()), ..Link::default() }] {
        assert_eq!(Link::from_address(&link.to_fragment().unwrap()).unwrap(), link);
        assert_eq!(Link::from_file(&format!("\u{feff}{}", link.to_file())).unwrap(), link);
    }
}

#[test]
fn what_mail_programs_add_is_ignored() {
    let pasted = format!(" {}).\n", VERSION_1.trim().replace("v1:", "v1%3A"));
    assert_eq!(Link::from_address(&pasted), Link::from_address(VERSION_1));
}

#[test]
fn every_cut_of_a_link_is_called_cut_off() {
    let link = &VERSION_1.trim()[VERSION_1.find('#').unwrap()..];
    for end in 1..link.len() {
        assert!(Link::from_address(&link[..end]).unwrap_err().contains("cut off"), "{end}");
    }
}

#[test]
fn newer_oversized_and_foreign_links_are_named() {
    for (link, expected) in [
        ("#v2:anything".to_owned(), "version 2, from a newer planwalk"),
        (packed(br#"{"version": 3, "files": 1}"#), "version 3, from a newer planwalk"),
        (packed(&vec![b' '; MAX_LINK_BYTES + 1]), "unpacks to over 32 MiB"),
        (format!("#v1:{}", "A".repeat(MAX_LINK_CHARACTERS + 1)), "over 1000000 characters"),
        (packed(br#"{"files": 1}"#), "holds no scenario"),
        (packed(&[b'['; 100_000]), "holds no scenario"),
    ] {
        let error = Link::from_address(&link).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn no_link_is_written_that_could_not_be_opened() {
    let mut link = Link::default();
    link.scenario.state = " ".repeat(MAX_LINK_BYTES).into();
    assert!(link.to_fragment().unwrap_err().contains("Export it as a file"));
}
