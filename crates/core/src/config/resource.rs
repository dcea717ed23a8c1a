//! `resource`, `data` and `ephemeral` blocks: the parts that do not depend on their type.

use planwalk_lang::{Block, Body, Content, Diagnostic, Expr, PathStep, Span, Str, Traversal};

use super::action::ActionTrigger;
use super::definition::Definition;
use super::provisioners::Provisioners;
use super::reader::{BlockTypes, Reader, labels_of};
use super::{Condition, ProviderName};
use crate::address::{Mode, ResourceName};

const META_ARGUMENTS: [&str; 4] = ["count", "for_each", "provider", "depends_on"];
pub(super) const META_BLOCKS: BlockTypes = &[("lifecycle", 0), ("connection", 0), ("provisioner", 1)];
const LIFECYCLE_BLOCKS: BlockTypes = &[("precondition", 0), ("postcondition", 0), ("action_trigger", 0)];

#[derive(Debug)]
pub struct Resource {
    pub name: ResourceName,
    pub definition: Definition,
    pub repetition: Repetition,
    pub provider: ProviderName,
    /// Where `provider` is set, or else the header.
    pub(crate) provider_span: Span,
    pub depends_on: Vec<Traversal>,
    pub lifecycle: Lifecycle,
    pub(crate) provisioners: Provisioners,
    /// The `check` block that it stands in.
    pub check: Option<Str>,
}

#[derive(Clone, Debug)]
pub enum Repetition {
    Single,
    Count(Expr),
    ForEach(Expr),
}

#[derive(Debug, Default)]
pub struct Lifecycle {
    pub block: Option<Block>,
    pub create_before_destroy: Option<Flag>,
    pub prevent_destroy: Option<Flag>,
    pub ignore_changes: IgnoreChanges,
    pub replace_triggered_by: Vec<Expr>,
    pub(crate) action_triggers: Vec<ActionTrigger>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub value: bool,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct IgnoreChanges {
    pub all: bool,
    pub paths: Vec<(Vec<PathStep>, Span)>,
}

impl Resource {
    pub(super) fn read(
        definition: Definition,
        mode: Mode,
        check: Option<Str>,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let name = ResourceName { mode, kind: definition.label(0), label: definition.label(1) };
        let mut reader = Reader::new(&definition, META_BLOCKS, errors);
        let repetition = Repetition::read(&mut reader);
        if let (Some(_), Some(expr)) = (&check, repetition.expr()) {
            reader.error(expr.span(), "Repeated data source in a check", "It cannot have count or for_each.");
        }
        let chosen = reader.expr("provider");
        let provider = chosen.as_ref().and_then(|expr| ProviderName::read(expr, &mut reader));
        let depends_on = reader.depends_on();
        let lifecycle = Lifecycle::read(&definition, mode, &mut reader);
        if let (Some(_), Some(block)) = (&check, &lifecycle.block) {
            reader.error(block.header, "Lifecycle in a check", "Write its conditions as assert blocks.");
        }
        let provisioners =
            if mode == Mode::Managed { Provisioners::read(&mut reader) } else { Provisioners::default() };
        Self {
            provider: provider.unwrap_or_else(|| ProviderName::implied_by(&name.kind)),
            provider_span: chosen.map_or(definition.block.header, |expr| expr.span()),
            name,
            definition,
            repetition,
            depends_on,
            lifecycle,
            provisioners,
            check,
        }
    }

    pub fn header(&self) -> Span {
        self.definition.block.header
    }

    /// What the block says to its provider: its body without Terraform's own arguments and blocks.
    pub fn arguments(&self, block_labels: &dyn Fn(&str) -> Option<usize>) -> Content {
        let own = if self.name.mode == Mode::Managed { META_BLOCKS } else { &[("lifecycle", 0)] };
        self.definition.arguments(&META_ARGUMENTS, own, block_labels)
    }

