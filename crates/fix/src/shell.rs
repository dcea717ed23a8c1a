//! Commands for a POSIX shell.

use planwalk_view::{BehavesLike, RunMode, Scenario};

/// One word, whatever it holds. No argument can hold a NUL, so that is left out.
pub fn word(text: impl ToString) -> String {
    shlex::try_quote(&text.to_string().replace('\0', "")).unwrap_or_default().into_owned()
}

/// The variables are left to the user's usual way of passing them, since they may be secret.
pub fn apply_command(scenario: &Scenario) -> String {
    let mut command =
        if scenario.behaviour.like == BehavesLike::OpenTofu { "tofu apply" } else { "terraform apply" }
            .to_owned();
    command += match scenario.run.mode {
        RunMode::Normal => "",
        RunMode::Destroy => " -destroy",
        RunMode::RefreshOnly => " -refresh-only",
    };
    command.extend(scenario.run.targets.iter().map(|address| format!(" -target={}", word(address))));
    command.extend(scenario.run.replace.iter().map(|address| format!(" -replace={}", word(address))));
    command
}
