//! A stranger's names stay text in every export.

use planwalk_share::{Format, Link, SiteFile, export, standalone_page};
use planwalk_view::*;
use pulldown_cmark::{Event as Markdown, Options, Parser, Tag};

const NAME: &str = "\"]; x [image=\\\"<img src=//a onerror=b></script>&lt; ``` ![i](//c) @team %%{init}%% $$x$$\n# h\u{1b}\\";

fn picture() -> Picture {
    let node = |wave, verb: &str, kind| {
        let step = Step {
            id: format!("{verb} a.b[{NAME}]"),
            kind,
            change: 0,
            object: 0,
            status: Track::new(StepStatus::Waiting),
        };
        Node { wave, step: Some(step) }
    };
    let nodes = vec![
        node(0, "delete", StepKind::Delete),
        Node { wave: 1, step: None },
        node(1, "create", StepKind::Create),
        node(2, "update", StepKind::Update),
    ];
    let waits = [(0, 1), (1, 2), (2, 3), (0, 3)].map(|(first, then)| Wait {
        first,
        then,
        from_state: then == 1,
        reversed: false,
    });
    Picture {
        summary: NAME.into(),
        order: Order { nodes, waits: waits.into(), waves: 3 },
        notes: vec![Reason { text: NAME.into(), location: None }],
        plan_text: PlanText {
            lines: vec![PlanLine { text: NAME.into(), tone: Tone::Plain, change: None }],
            omitted: 0,
        },
        ..Picture::default()
    }
}

fn text(format: Format) -> String {
    String::from_utf8(export(format, &Link::default(), Some(&picture())).unwrap()).unwrap()
}

fn scenario(files: &[(&str, &str)]) -> Scenario {
    Scenario {
        files: files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect(),
        ..Scenario::default()
    }
}

fn unzip(scenario: &Scenario) -> Result<Files, String> {
    let link = Link { scenario: scenario.clone(), ..Link::default() };
    let archive = rawzip::ZipArchive::from_slice(export(Format::Zip, &link, None)?).unwrap();
    let file = |entry: rawzip::ZipFileHeaderRecord| {
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        (text(entry.file_path().as_ref()), text(archive.get_entry(entry.wayfinder()).unwrap().data()))
    };
    Ok(archive.entries().map(|entry| file(entry.unwrap())).collect())
}

#[test]
fn svg_is_well_formed_and_has_only_its_own_elements() {
    let svg = text(Format::Svg);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let own = ["svg", "title", "defs", "marker", "path", "rect", "text", "g", "circle"];
    assert!(
        document
            .descendants()
            .filter(|node| node.is_element())
            .all(|node| own.contains(&node.tag_name().name()))
    );
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("<img src=//a onerror=b>")))
    );
    assert_eq!(svg.matches("fill=\"none\"").count(), 4);
}

#[test]
fn dot_keeps_a_name_inside_its_quotes() {
    let dot = text(Format::Dot);
    let unescaped = dot.replace("\\\\", "").replace("\\\"", "");
    let outside: String = unescaped.split('"').step_by(2).collect();
    assert!(!outside.contains("image") && outside.matches("label=").count() == 3, "{outside}");
    assert!(dot.contains("n0 -> n1 [style=dashed];") && dot.contains("&amp;lt;"));
}

#[test]
fn mermaid_gets_no_character_that_it_would_read() {
    let mermaid = text(Format::Mermaid);
    let labels: Vec<_> = mermaid.split('"').skip(1).step_by(2).collect();
    assert_eq!(labels.len(), 4);
    assert!(!labels.concat().contains(['<', '>', '`', '%', '$', '&', '\\', '\n', '(', '{', ':']));
    assert!(mermaid.contains("n0 -.-> n1") && mermaid.contains("n2 --> n3"));
}

#[test]
fn markdown_has_a_name_only_as_code() {
    let markdown = text(Format::Markdown);
    let (mut prose, mut html, mut in_code) = (String::new(), String::new(), false);
    for event in Parser::new_ext(&markdown, Options::all()) {
        match event {
            Markdown::Start(Tag::Image { .. } | Tag::Link { .. })
            | Markdown::InlineMath(_)
            | Markdown::DisplayMath(_) => panic!("{event:?}"),
            Markdown::Start(tag) => in_code = matches!(tag, Tag::CodeBlock(_)),
            Markdown::Text(text) if !in_code => prose += &text,
            Markdown::Html(text) | Markdown::InlineHtml(text) => html += &text,
            _ => {}
        }
    }
    assert_eq!(html, "<details><summary>The plan</summary>\n</details>\n");
    assert!(prose.contains("Wave 3") && !prose.contains(['@', '<', '/']), "{prose}");
}

#[test]
fn a_page_holds_no_text_of_the_scenario() {
    let link = Link { scenario: scenario(&[(NAME, NAME)]), ..Link::default() };
    let packed = miniz_oxide::deflate::compress_to_vec(b"start()", 1);
    let site = ["page.js", "ui.wasm", "embed.js"].map(|path| SiteFile { path, packed: &packed });
    let page = standalone_page(&site, Some(&link));
    assert!(
        page.contains("<script>start()</script>")
            && page.contains("\"ui.wasm\":")
            && page.contains("\"opened.json\":")
    );
    assert!(!page.contains("onerror") && !page.contains("embed.js"));
}

#[test]
fn a_zip_keeps_every_file_below_its_folder() {
    let mut shared =
        scenario(&[("main.tf", "terraform {\n  backend \"s3\" {}\n}\n"), ("../shared/main.tf", "")]);
    shared.state = "{}".into();
    shared.variables.insert("name".into(), "it's $(x)".into());
    let files = unzip(&shared).unwrap();
    let names = [
        "root/PLANWALK.md",
        "root/main.tf",
        "root/terraform.tfstate",
        "root/zz_planwalk_override.tf",
        "shared/main.tf",
    ];
    assert_eq!(files.keys().cloned().collect::<Vec<_>>(), names.map(|name| format!("planwalk/{name}")));
    let command =
        files["planwalk/root/PLANWALK.md"].lines().find(|line| line.starts_with("terraform plan")).unwrap();
    assert_eq!(shlex::split(command).unwrap(), ["terraform", "plan", "-var=name=it's $(x)"]);

    for path in ["/etc/x", "a/../../x", "C:x", "a\\..\\x", ".git/config"] {
        assert!(unzip(&scenario(&[(path, "")])).unwrap_err().contains("cannot safely hold"), "{path}");
    }
}

#[test]
fn markdown_keeps_a_name_with_spaces_in_one_piece() {
    let notes = vec![Reason { text: "The step `update a.b[\"x y\"]`, too.".into(), location: None }];
    let markdown = export(Format::Markdown, &Link::default(), Some(&Picture { notes, ..picture() }));
    assert!(
        String::from_utf8(markdown.unwrap()).unwrap().contains("- The step `update a.b[\"x y\"]`, too.\n")
    );
}

#[test]
fn a_page_is_known_as_an_export_and_the_sites_page_as_the_playground() {
    assert!(planwalk_share::is_export(planwalk_share::standalone_page(&[], None).as_bytes()));
    assert!(planwalk_share::is_playground(include_bytes!("../../../www/public/index.html")));
    assert!(!planwalk_share::is_export(b"<!doctype html>\n<title>planwalk</title>"));
}