    /// Whether the block itself says `create_before_destroy = true`.
    pub fn asks_for_cbd(&self) -> bool {
        self.lifecycle.create_before_destroy.is_some_and(|flag| flag.value)
    }

    /// Whether it has expressions that a plan does not evaluate, and only validation does.
    pub(crate) fn has_hooks(&self) -> bool {
        !self.provisioners.all.is_empty() || !self.lifecycle.action_triggers.is_empty()
    }
}

impl Repetition {
    pub(super) fn read(reader: &mut Reader) -> Self {
        match (reader.expr("count"), reader.take("for_each")) {
            (None, None) => Self::Single,
            (Some(count), None) => Self::Count(count),
            (None, Some(for_each)) => Self::ForEach(for_each.expr),
            (Some(count), Some(for_each)) => {
                // Where an override file brings the second one, Terraform lets count win.
                if count.span().file == for_each.span.file {
                    reader.error(
                        for_each.name_span,
                        "Both count and for_each",
                        "A block can have only one of them.",
                    );
                }
                Self::Count(count)
            }
        }
    }

    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Single => None,
            Self::Count(expr) | Self::ForEach(expr) => Some(expr),
        }
    }
}

impl Lifecycle {
    fn read(owner: &Definition, mode: Mode, outer: &mut Reader) -> Self {
        let mut blocks = outer.blocks("lifecycle").into_iter();
        let Some(block) = blocks.next() else { return Self::default() };
        let definition = Definition { block, overrides: blocks.map(amendment).collect() };
        if !definition.overrides.is_empty() {
            for layer in [&owner.block].into_iter().chain(&owner.overrides) {
                Reader::of_block(layer, META_BLOCKS, outer.errors).only_block("lifecycle");
            }
        }
        let mut reader = Reader::new(&definition, LIFECYCLE_BLOCKS, outer.errors);
        let mut lifecycle = Self {
            block: Some(definition.block.clone()),
            preconditions: Condition::read_all(&mut reader, "precondition"),
            postconditions: Condition::read_all(&mut reader, "postcondition"),
            ..Self::default()
        };
        if mode == Mode::Managed {
            lifecycle.create_before_destroy = reader.flag("create_before_destroy");
            lifecycle.prevent_destroy = reader.flag("prevent_destroy");
            lifecycle.ignore_changes = IgnoreChanges::read(&mut reader);
            lifecycle.replace_triggered_by = reader
                .list("replace_triggered_by")
                .iter()
                .filter_map(|it| reader.keep(it.as_native()))
                .collect();
            let triggers = reader.blocks("action_trigger");
            lifecycle.action_triggers =
                triggers.iter().map(|it| ActionTrigger::read(it, reader.errors)).collect();
        }
        reader.finish();
        lifecycle
    }
}

/// An override's `lifecycle` cannot clear `ignore_changes`, and its `replace_triggered_by` has no effect.
fn amendment(block: Block) -> Block {
    let mut content = block.body.content(|name| labels_of(LIFECYCLE_BLOCKS, name));
    content.attributes.retain(|it| &*it.name != "replace_triggered_by" && !it.expr.is_empty_list());
    Block { body: Body::new(content.attributes, content.blocks), ..block }
}

impl IgnoreChanges {
    fn read(reader: &mut Reader) -> Self {
        let Some(expr) = reader.expr("ignore_changes") else { return Self::default() };
        if expr.as_keyword().is_some_and(|word| &*word == "all") {
            return Self { all: true, paths: Vec::new() };
        }
        let path = |traversal: Traversal| {
            let steps = traversal.steps.into_iter().map(|(step, _)| step);
            ([PathStep::Attr(traversal.root)].into_iter().chain(steps).collect(), traversal.span)
        };
        let items = reader.list_of("ignore_changes", &expr);
        Self { all: false, paths: items.iter().filter_map(|item| reader.reference(item)).map(path).collect() }
    }
}
