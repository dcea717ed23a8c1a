//! Takes the sensitive values out of a scenario, and keeps its plan.
//!
//! 1. [`flow`] follows each sensitive place of the configuration back to the literals that feed it, and
//!    [`stored`] and [`plans`] find the values that the state and the plan mark.
//! 2. Each gets a [`stand_ins`] entry, and equal values get the same, so what was unchanged stays unchanged.
//! 3. Stored values that may be [`derived`] from a secret get stand-ins too.
//! 4. The result is planned. A stored value that was computed from a secret takes the one that is now computed
//!    from its stand-in, until the actions are the original's.
//!
//! No secret is kept to save the plan. If the plans still differ, the result says so.

mod derived;
mod documents;
mod flow;
mod leaves;
mod marking;
mod plans;
mod rewrite;
mod secrets;
mod sensitivity;
mod stand_ins;
mod stored;
mod survey;

use std::rc::Rc;

use planwalk_core::provider::Catalog;
use planwalk_core::{Plan, Providers};
use planwalk_explain::Run;
use planwalk_view::{Redacted, Scenario};

use crate::documents::Documents;
use crate::flow::Found;
use crate::secrets::Secrets;
use crate::stand_ins::StandIns;
use crate::stored::Stored;

/// Each round settles one more link of a chain of computed secrets.
const MAX_ROUNDS: usize = 12;

/// What else may give way, where stand-ins alone change the plan. None of it shows a secret string.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Concession {
    None,
    /// A stand-in cannot be expected to pass a variable's `validation`.
    Validations,
    /// Also, numbers below 100 stay, since a `count` shows them anyway.
    SmallNumbers,
}

/// An error is in words for the user.
pub fn redact(scenario: &Scenario, catalog: &Rc<dyn Catalog>) -> Result<Redacted, String> {
    let providers = &Providers { catalog: Some(Rc::clone(catalog)), ..Providers::default() };
    let plan = |scenario: &Scenario| Run::new(scenario, catalog).outcome.ok().map(|planned| planned.plan);
    let documents = Documents::parse(&scenario.files, &scenario.variables)?;
    let found = flow::follow(&documents, providers);
    let stored = Stored::read(scenario, providers)?;
    let original = plan(scenario);

    let mut secrets = Secrets::default();
    found.add_to(&mut secrets);
    stored.add_to(&mut secrets);
    if let Some(original) = &original {
        plans::add_secrets(original, &mut secrets);
    }
    let mut base = scenario.clone();
    if !secrets.is_empty() || earlier_run_has_secrets(scenario, providers) {
        base.applied_files.clear();
        base.applied_variables.clear();
    }
    if secrets.is_empty() && !stored.has_private_data() {
        return Ok(Redacted { scenario: base, hidden: 0, difference: None });
    }

    let public = &rewrite::public_text(&documents, &found);
    let job = Job {
        base: &base,
        documents: &documents,
        found: &found,
        stored: &stored,
        secrets: &secrets,
        public,
        providers,
    };
    let attempt = |concession| job.attempt(concession, original.as_ref(), plan);
    let keeps_plan = |redacted: &Redacted| redacted.difference.is_none();
    let untouched = attempt(Concession::None);
    if keeps_plan(&untouched) {
        return Ok(untouched);
    }
    let unvalidated = attempt(Concession::Validations);
    if keeps_plan(&unvalidated) {
        return Ok(unvalidated);
    }
    // Numbers are given away only if that saves the plan.
    Ok(Some(attempt(Concession::SmallNumbers)).filter(keeps_plan).unwrap_or(unvalidated))
}

/// The earlier run only serves fixes, so it is left out whole if there is any doubt.
fn earlier_run_has_secrets(scenario: &Scenario, providers: &Providers) -> bool {
    let Ok(documents) = Documents::parse(&scenario.applied_files, &scenario.applied_variables) else {
        return true;
    };
    let mut secrets = Secrets::default();
    flow::follow(&documents, providers).add_to(&mut secrets);
    !secrets.is_empty()
}

struct Job<'a> {
    base: &'a Scenario,
    documents: &'a Documents<'a>,
    found: &'a Found<'a>,
    stored: &'a Stored,
    secrets: &'a Secrets,
    public: &'a str,
    providers: &'a Providers,
}

impl Job<'_> {
    fn attempt(
        &self,
        concession: Concession,
        original: Option<&Plan>,
        plan: impl Fn(&Scenario) -> Option<Plan>,
    ) -> Redacted {
        let mut stand_ins = StandIns::new(self.secrets, self.public, concession >= Concession::SmallNumbers);
        let mut scenario = self.base.clone();
        rewrite::sources(
            &mut scenario,
            self.documents,
            self.found,
            &stand_ins,
            concession >= Concession::Validations,
        );
        rewrite::addresses(&mut scenario, &stand_ins);

        if !self.secrets.is_empty() && !self.stored.is_empty() {
            self.write_stored(&mut scenario, &stand_ins);
            let [old, new] = [self.base, &scenario].map(|it| plan(&files_alone(it)));
            let as_given = plan(&scenario);
            let (as_given, from_nothing) = ((original, as_given.as_ref()), (old.as_ref(), new.as_ref()));
            let mut doubts = derived::find(self.stored, &stand_ins, self.providers, as_given, from_nothing);
            doubts.public.extend(self.public.lines().map(str::to_owned));
            stand_ins.add_doubts(&doubts);
        }

        let mut difference = None;
        for _ in 0..MAX_ROUNDS {
            self.write_stored(&mut scenario, &stand_ins);

            let Some(original) = original else { break };
            let redacted = plan(&scenario);
            difference = plans::difference(original, redacted.as_ref(), &stand_ins);
            if !redacted.is_some_and(|redacted| plans::learn(original, &redacted, &mut stand_ins)) {
                break;
            }
        }
        Redacted { scenario, hidden: stand_ins.count(), difference }
    }

    fn write_stored(&self, scenario: &mut Scenario, stand_ins: &StandIns) {
        self.stored.write(scenario, stand_ins);
        // The old fingerprint is a hash of the secrets.
        let is_as_saved = !self.base.saved_changes.is_empty() && !self.base.is_edited_since_saved();
        scenario.saved_for = if is_as_saved { scenario.fingerprint() } else { String::new() };
    }
}

/// An ordinary run with nothing stored.
fn files_alone(scenario: &Scenario) -> Scenario {
    Scenario {
        files: scenario.files.clone(),
        variables: scenario.variables.clone(),
        variable_files: scenario.variable_files.clone(),
        workspace: scenario.workspace.clone(),
        behaviour: scenario.behaviour,
        ..Scenario::default()
    }
}
