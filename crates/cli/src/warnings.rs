//! What the command line adds to the engine's diagnostics: flags that miss, and flags that would help.

use std::path::Path;

use planwalk_core::address::{InstanceAddr, Key, Mode, ResourceAddr};
use planwalk_core::provider::Schema;
use planwalk_core::{Config, Plan};
use planwalk_explain::{Planned, Run, Unknown};
use planwalk_lang::{Diagnostic, nearest};
use planwalk_view::Answer;

use crate::project::Project;

impl Project {
    /// The plan's own warnings, and what planwalk could not know, with the flags that tell it.
    pub fn warnings(&self, planned: &Planned) -> Vec<Diagnostic> {
        let plan = &planned.plan;
        let mut all: Vec<_> =
            self.empty_state.clone().or_else(|| self.unread_backend(plan)).into_iter().collect();
        all.extend(plan.warnings.iter().cloned());
        all.extend(self.settings.answers.iter().filter_map(|answer| unmatched_answer(plan, answer)));
        all.extend(self.supplied.iter().filter_map(|text| unmatched_data(&plan.config, Some(plan), text)));
        all.extend(planned.unknowns().into_iter().filter_map(question));
        all.iter_mut().for_each(name_data_flag);
        all
    }

    /// A mistyped `--data` may be the very reason that there is no plan.
    pub fn add_to_failure(&self, run: &mut Run) {
        let Err(failure) = &mut run.outcome else { return };
        failure.diagnostics.iter_mut().for_each(name_data_flag);
        failure.diagnostics.extend(self.empty_state.clone());
        if let Some(config) = &run.config {
            failure
                .diagnostics
                .extend(self.supplied.iter().filter_map(|text| unmatched_data(config, None, text)));
        }
    }

    fn unread_backend(&self, plan: &Plan) -> Option<Diagnostic> {
        let backend = plan.config.root().declarations.settings.backend.as_ref();
        let (kind, span) = backend.filter(|_| self.state.bytes().is_empty())?;
        let detail =
            format!("The state is kept by `{kind}`, which planwalk does not read, so everything looks new.");
        let hint = "Run `terraform state pull | planwalk plan --state -`.";
        Some(Diagnostic::warning("There is no prior state here", detail).at(*span).hint(hint))
    }
}

pub fn empty_state(path: &Path) -> Diagnostic {
    let name = if path == "-" { "Standard input".into() } else { path.to_string_lossy() };
    Diagnostic::warning("The prior state is empty", format!("{name} held nothing, so everything looks new."))
        .hint("If it comes from `terraform state pull`, check that this succeeded.")
}

fn question(unknown: Unknown) -> Option<Diagnostic> {
    // The plan itself warns of data sources.
    let Unknown::UpdateOrReplace { resource_type, attribute, span } = unknown else { return None };
    let name = format!("{resource_type}.{attribute}");
    let detail = "planwalk does not know what the provider does when this changes. The plan shows an update.";
    let hint =
        format!("Pass --answer {name}=update or --answer {name}=replace, or a saved plan with --plan.");
    Some(Diagnostic { span, ..Diagnostic::warning(format!("Update or replace? {name}"), detail).hint(hint) })
}

/// The engine's own hint also shows in the page, so it names no flag.
fn name_data_flag(diagnostic: &mut Diagnostic) {
    let address = diagnostic.summary.strip_suffix(" cannot be read here");
    if let Some(address) = address.filter(|text| text.parse::<InstanceAddr>().is_ok()) {
        diagnostic.hint =
            Some(format!("Pass --data '{address}={{\"name\": \"value\"}}', or a saved plan with --plan."));
    }
}

fn unmatched_answer(plan: &Plan, Answer { resource_type, attribute, .. }: &Answer) -> Option<Diagnostic> {
    let config = &plan.config;
    let managed = || config.resources().filter(|(_, it)| it.name.mode == Mode::Managed);
    let unused =
        |detail| Diagnostic::warning(format!("--answer {resource_type}.{attribute} matches nothing"), detail);
    let Some((item, resource)) = managed().find(|(_, it)| *it.name.kind == **resource_type) else {
        let warning = unused(format!("The configuration has no resource of the type {resource_type}."));
        return Some(suggest(warning, resource_type, managed().map(|(_, it)| &*it.name.kind)));
    };
    let module = config.module(config.item(item).module).path.clone();
    let described =
        plan.type_of(&ResourceAddr { module, name: resource.name.clone() }.instance(Key::None))?;
    let (name, schema) = missing_name(&described.schema, attribute)?;
    let names = schema.attributes.keys().chain(schema.blocks.keys()).map(|name| &**name);
    Some(suggest(unused(format!("{resource_type} has no \"{name}\" there.")), name, names))
}

/// The first name of a dotted path that leads nowhere, and where it was sought.
fn missing_name<'a>(schema: &'a Schema, path: &'a str) -> Option<(&'a str, &'a Schema)> {
    let (name, rest) = path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
    if !schema.has(name) {
        return Some((name, schema));
    }
    let rest = rest?;
    schema.blocks.get(name).map_or(Some((path, schema)), |block| missing_name(&block.schema, rest))
}

/// Without a plan, only the block is sought and not the instance.
fn unmatched_data(config: &Config, plan: Option<&Plan>, text: &str) -> Option<Diagnostic> {
    let unused = |detail: &str| Diagnostic::warning(format!("--data {text} matches nothing"), detail);
    let address = text.parse::<InstanceAddr>().ok().filter(|it| it.mode() == Mode::Data);
    let Some(item) = address.and_then(|address| config.find_block(&address.block())) else {
        let data = config.resources().filter(|(_, it)| it.name.mode == Mode::Data);
        let names: Vec<_> = data.map(|(item, _)| config.describe(item)).collect();
        let meant = if text.contains("data.") { text.to_owned() } else { format!("data.{text}") };
        let warning = unused("The configuration has no data source at that address.");
        return Some(suggest(warning, &meant, names.iter().map(String::as_str)));
    };
    let plan = plan?;
    let read = plan.reads.iter().filter(|it| it.item == item).map(|it| &it.address);
    let put_off = plan.changes.iter().filter(|it| it.item == Some(item)).map(|it| &it.address);
    let instances: Vec<_> = read.chain(put_off).map(ToString::to_string).collect();
    let example = instances.first().filter(|_| instances.iter().all(|it| it != text))?;
    Some(
        unused("That data source has no such instance.")
            .hint(format!("Name one as the plan does: {example}.")),
    )
}

fn suggest<'a>(warning: Diagnostic, name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    Diagnostic { hint: nearest(name, known).map(|near| format!("Did you mean {near}?")), ..warning }
}
