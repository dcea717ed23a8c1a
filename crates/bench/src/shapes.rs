//! Configurations of a given size. Each is applied with `release = 1`, and then planned with `release = 2`.

use clap::ValueEnum;
use planwalk_conformance::case::Files;

const LAYERS: usize = 10;
/// A chain's state lists n²/2 dependencies, whoever writes it.
const LONGEST_CHAIN: usize = 2_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Shape {
    /// Ten for_each layers that each read the layer before; half replaced, a tenth updated
    Layers,
    /// The same layers, with no prior state
    New,
    /// The same layers, all create_before_destroy
    Cbd,
    /// The same layers, with one output changed and nothing else
    Steady,
    /// Blocks that each read the one before; all replaced
    Chain,
    /// Half of the instances each read all of the other half, which is replaced
    AllToAll,
    /// Unrelated blocks; half replaced
    Blocks,
    /// Module instances, each with one resource replaced and one updated
    Modules,
    /// for_each over a map that is written out; all replaced
    LiteralMap,
    /// count over a list that loses its first item
    Churn,
}

impl Shape {
    pub fn has_state(self) -> bool {
        self != Self::New
    }

    pub fn allows(self, instances: usize) -> bool {
        self != Self::Chain || instances <= LONGEST_CHAIN
    }

    pub fn files(self, instances: usize) -> Files {
        let mut files = Files::new();
        let half = instances / 2;
        let main = match self {
            Self::Layers | Self::New => layers(instances, ""),
            Self::Cbd => layers(instances, "lifecycle {\n    create_before_destroy = true\n  }"),
            Self::Steady => {
                layers(instances, "").replace("var.release", "0")
                    + "output \"release\" {\n  value = var.release\n}\n"
            }
            Self::Chain => (0..instances).map(link).collect(),
            Self::AllToAll => {
                let count = format!("count = {half}");
                resource("server", &[&count, "triggers_replace = var.release"])
                    + &resource("client", &[&count, "input = sha1(join(\",\", terraform_data.server[*].id))"])
            }
            Self::Blocks => {
                let trigger = |at: usize| ["triggers_replace = var.release", "triggers_replace = 0"][at % 2];
                (0..instances).map(|at| resource(&format!("block{at}"), &[trigger(at)])).collect()
            }
            Self::Modules => {
                let server = resource("server", &["triggers_replace = var.release"]);
                let client = resource("client", &["input = terraform_data.server.id"]);
                files.insert("unit/main.tf".into(), format!("variable \"release\" {{}}\n{server}{client}"));
                format!(
                    "module \"unit\" {{\n  source = \"./unit\"\n  count = {half}\n  release = var.release\n}}\n"
                )
            }
            Self::LiteralMap => {
                let entries: String =
                    (0..instances).map(|at| format!("    key{at} = {{ port = {at} }}\n")).collect();
                let each = format!("for_each = {{\n{entries}  }}");
                resource("entry", &[&each, "input = each.value.port", "triggers_replace = var.release"])
            }
            Self::Churn => {
                let count = format!("count = {instances} + 1 - var.release");
                resource("item", &[&count, "triggers_replace = \"item${count.index + var.release}\""])
            }
        };
        files.insert("main.tf".into(), format!("variable \"release\" {{\n  default = 2\n}}\n{main}"));
        files
    }
}

fn layers(instances: usize, lifecycle: &str) -> String {
    let keys: Vec<_> = (0..instances / LAYERS).map(|key| format!("k{key}")).collect();
    let layer = |at: usize| {
        let input = match at {
            0 => "input = each.key".to_owned(),
            _ => format!("input = terraform_data.layer{}[each.key].id", at - 1),
        };
        let trigger =
            if (4..9).contains(&at) { "triggers_replace = var.release" } else { "triggers_replace = 0" };
        resource(&format!("layer{at}"), &["for_each = local.keys", &input, trigger, lifecycle])
    };
    format!("locals {{\n  keys = toset({keys:?})\n}}\n{}", (0..LAYERS).map(layer).collect::<String>())
}

fn link(at: usize) -> String {
    let trigger =
        at.checked_sub(1).map_or("var.release".into(), |before| format!("terraform_data.link{before}.id"));
    resource(&format!("link{at}"), &[&format!("triggers_replace = {trigger}")])
}

fn resource(name: &str, lines: &[&str]) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n  {}\n}}\n", lines.join("\n  ").trim_end())
}
