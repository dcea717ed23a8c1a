//! Paths to the parts of a value.

use std::collections::BTreeMap;
use std::fmt;

use super::{Kind, Marks, Str, Value};

/// `Attr` enters an object, and `Index` a list, tuple or map.
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Attr(Str),
    Index(Value),
}

impl PathStep {
    /// The name in `.name` or `["name"]`.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attr(name) => Some(name),
            Self::Index(key) => key.as_str(),
        }
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attr(name) => write!(f, ".{name}"),
            Self::Index(key) => write!(f, "[{key}]"),
        }
    }
}

impl Value {
    /// The paths of all parts that are marked sensitive, outer ones first.
    pub fn sensitive_paths(&self) -> Vec<Vec<PathStep>> {
        let mut paths = Vec::new();
        self.collect_sensitive_paths(&mut Vec::new(), &mut paths);
        paths
    }

    /// Marks the parts at `paths`, and rebuilds each collection only once. A path that leads nowhere changes nothing.
    pub fn mark_paths(self, paths: &[impl AsRef<[PathStep]>], marks: Marks) -> Value {
        if paths.is_empty() {
            return self;
        }
        let is_set = matches!(self.kind, Kind::Set(..));
        let mut own = Marks::NONE;
        let mut below: BTreeMap<*const Value, Vec<&[PathStep]>> = BTreeMap::new();
        for path in paths {
            match path.as_ref().split_first().filter(|_| !is_set) {
                None => own = marks,
                Some((step, rest)) => {
                    if let Some(child) = self.step(step) {
                        below.entry(child).or_default().push(rest);
                    }
                }
            }
        }
        let child = |child: &Value| {
            child
                .clone()
                .mark_paths(below.get(&std::ptr::from_ref(child)).map_or(&[][..], Vec::as_slice), marks)
        };
        if below.is_empty() { self.clone() } else { self.map_children(child) }.with_marks(own)
    }

    /// The part that one step leads to, without the marks of the whole.
    pub fn step(&self, step: &PathStep) -> Option<&Value> {
        match (&self.kind, step) {
            (Kind::List(_, items) | Kind::Tuple(items), PathStep::Index(index)) => {
                items.get(usize::try_from(index.as_i64()?).ok()?)
            }
            _ => self.get(step.name()?),
        }
    }

    fn collect_sensitive_paths(&self, path: &mut Vec<PathStep>, paths: &mut Vec<Vec<PathStep>>) {
        if self.marks.sensitive {
            paths.push(path.clone());
        }
        if !self.summary.inner_marks().sensitive {
            return;
        }
        for (index, child) in self.children().enumerate().filter(|(_, child)| child.deep_marks().sensitive) {
            path.push(match &self.kind {
                Kind::Object(fields) => PathStep::Attr(fields.as_slice()[index].0.clone()),
                Kind::Map(_, fields) => PathStep::Index(Value::string(fields.as_slice()[index].0.clone())),
                _ => PathStep::Index(Value::int(index as i64)),
            });
            child.collect_sensitive_paths(path, paths);
            path.pop();
        }
    }
}
