//! Where a provider copies a secret to an attribute that Terraform leaves unmarked.

use planwalk_lang::{Marks, Value};

use super::change::map_fields;
use super::{Computed, Schema};

impl Schema {
    /// `settings` are the arguments of the provider blocks that hold something sensitive.
    pub(crate) fn mark_copies(&self, object: &Value, settings: &[Value]) -> Value {
        if settings.is_empty() && !object.deep_marks().sensitive {
            return object.clone();
        }
        let copier = Copier { schema: self, object, settings };
        map_fields(object, |name, value| match self.blocks.get(name) {
            _ if value.is_null() || !value.is_known() => value.clone(),
            Some(block) if block.inferred => value.clone(),
            Some(block) => block.map(value, |inner| block.schema.mark_copies(inner, settings)),
            None => copier.marked(name, value),
        })
    }
}

struct Copier<'a> {
    schema: &'a Schema,
    object: &'a Value,
    settings: &'a [Value],
}

impl Copier<'_> {
    fn marked(&self, name: &str, value: &Value) -> Value {
        let Some(how) = self.schema.attributes.get(name).and_then(|it| it.computed.as_ref()) else {
            return value.clone();
        };
        let originals = match how {
            Computed::Mirror(source) => self.object.get(source).cloned().into_iter().collect(),
            Computed::Merged(merge) => {
                let defaults = merge.defaults.iter().flat_map(|path| self.settings_at(path));
                defaults.chain(self.object.get(&merge.own).cloned()).collect()
            }
            Computed::Setting(path) => self.settings_at(path).collect(),
            Computed::Form(form)
                if form.split(['{', '}']).skip(1).step_by(2).any(|it| self.is_secret(it)) =>
            {
                return value.clone().with_marks(Marks::SENSITIVE);
            }
            _ => Vec::new(),
        };
        let mut paths: Vec<_> = originals.iter().flat_map(Value::sensitive_paths).collect();
        // A made-up name starts with its prefix, and a made-up ARN holds the region.
        if self.is_marked(&format!("{name}_prefix")) || name.contains("arn") && self.is_secret("region") {
            paths.push(Vec::new());
        }
        value.clone().mark_paths(&paths, Marks::SENSITIVE)
    }

    fn is_marked(&self, name: &str) -> bool {
        self.object.get(name).is_some_and(|it| it.deep_marks().sensitive && !it.is_null())
    }

    /// Whether an attribute is sensitive, or a copy of something that is.
    fn is_secret(&self, name: &str) -> bool {
        self.object.get(name).is_some_and(|value| self.marked(name, value).deep_marks().sensitive)
    }

    /// By a dotted path through the first of each nested block, with the marks of all on the way.
    fn settings_at(&self, path: &str) -> impl Iterator<Item = Value> {
        self.settings.iter().filter_map(move |provider| {
            path.split('.').try_fold(provider.clone(), |outer, name| {
                let block = outer.items().map_or(Some(&outer), <[Value]>::first)?;
                Some(block.get(name)?.clone().with_marks(outer.marks | block.marks))
            })
        })
    }
}
