use planwalk_core::{Config, Options, Providers, Sources, State, plan};
use planwalk_report::Masking;
use planwalk_report::text::plan_lines;

fn text(main: &str, state: &str, providers: &Providers) -> String {
    let config = Config::load(&Sources::in_memory([("main.tf", main)])).unwrap();
    let plan =
        plan(&config, &State::parse(state.as_bytes()).unwrap(), &Options::default(), providers).unwrap();
    let mut text = String::new();
    plan_lines(&plan, Masking::Masked, usize::MAX, &mut |_, _, line| text.extend([line, "\n"]));
    text
}

/// The expected text is what Terraform 1.15.5 printed for the same files, with `terraform show -no-color`.
#[test]
fn a_plan_reads_like_terraforms() {
    let ours =
        text(include_str!("text/main.tf"), include_str!("text/terraform.tfstate"), &Providers::default());
    let from_legend = |text: &str| text[text.find("  + create").unwrap()..].trim_end().to_owned();
    assert_eq!(from_legend(&ours), from_legend(include_str!("text/terraform-show.txt")));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ours = text(r#"output "a" { value = ["\u001b[2J", "x\n\u001b[2J"] }"#, "", &Providers::default());
    assert!(ours.contains("[2J") && !ours.contains('\u{1b}'), "{ours}");
}
