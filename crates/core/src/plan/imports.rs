//! `import` blocks bring objects into the state before their instances are planned.

use planwalk_lang::{Diagnostic, Expr, Marks, Memo, Sort, Span, Str, Type, Value};

use super::walk::{Planner, Subject};
use super::{Importing, SecretIds};
use crate::PlanMode;
use crate::address::{InstanceAddr, Pattern, ResourceAddr};
use crate::config::Import;
use crate::eval::{BlockIterator, Frame, InstanceId, PreparedBlock};
use crate::provider::Origin;

pub(super) struct ImportRequest {
    importing: Importing,
    to: Span,
}

impl Planner<'_> {
    /// Evaluates the import blocks that point at this resource.
    pub fn read_imports(&mut self, block: &PreparedBlock) -> Result<(), Diagnostic> {
        let config = self.world.config;
        let imports = config.links.imports.get(&block.item).into_iter().flatten();
        for import in imports.map(|&at| &config.root().declarations.imports[at]) {
            let outcome = self.read_import(import);
            // Other modes import nothing, and read the block only for the ids to hide.
            if self.request.options.mode == PlanMode::Normal {
                self.imports.extend(outcome?);
            }
        }
        Ok(())
    }

    fn read_import(&mut self, import: &Import) -> Result<Vec<(InstanceAddr, ImportRequest)>, Diagnostic> {
        let mut requests = Vec::new();
        let memo = Memo::default();
        for each in self.import_instances(import)? {
            let iterator = BlockIterator { name: &"each".into(), value: each, outer: None };
            let frame =
                Frame { iterator: Some(&iterator), memo: Some(&memo), ..self.world.frame(InstanceId::ROOT) };
            let Pattern { module, resource: Some((name, key)) } =
                Pattern::from_traversal(&import.to.resolve(|key| frame.evaluate(key))?)?
            else {
                continue;
            };
            let request = ImportRequest {
                importing: identify(import, &frame, &mut self.secret_ids)?,
                to: import.to.span,
            };
            requests.push((ResourceAddr { module, name }.instance(key), request));
        }
        Ok(requests)
    }

    /// The values of `each`. Unlike a resource, an import can repeat over a list, any set, or null.
    fn import_instances(&self, import: &Import) -> Result<Vec<Value>, Diagnostic> {
        let Some(expr) = &import.for_each else { return Ok(vec![Value::null(Type::Any)]) };
        let value = self.world.frame(InstanceId::ROOT).evaluate(expr)?;
        let invalid = |detail: &str| Diagnostic::error("Invalid for_each", detail).at(expr.span());
        if !value.is_wholly_known() {
            return Err(invalid("An import needs it while planning, and it is not known until apply."));
        }
        if value.marks.ephemeral {
            return Err(invalid("It cannot be ephemeral."));
        }
        if !value.is_null() && value.items().is_none() && value.fields().is_none() {
            return Err(invalid("An import repeats over a map, a set or a list."));
        }
        let each = |(position, child): (usize, &Value)| {
            let child = child.clone().with_marks(value.marks);
            BlockIterator::element(value.key_of(position, &child), child)
        };
        Ok(value.children().enumerate().map(each).collect())
    }

    /// An instance that is in the state already is not imported again.
    pub fn import(&mut self, subject: &Subject) -> Result<Option<Importing>, Diagnostic> {
        let Subject { block, address, .. } = subject;
        let Some(ImportRequest { importing, .. }) = self.imports.remove(address) else { return Ok(None) };
        if self.state.object(address, None).is_some() {
            // The state in a saved plan already holds what that plan imports.
            let given = self.request.given.get(&*address.to_string());
            return Ok(given.is_some_and(|given| given.importing).then_some(importing));
        }
        let from_identity = || importing.identity.as_ref()?.get("id")?.as_str();
        let id = importing.id.as_deref().or_else(from_identity).unwrap_or_default();
        let config = block.evaluate(&subject.frame(&self.world))?;
        let resource_type = &block.resource_type;
        let is_possible = |_: &Value| importing.id.is_some() || resource_type.origin != Origin::BuiltIn;
        let value = resource_type.import(id, &config).filter(is_possible).ok_or_else(|| {
            Diagnostic::error(
                "The type cannot be imported",
                format!("{} cannot be imported in this way.", resource_type.name),
            )
            .at(importing.span)
        })?;
        if resource_type.origin != Origin::BuiltIn {
            let detail =
                format!("Only the remote API knows {address}. It is taken to be as the configuration says.");
            self.world
                .diagnostics
                .push(Diagnostic::warning("An import cannot be read here", detail).at(importing.span));
        }
        let object = resource_type.encode(&super::outputs::unknown_as_null(&value));
        self.state.set_current(address, &block.provider, object);
        Ok(Some(importing))
    }

    pub fn unused_imports(&self) -> Vec<Diagnostic> {
        let mut unused: Vec<_> = self
            .imports
            .iter()
            .filter(|(address, _)| super::is_targeted(&self.request.targets, address))
            .collect();
        unused.order_by_key(|(address, _)| *address);
        let error = |(address, request): (_, &ImportRequest)| {
            Diagnostic::error(
                "Nothing to import into",
                format!("The configuration has no instance {address}."),
            )
            .at(request.to)
        };
        unused.into_iter().map(error).collect()
    }
}

fn identify(import: &Import, frame: &Frame, secrets: &mut SecretIds) -> Result<Importing, Diagnostic> {
    let known = |expr: &Expr, ty: &Type| {
        let invalid = |detail: &str| Diagnostic::error("Invalid import id", detail).at(expr.span());
        let value =
            frame.evaluate(expr)?.convert(ty).map_err(|why| invalid(&format!("It does not fit: {why}.")))?;
        match value {
            _ if !value.is_wholly_known() => {
                Err(invalid("An import needs it while planning, and it is not known until apply."))
            }
            _ if value.is_null() || value.as_str() == Some("") => Err(invalid("It cannot be null or empty.")),
            _ => Ok(value),
        }
    };
    let id = import.id.as_ref().map(|expr| known(expr, &Type::String)).transpose()?;
    let identity = import.identity.as_ref().map(|expr| known(expr, &Type::Any)).transpose()?;
    id.iter().chain(&identity).for_each(|it| secrets.add(it, Marks::NONE));
    let (id, identity) =
        (id.and_then(|id| id.as_str().map(Str::from)), identity.as_ref().map(Value::unmarked_deep));
    Ok(Importing { id, identity, span: import.header })
}
