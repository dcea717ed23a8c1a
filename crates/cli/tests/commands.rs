use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// A client that is updated after the server that it uses is deleted.
const SCALE_IN: &str = r#"
variable "servers" { default = 1 }
resource "terraform_data" "server" { count = var.servers }
resource "terraform_data" "client" { input = terraform_data.server[*].id }
"#;

struct Folder(TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    /// With the state that `flags` lead to.
    fn applied(main: &str, flags: &[&str]) -> Self {
        let folder = Self::new(&[("main.tf", main)]);
        let ran = folder.run(&[&["simulate", "--state-out", "next"], flags].concat());
        assert_eq!(ran.status, 0, "{}", ran.err);
        fs::rename(folder.0.path().join("next"), folder.0.path().join("terraform.tfstate")).unwrap();
        folder
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn run_with(&self, variables: &[(&str, &str)], words: &[&str]) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planwalk"));
        let output = command
            .current_dir(self.0.path())
            .env_clear()
            .envs(variables.iter().copied())
            .args(words)
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    fn run(&self, words: &[&str]) -> Ran {
        self.run_with(&[], words)
    }
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

#[test]
fn variables_have_terraforms_precedence_with_one_dash_or_two() {
    let folder = Folder::new(&[
        ("app/main.tf", "variable \"v\" {}\noutput \"v\" { value = var.v }\n"),
        ("prod.tfvars", "v = \"file\"\n"),
    ]);
    let value = |flags: &[&str]| {
        let ran =
            folder.run_with(&[("TF_VAR_v", "environment")], &[&["plan", "app", "-json"], flags].concat());
        ran.json()["output_changes"]["v"]["after"].clone()
    };
    assert_eq!(value(&["-input=false", "-lock=false", "-no-color"]), "environment");
    assert_eq!(value(&["-var", "v=flag", "-var-file=prod.tfvars"]), "file");
    assert_eq!(value(&["--var-file", "prod.tfvars", "-var=v=a=b"]), "a=b");
    folder.write("app/terraform.tfvars", "v = \"automatic\"\n");
    assert_eq!(value(&[]), "automatic");
}

#[test]
fn modules_are_read_from_beside_the_folder_and_from_where_init_put_them() {
    let manifest =
        r#"{"Modules":[{"Key":"b","Source":"registry.terraform.io/x/y/null","Dir":".terraform/modules/b"}]}"#;
    let folder = Folder::new(&[
        ("app/main.tf", "module \"a\" { source = \"../shared\" }\nmodule \"b\" { source = \"x/y/null\" }\n"),
        ("app/.terraform/modules/modules.json", manifest),
        ("app/.terraform/modules/b/main.tf", "resource \"terraform_data\" \"installed\" {}"),
        ("app/unused/main.tf", "not HCL {"),
        ("shared/main.tf", "resource \"terraform_data\" \"beside\" {}"),
    ]);
    let ran = folder.run(&["plan", "app"]);
    assert!(ran.out.contains("Plan: 2 to add"), "{}{}", ran.out, ran.err);
}

#[test]
fn errors_have_a_place_in_text_and_json() {
    let folder = Folder::new(&[("main.tf", "\noutput \"a\" { value = var.missing }\n")]);
    let text = folder.run(&["plan"]);
    assert!(
        text.status == 1 && text.out.is_empty() && text.err.contains("on main.tf line 2"),
        "{}",
        text.err
    );
    let ran = folder.run(&["plan", "--json"]);
    assert_eq!((ran.status, &ran.json()["diagnostics"][0]["range"]["start"]["line"]), (1, &json!(2)));
    assert_eq!(folder.run(&["plan", "--json", "--state", "absent"]).json()["error_count"], 1);
}

#[test]
fn sensitive_values_are_masked_unless_asked_for() {
    let main = r#"
        variable "key" { sensitive = true }
        resource "terraform_data" "a" { input = { key = var.key } }
        output "key" {
          value     = var.key
          sensitive = true
        }"#;
    let folder = Folder::applied(main, &["--var", "key=hunter1"]);
    for words in [&["plan"][..], &["plan", "--json"], &["plan", "--destroy"], &["simulate"]] {
        let ran = folder.run(&[words, &["--var", "key=hunter2"]].concat());
        assert!(ran.status == 0 && !(ran.out + &ran.err).contains("hunter"), "{words:?}");
    }
    assert!(
        folder
            .run(&["plan", "--show-sensitive", "--var", "key=hunter2"])
            .out
            .contains("\"hunter1\" -> \"hunter2\"")
    );
}

#[test]
fn neither_the_prior_state_nor_a_real_one_is_overwritten() {
    let folder = Folder::applied(SCALE_IN, &["--var", "servers=2"]);
    folder.write("real.tfstate", r#"{"version": 4, "lineage": "1eb5c08f-d5db-fafe-a230-b9444ccca8f1"}"#);
    for path in ["terraform.tfstate", "./terraform.tfstate", "real.tfstate", "main.tf"] {
        let before = folder.read(path);
        assert_eq!(folder.run(&["simulate", "--state-out", path]).status, 1, "{path}");
        assert_eq!(folder.read(path), before);
    }
    for _ in 0..2 {
        assert_eq!(folder.run(&["simulate", "--state-out", "next"]).status, 0);
    }
}

#[test]
fn the_detailed_exit_code_tells_whether_anything_changes() {
    let folder = Folder::applied(SCALE_IN, &[]);
    assert_eq!(folder.run(&["plan", "-detailed-exitcode"]).status, 0);
    assert_eq!(folder.run(&["plan", "-detailed-exitcode", "-destroy"]).status, 2);
    assert_eq!(folder.run(&["plan", "-detailed-exitcode", "-nonsense"]).status, 1);
}

#[test]
fn a_saved_plan_hides_the_folders_own_configuration() {
    let folder = Folder::new(&[("main.tf", "not HCL {"), ("other.tf", "nor this {")]);
    let plans = Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/plans");
    for name in ["terraform-1.5.7", "terraform-1.8.5", "terraform-1.15.5", "opentofu-1.11", "destroy"] {
        let ours = folder
            .run(&["plan", "--json", "--plan", plans.join(format!("{name}.tfplan")).to_str().unwrap()])
            .json();
        let theirs: Value =
            serde_json::from_slice(&fs::read(plans.join(format!("{name}.json"))).unwrap()).unwrap();
        let actions = |plan: &Value| {
            let changes = plan["resource_changes"].as_array().unwrap_or_else(|| panic!("{plan}")).iter();
            changes
                .map(|it| (it["address"].to_string(), it["change"]["actions"].clone()))
                .collect::<serde_json::Map<_, _>>()
        };
        assert_eq!(actions(&ours), actions(&theirs), "{name}");
        assert!(!ours.to_string().contains("correct horse"), "{name}");
    }
}

#[test]
fn a_hazard_is_named_explained_played_and_fixed() {
    let folder = Folder::applied(SCALE_IN, &["--var", "servers=2"]);
    let [delete, update] = ["delete terraform_data.server[1]", "update terraform_data.client"];
    let hazard = folder.run(&["plan", "--json"]).json()["hazards"][0].clone();
    assert_eq!(
        [&hazard["kind"], &hazard["when"], &hazard["steps"]],
        [&json!("in-use"), &json!("always"), &json!([delete, update])]
    );
    let text = folder.run(&["plan"]).out;
    assert!(
        text.contains(&format!("   2  {update}\n        after {delete}\n"))
            && text.contains("! in-use, always"),
        "{text}"
    );

    let why = folder.run(&["why", update, "--and", delete]).out;
    assert!(why.starts_with(&format!("`{delete}` always ends before")), "{why}");
    let line: usize =
        why.split("terraform.tfstate:").nth(1).unwrap().split(')').next().unwrap().parse().unwrap();
    assert!(folder.read("terraform.tfstate").lines().nth(line - 1).unwrap().contains("\"dependencies\""));

    let refused = folder.run(&["simulate", "--enforce-api"]);
    assert!(refused.status == 1 && refused.out.contains(&format!("{update}: skipped")), "{}", refused.out);
    assert!(folder.run(&["fixes"]).out.contains("create_before_destroy = true"));
}

#[test]
fn moves_prints_blocks_that_end_the_churn_and_nothing_else() {
    let folder = Folder::applied("resource \"terraform_data\" \"old\" { input = \"a\" }\n", &[]);
    assert_eq!(folder.run(&["moves"]).out, "");
    folder.write("main.tf", "resource \"terraform_data\" \"new\" { input = \"a\" }\n");
    folder.write("moved.tf", &folder.run(&["moves"]).out);
    assert!(folder.run(&["plan"]).out.contains("Plan: 0 to add, 0 to change, 0 to destroy."));
}

#[test]
fn moves_are_found_where_the_configuration_reads_a_file_that_is_not_text() {
    let main =
        |name: &str| format!("resource \"terraform_data\" \"{name}\" {{ input = filemd5(\"code.zip\") }}\n");
    let folder = Folder::new(&[("main.tf", &main("old"))]);
    fs::write(folder.0.path().join("code.zip"), [0xff, 0xfe, 0]).unwrap();
    folder.run(&["simulate", "--state-out", "first"]);
    folder.write("main.tf", &main("new"));
    assert!(folder.run(&["moves", "--state", "first"]).out.contains("to   = terraform_data.new"));
}

#[test]
fn a_step_that_is_not_in_the_plan_cannot_be_made_to_fail() {
    let ran =
        Folder::new(&[("main.tf", SCALE_IN)]).run(&["simulate", "--fail", "create terraform_data.clint"]);
    assert!(ran.status == 1 && ran.err.contains("`create terraform_data.client`"), "{}", ran.err);
}

#[test]
fn what_cannot_be_known_is_said() {
    let main = "terraform {\n  backend \"s3\" {}\n}\nvariable \"size\" {}\nresource \"acme_disk\" \"a\" { size = var.size }\n";
    assert!(
        Folder::new(&[("main.tf", main)])
            .run(&["plan", "--var", "size=1"])
            .err
            .contains("terraform state pull")
    );
    let folder = Folder::applied(main, &["--var", "size=1"]);
    assert!(folder.run(&["plan", "--var", "size=2"]).err.contains("--answer acme_disk.size=replace"));
    assert!(
        folder
            .run(&["plan", "--var", "size=2", "--answer", "acme_disk.size=replace"])
            .out
            .contains("must be replaced")
    );
}

#[test]
fn what_a_provider_copies_from_a_secret_is_masked() {
    let main = r#"
        variable "key" { sensitive = true }
        provider "aws" {
          region = "eu-west-1"
          default_tags { tags = { Shared = "${var.key}-shared" } }
        }
        resource "aws_vpc" "tagged" { tags = { Key = var.key, Name = "public" } }
        resource "aws_vpc" "plain" {}
        resource "aws_sqs_queue" "named" { name = var.key }
        resource "aws_launch_template" "prefixed" { name_prefix = var.key }"#;
    let shown = |folder: &Folder, flags: &[&str]| {
        folder.run(&[&["plan", "--var", "key=hunter1"], flags].concat()).out
    };
    let (fresh, applied) =
        (Folder::new(&[("main.tf", main)]), Folder::applied(main, &["--var", "key=hunter1"]));
    for (folder, flags) in [(&fresh, &[][..]), (&applied, &["--destroy"]), (&applied, &["--json"])] {
        let out = shown(folder, flags);
        assert!(out.contains("tags_all") && out.contains("public") && !out.contains("hunter"), "{out}");
    }
    assert!(shown(&fresh, &["--show-sensitive"]).contains("hunter1-shared"));
}

#[test]
fn a_sensitive_import_id_is_masked_wherever_it_goes() {
    let main = r#"
        variable "key" { sensitive = true }
        resource "terraform_data" "a" { input = "public" }
        resource "terraform_data" "b" { input = ["from ${terraform_data.a.id}"] }
        output "id" { value = terraform_data.a.id }
        import {
          to = terraform_data.a
          id = var.key
        }"#;
    let (fresh, applied) =
        (Folder::new(&[("main.tf", main)]), Folder::applied(main, &["--var", "key=hunter1"]));
    for (folder, flags) in
        [(&fresh, &[][..]), (&fresh, &["--json"]), (&applied, &["--json"]), (&applied, &["--destroy"])]
    {
        let shown =
            |more: &[&str]| folder.run(&[&["plan", "--var", "key=hunter1"], flags, more].concat()).out;
        let out = shown(&[]);
        assert!(out.contains("public") && !out.contains("hunter"), "{out}");
        assert!(shown(&["--show-sensitive"]).contains("hunter1"));
    }
}

#[test]
fn what_only_opentofu_takes_is_refused_with_the_way_to_plan_it() {
    let encrypted = "terraform {\n  encryption {}\n}";
    let keyed = "locals { at = 0 }\nimport {\n  to = terraform_data.server[local.at]\n  id = \"x\"\n}";
    for more in [encrypted, keyed] {
        let folder = Folder::new(&[("main.tf", SCALE_IN), ("more.tf", more)]);
        let refused = folder.run(&["plan"]);
        assert!(refused.status == 1 && refused.err.contains("--behaves-like opentofu"), "{}", refused.err);
        assert_eq!(folder.run(&["plan", "--behaves-like", "opentofu"]).status, 0);
    }
}

#[test]
fn flags_that_match_nothing_get_a_warning() {
    let main = format!("{SCALE_IN}data \"acme_zone\" \"all\" {{}}\n");
    let folder = Folder::applied(&main, &[]);
    for (flag, value, said) in [
        ("--target", "terraform_data.client", "Targeting is in effect"),
        ("--target", "terraform_data.cleint", "Did you mean terraform_data.client?"),
        ("--target", "terraform_data.server[7]", "matches nothing"),
        ("--replace", "terraform_data.server", "Its instances are terraform_data.server[0]."),
        ("--replace", "terraform_data.server[7]", "is not replaced"),
        ("--answer", "terraform_dat.input=update", "Did you mean terraform_data?"),
        ("--answer", "terraform_data.inptu=update", "Did you mean input?"),
        ("--data", "data.acme_zone.al={}", "Did you mean data.acme_zone.all?"),
        ("--data", "data.acme_zone.all[0]={}", "no such instance"),
        ("--state", "-", "The prior state is empty"),
    ] {
        let ran = folder.run(&["plan", flag, value]);
        assert!(ran.status == 0 && ran.err.contains(said), "{value}: {}", ran.err);
    }
    let right = "plan --replace terraform_data.server[0] --answer terraform_data.input=update --data data.acme_zone.all={}";
    assert_eq!(folder.run(&right.split(' ').collect::<Vec<_>>()).err, "");
    assert!(folder.run(&["graph", "--state", "-"]).err.contains("The prior state is empty"));
}

#[test]
fn why_takes_an_address_or_terraforms_own_verbs() {
    let folder = Folder::applied(SCALE_IN, &["--var", "servers=2"]);
    let why = |text: &str| folder.run(&["why", text, "--replace", "terraform_data.client"]);
    for text in [
        "terraform_data.client",
        "replace terraform_data.client",
        "destroy terraform_data.server[1]",
        "terraform_data.server[0]",
    ] {
        let ran = why(text);
        assert!(ran.status == 0 && ran.out.contains(text.rsplit(' ').next().unwrap()), "{}", ran.err);
    }
    assert!(
        why("replace terraform_data.server[1]").err.contains("It has `delete terraform_data.server[1]`.")
    );
    assert!(why("terraform_data.server").err.contains("`delete terraform_data.server[1]`"));
    assert!(!why("create aws_vpc.main").err.contains("It has"));
    let ordered = folder.run(&["why", "terraform_data.client", "--and", "terraform_data.server[1]"]);
    assert!(ordered.out.starts_with("`delete terraform_data.server[1]` always ends"), "{}", ordered.err);
}

#[test]
fn steps_that_are_listed_together_are_all_said_to_wait() {
    let main = "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {\n count = 2\n input = terraform_data.a.id\n}";
    assert!(
        Folder::new(&[("main.tf", main)]).run(&["plan"]).out.contains("each after create terraform_data.a\n")
    );
}

#[test]
fn a_value_of_the_wrong_form_is_told_the_right_one() {
    let folder = Folder::new(&[("main.tf", "variable \"zones\" { type = list(string) }")]);
    let err = folder.run(&["plan", "--var", "zones=a,b"]).err;
    assert!(err.contains("list(string)") && err.contains(r#"["a", "b"]"#), "{err}");
}
