//! Walks the configuration once, for its sensitive places and for what each name stands for.

use std::collections::BTreeMap;
use std::rc::Rc;

use planwalk_core::address::Mode;
use planwalk_core::provider::{ProviderSource, ResourceType, Schema};
use planwalk_core::{Providers, normalize_path};
use planwalk_lang::{Block, Content, Expr, ExprKind, Span, Str};

use crate::documents::{Documents, Kind, content};

const MANIFEST: &str = ".terraform/modules/modules.json";

/// Provider blocks, backends and types outside the catalogue have no schema here, so names must tell.
const CREDENTIALS: [&str; 17] = [
    "password",
    "passwords",
    "passphrase",
    "secret",
    "token",
    "credentials",
    "authorization",
    "access_key",
    "api_key",
    "apikey",
    "app_key",
    "client_key",
    "encryption_key",
    "private_key",
    "secret_key",
    "conn_str",
    "connection_string",
];

pub fn names_a_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace('-', "_");
    let stem = name.trim_end_matches("_wo").trim_end_matches("_pem");
    CREDENTIALS.iter().any(|word| stem.ends_with(word))
}

pub fn known_type(providers: &Providers, mode: Mode, name: &str) -> Option<Rc<ResourceType>> {
    providers.known_type(&ProviderSource::implied(name.split('_').next()?), mode, name)
}

/// An expression, and what is needed to resolve its references.
#[derive(Clone)]
pub struct Source {
    pub expr: Expr,
    /// Of its module.
    pub folder: Str,
    /// `each`, iterators and loop variables, with the collections that they run over.
    pub bound: Vec<(Str, Expr)>,
}

/// A folder, then `var`, `local` or `output`, then a name.
pub type Name = (Str, &'static str, Str);

#[derive(Default)]
pub struct Survey {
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
        let manifest = documents.files.get(MANIFEST).and_then(|text| serde_json::from_str(text).ok());
        let mut walker = Walker {
            survey: &mut survey,
            providers,
            manifest: manifest.unwrap_or_default(),
            folder: "".into(),
        };
        for document in &documents.parsed {
            if document.kind == Kind::Configuration {
                walker.folder = document.folder().into();
                document.content.blocks.iter().for_each(|block| walker.declaration(block));
            } else {
                walker.folder = "".into();
                walker.define_all("".into(), "var", &document.content, &[]);
            }
            walker.arguments(&Content { blocks: Vec::new(), ..document.content.clone() }, None, &[]);
        }
        survey
    }
}

struct Walker<'a> {
    survey: &'a mut Survey,
    providers: &'a Providers,
    manifest: serde_json::Value,
    folder: Str,
}

fn argument<'a>(content: &'a Content, name: &str) -> Option<&'a Expr> {
    content.attributes.iter().find(|attribute| &*attribute.name == name).map(|attribute| &attribute.expr)
}

/// The text of a bare word, or of a string with no template in it.
pub fn constant_text(expr: &Expr) -> Option<&str> {
    match expr.kind() {
        ExprKind::Key(text) | ExprKind::JsonString { text, .. } => Some(text),
        _ => expr.as_quoted(),
    }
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

    fn define_all(&mut self, folder: Str, kind: &'static str, content: &Content, bound: &[(Str, Expr)]) {
        for attribute in &content.attributes {
            self.define((folder.clone(), kind, attribute.name.clone()), &attribute.expr, bound);
        }
    }

    fn declaration(&mut self, block: &Block) {
        let label = block.labels.first().map(|(label, _)| label.clone()).unwrap_or_default();
        let known = match &*block.kind {
            "resource" => known_type(self.providers, Mode::Managed, &label),
            "data" => known_type(self.providers, Mode::Data, &label),
            _ => None,
        };
        let schema = known.as_ref().map(|known| &known.schema);
        let body = content(&block.body, |name| schema?.block_labels(name));
        let bound: Vec<_> =
            argument(&body, "for_each").map(|expr| ("each".into(), expr.clone())).into_iter().collect();
        match &*block.kind {
            "variable" => self.variable(label, &body),
            "locals" => self.define_all(self.folder.clone(), "local", &body, &[]),
            "output" => {
                let value = argument(&body, "value");
                value.inspect(|value| self.define((self.folder.clone(), "output", label), value, &[]));
                let sink = value.filter(|_| is_flagged(&body)).map(|value| self.source(value, &[]));
                self.survey.sinks.extend(sink);
            }
            "module" => {
                let folders = self.called_folders(&label, argument(&body, "source").and_then(constant_text));
                folders.iter().for_each(|folder| self.define_all(folder.clone(), "var", &body, &bound));
                self.survey.calls.entry((self.folder.clone(), label)).or_default().extend(folders);
            }
            _ => {}
        }
        self.arguments(&body, schema, &bound);
    }

    fn variable(&mut self, label: Str, body: &Content) {
        let name = (self.folder.clone(), "var", label);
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
        if is_flagged(body) || names_a_credential(&name.2) {
            self.survey.sensitive_variables.push(name);
        }
    }

    fn called_folders(&self, label: &str, source: Option<&str>) -> Vec<Str> {
        if let Some(path) = source.filter(|source| source.starts_with('.')) {
            return vec![normalize_path(&format!("./{}/{path}", self.folder)).into()];
        }
        let installed = self.manifest["Modules"].as_array().into_iter().flatten();
        let called =
            installed.filter(|it| it["Key"].as_str().and_then(|key| key.rsplit('.').next()) == Some(label));
        called.filter_map(|module| Some(normalize_path(module["Dir"].as_str()?).into())).collect()
    }

    fn arguments(&mut self, body: &Content, schema: Option<&Schema>, bound: &[(Str, Expr)]) {
        for attribute in &body.attributes {
            let is_sensitive = match schema.and_then(|schema| schema.attributes.get(&attribute.name)) {
                Some(known) => known.sensitive || known.write_only,
                None => names_a_credential(&attribute.name),
            };
            self.expression(&attribute.expr, is_sensitive, bound);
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

    fn expression(&mut self, expr: &Expr, is_sensitive: bool, bound: &[(Str, Expr)]) {
        if is_sensitive {
            let sink = self.source(expr, bound);
            self.survey.sinks.push(sink);
        }
        match expr.kind() {
            ExprKind::Call(call) if &*call.name == "sensitive" => {
                call.arguments.iter().for_each(|argument| self.expression(argument, true, bound));
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    self.expression(key, false, bound);
                    self.expression(value, constant_text(key).is_some_and(names_a_credential), bound);
                }
            }
            ExprKind::For(each) => {
                let bound = [bound, &[(each.value_name.clone(), each.collection.clone())]].concat();
                expr.kind().for_each_child(&mut |child| self.expression(child, false, &bound));
            }
            kind => kind.for_each_child(&mut |child| self.expression(child, false, bound)),
        }
    }
}
