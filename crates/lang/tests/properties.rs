//! Seeded tests of what must hold for any input.

use std::fs;

use planwalk_lang::*;

/// More rounds, or other ones, for a longer search: `ROUNDS=1000000 SEED=7 cargo test --release`.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn rounds(test: impl Fn(&mut fastrand::Rng)) {
    let mut random = fastrand::Rng::with_seed(setting("SEED", 1));
    (0..setting("ROUNDS", 3000)).for_each(|_| test(&mut random));
}

const SPLINTERS: &[&str] = &[
    "\"",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "${",
    "%{",
    "~",
    "\\",
    "\\\\",
    "\\n",
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "<<E\n",
    "<<-E\n",
    "\nE\n",
    "#",
    "/*",
    "*/",
    ",",
    ".",
    "...",
    "*",
    "=",
    ":",
    "?",
    "-",
    "!",
    "&",
    "|",
    ">",
    "'",
    "%",
    "$",
    "for",
    " in ",
    "é",
    "\u{feff}",
    "👍",
    "\u{301}",
    "\u{2028}",
    "\u{85}",
    "\0",
    "0",
    "1e999",
    "9223372036854775807",
    "-9223372036854775808",
    "4294967296",
    "0.5",
    "null",
    "%{ if true }",
    "%{ endif }",
];

fn damaged(text: &str, others: &[&str], random: &mut fastrand::Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..4) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..4) * random.usize(..2));
        let other = random.choice(others).unwrap();
        let from = other.floor_char_boundary(random.usize(..=other.len()));
        let borrowed = &other[from..other.floor_char_boundary(from + random.usize(..12))];
        text.replace_range(
            start..end,
            if random.bool() { random.choice(SPLINTERS).unwrap() } else { borrowed },
        );
    }
    text
}

fn assert_placed(errors: &[Diagnostic], text: &str) {
    assert!(!errors.is_empty(), "no error for {text:?}");
    for error in errors {
        assert!(
            error.span.and_then(|span| text.get(span.range())).is_some(),
            "{error:?} is misplaced in {text:?}"
        );
    }
}

fn evaluate_all(body: &Body, text: &str) {
    let content = body.content(|name| (name == "block").then_some(1));
    for attribute in &content.attributes {
        assert!(
            attribute.expr.references().iter().all(|reference| text.get(reference.span.range()).is_some())
        );
        _ = (attribute.expr.as_traversal(), TypeConstraint::parse(&attribute.expr));
        match evaluate(&attribute.expr, &WithUnknowns(Budget::new(200_000))) {
            Ok(value) => assert!(value.has_type(&value.ty()) && !value.to_string().is_empty()),
            Err(error) => assert_placed(&[error], text),
        }
    }
    content.blocks.iter().for_each(|block| evaluate_all(&block.body, text));
}

struct WithUnknowns(Budget);

impl Scope for WithUnknowns {
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let ty = match reference.steps.first().and_then(|(step, _)| step.name()) {
            Some("string") => Type::String,
            Some("number") => Type::Number,
            Some("list") => Type::list(Type::String),
            Some("map") => Type::map(Type::String),
            _ => Type::Any,
        };
        Ok((Value::unknown(ty), 1))
    }

    fn budget(&self) -> &Budget {
        &self.0
    }
}

#[test]
fn damaged_expressions_give_a_value_or_a_placed_error() {
    for name in [
        "syntax",
        "strings",
        "format",
        "numbers",
        "encodings",
        "collections",
        "conversions",
        "times-networks-files",
    ] {
        let recorded =
            fs::read_to_string(format!("{}/tests/recorded/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let entries =
            recorded.split("\n=> ").map(|entry| entry.split_once('\n').map_or(entry, |(_, next)| next));
        let seeds: Vec<_> = entries.filter(|seed| seed.len() < 200 && !seed.contains("range(")).collect();
        rounds(|random| {
            let text = format!(
                "block \"a\" {{\n  b = {}\n}}\n",
                damaged(random.choice(&seeds).unwrap(), &seeds, random)
            );
            let check = || match parse_file(FileId(0), &text) {
                Ok(body) => evaluate_all(&body, &text),
                Err(errors) => assert_placed(&errors, &text),
            };
            assert!(std::panic::catch_unwind(check).is_ok(), "{text:?}");
        });
    }
}

#[test]
fn damaged_json_gives_a_body_or_a_placed_error() {
    let seed = r#"{"block": {"a": [{"b": "x${1 + var.n}é", "c": ["a.b[0]", 1.5, null], "//": {"\u00e9\n${1}": true}}]}}"#;
    rounds(|random| {
        let text = damaged(seed, &[seed], random);
        match parse_json_file(FileId(0), &text) {
            Ok(body) => evaluate_all(&body, &text),
            Err(errors) => assert_placed(&errors, &text),
        }
    });
}

fn any_text(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..4)).map(|_| *random.choice(SPLINTERS).unwrap()).collect()
}

