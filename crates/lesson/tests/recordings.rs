//! Each built-in lesson is also a conformance case, whose recording holds planwalk to real Terraform.
//! After changing a lesson, run this with `UPDATE=1`, and record its case again.

use std::path::Path;
use std::{env, fs};

use planwalk_lesson::{Lesson, built_in_course};
use planwalk_view::{Files, RunMode, Scenario};

/// Its provider needs an account.
const NOT_RECORDED: &str = "what-only-the-api-knows";

fn case(lesson: &Lesson) -> String {
    let mut text =
        format!("The lesson \"{}\": its earlier runs, its start and its solution.\n", lesson.title);
    let mut files = &Files::new();
    let verb = |run: &Scenario| if std::ptr::eq(run, lesson.start()) { "plan" } else { "apply" };
    for run in lesson.runs.iter().chain(&lesson.solution) {
        for (path, content) in run.files.iter().filter(|(path, content)| files.get(*path) != Some(content)) {
            text += &format!("-- {path} --\n{content}");
        }
        text +=
            &format!("$ {}{}\n", verb(run), if run.run.mode == RunMode::Destroy { " --destroy" } else { "" });
        files = &run.files;
    }
    text
}

#[test]
fn each_lesson_has_its_case_and_a_recording() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/cases/lessons");
    for lesson in built_in_course().lessons.iter().filter(|lesson| lesson.name != NOT_RECORDED) {
        let path = folder.join(&lesson.name).with_extension("case");
        if env::var_os("UPDATE").is_some() && fs::read_to_string(&path).ok() != Some(case(lesson)) {
            fs::write(&path, case(lesson)).unwrap();
            _ = fs::remove_file(path.with_extension("json"));
            continue;
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), case(lesson));
        assert!(path.with_extension("json").exists(), "{} has no recording", lesson.name);
    }
}
