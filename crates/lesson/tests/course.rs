//! Plays each lesson through the engine.

use std::rc::Rc;

use planwalk_catalog::Library;
use planwalk_explain::Engine;
use planwalk_lesson::{Course, Lesson, built_in_course};
use planwalk_view::{BehavesLike, Picture, Query, Request, Response, Scenario};

fn ask(scenario: &Scenario, query: Query) -> Response {
    Engine::new(Rc::new(Library::default())).answer(&Request { scenario: scenario.clone(), query })
}

/// The last run, once those before it are applied.
fn reach(runs: &[Scenario]) -> Scenario {
    let follow = |before: Scenario, run: Scenario| match ask(&before, Query::Apply) {
        Response::Applied(applied) => run.following(*applied),
        refusal => panic!("{refusal:?}"),
    };
    runs.iter().cloned().reduce(follow).unwrap()
}

fn picture(scenario: &Scenario) -> Option<Picture> {
    let Response::Outcome(outcome) = ask(scenario, Query::Picture) else { panic!("no outcome") };
    assert!(outcome.picture.is_some() || outcome.cycle.is_some(), "{:?}", outcome.diagnostics);
    outcome.picture
}

fn missed(lesson: &Lesson, scenario: &Scenario) -> Vec<String> {
    let checks = lesson.checks(scenario, picture(scenario).as_ref());
    checks.into_iter().filter(|check| !check.met).map(|check| check.text).collect()
}

fn lessons() -> Vec<Lesson> {
    let in_docs =
        include_str!("../../../docs/lessons.md").split("`````").nth(1).unwrap().trim_start_matches("md");
    let others =
        [include_str!("fixtures/course-v1.md"), in_docs].map(|text| Course::read(text).unwrap().lessons);
    [built_in_course().lessons, others.concat()].concat()
}

fn named(name: &str) -> Lesson {
    lessons().into_iter().find(|lesson| lesson.name == name).unwrap()
}

#[test]
fn every_lesson_file_is_in_the_course_and_has_every_part() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../www/lessons")).unwrap();
    let lessons = built_in_course().lessons;
    assert_eq!(lessons.len(), files.count());
    for lesson in lessons {
        let parts = [
            &lesson.introduction,
            &lesson.prediction.unwrap().reveal,
            &lesson.task,
            &lesson.hints[0],
            &lesson.explanation,
        ];
        assert!(parts.iter().all(|part| !part.is_empty()), "{}", lesson.name);
    }
}

#[test]
fn each_start_misses_its_goal() {
    for lesson in lessons() {
        assert!(!missed(&lesson, &reach(&lesson.runs)).is_empty(), "{}", lesson.name);
    }
}

#[test]
fn each_solution_meets_its_goal() {
    for lesson in lessons() {
        assert_eq!(missed(&lesson, &reach(&lesson.solved_runs())), [""; 0], "{}", lesson.name);
    }
}

#[test]
fn taking_the_change_back_meets_no_goal() {
    for lesson in lessons().iter().filter(|lesson| lesson.runs.len() == 2) {
        let undone = Scenario { files: lesson.runs[0].files.clone(), ..reach(&lesson.runs) };
        assert!(!missed(lesson, &undone).is_empty(), "{}", lesson.name);
    }
}

#[test]
fn changing_the_rules_meets_no_goal() {
    let lesson = named("data-only-state");
    let mut local = reach(&lesson.runs);
    local.behaviour.like = BehavesLike::Terraform;
    assert_eq!(missed(&lesson, &local), ["Terraform and the remote API behave as the lesson set them"]);
}

/// The text under `## Reveal` explains these answers, so a change in one must be noticed.
#[test]
fn the_answers_from_the_plan_are_those_that_the_lessons_explain() {
    for (name, expected) in [
        ("the-order-of-deletes", "delete dashboard, delete indexer, delete archive"),
        ("a-replacement-is-two-steps", "delete server, create server, update dns"),
        ("known-after-apply", "2"),
        ("delete-or-update-first", "delete server[1], update balancer"),
        ("the-state-remembers", "delete wiki_cert, update listener, delete shop_cert"),
        ("the-flag-spreads", "create network, create server, delete server, delete network"),
        ("count-shifts-keys-stay", "3"),
        ("deposed-objects", "2"),
        ("scale-in-safely", "delete server[1], update balancer"),
    ] {
        let lesson = named(name);
        let quiz = lesson.prediction.unwrap().ask.quiz(picture(&reach(&lesson.runs)).as_ref()).unwrap();
        let answer: Vec<_> =
            quiz.right.iter().map(|&at| quiz.options[at].replace("terraform_data.", "")).collect();
        assert_eq!(answer.join(", "), expected);
        assert!(quiz.accepts(&quiz.right));
    }
}

#[test]
fn steps_that_may_run_at_once_are_right_in_either_order() {
    let lesson = named("what-waits-for-what");
    let quiz = lesson.prediction.unwrap().ask.quiz(picture(&lesson.runs[0]).as_ref()).unwrap();
    let [app, database, network] = [0, 1, 2];
    assert!(quiz.accepts(&[network, app, database]) && quiz.accepts(&[network, database, app]));
    assert!(!quiz.accepts(&[database, network, app]) && !quiz.accepts(&[network, app]));
}
