//! An error names its cause and points at it, and quotes no secret.

use planwalk_lang::*;

/// In `marked`, `§` stands where the first error must point.
fn assert_error(parse: fn(FileId, &str) -> Result<Body, Vec<Diagnostic>>, marked: &str, words: &str) {
    let error = parse(FileId(0), &marked.replace('§', "")).unwrap_err().remove(0);
    assert_eq!(error.span.map(|span| span.range().start), marked.find('§'), "{marked}");
    let message = format!("{error} {}", error.hint.as_deref().unwrap_or_default());
    assert!(message.contains(words), "{marked}: {message}");
}

#[test]
fn in_hcl() {
    for (marked, words) in [
        ("a {\n  b = §\"open\n}\n", "Unclosed string"),
        ("a §{\n  b = 1\n\nc {\n}\n", "Unclosed block"),
        ("a {\n  b = §[1,\n  c = 2\n}\n", "Unclosed bracket"),
        ("a = §<<EOT\ntext\n", "Unclosed heredoc"),
        ("a = <<EOT\ntext\nEOT§", "Missing newline at the end"),
        ("\u{feff}a = §“b”\n", "curled"),
        ("a =§\u{a0}1\n", "looks like a space"),
        ("# note§\ra = 1\r", "CR alone"),
        ("a = \"C:§\\Users\"\n", "backslash"),
        ("a = true ?§\n 1 : 2\n", "parentheses"),
        ("a = 1\n§a = 2\n", "set twice"),
    ] {
        assert_error(parse_file, marked, words);
    }
}

#[test]
fn in_json() {
    for (marked, words) in [
        ("§", "empty"),
        ("{\n  §// note\n}", "no comments"),
        ("§```json\n{}\n```", "Markdown"),
        ("{\"a\": 1§,\n}", "comma"),
        ("{\"a\": §[\n1", "never closed"),
    ] {
        assert_error(parse_json_file, marked, words);
    }
}

#[test]
fn a_loop_over_a_secret_does_not_quote_its_elements() {
    for body in [
        "{ a = 1 }[key]",
        "parseint(key, 10)",
        "lookup({}, key)",
        "try({}[key])",
        "{ for n in [1, 2] : key => n }",
    ] {
        let error = |collection: &str| {
            let expr = parse_expression(FileId(0), &format!("[for key in {collection} : {body}]")).unwrap();
            evaluate(&expr, &EmptyScope::default()).unwrap_err().to_string()
        };
        assert!(error("[\"S3CR\"]").contains("S3CR"), "{body}");
        assert!(!error("sensitive([\"S3CR\"])").contains("S3CR"), "{body}");
    }
}
