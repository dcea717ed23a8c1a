//! Walks the configuration once, for its sensitive places and for what each name stands for.

use std::collections::BTreeMap;

use planwalk_core::config::layout::{MANIFEST, Manifest, folder_of, local_folder};
use planwalk_core::config::resource_mode;
use planwalk_core::provider::Schema;
use planwalk_core::{Providers, normalize_path};
use planwalk_lang::{Block, Content, Expr, ExprKind, Span, Str};

use crate::documents::{Documents, Kind, constant_text, content};
use crate::sensitivity::{is_sensitive, known_type, names_a_credential};

/// An expression, and what is needed to resolve its references.
#[derive(Clone)]
pub struct Source {
    pub expr: Expr,
    /// Of its module.
    pub folder: Str,
    /// `each`, iterators and loop variables, with the collections that they run over.
    pub bound: Vec<(Str, Expr)>,
}

/// Something that a reference can name, in the module of a folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub folder: Str,
    pub space: Space,
    pub label: Str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Variable,
    Local,
    Output,
}

impl Space {
    pub fn name(self, folder: &str, label: &str) -> Name {
        Name { folder: folder.into(), space: self, label: label.into() }
    }
}

#[derive(Default)]
pub struct Survey {
    /// The expressions that stand in a sensitive place.
    pub sinks: Vec<Source>,
    pub sensitive_variables: Vec<Name>,
    /// All that gives a name its value.
    pub definitions: BTreeMap<Name, Vec<Source>>,
    /// By folder and label, the folders that a module call may load.
    pub calls: BTreeMap<(Str, Str), Vec<Str>>,
    pub validations: BTreeMap<Name, Vec<Span>>,
}

impl Survey {
    pub fn new(documents: &Documents, providers: &Providers) -> Self {
        let mut survey = Self::default();
        let manifest =
            documents.files.get(MANIFEST).map(|text| Manifest::parse(text.as_bytes())).unwrap_or_default();
        let mut walker = Walker { survey: &mut survey, providers, manifest, folder: "".into() };
        for document in &documents.parsed {
            if document.kind == Kind::Configuration {
                walker.folder = folder_of(document.name).into();
                document.content.blocks.iter().for_each(|block| walker.declaration(block));
            } else {
                walker.folder = "".into();
                walker.define_all("", Space::Variable, &document.content, &[]);
            }
            walker.arguments(&Content { blocks: Vec::new(), ..document.content.clone() }, None, &[]);
        }
        survey
    }
}

struct Walker<'a> {
    survey: &'a mut Survey,
    providers: &'a Providers,
    manifest: Manifest,
    folder: Str,
}

fn argument<'a>(content: &'a Content, name: &str) -> Option<&'a Expr> {
    content.attributes.iter().find(|attribute| &*attribute.name == name).map(|attribute| &attribute.expr)
}

/// Anything but a plain `false` counts.
fn is_flagged(content: &Content) -> bool {
    let is_set = |flag| argument(content, flag).is_some_and(|it| it.as_keyword().as_deref() != Some("false"));
    is_set("sensitive") || is_set("ephemeral")
}

