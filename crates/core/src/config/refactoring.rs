//! `moved`, `removed` and `import` blocks.

use planwalk_lang::{Block, Diagnostic, Expr, Span};
use rustc_hash::FxHashSet;

use super::provisioners::Provisioners;
use super::reader::Reader;
use super::resource::META_BLOCKS;
use super::{KeyedAddress, ProviderName};
use crate::address::{Mode, Pattern};

#[derive(Debug)]
pub struct Moved {
    pub header: Span,
    pub from: Pattern,
    pub to: Pattern,
}

#[derive(Debug)]
pub struct Removed {
    pub header: Span,
    pub from: Pattern,
    pub destroy: bool,
}

#[derive(Debug)]
pub struct Import {
    pub header: Span,
    pub(crate) to: KeyedAddress,
    pub id: Option<Expr>,
    pub identity: Option<Expr>,
    pub for_each: Option<Expr>,
    pub(crate) provider: Option<(ProviderName, Span)>,
}

impl Moved {
    pub(super) fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_block(block, &[], errors);
        let (from, to) = (read_pattern(&mut reader, "from"), read_pattern(&mut reader, "to"));
        reader.finish();
        let ((from, _), (to, _)) = (from?, to?);
        let mode = |pattern: &Pattern| pattern.resource.as_ref().map(|(name, _)| name.mode);
        if mode(&from) != mode(&to) {
            let detail = "Both ends must be modules, both resources, or both data sources.";
            errors.push(Diagnostic::error("The move changes what the object is", detail).at(block.header));
            return None;
        }
        Some(Self { header: block.header, from, to })
    }
}

impl Removed {
    pub(super) fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_block(block, META_BLOCKS, errors);
        let from = read_pattern(&mut reader, "from");
        let mut destroy = true;
        for lifecycle in reader.blocks("lifecycle") {
            let mut inner = Reader::of_block(&lifecycle, &[], reader.errors);
            destroy = inner.flag("destroy").map_or(destroy, |flag| flag.value);
            inner.finish();
        }
        let provisioners = Provisioners::read(&mut reader);
        for provisioner in provisioners.all.iter().filter(|it| !it.on_destroy) {
            reader.error(
                provisioner.header,
                "Provisioner that never runs",
                "In a removed block, it needs when = destroy.",
            );
        }
        if let Some((from, span)) = &from {
            let hooks = provisioners.all.iter().map(|it| it.header);
            let hooks = hooks.chain(provisioners.connection.iter().map(|it| it.header));
            for header in hooks.filter(|_| from.resource.is_none()) {
                let detail = "Only the removed block of a resource has provisioners and a connection.";
                reader.error(header, "Provisioner for a module", detail);
            }
            if from.has_keys() {
                let detail = "A removed block names a whole resource or module, without instance keys.";
                let hint =
                    "To forget one instance, move it to an address that is not declared, and remove that.";
                reader
                    .errors
                    .push(Diagnostic::error("Instance key in a removed block", detail).at(*span).hint(hint));
            }
            if from.resource.as_ref().is_some_and(|(name, _)| name.mode != Mode::Managed) {
                reader.error(*span, "Data source in a removed block", "Just delete the data block.");
            }
        }
        reader.finish();
        Some(Self { header: block.header, from: from?.0, destroy })
    }
}

fn read_pattern(reader: &mut Reader, name: &'static str) -> Option<(Pattern, Span)> {
    let expr = reader.required(name)?;
    let traversal = expr.as_traversal().ok_or_else(|| not_an_address(&expr));
    reader
        .keep(traversal.and_then(|traversal| Pattern::from_traversal(&traversal)))
        .map(|it| (it, expr.span()))
}

pub(super) fn not_an_address(expr: &Expr) -> Diagnostic {
    Diagnostic::error("Not an address", "Write the address as it is, without quotes.").at(expr.span())
}

impl Import {
    pub(super) fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_block(block, &[], errors);
        let to = reader.required("to").and_then(|expr| reader.keep(KeyedAddress::read(&expr)));
        let (id, identity, for_each) = (reader.expr("id"), reader.expr("identity"), reader.expr("for_each"));
        if id.is_some() == identity.is_some() {
            reader.error(block.header, "Invalid import block", "It needs either id or identity.");
        }
        let provider = reader
            .expr("provider")
            .and_then(|expr| Some((ProviderName::read(&expr, &mut reader)?, expr.span())));
        reader.finish();
        Some(Self { header: block.header, to: to?, id, identity, for_each, provider })
    }

    /// A key in `to` that needs more than `each` to be worked out.
    pub(super) fn free_key(&self) -> Option<Diagnostic> {
        let is_free = |key: &&Expr| {
            self.for_each.is_none()
                || key.find_call(&|_| true).is_some()
                || key.references().iter().any(|it| &*it.root != "each")
        };
        let detail = "A key in an import's address is a literal or, with for_each, is made from each with no function.";
        Some(Diagnostic::error("Invalid instance key", detail).at(self.to.keys().find(is_free)?.span()))
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.id.iter().chain(&self.identity).chain(&self.for_each).chain(self.to.keys())
    }
}

/// Only addresses that are written out count. Of computed ones that meet, the last wins.
pub(super) fn repeated_imports(imports: &[Import]) -> impl Iterator<Item = Diagnostic> {
    let mut seen = FxHashSet::default();
    imports.iter().filter_map(move |import| {
        let address = import.to.literal()?;
        let detail = format!("Another import already points at {}.", seen.replace(address)?);
        Some(Diagnostic::error("Imported twice", detail).at(import.to.span))
    })
}
