use std::fs;
use std::io::Write;
use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_core::provider::Catalog;
use planwalk_core::{Action, Plan};
use planwalk_explain::Run;
use planwalk_import::{File, MAX_ENTRIES, open, wanted};
use planwalk_view::{BehavesLike, RunMode, Scenario};
use rawzip::{CompressionMethod, ZipArchiveWriter};

const STATE: &str = r#"{"version": 4, "serial": 7, "resources": []}"#;

fn files(entries: &[(&str, &str)]) -> Vec<File> {
    entries.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect()
}

fn plan(name: &str) -> File {
    (name.into(), fs::read(format!("{}/tests/plans/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

fn fresh(files: Vec<File>) -> Result<Scenario, String> {
    open(files, &Scenario::default()).map(|(scenario, _)| scenario)
}

fn planned(scenario: &Scenario) -> Plan {
    let catalog: Rc<dyn Catalog> = Rc::new(Library::default());
    Run::new(scenario, &catalog).outcome.unwrap().plan
}

fn paths(scenario: &Scenario) -> Vec<&str> {
    scenario.files.keys().map(String::as_str).collect()
}

fn zip(entries: Vec<File>) -> Vec<File> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in entries {
        let name = rawzip::path::EntryPath::verbatim(path.as_bytes());
        let (mut entry, config) =
            archive.new_file(name).compression_method(CompressionMethod::STORE).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(&bytes).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    vec![("project.zip".into(), archive.finish().unwrap())]
}

fn project() -> Vec<File> {
    files(&[
        ("repo/modules/web/main.tf", "locals { a = file(\"${path.module}/${var.name}.tpl\") }"),
        ("repo/modules/web/init.tpl", "hello"),
        ("repo/live/prod/main.tf", ""),
        ("repo/live/prod/terraform.tfvars", ""),
        ("repo/live/prod/terraform.tfstate", STATE),
        ("repo/live/prod/terraform.tfstate.backup", "old"),
        (
            "repo/live/prod/.terraform/modules/modules.json",
            r#"{"Modules": [{"Dir": ".terraform/modules/vpc"}]}"#,
        ),
        ("repo/live/prod/.terraform/modules/vpc/main.tf", ""),
        ("repo/live/prod/.terraform/modules/vpc/examples/main.tf", ""),
        ("repo/live/prod/key.pem", "secret"),
        ("repo/.env", "secret"),
    ])
}

#[test]
fn a_folder_gives_the_root_module_and_only_what_it_may_need() {
    let scenario = fresh(project()).unwrap();
    let expected = [
        "../../modules/web/init.tpl",
        "../../modules/web/main.tf",
        ".terraform/modules/modules.json",
        ".terraform/modules/vpc/main.tf",
        "main.tf",
        "terraform.tfvars",
    ];
    assert_eq!(paths(&scenario), expected);
    assert_eq!(scenario.state.as_str(), STATE);
    assert_eq!(fresh(zip(project())).unwrap(), scenario);
}

#[test]
fn a_choice_between_root_modules_is_noted() {
    let (_, notes) = open(files(&[("r/dev/a.tf", ""), ("r/prod/b.tf", "")]), &Scenario::default()).unwrap();
    assert!(notes[0].contains("r/dev") && notes[0].contains("r/prod"), "{notes:?}");
}

#[test]
fn hidden_folders_are_not_read_except_installed_modules() {
    assert!(wanted("a/.terraform/modules/x/main.tf") && wanted("../main.tf"));
    assert!(
        !wanted("a/.git/config")
            && !wanted(".terraform/providers/p")
            && !wanted(".terraform/modules/x/.git/y")
    );
}

#[test]
fn a_state_alone_joins_the_current_files() {
    let current = fresh(files(&[("main.tf", "# mine")])).unwrap();
    let (scenario, _) = open(files(&[("pulled.json", STATE)]), &current).unwrap();
    assert_eq!((scenario.files, scenario.state.as_str()), (current.files, STATE));
    assert!(fresh(files(&[("old.tfstate", r#"{"version": 3}"#)])).unwrap_err().contains("version 3"));
}

#[test]
fn saved_plans_of_each_release_give_the_same_actions() {
    for name in ["terraform-1.5.7", "terraform-1.8.5", "terraform-1.15.5", "opentofu-1.11"] {
        let saved = fresh(vec![plan(&format!("{name}.tfplan"))]).unwrap();
        assert_eq!(paths(&saved), ["../shared/server/main.tf", "main.tf"]);
        assert_eq!(
            saved.variables,
            [("release".into(), "2".into()), ("zones".into(), "[\"a\"]".into())].into()
        );
        assert_eq!(saved.run.replace, ["terraform_data.cache[0]"]);
        assert_eq!(saved.behaviour.like == BehavesLike::OpenTofu, name.starts_with("opentofu"));

        let (shown, _) = open(vec![plan(&format!("{name}.json"))], &saved).unwrap();
        assert_eq!(shown.saved_changes.len(), 4);
        for theirs in &shown.saved_changes {
            let ours = saved.saved_changes.iter().find(|ours| ours.address == theirs.address).unwrap();
            assert_eq!((&ours.actions, &ours.reason), (&theirs.actions, &theirs.reason), "{name}");
            if theirs.actions != ["delete"] {
                assert_eq!(
                    (&ours.after, &ours.after_unknown),
                    (&theirs.after, &theirs.after_unknown),
                    "{name}"
                );
                assert_eq!(ours.after_sensitive.contains("true"), theirs.after_sensitive.contains("true"));
            }
        }
    }
}

#[test]
fn a_plan_keeps_its_mode_and_targets() {
    for (name, mode) in [("destroy", RunMode::Destroy), ("refresh-only", RunMode::RefreshOnly)] {
        let saved = fresh(vec![plan(&format!("{name}.tfplan"))]).unwrap();
        assert_eq!(saved.run.mode, mode);
        assert_eq!(saved.run.targets.len(), usize::from(mode == RunMode::Destroy));
        assert_eq!(open(vec![plan(&format!("{name}.json"))], &saved).unwrap().0.run, saved.run);
    }
}

#[test]
fn a_json_plan_without_its_state_is_refused() {
    assert!(
        fresh(vec![plan("terraform-1.15.5.json")]).unwrap_err().contains("with its configuration and state")
    );
}

#[test]
fn a_json_plan_that_only_imports_needs_no_state() {
    let mut opened = files(&[("main.tf", include_str!("plans/refactoring/import.tf"))]);
    opened.push(plan("import.json"));
    assert!(planned(&fresh(opened).unwrap()).changes[0].importing.is_some());
}

#[test]
fn a_saved_plan_shows_its_moves_and_plans_after_one_that_changed_the_type() {
    let plan = planned(&fresh(vec![plan("moves.tfplan")]).unwrap());
    let [converted, renamed] = &plan.changes[..] else { panic!("{plan:?}") };
    assert_eq!((converted.action, renamed.action), (Action::NoOp, Action::Update));
    assert_eq!(renamed.previous_address, "terraform_data.first".parse().ok());
}

#[test]
fn a_saved_plan_shows_what_it_imports() {
    let plan = planned(&fresh(vec![plan("import.tfplan")]).unwrap());
    assert_eq!(plan.changes[0].importing.as_ref().and_then(|it| it.id.as_deref()), Some("found-1"));
}

#[test]
fn a_fraction_in_a_saved_plan_stays_a_number() {
    let scenario = fresh(vec![plan("moves.tfplan")]).unwrap();
    assert!(scenario.files["plan.tfvars.json"].contains(r#""share": 0.1"#));
    assert!(scenario.saved_changes.iter().any(|change| change.after.contains(r#"{"share":0.1}"#)));
}

#[test]
fn archives_are_bounded() {
    let many = (0..=MAX_ENTRIES).map(|at| (format!("{at}.tf"), Vec::new())).collect();
    assert!(fresh(zip(many)).unwrap_err().contains("entries at most"));
    assert!(fresh(zip(files(&[("../main.tf", "")]))).unwrap_err().contains("outside the archive"));

    let mut huge = zip(files(&[("main.tf", "")]));
    let directory = huge[0].1.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[0].1[directory + 24..directory + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(fresh(huge).unwrap_err().contains("MiB at most"));
}

#[test]
fn a_damaged_plan_is_refused_or_read_the_same() {
    let (name, bytes) = plan("terraform-1.15.5.tfplan");
    let whole = fresh(vec![(name.clone(), bytes.clone())]).unwrap();
    for at in (4..bytes.len()).step_by(7) {
        assert!(fresh(vec![(name.clone(), bytes[..at].to_vec())]).is_err());
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x55;
        if let Ok(scenario) = fresh(vec![(name.clone(), flipped)]) {
            assert_eq!(scenario.saved_changes, whole.saved_changes);
        }
    }
}