impl Walker<'_> {
    fn source(&self, expr: &Expr, bound: &[(Str, Expr)]) -> Source {
        Source { expr: expr.clone(), folder: self.folder.clone(), bound: bound.to_vec() }
    }

    fn define(&mut self, name: Name, expr: &Expr, bound: &[(Str, Expr)]) {
        let source = self.source(expr, bound);
        self.survey.definitions.entry(name).or_default().push(source);
    }

    fn define_all(&mut self, folder: &str, space: Space, content: &Content, bound: &[(Str, Expr)]) {
        for attribute in &content.attributes {
            self.define(space.name(folder, &attribute.name), &attribute.expr, bound);
        }
    }

    fn declaration(&mut self, block: &Block) {
        let label = block.labels.first().map(|(label, _)| label.clone()).unwrap_or_default();
        let known = resource_mode(&block.kind).and_then(|mode| known_type(self.providers, mode, &label));
        let schema = known.as_ref().map(|known| &known.schema);
        let labels = |name: &str| if name == "_" { Some(0) } else { schema?.block_labels(name) };
        let mut body = content(&block.body, labels);
        // What a block named `_` holds counts as written here, even where planning refuses it as a repeat.
        for escape in body.blocks.extract_if(.., |block| &*block.kind == "_").collect::<Vec<_>>() {
            let inner = content(&escape.body, labels);
            body.attributes.extend(inner.attributes);
            body.blocks.extend(inner.blocks);
        }
        let bound: Vec<_> =
            argument(&body, "for_each").map(|expr| ("each".into(), expr.clone())).into_iter().collect();
        match &*block.kind {
            "variable" => self.variable(&label, &body),
            "locals" => self.define_all(&self.folder.clone(), Space::Local, &body, &[]),
            "output" => {
                let value = argument(&body, "value");
                value.inspect(|value| self.define(Space::Output.name(&self.folder, &label), value, &[]));
                let sink = value.filter(|_| is_flagged(&body)).map(|value| self.source(value, &[]));
                self.survey.sinks.extend(sink);
            }
            "module" => {
                let folders = self.called_folders(&label, argument(&body, "source").and_then(constant_text));
                folders.iter().for_each(|folder| self.define_all(folder, Space::Variable, &body, &bound));
                self.survey.calls.entry((self.folder.clone(), label)).or_default().extend(folders);
            }
            _ => {}
        }
        self.arguments(&body, schema, &bound);
    }

    fn variable(&mut self, label: &str, body: &Content) {
        let name = Space::Variable.name(&self.folder, label);
        // A type can hold defaults, in `optional()`.
        let in_type = argument(body, "type").filter(|expr| matches!(expr.kind(), ExprKind::Call(_)));
        for expr in argument(body, "default").into_iter().chain(in_type) {
            self.define(name.clone(), expr, &[]);
        }
        self.survey
            .validations
            .entry(name.clone())
            .or_default()
            .extend(body.blocks.iter().map(|block| block.span));
        if is_flagged(body) || names_a_credential(label) {
            self.survey.sensitive_variables.push(name);
        }
    }

    fn called_folders(&self, label: &str, source: Option<&str>) -> Vec<Str> {
        if let Some(folder) = source.and_then(|source| local_folder(&self.folder, source)) {
            return vec![folder.into()];
        }
        let called = self.manifest.modules.iter().filter(|it| it.key.rsplit('.').next() == Some(label));
        called.map(|module| normalize_path(&module.dir).into()).collect()
    }

    fn arguments(&mut self, body: &Content, schema: Option<&Schema>, bound: &[(Str, Expr)]) {
        for attribute in &body.attributes {
            self.expression(&attribute.expr, is_sensitive(schema, &attribute.name), bound);
        }
        for block in &body.blocks {
            let (name, is_dynamic) = match (&*block.kind, block.labels.first()) {
                ("dynamic", Some((label, _))) => (label, true),
                _ => (&block.kind, false),
            };
            let inner = schema.and_then(|schema| schema.block(name)).map(|nested| &*nested.schema);
            let inner = if is_dynamic || &**name != "content" { inner } else { inner.or(schema) };
            let body = content(&block.body, |name| inner?.block_labels(name));
            let iterator = argument(&body, "iterator").and_then(Expr::as_keyword).unwrap_or(name.clone());
            let binding =
                argument(&body, "for_each").filter(|_| is_dynamic).map(|expr| (iterator, expr.clone()));
            self.arguments(&body, inner, &[bound, binding.as_slice()].concat());
        }
    }

    fn expression(&mut self, expr: &Expr, is_sink: bool, bound: &[(Str, Expr)]) {
        if is_sink {
            let sink = self.source(expr, bound);
            self.survey.sinks.push(sink);
        }
        match expr.kind() {
            ExprKind::Call(call) if call.plain_name() == "sensitive" => {
                call.arguments.iter().for_each(|argument| self.expression(argument, true, bound));
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    self.expression(key, false, bound);
                    self.expression(value, constant_text(key).is_some_and(names_a_credential), bound);
                }
            }
            ExprKind::For(each) => {
                self.expression(&each.collection, false, bound);
                let bound = [bound, &[(each.value_name.clone(), each.collection.clone())]].concat();
                each.body().for_each(|part| self.expression(part, false, &bound));
            }
            kind => kind.for_each_child(&mut |child| self.expression(child, false, bound)),
        }
    }
}
