//! What the names in an expression mean at one place of a run.

use std::rc::Rc;

use planwalk_lang::{
    Budget, Diagnostic, Expr, Fields, Impure, Marks, Memo, Scope, Str, Traversal, Type, Value, evaluate,
};

use super::{Each, InstanceId, Phase, World};
use crate::config::{ItemId, ItemKind, Name, Repetition};
use crate::links::{Reference, Subject};

/// The engine has no clock, so every plan and apply happens at this moment: 2025-01-01, in Unix seconds.
const SIMULATED_TIME: i64 = 1_735_689_600;

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub world: &'a World<'a>,
    pub instance: InstanceId,
    pub each: Option<&'a Each>,
    /// `self`
    pub own: Option<&'a Value>,
    /// Shared by the instances of one block in one module instance.
    pub memo: Option<&'a Memo>,
    pub iterator: Option<&'a BlockIterator<'a>>,
}

/// The variable of a `dynamic` block, and those of the blocks around it.
pub(crate) struct BlockIterator<'a> {
    pub name: &'a Str,
    pub value: Value,
    pub outer: Option<&'a BlockIterator<'a>>,
}

impl BlockIterator<'_> {
    pub fn element(key: Value, value: Value) -> Value {
        Value::object(Fields::from_sorted(vec![("key".into(), key), ("value".into(), value)]))
    }
}

impl World<'_> {
    pub fn frame(&self, instance: InstanceId) -> Frame<'_> {
        Frame { world: self, instance, each: None, own: None, memo: None, iterator: None }
    }

    pub fn instance_frame<'a>(&'a self, instance: InstanceId, each: &'a Each, memo: &'a Memo) -> Frame<'a> {
        Frame { each: Some(each), memo: Some(memo), ..self.frame(instance) }
    }
}

impl Frame<'_> {
    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Diagnostic> {
        evaluate(expr, self).map_err(|error| error.or_at(expr.span()))
    }

    fn iterators(&self) -> impl Iterator<Item = &BlockIterator<'_>> {
        std::iter::successors(self.iterator, |iterator| iterator.outer)
    }

    fn declared(&self, item: ItemId) -> Option<Value> {
        let World { config, values, setting, phase, .. } = self.world;
        let validating = *phase == Phase::Validate;
        let repeats = |repetition: &Repetition| repetition.expr().is_some();
        match &config.item(item).kind {
            ItemKind::Resource(resource) if validating && repeats(&resource.repetition) => None,
            ItemKind::ModuleStart(call, module) if validating && repeats(&call.repetition) => {
                let output = |item: &ItemId| match &config.item(*item).kind {
                    ItemKind::Output(output) => Some((output.name.clone(), Type::Any)),
                    _ => None,
                };
                let outputs = Type::object(config.module(*module).outputs.iter().filter_map(output));
                let is_counted = matches!(call.repetition, Repetition::Count(_));
                Some(Value::unknown(if is_counted { Type::list(outputs) } else { Type::map(outputs) }))
            }
            ItemKind::Resource(resource) => {
                let ty = &setting.blocks.get(item).resource_type.schema.ty;
                Some(match validating {
                    true => Value::unknown(ty.clone()),
                    false => values.resource(self.instance, item, &resource.repetition, ty),
                })
            }
            ItemKind::ModuleStart(call, _) => {
                Some(values.call(config, self.instance, item, &call.repetition))
            }
            _ => values.named(self.instance, item).cloned(),
        }
    }

    /// `module.a["key"].name`, without building the value of the whole call.
    fn module_output(
        &self,
        call: ItemId,
        reference: &Reference,
        traversal: &Traversal,
    ) -> Option<(Value, usize)> {
        let World { config, values, .. } = self.world;
        let ItemKind::ModuleStart(declared, module) = &config.item(call).kind else { return None };
        let (key, name) = reference.selection(traversal);
        let repeats = declared.repetition.expr().is_some();
        let child = values
            .child(self.instance, call, &key)
            .filter(|_| !repeats || self.world.phase != Phase::Validate)?;
        let value = values.named(child, config.module(*module).find(&Name::Output(name?.clone()))?)?;
        Some((value.clone(), reference.used + 1 + usize::from(repeats)))
    }
}

impl Scope for Frame<'_> {
    fn missed(&self, object: &Value, attribute: &str) {
        self.world.setting.blocks.note_missed(object, attribute);
    }

    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        if let Some(iterator) = self.iterators().find(|iterator| *iterator.name == traversal.root) {
            return Ok((iterator.value.clone(), 0));
        }
        let World { config, values, setting, phase, .. } = self.world;
        let module = config.module(values.instance(self.instance).module);
        let reference = Reference::parse(traversal)?;
        let value = match &reference.subject {
            Subject::Declared(name) => {
                let item = module.find(name);
                if let Some(found) = item.and_then(|item| self.module_output(item, &reference, traversal)) {
                    return Ok(found);
                }
                item.and_then(|item| self.declared(item))
            }
            Subject::CountIndex | Subject::EachKey => self.each.and_then(|each| each.key.to_value()),
            Subject::EachValue => self.each.and_then(|each| each.value.clone()),
            Subject::Own => self.own.cloned(),
            Subject::ModuleFolder | Subject::RootFolder | Subject::WorkingFolder => {
                reference.subject.folder(module, &config.sources)
            }
            Subject::Workspace => Some(Value::string(setting.workspace.clone())),
            Subject::Applying => {
                Some(Value::bool(matches!(phase, Phase::Apply(_))).with_marks(Marks::EPHEMERAL))
            }
        };
        Ok((value.unwrap_or_else(|| Value::unknown(Type::Any)), reference.used))
    }

    fn read_file(&self, path: &str) -> Option<Rc<[u8]>> {
        self.world.config.sources.read_named(path)
    }

    fn list_files(&self, folder: &str) -> Vec<String> {
        self.world.config.sources.files_below(folder)
    }

    fn working_directory(&self) -> &str {
        self.world.config.sources.file_system().working_folder()
    }

    fn home_directory(&self) -> Option<&str> {
        self.world.config.sources.file_system().home_folder()
    }

    fn requires_provider(&self, name: &str) -> bool {
        let module = self.world.config.module(self.world.values.instance(self.instance).module);
        module.declarations.settings.required_providers.contains_key(name)
    }

    fn plan_time(&self) -> Option<i64> {
        (self.world.phase != Phase::Validate).then_some(SIMULATED_TIME)
    }

    fn impure(&self) -> Option<Impure> {
        let Phase::Apply(seed) = self.world.phase else { return None };
        let (module, key) =
            (&self.world.values.instance(self.instance).path, self.each.map(|each| &each.key));
        Some(Impure { time: SIMULATED_TIME, seed: seed.derive(format_args!("{module} {key:?}")).0 as u64 })
    }

    fn budget(&self) -> &Budget {
        &self.world.budget
    }

    fn memo(&self) -> Option<&Memo> {
        self.memo
    }

    fn varies(&self, root: &str) -> bool {
        matches!(root, "each" | "count" | "self") || self.iterators().any(|iterator| **iterator.name == *root)
    }
}
