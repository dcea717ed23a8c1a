//! What only some releases refuse in a configuration.

use planwalk_lang::Diagnostic;

use crate::{Config, OPENTOFU_VERSION, Options, Rules, TERRAFORM_VERSION};

/// A saved plan comes from a release that passed these tests, and of 0.12 only one rule is followed.
pub(super) fn objections(config: &Config, options: &Options) -> Vec<Diagnostic> {
    let Rules { opentofu, cbd_in_state, .. } = options.rules;
    if !cbd_in_state || !options.given.is_empty() {
        return Vec::new();
    }
    let mut found = unmet_versions(config, opentofu);
    for module in &config.modules {
        let declarations = &module.declarations;
        if module.caller.is_some() {
            let passed_over = if opentofu { Diagnostic::error } else { Diagnostic::warning };
            found.extend(declarations.imports.iter().map(|import| {
                passed_over("Import inside a module", "Only the root module's imports are carried out.")
                    .at(import.header)
            }));
        }
        if !opentofu {
            let hint = "OpenTofu takes it. To plan as that does, choose it, or pass --behaves-like opentofu.";
            found.extend(declarations.opentofu_only().map(|error| error.hint(hint)));
        }
    }
    found
}

fn unmet_versions(config: &Config, opentofu: bool) -> Vec<Diagnostic> {
    let (tool, release) =
        if opentofu { ("OpenTofu", OPENTOFU_VERSION) } else { ("Terraform", TERRAFORM_VERSION) };
    let unmet = config.modules.iter().flat_map(|module| module.declarations.settings.unmet_versions(release));
    let error = |(wanted, span): &(_, _)| {
        let detail = format!("This asks for \"{wanted}\", and planwalk answers as {tool} {release}.");
        Diagnostic::error("Another version is required", detail)
            .at(*span)
            .hint("Widen the constraint to plan it here.")
    };
    unmet.map(error).collect()
}
