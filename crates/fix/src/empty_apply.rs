//! Ways to make HCP Terraform write a state when a plan has no actions.

use planwalk_core::address::Mode;
use planwalk_view::{FixKind, RunMode, RunOptions};

use crate::baseline::Baseline;
use crate::candidate::{Candidate, Goal, Run};
use crate::text;

const DUMMY_FILE: &str = "dummy.tf";
const DUMMY: &str = "resource \"terraform_data\" \"planwalk_dummy\" {}\n";

pub fn propose(baseline: &Baseline) -> Vec<Candidate> {
    let plan = baseline.plan;
    if !baseline.trial.is_apply_skipped() || plan.dropped.is_empty() {
        return Vec::new();
    }
    let offer = |kind, title: &str, explanation: &str, runs| Candidate {
        kind,
        title: title.to_owned(),
        explanation: explanation.to_owned(),
        goal: Goal::CleanState,
        runs,
    };
    let mut with_dummy = baseline.with_options(RunOptions::default());
    text::append(&mut with_dummy.files, DUMMY_FILE, DUMMY);
    let mut found = vec![
        offer(
            FixKind::AllowEmptyApply,
            "Allow an empty apply",
            "Start the run through HCP Terraform's API with `allow-empty-apply`. It then applies a plan that has no actions.",
            vec![Run::new(
                "Apply anyway",
                baseline.with_options(RunOptions { allow_empty_apply: true, ..RunOptions::default() }),
            )],
        ),
        offer(
            FixKind::DummyResource,
            "Add a dummy resource, then remove it",
            "This takes two runs. Each has an action, so each is applied and writes the state.",
            vec![
                Run::new("1. Add the dummy", with_dummy),
                Run::new("2. Remove it", baseline.with_options(RunOptions::default())),
            ],
        ),
    ];
    // A destroy is harmless only where there is nothing to destroy.
    if plan.prior.objects().all(|(address, ..)| address.mode() == Mode::Data) {
        found.push(offer(
            FixKind::DestroyRun,
            "Queue a destroy run",
            "The state holds no managed object, so a destroy run only empties it.",
            vec![Run::new(
                "Destroy",
                baseline.with_options(RunOptions { mode: RunMode::Destroy, ..RunOptions::default() }),
            )],
        ));
    }
    found
}
