//! Each kind of fix is written out as a case, and real Terraform's recording of it must show what was promised.
//!
//! After a change to a fix, `WRITE_CASES=1 cargo test` writes the cases anew, to be recorded again.

mod common;

use std::fs;

use common::{cases_folder, catalog, edited, example, fixes_of};
use planwalk_conformance::recording::Recording;
use planwalk_explain::Replanner;
use planwalk_fix::{Simulator, edit_state, moved_blocks};
use planwalk_view::{ApiRule, BehavesLike, DiffKind, Files, Fix, FixKind, Scenario, StateOperation};

fn fix_of(scenario: &Scenario, kind: FixKind) -> Fix {
    let offered = fixes_of(scenario).offered;
    offered.into_iter().find(|fix| fix.kind == kind).unwrap_or_else(|| panic!("no {kind:?} fix"))
}

fn as_case(first: &Files, fix: &Fix) -> String {
    let mut text = format!("A fix as planwalk writes it: {}.\n", fix.title);
    let mut last = &Files::new();
    let applied = ["terraform apply".to_owned()];
    for (files, commands) in [(first, &applied[..])]
        .into_iter()
        .chain(fix.runs.iter().map(|run| (&run.scenario.files, &run.commands[..])))
    {
        text.extend(
            last.keys().filter(|path| !files.contains_key(*path)).map(|path| format!("$ rm {path}\n")),
        );
        text.extend(
            files
                .iter()
                .filter(|(path, new)| last.get(*path) != Some(new))
                .map(|(path, new)| format!("-- {path} --\n{new}")),
        );
        text.extend(
            commands.iter().map(|command| format!("$ {}\n", command.strip_prefix("terraform ").unwrap())),
        );
        last = files;
    }
    text
}

/// `promised` has, for each run of the fix, each step with the steps that it waits for.
fn confirm(name: &str, first: &Files, fix: &Fix, promised: &[&[&str]]) {
    let path = cases_folder().join("fixes").join(name).with_extension("case");
    if std::env::var_os("WRITE_CASES").is_some() {
        return fs::write(&path, as_case(first, fix)).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), as_case(first, fix));
    let rounds = Recording::read(&path.with_extension("json")).unwrap().rounds;
    let line = |(step, earlier): (&String, _)| {
        [step]
            .into_iter()
            .chain(earlier)
            .map(|it| it.replace("terraform_data.", ""))
            .collect::<Vec<_>>()
            .join(" < ")
    };
    let recorded: Vec<Vec<String>> =
        rounds[1..].iter().map(|round| round.order.as_ref().unwrap().iter().map(line).collect()).collect();
    assert_eq!(recorded, promised);
    assert!(rounds.iter().all(|round| round.apply_errors.is_none()));
}

fn confirm_example(name: &str, example_name: &str, kind: FixKind, promised: &[&[&str]]) {
    let scenario = example(example_name);
    confirm(name, &scenario.applied_files, &fix_of(&scenario, kind), promised);
}

const UPDATE_THEN_DELETE: &[&str] = &["delete server[1] < update balancer", "update balancer"];

#[test]
fn the_flag_is_stored_in_a_run_of_its_own_before_a_scale_in() {
    confirm_example(
        "cbd-in-two-runs",
        "delete-first",
        FixKind::CreateBeforeDestroy,
        &[&[], UPDATE_THEN_DELETE],
    );
}

#[test]
fn without_the_last_files_a_stand_in_stores_the_flag() {
    let known = example("delete-first");
    let fix =
        fix_of(&Scenario { applied_files: Files::new(), ..known.clone() }, FixKind::CreateBeforeDestroy);
    confirm("cbd-through-an-override", &known.applied_files, &fix, &[&[], UPDATE_THEN_DELETE]);

    let user = "resource \"terraform_data\" \"user\" {\n  input = ";
    let known = edited(
        &format!("resource \"terraform_data\" \"gone\" {{}}\n{user}terraform_data.gone.id\n}}"),
        &format!("{user}1\n}}"),
    );
    let fix =
        fix_of(&Scenario { applied_files: Files::new(), ..known.clone() }, FixKind::CreateBeforeDestroy);
    confirm(
        "cbd-through-a-stand-in",
        &known.applied_files,
        &fix,
        &[&[], &["delete gone < update user", "update user"]],
    );
}

#[test]
fn the_flag_on_a_replacement_ends_a_cycle_in_one_run() {
    let promised = ["create image", "delete image < delete server", "delete server < create image"];
    confirm_example("cbd-in-one-run", "cycle", FixKind::CreateBeforeDestroy, &[&promised]);
}

#[test]
fn turning_the_flag_off_frees_a_name_first() {
    confirm_example(
        "cbd-turned-off",
        "name-clash",
        FixKind::CreateBeforeDestroy,
        &[&["create queue < delete queue", "delete queue"]],
    );
}

