//! Gives declarations their values. Validating, planning and applying all evaluate through a [`World`].

mod arguments;
mod blocks;
mod conditions;
mod inputs;
mod named;
mod repetition;
mod scope;
mod table;
mod values;

use std::borrow::Cow;
use std::rc::Rc;

pub(crate) use blocks::{Blocks, PreparedBlock};
pub(crate) use inputs::{RootInputs, collect_inputs};
use planwalk_lang::{Budget, Diagnostic, Severity, Str, Value};
pub(crate) use repetition::{Each, NOT_KNOWN_YET};
pub(crate) use scope::{BlockIterator, Frame};
pub(crate) use table::{InstanceId, Table};
pub(crate) use values::Values;

use crate::config::{Config, ItemId};
use crate::provider::Seed;

/// The evaluation work that each resource or module instance adds to a run's budget.
const WORK_PER_INSTANCE: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Each block is evaluated once, with variables and resources unknown.
    Validate,
    Plan,
    Apply(Seed),
}

/// What stays the same through all phases of a run.
#[derive(Debug)]
pub(crate) struct Setting {
    pub config: Rc<Config>,
    pub blocks: Blocks,
    pub inputs: RootInputs,
    pub workspace: Str,
}

pub(crate) struct World<'a> {
    pub config: &'a Config,
    pub setting: &'a Setting,
    pub phase: Phase,
    /// Borrowed where a finished plan is only asked for values.
    pub values: Cow<'a, Values>,
    /// How much a failed precondition or postcondition counts.
    pub condition_severity: Severity,
    pub diagnostics: Vec<Diagnostic>,
    pub budget: Budget,
    resource_instances: usize,
}

impl<'a> World<'a> {
    pub fn new(setting: &'a Setting, phase: Phase, values: Cow<'a, Values>) -> Self {
        Self {
            config: &setting.config,
            setting,
            phase,
            values,
            condition_severity: Severity::Error,
            diagnostics: Vec::new(),
            budget: Budget::default(),
            resource_instances: 0,
        }
    }

    /// The instances of the module that declares an item.
    pub fn instances_around(&self, item: ItemId) -> Vec<InstanceId> {
        self.values.instances_of(self.config.item(item).module).to_vec()
    }

    /// For a value that a plan and a state must hold.
    fn check_finite(&self, value: &Value) -> Result<(), Diagnostic> {
        if !value.has_infinity() || self.phase == Phase::Validate {
            return Ok(());
        }
        Err(Diagnostic::error("Infinite number", "A state cannot hold it.")
            .hint("Look for a division by zero."))
    }

    /// Keeps a warning and lets the run go on, or passes an error up.
    pub fn report(&mut self, outcome: Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        outcome.or_else(|diagnostic| match diagnostic.severity {
            Severity::Error => Err(diagnostic),
            Severity::Warning => {
                self.diagnostics.push(diagnostic);
                Ok(())
            }
        })
    }
}
