//! The command line. Flags are Terraform's, with one dash or two.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, FromArgMatches, Parser, Subcommand, ValueEnum};
use planwalk_report::Masking;
use planwalk_view::{Answer, BehavesLike, DEFAULT_PARALLELISM};

use crate::{export, graph, share};

/// Shows the order of a Terraform plan, why it is so, and what will break. It runs no provider, and never writes
/// the state that it reads.
#[derive(Parser)]
#[command(name = "planwalk", version, no_binary_name = true, bin_name = "planwalk")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print without colour
    #[arg(long, global = true)]
    pub no_color: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the playground on 127.0.0.1, opened on DIR's configuration if it has one
    Serve(ServeArguments),
    /// Print the plan, its order and its hazards
    Plan(PlanArguments),
    /// Apply the plan in simulation, and print the log
    Simulate(SimulateArguments),
    /// Say why a step is planned, or what orders two steps
    Why(WhyArguments),
    /// Print fixes for hazards, churn and cycles, each checked by planning again
    Fixes(FixesArguments),
    /// Print the `moved` blocks that end avoidable churn, and nothing else
    Moves(ProjectArguments),
    /// Print the order as a picture
    Graph(graph::GraphArguments),
    /// Print a link that opens this plan in a playground, without its sensitive values
    Share(share::ShareArguments),
    /// Write the playground as one HTML page that opens on this plan, without its sensitive values
    Export(export::ExportArguments),
}

#[derive(Args)]
pub struct ServeArguments {
    /// The port; 0 takes any that is free [default: 7526, or any if that is taken]
    #[arg(long)]
    pub port: Option<u16>,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Args)]
pub struct PlanArguments {
    /// Print Terraform's JSON plan format, with `order` and `hazards` added
    #[arg(long)]
    pub json: bool,
    /// Do not mask sensitive values
    #[arg(long)]
    show_sensitive: bool,
    /// Exit with 2 if the plan has changes
    #[arg(long)]
    pub detailed_exitcode: bool,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Args)]
pub struct SimulateArguments {
    /// Write the next state to this file
    #[arg(long, value_name = "FILE")]
    pub state_out: Option<PathBuf>,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Args)]
pub struct WhyArguments {
    /// An address, or a step such as 'delete aws_instance.web[0]'
    pub step: String,
    /// A second step, to see what orders the two
    #[arg(long, value_name = "STEP")]
    pub and: Option<String>,
    #[command(flatten)]
    pub project: ProjectArguments,
}

#[derive(Args)]
pub struct FixesArguments {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub project: ProjectArguments,
}

/// What every command takes.
#[derive(Args)]
#[command(next_help_heading = "What to plan")]
pub struct ProjectArguments {
    /// The root module's folder [default: the current one]
    pub dir: Option<PathBuf>,
    /// The prior state, or - for standard input [default: DIR/terraform.tfstate]
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Take the providers' own actions from a saved plan, or from its `terraform show -json`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["destroy", "refresh_only", "target", "replace", VAR, VAR_FILE])]
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub variables: Variables,
    /// Plan to destroy everything
    #[arg(long)]
    pub destroy: bool,
    /// Plan only to bring the state up to date
    #[arg(long, conflicts_with = "destroy")]
    pub refresh_only: bool,
    /// Plan only this resource or module, and what it depends on
    #[arg(long, value_name = "ADDRESS")]
    pub target: Vec<String>,
    /// Replace this instance
    #[arg(long, value_name = "ADDRESS")]
    pub replace: Vec<String>,
    /// Say what a change does, where planwalk does not know
    #[arg(long, value_name = "TYPE.ATTRIBUTE=update|replace", value_parser = answer)]
    pub answer: Vec<Answer>,
    /// Supply what a data source returns, as a JSON object
    #[arg(long, value_name = "ADDRESS=JSON", value_parser = data_value)]
    pub data: Vec<(String, String)>,

    #[command(flatten)]
    pub behaviour: BehaviourArguments,
    #[command(flatten)]
    _ignored: Ignored,
}

