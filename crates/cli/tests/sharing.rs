use std::fs;
use std::process::{Command, Output};

use planwalk_share::Link;
use planwalk_view::ViewKind;
use tempfile::TempDir;

const MAIN: &str = r#"
variable "pw" { sensitive = true }
resource "terraform_data" "db" { input = var.pw }
resource "terraform_data" "app" { input = terraform_data.db.id }
"#;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.tf"), MAIN).unwrap();
    fs::write(folder.path().join("unused.txt"), "S3CR").unwrap();
    folder
}

fn run(folder: &TempDir, words: &str) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planwalk"));
    command.current_dir(folder.path()).env_clear().env("TF_VAR_pw", "S3CR").args(words.split(' '));
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.success(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn share_prints_the_link_alone_and_says_what_is_in_it() {
    let (_, out, err) = run(&folder(), "share --base https://example.com/p/ --step 3 --view order");
    assert!(out.starts_with("https://example.com/p/#v1:") && out.lines().count() == 1, "{out}");
    assert!(err.contains("main.tf") && err.contains("1 sensitive value is left out"), "{err}");
    let link = Link::from_address(&out).unwrap();
    assert_eq!((link.step, link.view), (Some(3), Some(ViewKind::Order)));
    assert!(!link.to_file().contains("S3CR"));
}

#[test]
fn graph_prints_the_order_or_the_error() {
    let folder = folder();
    for (format, wait) in [("dot", "n0 -> n1;"), ("mermaid", "n0 --> n1"), ("svg", "marker-end")] {
        let (_, out, _) = run(&folder, &format!("graph --format {format}"));
        assert!(out.contains("create terraform_data.app") && out.contains(wait), "{out}");
    }
    fs::write(folder.path().join("broken.tf"), "locals {").unwrap();
    let (succeeded, out, err) = run(&folder, "graph");
    assert!(!succeeded && out.is_empty() && err.contains("broken.tf"), "{err}");
}

#[test]
fn export_goes_by_the_ending_and_never_writes_an_input() {
    let folder = folder();
    for (name, start) in [("plan.md", "### Plan: 2 to add"), ("plan.zip", "PK"), ("plan.json", "{")] {
        assert!(run(&folder, &format!("export --out {name}")).0);
        let text = String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap()).into_owned();
        assert!(text.starts_with(start) && !text.contains("S3CR"), "{text}");
    }
    for flags in ["--out main.tf", "--out terraform.tfstate", "--state plan.json --out ./plan.json"] {
        assert!(run(&folder, &format!("export {flags}")).2.contains("Will not write"), "{flags}");
    }
}

#[test]
fn an_exported_scenario_opens_at_its_view_and_step() {
    let folder = folder();
    let export = || run(&folder, "export --out plan.json --view order --step 3").0;
    assert!(export() && export());
    let link = Link::from_file(&fs::read_to_string(folder.path().join("plan.json")).unwrap()).unwrap();
    assert_eq!((link.view, link.step), (Some(planwalk_view::ViewKind::Order), Some(3)));
}

#[test]
fn a_course_with_a_mistake_is_not_shared() {
    let folder = folder();
    fs::write(folder.path().join("course.md"), "<!-- planwalk-lesson 1 -->\n# Title\n## Tips\n").unwrap();
    let (succeeded, _, err) = run(&folder, "share --course course.md");
    assert!(!succeeded && err.contains("course.md: Line 3"), "{err}");
}

#[test]
fn export_writes_over_nothing_but_an_earlier_export() {
    let folder = folder();
    for name in ["plan.md", "plan.zip", "plan.json"] {
        let (path, export) = (folder.path().join(name), format!("export --out {name}"));
        assert!(run(&folder, &export).0 && run(&folder, &export).0, "{name}");
        for own in ["### Plan: my notes\n", "{\"version\": 1, \"files\": {}}"] {
            fs::write(&path, own).unwrap();
            assert!(run(&folder, &export).2.contains("Will not write"), "{name}");
            assert_eq!(fs::read_to_string(&path).unwrap(), own);
        }
    }
    assert!(run(&folder, "export --out plan.pdf").2.contains("exports no .pdf"));
    assert!(!folder.path().join("plan.pdf").exists());
    assert!(!run(&folder, "export --out /dev/null").2.contains("Will not write"));
}
