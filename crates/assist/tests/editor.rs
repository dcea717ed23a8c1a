//! In each text, `|` is the cursor.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_assist::{Completions, Cursor, complete, hover};
use planwalk_catalog::Library;

const DECLARED: &str = r#"
variable "size" {
  description = "How many."
  type        = list(object({ zone = string, spare = number }))
}
locals { tags = {} }
resource "aws_vpc" "main" { count = 2 }
data "null_data_source" "seed" {}
module "web" { source = "./web" }
"#;

thread_local!(static LIBRARY: Rc<Library> = Rc::new(Library::embedded()));

fn at<T>(path: &str, marked: &str, ask: impl Fn(&Cursor) -> T) -> T {
    let web = "variable \"port\" { description = \"To listen on.\" }\noutput \"url\" { value = 1 }";
    let files = [("declared.tf", DECLARED), ("web/main.tf", web), (path, &marked.replacen('|', "", 1))];
    let files: BTreeMap<_, _> = files.map(|(path, text)| (path.to_owned(), text.to_owned())).into();
    let offset = marked[..marked.find('|').unwrap()].encode_utf16().count();
    ask(&Cursor { files: &files, path, offset, library: LIBRARY.with(Rc::clone) })
}

fn completions(marked: &str) -> Option<Completions> {
    at("main.tf", marked, |cursor| complete(cursor, false))
}

fn labels(marked: &str) -> Vec<String> {
    completions(marked).into_iter().flat_map(|found| found.items).map(|item| item.label).collect()
}

fn note(marked: &str) -> String {
    at("main.tf", marked, hover).map(|found| format!("{} / {}", found.title, found.text)).unwrap_or_default()
}

#[test]
fn the_first_item_is_the_one_meant() {
    for (text, first) in [
        ("reso|", "resource"),
        ("resource \"terr|", "terraform_data"),
        ("resource \"aws_subn|\" \"a\" {}", "aws_subnet"),
        ("resource \"goo|", "google_"),
        ("data \"null_|", "null_data_source"),
        ("resource \"aws_subnet\" \"a\" {\n  vpc|", "vpc_id"),
        ("resource \"aws_subnet\" \"a\" {\n  for_|\n}", "for_each"),
        ("resource \"aws_subnet\" \"a\" {\n  lifecycle {\n    cbd|", "create_before_destroy"),
        ("resource \"aws_subnet\" \"a\" {\n  lifecycle { ignore_changes = [cidr_b|] }", "cidr_block"),
        ("resource \"aws_instance\" \"a\" {\n  root_block_device {\n    volume_s|", "volume_size"),
        ("resource \"aws_security_group\" \"a\" {\n  dynamic \"ingr|", "ingress"),
        (
            "resource \"aws_security_group\" \"a\" {\n  dynamic \"ingress\" {\n content {\n from_|",
            "from_port",
        ),
        (
            "resource \"aws_security_group\" \"a\" {\n  dynamic \"ingress\" {\n content {\n a = ingress.v|",
            "value",
        ),
        ("module \"m\" {\n  source = \"./web\"\n  po|\n}", "port"),
        ("variable \"v\" {\n  type = list(str|", "string"),
        ("locals {\n  a = siz|", "var.size"),
        ("locals {\n  a = var.size[0].z|", "zone"),
        ("locals {\n  a = local.t|", "tags"),
        ("locals {\n  a = module.web.|", "url"),
        ("locals {\n  a = data.null_data_source.seed.out|", "outputs"),
        ("locals {\n  a = aws_vpc.|", "main"),
        ("locals {\n  a = aws_vpc.main[length([1])].cidr_b|", "cidr_block"),
        ("locals {\n  a = aws_vpc.main.*.cidr_b|", "cidr_block"),
        ("locals {\n  a = \"é👍-${aws_v|", "aws_vpc.main"),
        ("locals {\n  a = <<E\n  ${cidrsubn|}\nE\n}", "cidrsubnet"),
        ("locals {\n  a = [for key, item in var.size : ite|", "item"),
        ("locals {\n  a = { b = upp| }", "upper"),
        ("resource \"terraform_data\" \"a\" {\n  count = 1\n  input = count.|", "index"),
        ("moved {\n  to = mo|", "module.web"),
        ("locals {\n  a = [\nimport {\n  t|", "to"),
        ("ephemeral \"random_pass|", "random_password"),
    ] {
        assert_eq!(labels(text).first().map(String::as_str), Some(first), "{text}");
    }
}

