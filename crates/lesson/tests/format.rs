use planwalk_lesson::{Ask, Course, Element, Goal, Outline, Prose, add_solution, write_lesson};
use planwalk_view::{BehavesLike, Scenario, ViewKind};

const VERSION_1: &str = include_str!("fixtures/course-v1.md");

fn lesson(introduction: &str, rest: &str) -> String {
    format!("<!-- planwalk-lesson 1 -->\n# T\n\n{introduction}\n\n## Start\n```hcl main.tf\n```\n{rest}")
}

fn elements(prose: &[Prose]) -> Vec<Element> {
    let own = |part: &Prose| match part {
        Prose::Text(_) => Vec::new(),
        Prose::Element(element, inner) => [vec![element.clone()], elements(inner)].concat(),
    };
    prose.iter().flat_map(own).collect()
}

#[test]
fn a_course_of_version_1_is_read() {
    let course = Course::read(VERSION_1).unwrap();
    assert_eq!(course.title, "A course of version 1");
    let [first, second] = &course.lessons[..] else { panic!("two lessons") };
    assert_eq!((first.name.as_str(), first.view), ("scale-in-safely", ViewKind::Order));
    assert_eq!(first.start().files.keys().collect::<Vec<_>>(), ["main.tf"]);
    assert_eq!(first.start().variables["servers"], "1");
    assert_eq!((first.goals.len(), first.hints.len(), first.solution.len()), (9, 1, 2));
    assert_eq!(
        second.prediction.as_ref().unwrap().ask,
        Ask::Choice(vec![("a".into(), true), ("b".into(), false)])
    );
    assert!(second.start().state.contains("given"));
}

#[test]
fn a_course_as_windows_saves_it_is_the_same() {
    let saved = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n").replace("<!--", "\u{feff}<!--"));
    assert_eq!(Course::read(saved.trim_end()), Course::read(VERSION_1));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, expected) in [
        ("# Notes".to_owned(), "There is no lesson here"),
        (lesson("", "").replace("lesson 1", "lesson 2"), "version 2, from a newer planwalk"),
        (lesson("", "").replace("# T", "T"), "Line 1 of the lesson: a title must follow"),
        (lesson("", "").replace("## Start", "## Before"), "has no `## Start`"),
        (lesson("", "").replace(" main.tf", ""), "Line 6 of the lesson: this run has no files"),
        (lesson("", "## Tips"), "Line 9 of the lesson: a section is called"),
        (
            lesson("", "## Goal\n```goal\nno delete at all\n```"),
            "Line 10 of the lesson: \"no delete at all\" is no goal",
        ),
        (lesson("", "## Goal\nBe good."), "list what must hold"),
        (lesson("", "## Predict\n- [ ] a\n- [ ] b"), "tick exactly one"),
        (lesson("", "```json options\n{\"behavior\": {}}\n```"), "there is no option \"behavior\""),
        (lesson("", "```json options\n{\"run\": 1}\n```"), "Line 9 of the lesson: the options are not valid"),
        (lesson("", &"## Solution\n".repeat(20)), "at most 20 runs"),
        (lesson("", "").repeat(2), "Two lessons are called \"T\""),
        (lesson(&"x".repeat(5 << 20), ""), "at most 4 MiB"),
    ] {
        let error = Course::read(&text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn markup_images_and_script_links_become_text() {
    let words = "<script>alert(1)</script>\n\n![pixel](https://example.com/p.png) <img src=x> [a](javascript:alert(1)) [b](https://example.com)";
    let introduction = &Course::read(&lesson(words, "")).unwrap().lessons[0].introduction;
    assert_eq!(
        elements(introduction),
        [Element::Paragraph, Element::Paragraph, Element::Link("https://example.com".into())]
    );
}

#[test]
fn deep_nesting_is_flattened() {
    let course = Course::read(&lesson(&format!("{} deep", ">".repeat(50_000)), "")).unwrap();
    assert_eq!(elements(&course.lessons[0].introduction).len(), 12);
}

#[test]
fn many_options_after_a_large_state_are_read_in_linear_time() {
    let state = format!("```json terraform.tfstate\n{}\n```\n", "x".repeat(3 << 20));
    let options = "```json options\n{\"workspace\": \"a\"}\n```\n".repeat(20_000);
    let course = Course::read(&lesson("", &(state + &options))).unwrap();
    let start = course.lessons[0].start();
    assert_eq!((start.workspace.as_deref(), start.state.len()), (Some("a"), (3 << 20) + 1));
}

#[test]
fn a_written_lesson_gives_back_its_scenario_and_solution() {
    let files = [
        ("main.tf", "# ````\n## Goal\n<!-- planwalk-lesson 1 -->\n"),
        ("a b/`c`.tf", "\n"),
        ("crlf.tf", "a = 1\r\n"),
        ("key.txt", "no line break"),
        ("options", "x\n"),
    ];
    let mut start = Scenario {
        files: files.map(|(path, text)| (path.into(), text.into())).into(),
        ..Scenario::default()
    };
    start.state = "{}\n".into();
    start.behaviour.like = BehavesLike::Hcp;
    let outline = Outline {
        title: "One".into(),
        start: start.clone(),
        goals: "no hazard".into(),
        ask: "order".into(),
        ..Outline::default()
    };
    let course = write_lesson(&outline) + &write_lesson(&Outline { title: "Two".into(), ..outline.clone() });

    let mut solution = start.clone();
    solution.files.remove("crlf.tf");
    solution.variables.insert("n".into(), "1".into());
    let read = Course::read(&add_solution(&course, 0, std::slice::from_ref(&solution)).unwrap()).unwrap();
    assert_eq!(*read.lessons[0].start(), start);
    assert_eq!(read.lessons[0].goals, [Goal::NoHazard]);
    assert_eq!(read.lessons[0].solution, [solution]);
    assert_eq!((read.lessons[1].title.as_str(), read.lessons[1].solution.len()), ("Two", 0));
}

#[test]
fn no_cut_of_a_course_panics() {
    let read = (0..VERSION_1.len()).step_by(3).filter(|&end| Course::read(&VERSION_1[..end]).is_ok());
    assert!(read.count() > 0);
}