#[derive(Args)]
#[command(next_help_heading = "How it runs")]
pub struct BehaviourArguments {
    /// terraform, terraform-0.12, opentofu or hcp [default: terraform, or what made the plan]
    #[arg(long, value_name = "NAME", value_parser = behaves_like)]
    pub behaves_like: Option<BehavesLike>,
    /// Switch a rule off, to see why it exists
    #[arg(long, value_name = "SWITCH")]
    pub what_if: Vec<WhatIf>,
    /// With hcp, apply a plan that has no actions
    #[arg(long)]
    pub allow_empty_apply: bool,
    /// A JSON list of rules that only the remote API knows
    #[arg(long, value_name = "FILE")]
    pub api_rules: Option<PathBuf>,
    /// Let the simulated API refuse a step that runs into a hazard
    #[arg(long)]
    pub enforce_api: bool,
    /// Make a step fail, such as 'create aws_instance.web'
    #[arg(long, value_name = "STEP")]
    pub fail: Vec<String>,
    /// Start a step only when nothing else can run, which is how a race is lost
    #[arg(long, value_name = "STEP")]
    pub hold_back: Vec<String>,
    /// Steps that run at once
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PARALLELISM, value_parser = clap::value_parser!(u32).range(1..))]
    pub parallelism: u32,
    /// Pick another of the schedules that the order allows
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum WhatIf {
    CbdDoesNotSpread,
    UpdatesBeforeLoneDeletes,
}

/// Flags of Terraform's that ask for what planwalk does anyway, so that a command can be pasted.
#[derive(Args)]
struct Ignored {
    #[arg(long, hide = true, aliases = ["lock", "lock-timeout", "refresh"])]
    input: Vec<String>,
    #[arg(long, hide = true, alias = "compact-warnings", action = clap::ArgAction::Count)]
    auto_approve: u8,
}

/// `--var` and `--var-file` in the order given, since the later one wins.
pub struct Variables(pub Vec<Variable>);

#[derive(Clone)]
pub enum Variable {
    Value { name: String, text: String },
    File(PathBuf),
}

const VAR: &str = "var";
const VAR_FILE: &str = "var-file";

impl Args for Variables {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name| clap::Arg::new(name).long(name).action(clap::ArgAction::Append);
        let file = |path: &str| Ok::<_, String>(Variable::File(path.into()));
        command
            .arg(flag(VAR).value_name("NAME=VALUE").value_parser(variable).help("Set a variable"))
            .arg(flag(VAR_FILE).value_name("FILE").value_parser(file).help("Set variables from a file"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Variables {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| {
            matches.indices_of(name).into_iter().flatten().zip(matches.get_many(name).into_iter().flatten())
        };
        let mut inputs: Vec<(usize, &Variable)> = given(VAR).chain(given(VAR_FILE)).collect();
        inputs.sort_by_key(|(position, _)| *position);
        Ok(Self(inputs.into_iter().map(|(_, input)| input.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|variables| *self = variables)
    }
}

impl Arguments {
    pub fn read(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(words.into_iter().map(with_two_dashes))
    }
}

impl PlanArguments {
    pub fn masking(&self) -> Masking {
        if self.show_sensitive { Masking::Revealed } else { Masking::Masked }
    }
}

impl ProjectArguments {
    pub fn reads_standard_input(&self) -> bool {
        [&self.state, &self.plan].iter().any(|path| path.as_deref() == Some(Path::new("-")))
    }
}

/// `-var` is `--var`. The only short flags are `-h` and `-V`.
fn with_two_dashes(word: OsString) -> OsString {
    match word.to_str().map(str::as_bytes) {
        Some([b'-', first, second, ..]) if first.is_ascii_lowercase() && second.is_ascii_lowercase() => {
            [OsString::from("-"), word].into_iter().collect()
        }
        _ => word,
    }
}

fn variable(text: &str) -> Result<Variable, &'static str> {
    let (name, text) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok(Variable::Value { name: name.into(), text: text.into() })
}

fn answer(text: &str) -> Result<Answer, &'static str> {
    let parts = text.split_once('=').and_then(|(path, effect)| Some((path.split_once('.')?, effect)));
    let Some(((resource_type, attribute), effect @ ("update" | "replace"))) = parts else {
        return Err("write it as TYPE.ATTRIBUTE=update or TYPE.ATTRIBUTE=replace");
    };
    Ok(Answer {
        resource_type: resource_type.into(),
        attribute: attribute.into(),
        replaces: effect == "replace",
    })
}

fn data_value(text: &str) -> Result<(String, String), String> {
    let (address, fields) = text.split_once("={").ok_or("write it as ADDRESS={\"name\": \"value\"}")?;
    let json = format!("{{{fields}");
    planwalk_lang::json::from_plain(&json)?;
    Ok((address.into(), json))
}

fn behaves_like(name: &str) -> Result<BehavesLike, &'static str> {
    serde_json::from_value(name.into())
        .map_err(|_| "it is one of terraform, terraform-0.12, opentofu and hcp")
}
