//! `module` blocks.

use std::collections::BTreeMap;

use planwalk_lang::{Attribute, Diagnostic, Expr, Gather, Span, Str, Traversal};

use super::definition::Definition;
use super::reader::Reader;
use super::{ProviderName, Repetition};

const META_ARGUMENTS: [&str; 7] =
    ["source", "version", "count", "for_each", "depends_on", "providers", "ignore_nested_deprecations"];

#[derive(Debug)]
pub struct Call {
    pub name: Str,
    pub header: Span,
    pub definition: Definition,
    pub source: Expr,
    /// Where `version` is set.
    pub version: Option<Span>,
    pub repetition: Repetition,
    pub depends_on: Vec<Traversal>,
    /// By its name in the called module, each provider's name in the caller.
    pub providers: BTreeMap<ProviderName, (ProviderName, Span)>,
    pub arguments: BTreeMap<Str, Attribute>,
}

impl Call {
    pub(super) fn read(definition: Definition, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_own(&definition, errors);
        let source = reader.required("source");
        let version = reader.expr("version").map(|expr| expr.span());
        let repetition = Repetition::read(&mut reader);
        let depends_on = reader.depends_on();
        let providers =
            reader.expr("providers").map(|expr| read_providers(&expr, &mut reader)).unwrap_or_default();
        reader.flag("ignore_nested_deprecations");
        let mut reader = Reader::of_arguments(&definition, &META_ARGUMENTS, errors);
        let arguments = reader.attributes.drain(..).map(|it| (it.name.clone(), it)).gather();
        reader.finish();
        let (name, header) = (definition.label(0), definition.block.header);
        Some(Self {
            name,
            header,
            definition,
            source: source?,
            version,
            repetition,
            depends_on,
            providers,
            arguments,
        })
    }
}

fn read_providers(expr: &Expr, reader: &mut Reader) -> BTreeMap<ProviderName, (ProviderName, Span)> {
    let Some(pairs) = expr.as_map() else {
        reader.error(expr.span(), "A map is needed", "Write providers = { aws = aws.west }.");
        return BTreeMap::new();
    };
    let mut passed = BTreeMap::new();
    for (inner, outer) in pairs.iter() {
        if let (Some(name), Some(given)) =
            (ProviderName::read(inner, reader), ProviderName::read(outer, reader))
            && passed.insert(name.clone(), (given, outer.span())).is_some()
        {
            reader.error(inner.span(), "Provider passed twice", format!("{name} already has a value."));
        }
    }
    passed
}