#[test]
fn a_cycle_is_split_into_two_applies() {
    confirm_example(
        "split-apply",
        "cycle",
        FixKind::SplitApply,
        &[&["delete server"], &["create image < delete image", "delete image"]],
    );
}

#[test]
fn a_renumbered_state_leaves_one_delete() {
    confirm_example(
        "renumbered-state",
        "count-churn",
        FixKind::RenumberState,
        &[&["delete null_resource.zone[3]"]],
    );
}

#[test]
fn the_ways_out_of_a_skipped_apply_empty_the_state() {
    let mut scenario = example("data-only");
    scenario.behaviour.like = BehavesLike::Hcp;
    let dummy = [&["create planwalk_dummy"][..], &["delete planwalk_dummy"]];
    confirm("dummy-resource", &scenario.applied_files, &fix_of(&scenario, FixKind::DummyResource), &dummy);
    confirm("destroy-run", &scenario.applied_files, &fix_of(&scenario, FixKind::DestroyRun), &[&[]]);
    assert!(fix_of(&scenario, FixKind::AllowEmptyApply).runs[0].scenario.run.allow_empty_apply);
}

#[test]
fn renames_and_moves_into_modules_become_moved_blocks() {
    let module = "-- m/main.tf --\nvariable \"id\" {}\nresource \"terraform_data\" \"inner\" {\n  count = 2\n  input = \"${var.id}-${count.index}\"\n}";
    let before = format!(
        "resource \"terraform_data\" \"old\" {{\n  input = \"a\"\n}}\nresource \"terraform_data\" \"loose\" {{\n  input = \"b\"\n}}\n\
         module \"one\" {{\n  source = \"./m\"\n  id = \"x\"\n}}\n{module}"
    );
    let after = format!(
        "resource \"terraform_data\" \"new\" {{\n  input = \"a\"\n}}\nmodule \"two\" {{\n  source = \"./m\"\n  id = \"x\"\n}}\n\
         module \"home\" {{\n  source = \"./home\"\n}}\n-- home/main.tf --\nresource \"terraform_data\" \"kept\" {{\n  input = \"b\"\n}}\n{module}"
    );
    let scenario = edited(&before, &after);
    let fix = fix_of(&scenario, FixKind::Moved);
    assert!(fix.runs[0].scenario.files["moved.tf"].contains("from = module.one\n  to   = module.two\n"));
    confirm("moved-blocks", &scenario.applied_files, &fix, &[&[]]);
}

#[test]
fn count_becomes_for_each_with_its_references() {
    let config = |sites: &str| {
        format!(
            r#"locals {{
  sites = [{sites}]
}}

resource "terraform_data" "site" {{
  count            = length(local.sites) # one each
  input            = "${{local.sites[count.index].name}}:${{element(local.sites, count.index).port}}"
  triggers_replace = local.sites[count.index].name
}}

resource "terraform_data" "record" {{
	count = length(terraform_data.site)
	input = terraform_data.site[count.index].id
	depends_on = [terraform_data.site[0]]
}}

output "names" {{
  value = [terraform_data.site[*].input, terraform_data.site[0].input, terraform_data.site[length(terraform_data.site) - 1].input]
}}"#
        )
    };
    let [web, api, db] = ["web", "api", "db"].map(|name| format!("{{ port = 80, name = \"{name}\" }}"));
    let scenario = edited(&config(&format!("{web}, {api}, {db}")), &config(&format!("{web}, {db}")));
    let promised = ["delete record[1]", "delete site[1] < delete record[1]"];
    confirm("count-to-for-each", &scenario.applied_files, &fix_of(&scenario, FixKind::ForEach), &[&promised]);
}

#[test]
fn equal_or_different_objects_are_not_guessed_between() {
    let block = |name: &str, input: &str| {
        format!("resource \"terraform_data\" \"{name}\" {{\n  input = \"{input}\"\n}}\n")
    };
    let moves = |before: String, after: String| {
        let (scenario, replanner) = (edited(&before, &after), Replanner::new(catalog()));
        moved_blocks(&scenario, &*replanner.plan(&scenario), &replanner).unwrap()
    };
    assert_eq!(moves(block("a", "x") + &block("b", "x"), block("c", "x")), "");
    assert_eq!(moves(block("a", "x"), block("c", "x") + &block("d", "x")), "");
    assert_eq!(moves(block("a", "x"), block("c", "y")), "");
    assert_eq!(
        moves(block("a", "x"), block("c", "x")),
        "moved {\n  from = terraform_data.a\n  to   = terraform_data.c\n}\n"
    );
}

