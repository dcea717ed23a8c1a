//! A run's options, checked against its configuration.

use std::rc::Rc;

use petgraph::Direction::Incoming;
use planwalk_lang::{Diagnostic, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_targeted_block;
use crate::address::{InstanceAddr, Mode, Pattern};
use crate::config::{ItemId, ItemKind, ModuleId};
use crate::eval::{Blocks, Setting, collect_inputs};
use crate::provider::Evidence;
use crate::traversal::{Reached, keep_for_targets};
use crate::{Config, GivenChange, Options, PlanMode, Providers, State};

pub(super) struct Request<'a> {
    pub setting: Rc<Setting>,
    pub options: &'a Options,
    pub providers: &'a Providers,
    pub targets: Vec<Pattern>,
    pub replace: FxHashSet<InstanceAddr>,
    pub given: FxHashMap<&'a str, &'a GivenChange>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Request<'a> {
    pub fn new(
        config: &Rc<Config>,
        state: &State,
        options: &'a Options,
        providers: &'a Providers,
        evidence: &Evidence,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut diagnostics = super::release::objections(config, options);
        let invalid = |flag: &str, why: String| Diagnostic::error(format!("Invalid {flag}"), why);
        let targets = (options.targets.iter())
            .filter_map(|text| text.parse().map_err(|why| diagnostics.push(invalid("target", why))).ok())
            .collect();
        let replace = (options.replace.iter())
            .filter_map(|text| {
                replaceable(text, options.mode)
                    .map_err(|why| diagnostics.push(invalid("replacement", why)))
                    .ok()
            })
            .collect();
        let inputs = collect_inputs(config, &options.inputs, &mut diagnostics);
        if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(diagnostics);
        }
        let blocks = Blocks::prepare(config, state, providers, evidence)?;
        if options.given.is_empty() {
            diagnostics.extend(blocks.warnings());
        }
        let workspace = options.workspace.as_deref().unwrap_or("default").into();
        let setting = Rc::new(Setting { config: config.clone(), blocks, inputs, workspace });
        let given = options.given.iter().map(|change| (&*change.address, change)).collect();
        Ok(Self { setting, options, providers, targets, replace, given, warnings: diagnostics })
    }

    /// By item, whether this run evaluates it.
    pub fn selection(&self, state: &State) -> Vec<bool> {
        let config = &*self.setting.config;
        let in_root = |item: ItemId| {
            Some(config.item(item)).filter(|it| it.module == ModuleId::ROOT).map(|it| &it.kind)
        };
        if self.options.mode == PlanMode::Destroy && state.resources.is_empty() {
            return config
                .item_ids()
                .map(|item| matches!(in_root(item), Some(ItemKind::Variable(_))))
                .collect();
        }
        if self.targets.is_empty() {
            return vec![true; config.items.len()];
        }
        let kept = keep_for_targets(
            &config.links.graph,
            |item| is_targeted_block(&self.targets, config, item),
            |item| config.resource(item).is_some(),
            |item| matches!(in_root(item), Some(ItemKind::Output(_))),
        );
        config.item_ids().map(|item| kept.contains(item)).collect()
    }

    /// `create_before_destroy` spreads from a block to everything that it uses.
    pub fn spread_cbd(&self, selection: &[bool]) -> Reached {
        let config = &*self.setting.config;
        let asking = config
            .resources()
            .filter(|(item, it)| selection[item.index()] && it.asks_for_cbd())
            .map(|(item, _)| item);
        match self.options.rules.cbd_spreads {
            true => Reached::search(&config.links.graph, asking, Incoming),
            false => Reached::only(&config.links.graph, asking),
        }
    }
}

fn replaceable(text: &str, mode: PlanMode) -> Result<InstanceAddr, String> {
    let address: InstanceAddr = text.parse()?;
    match (address.mode(), mode) {
        (Mode::Managed, PlanMode::Normal) => Ok(address),
        (Mode::Managed, _) => Err("A destroy or refresh-only plan replaces nothing.".to_owned()),
        _ => Err(format!("Only managed resources can be replaced, and {text} is not one.")),
    }
}
