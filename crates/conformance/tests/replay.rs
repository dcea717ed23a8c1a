//! One test for each recording under tests/conformance/cases.

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use planwalk_conformance::case;
use planwalk_conformance::replay::Product::{self, OpenTofu, Terraform, Terraform012};
use planwalk_conformance::replay::replay_file;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let same_in_opentofu = fs::read_to_string(folder.join("same-in-opentofu.txt")).unwrap();
    let cases = folder.join("cases");
    let mut trials = Vec::new();
    for case in case::find(std::slice::from_ref(&cases)).unwrap() {
        let name = case.strip_prefix(&cases).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        let mut add = |recorded_by, behave_like: Product| {
            let case = case.clone();
            trials.push(Trial::test(format!("{}/{name}", behave_like.name()), move || {
                let differences = replay_file(&case, recorded_by, behave_like)?;
                if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
            }));
        };
        add(Terraform, Terraform);
        if case.with_extension(Terraform012.extension()).exists() {
            add(Terraform012, Terraform012);
        }
        if case.with_extension(OpenTofu.extension()).exists() {
            add(OpenTofu, OpenTofu);
        } else if same_in_opentofu.lines().any(|line| line == name) {
            add(Terraform, OpenTofu);
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