fn any_value(random: &mut fastrand::Rng, depth: usize) -> Value {
    let count = random.usize(..4);
    match random.usize(..if depth == 0 { 4 } else { 7 }) {
        0 => Value::string(any_text(random)),
        1 => Value::number(
            Number::parse(&format!("{}e{}", random.i128(..) >> random.u32(..127), random.i32(-40..40)))
                .unwrap(),
        ),
        2 => Value::bool(random.bool()),
        3 => Value::null(Type::Any),
        4 => Value::tuple((0..count).map(|_| any_value(random, depth - 1))),
        5 => Value::object(
            (0..count)
                .map(|_| {
                    (Value::string(any_text(random)).as_str().unwrap().into(), any_value(random, depth - 1))
                })
                .collect(),
        ),
        _ => {
            let value = any_value(random, depth - 1);
            value
                .convert(&random.choice([Type::list, Type::set, Type::map]).unwrap()(Type::Any))
                .unwrap_or(value)
        }
    }
}

#[test]
fn a_value_survives_a_state_and_a_damaged_one_is_refused_or_has_its_type() {
    rounds(|random| {
        let value = any_value(random, 3);
        let stored = json::to_typed(&value, &Type::Any);
        assert_eq!(json::from_typed(&stored, &Type::Any), Ok(value.clone()), "{stored}");
        _ = json::from_typed(&damaged(&stored, &[&stored], random), &Type::Any);
        let (plain, ty) = (json::to_plain(&value), value.ty());
        if let Ok(read) = json::from_typed(&damaged(&plain, &[&plain], random), &ty) {
            assert!(ty.has_any() || read.has_type(&ty), "{read:?} is no {ty}");
        }
    });
}

#[test]
fn a_value_written_as_hcl_or_yaml_reads_back() {
    rounds(|random| {
        let value = any_value(random, 2);
        for text in [
            value.to_string(),
            format!("yamldecode(yamlencode({value}))"),
            format!("jsondecode(jsonencode({value}))"),
        ] {
            // As in Terraform, these do not survive the way through YAML or JSON text.
            if !text.contains("code(") || !text.contains(['\u{301}']) && !text.contains("\"<<\"") {
                let read = evaluate(&parse_expression(FileId(0), &text).unwrap(), &EmptyScope::default());
                assert_eq!(read.map(|read| json::to_plain(&read)), Ok(json::to_plain(&value)), "{text}");
            }
        }
    });
}

#[test]
fn the_shared_sort_agrees_with_the_standard_one() {
    rounds(|random| {
        let items: Vec<_> = (0..random.usize(..40)).map(|place| (random.u8(..10), place)).collect();
        let [mut expected, mut plain, mut cached] = [(); 3].map(|()| items.clone());
        expected.sort_by_key(|item| item.0);
        plain.order_by_key(|item| item.0);
        cached.order_by_cached_key(|item| item.0);
        assert_eq!((&plain, &cached), (&expected, &expected));
    });
}

#[test]
fn a_file_that_is_parsed_in_parts_reads_as_it_does_whole() {
    let block = "a \"é\" {\r\n  b = <<-E\n    x ${1.5}\n    }\n  E\n  c { d = { e = \"}\" } }\n} # }\n\n";
    let text = block.repeat(500);
    let blocks = |text: &str| format!("{:?}", parse_file(FileId(0), text).unwrap().content(|_| None).blocks);
    // A file with an argument is parsed whole.
    assert_eq!(blocks(&text), blocks(&format!("{text}z = 1\n")));
    let last = parse_file(FileId(0), &text).unwrap().content(|_| None).blocks.pop().unwrap();
    let heredoc = last.body.content(|_| None).attributes.remove(0);
    assert_eq!(heredoc.name_span.range().start, text.rfind("b = ").unwrap());
    assert_eq!(evaluate_constant(&heredoc.expr).unwrap().as_str(), Some("x 1.5\n}\n"));

    let broken = format!("{text}a {{\n  b = 1\n  b = 2\n}}\n{text}");
    let errors = parse_file(FileId(0), &broken).unwrap_err();
    assert_eq!(errors[0].span.unwrap().range().start, broken.find("b = 2").unwrap());
}