#[test]
fn an_edit_keeps_line_ends_tabs_comments_and_a_byte_order_mark() {
    let config = |version: u32| {
        format!(
            "\u{feff}# é\r\nresource \"terraform_data\" \"a\" {{\r\n\ttriggers_replace = {version} # why\r\n}}\r\nresource \"terraform_data\" \"b\" {{ input = terraform_data.a.id }}\r"
        )
    };
    let fix = fix_of(&edited(&config(1), &config(2)), FixKind::CreateBeforeDestroy);
    let flagged = config(2)
        .replace("why\r\n", "why\r\n\r\n\tlifecycle {\r\n\t\tcreate_before_destroy = true\r\n\t}\r\n")
        + "\n";
    assert_eq!(fix.runs[0].scenario.files["main.tf"], flagged);
}

#[test]
fn state_operations_print_commands_that_a_shell_reads_as_meant() {
    let key = "it's $(here)";
    let block = format!("resource \"terraform_data\" \"a\" {{\n  for_each = toset([\"{key}\"])\n}}");
    let address = format!("terraform_data.a[\"{key}\"]");
    let removed =
        edit_state(&edited(&block, "").state, &StateOperation::Remove { address: address.clone() }).unwrap();
    assert_eq!(shlex::split(&removed.commands[0]).unwrap(), ["terraform", "state", "rm", &address]);
    assert!(!removed.state.contains("here"));

    let resource = || "null_resource.zone".to_owned();
    let moves = |state: &str, operation| {
        let edited = edit_state(state, &operation).unwrap();
        let digits: Vec<String> =
            edited.commands.iter().map(|it| it.chars().filter(char::is_ascii_digit).collect()).collect();
        (digits.join(" "), edited.state)
    };
    let (inserted, with_hole) =
        moves(&example("count-churn").state, StateOperation::Insert { resource: resource(), index: 2 });
    assert_eq!(inserted, "34 23");
    assert_eq!(moves(&with_hole, StateOperation::Compact { resource: resource() }).0, "32 43");
    assert_eq!(
        moves(&with_hole, StateOperation::Swap { resource: resource(), first: 0, second: 1 }).0,
        "05 10 51"
    );
}

#[test]
fn a_flag_that_would_make_a_race_certain_is_left_off_that_block() {
    let config = |names: &str, version: u32| {
        format!(
            "locals {{\n  names = {names}\n}}\n\
             resource \"terraform_data\" \"net\" {{\n  count = length(local.names)\n  input = local.names[count.index]\n  \
             triggers_replace = local.names[count.index]\n}}\n\
             resource \"terraform_data\" \"key\" {{\n  triggers_replace = {version}\n}}\n\
             resource \"terraform_data\" \"user\" {{\n  input = [terraform_data.net[*].id, terraform_data.key.id]\n}}"
        )
    };
    let mut scenario = edited(&config(r#"["a", "b", "c"]"#, 1), &config(r#"["a", "c"]"#, 2));
    scenario
        .api
        .rules
        .push(ApiRule::Unique { resource: "terraform_data.net".into(), attribute: "input".into() });
    let fix = fix_of(&scenario, FixKind::CreateBeforeDestroy);
    assert_eq!(fix.title, "Add create_before_destroy to `terraform_data.key`");
}

fn security_group(label: &str, description: &str) -> String {
    format!(
        r#"resource "aws_security_group" "{label}" {{
  name        = "web"
  description = "{description}"
  vpc_id      = "vpc-0123456789abcdef0"
}}
resource "terraform_data" "user" {{
  input = aws_security_group.{label}.id
}}"#
    )
}

#[test]
fn a_flag_that_would_clash_is_named_and_not_offered() {
    let scenario = edited(&security_group("a", "old"), &security_group("a", "new"));
    let fixes = fixes_of(&scenario);
    assert_eq!(fixes.offered, []);
    let [note] = &fixes.rejected[..] else { panic!("{:?}", fixes.rejected) };
    assert!(note.contains("Add create_before_destroy") && note.contains("`name_prefix`"), "{note}");
}

#[test]
fn no_fix_begins_with_a_run_that_must_fail() {
    let scenario = edited(&security_group("a", "same"), &security_group("b", "same"));
    let offered = fixes_of(&scenario).offered;
    assert_eq!(offered.iter().map(|fix| fix.kind).collect::<Vec<_>>(), [FixKind::Moved]);
}

#[test]
fn a_diff_has_the_hunks_of_the_unified_format() {
    let config = |release: u32| {
        format!(
            "resource \"terraform_data\" \"user\" {{\n  input = terraform_data.a.id\n}}\n\
             resource \"terraform_data\" \"a\" {{\n  triggers_replace = {release}\n}}"
        )
    };
    let mut scenario = edited(&config(1), &config(2));
    scenario.files.insert("main.tf".into(), config(2));
    let fix = fix_of(&scenario, FixKind::CreateBeforeDestroy);
    let lines = fix.runs[0].diffs[0].lines.iter().filter(|line| line.kind == DiffKind::Header);
    let headers: Vec<&str> = lines.map(|line| &*line.text).collect();
    assert_eq!(headers, ["@@ -3,4 +3,8 @@", "\\ No newline at end of file"]);
}