#[test]
fn what_is_left_open_above_does_not_matter() {
    for broken in ["a = \"open", "a = upper(", "a = [1,", "a = \"${var.", "a =", "half"] {
        let in_block = format!("resource \"aws_subnet\" \"a\" {{\r\n  {broken}\r\n  tags = {{}}\r\n  vpc|");
        assert_eq!(labels(&in_block), ["vpc_id"], "{broken}");
        let in_next = format!("\u{feff}locals {{\n  {broken}\nresource \"aws_subnet\" \"a\" {{\n  vpc|");
        assert_eq!(labels(&in_next), ["vpc_id"], "{broken}");
    }
}

#[test]
fn nothing_is_offered_where_it_would_be_in_the_way() {
    for text in [
        "# reso|",
        "/*/ reso|",
        "locals {\n  a = \"upp|\"",
        "locals {\n  a = <<E\nupp|",
        "locals {\n  a = true|",
        "locals {\n  a = 1.|",
        "locals {\n  a = [for u|",
        "locals {\n  a = {\n    u|",
        "locals {\n  a = each.|",
        "resource \"aws_subnet\" \"a|",
        "resource \"aws_subnet\" \"a\" {\n  |",
        "resource \"aws_subnet\" \"a\" {\n  vpc_id = 1\n  vpc|",
        "resource \"aws_subnet\" \"a\" {\n  owner_|",
        "resource \"terraform_data\" \"a\" {\n  input = terraform_data.|",
    ] {
        assert_eq!(labels(text), [""; 0], "{text}");
    }
}

#[test]
fn items_replace_the_typed_word_and_bring_what_follows() {
    let found = completions("# 👍\nresource \"aws_subnet\" \"a\" {\n  vpc|").unwrap();
    assert_eq!((found.from, &*found.items[0].insert), (35, "vpc_id = "));
    assert_eq!(found.items[0].detail, "string, required, forces replacement");
    assert_eq!(completions("resource \"aws_subnet\" \"a\" {\n  vpc| = 1").unwrap().items[0].insert, "vpc_id");
    let asked = at("main.tf", "resource \"aws_subnet\" \"a\" {\n  |\n}", |cursor| complete(cursor, true));
    assert_eq!(asked.unwrap().items[0].label, "vpc_id");
    assert_eq!(at("a.tfvars", "si|", |cursor| complete(cursor, false)).unwrap().items[0].insert, "size = ");
}

#[test]
fn only_the_catalogue_of_a_named_provider_is_asked_for() {
    let library = Rc::new(Library::default());
    for (text, missing) in [("resource \"a", vec![]), ("resource \"aws_", vec!["aws"])] {
        let files = [("main.tf".to_owned(), text.to_owned())].into();
        complete(
            &Cursor { files: &files, path: "main.tf", offset: text.len(), library: library.clone() },
            false,
        );
        assert_eq!(library.take_missing(), missing);
    }
}

#[test]
fn hover_says_what_forces_replacement() {
    for (text, expected) in [
        (
            "resource \"aws_subnet\" \"a\" {\n  vp|c_id = 1",
            "vpc_id: string, required / A change forces replacement.",
        ),
        (
            "resource \"terraform_data\" \"a\" { |input = 1 }",
            "input: any, optional / A change updates in place.",
        ),
        (
            "resource \"terra|form_data\" \"a\" {}",
            "terraform_data / These force replacement: triggers_replace.",
        ),
        ("data \"null_data_source\" \"a\" { inp|uts = {} }", "inputs: map of string, optional / "),
        ("locals { a = up|per(1) }", "upper(string) / The string in upper case."),
        ("locals { a = var.si|ze }", "var.size / How many."),
        ("module \"m\" {\n  source = \"./web\"\n  po|rt = 1\n}", "port / To listen on."),
        ("locals { a = \"up|per(1)\" }", ""),
    ] {
        assert_eq!(note(text), expected, "{text}");
    }
    assert!(note("resource \"no|ne_such\" \"a\" {}").contains("lacks this type"));
}

#[test]
fn every_place_in_every_cut_of_a_file_is_safe() {
    let text = "resource \"terraform_data\" \"é\" {\n input = [for a in \"\\\"${b[0].c}👍\" : <<-E\n%{ if x }\nE\n] /* c */\n dynamic \"d\" { content { e = {f = 1} } }\n}\n";
    let places: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
    for &cut in &places {
        for kept in [&text[..cut], &text[cut..]] {
            let files = [("main.tf".to_owned(), kept.to_owned())].into();
            for offset in (cut % 3..=kept.len()).step_by(3) {
                let cursor =
                    Cursor { files: &files, path: "main.tf", offset, library: LIBRARY.with(Rc::clone) };
                assert!(complete(&cursor, false).is_none_or(|found| found.from <= offset));
                assert!(hover(&cursor).is_none_or(|found| (found.from..found.to).contains(&offset)));
            }
        }
    }
}
