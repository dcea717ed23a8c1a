//! Follows each sensitive place back, through locals, variables and modules, to the literals that feed it.

use std::collections::{BTreeMap, BTreeSet};

use planwalk_core::Providers;
use planwalk_core::config::layout::MANIFEST;
use planwalk_lang::{Call, Expr, ExprKind, Gather, PathStep, Span, Step, Str, Traversal, Value};

use crate::documents::{Documents, Kind, constant_text};
use crate::secrets::Secrets;
use crate::sensitivity::names_a_credential;
use crate::stand_ins::SHORTEST_SWEPT;
use crate::survey::{Name, Source, Space, Survey};

#[derive(Default)]
pub struct Found<'a> {
    pub literals: BTreeMap<Span, Literal>,
    /// Files and `-var` values that are one secret each, by name.
    pub files: BTreeMap<&'a str, &'a str>,
    pub variables: BTreeMap<&'a str, &'a str>,
    /// Secrets that stand somewhere in a file of another format.
    pub entries: Vec<&'a str>,
    /// The `validation` blocks of the variables on the way.
    pub validations: BTreeSet<Span>,
}

pub struct Literal {
    pub value: Value,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The sensitive value itself.
    Whole,
    /// An element of it, or an argument on the way to it.
    Member,
    /// Text in a template, which has no quotes of its own.
    Piece,
}

impl Found<'_> {
    pub fn add_to(&self, secrets: &mut Secrets) {
        for Literal { value, role } in self.literals.values() {
            secrets.add_value(value, *role == Role::Whole);
        }
        for text in self.files.values().chain(self.variables.values()).chain(&self.entries) {
            secrets.add(text, true);
        }
    }
}

/// A value that reaches a sensitive place.
#[derive(Clone)]
struct Trail {
    source: Source,
    /// In `local.db.password`, only the part of `local.db` with this name is sensitive.
    part: Option<Str>,
    role: Role,
}

impl Trail {
    fn to(&self, expr: &Expr) -> Self {
        Self { source: Source { expr: expr.clone(), ..self.source.clone() }, ..self.clone() }
    }

    fn to_member(&self, expr: &Expr) -> Self {
        Self { role: Role::Member, ..self.to(expr) }
    }

    fn narrowed(self, part: Option<&str>) -> Self {
        Self { part: part.map(Str::from).or(self.part), ..self }
    }
}

pub fn follow<'a>(documents: &'a Documents<'a>, providers: &Providers) -> Found<'a> {
    let survey = Survey::new(documents, providers);
    let names = |is_variable: bool| {
        let parsed = documents.parsed.iter().filter(|it| (it.kind == Kind::Variable) == is_variable);
        parsed.map(|document| document.name).gather()
    };
    let mut flow = Flow {
        documents,
        parsed_files: names(false),
        parsed_variables: names(true),
        survey: &survey,
        pending: Vec::new(),
        found: Found::default(),
    };
    flow.pending.extend(survey.sinks.iter().map(|source| Trail {
        source: source.clone(),
        part: None,
        role: Role::Whole,
    }));
    let given = documents.variables.keys().filter(|name| names_a_credential(name));
    let given: Vec<Name> = given.map(|name| Space::Variable.name("", name)).collect();
    for name in survey.sensitive_variables.iter().chain(&given) {
        flow.name(name, None, Role::Whole);
    }
    let mut seen = BTreeSet::new();
    while let Some(trail) = flow.pending.pop() {
        // Parts of one JSON string can share a span.
        let node = std::ptr::from_ref(trail.source.expr.kind());
        if seen.insert((node, trail.part.clone(), trail.role == Role::Whole)) {
            flow.step(&trail);
        }
    }
    flow.found
}

struct Flow<'a, 's> {
    documents: &'a Documents<'a>,
    parsed_files: BTreeSet<&'a str>,
    parsed_variables: BTreeSet<&'a str>,
    survey: &'s Survey,
    pending: Vec<Trail>,
    found: Found<'a>,
}

impl<'a> Flow<'a, '_> {
    fn step(&mut self, trail: &Trail) {
        match trail.source.expr.kind() {
            ExprKind::Literal(value) => self.literal(trail, value),
            ExprKind::Reference(reference) => self.reference(trail, reference),
            ExprKind::Call(call) => self.call(trail, call),
            ExprKind::Access(source, steps) => {
                let part = steps.iter().rev().find_map(|step| match step {
                    Step::Constant(step, _) => step.name(),
                    _ => None,
                });
                self.pending.push(trail.to(source).narrowed(part));
            }
            ExprKind::Object(entries) => {
                let is_part = |key| trail.part.is_some() && constant_text(key) == trail.part.as_deref();
                self.pending.extend(entries.iter().map(|(key, value)| match is_part(key) {
                    true => Trail { part: None, ..trail.to(value) },
                    false => trail.to_member(value),
                }));
            }
            ExprKind::Tuple(items) => self.pending.extend(items.iter().map(|item| trail.to_member(item))),
            ExprKind::Template(parts) => {
                self.pending.extend(parts.iter().map(|part| piece(trail, part, self.documents)))
            }
            ExprKind::Conditional { if_true, if_false, .. } => {
                let is_directive = if_true.span() == if_false.span();
                let role = if is_directive { Role::Piece } else { trail.role };
                self.pending.extend([if_true, if_false].map(|branch| Trail { role, ..trail.to(branch) }));
            }
            ExprKind::For(each) => {
                let mut inner = trail.to_member(&each.value);
                if each.value.span() == trail.source.expr.span() {
                    inner.role = Role::Piece;
                }
                inner.source.bound.push((each.value_name.clone(), each.collection.clone()));
                self.pending.push(inner);
            }
            ExprKind::JsonString { text, template: Err(_) } => {
                self.literal(trail, &Value::string(text.clone()))
            }
            // Variable files take a string as it is, whatever it looks like.
            ExprKind::JsonString { text, .. } if self.is_in_variable_file(trail) => {
                self.literal(trail, &Value::string(text.clone()));
            }
            kind => kind.for_each_child(&mut |child| self.pending.push(trail.to(child))),
        }
    }

    fn is_in_variable_file(&self, trail: &Trail) -> bool {
        self.documents.parsed[trail.source.expr.span().file.0 as usize].kind == Kind::VariableFile
    }

    fn literal(&mut self, trail: &Trail, value: &Value) {
        let can_have_parts = value.as_str().is_some_and(|text| text.contains([':', '=']));
        let is_punctuation = value.as_str().is_some_and(|text| !text.contains(char::is_alphanumeric));
        if trail.part.is_some() && !can_have_parts || trail.role != Role::Whole && is_punctuation {
            return;
        }
        let literal = Literal { value: value.clone(), role: trail.role };
        let known = self.found.literals.entry(trail.source.expr.span()).or_insert(literal);
        if trail.role == Role::Whole && known.role == Role::Member {
            known.role = Role::Whole;
        }
        // Both branches of a directive have its span.
        if known.value != *value {
            self.found.entries.extend(value.as_str().and_then(|text| {
                let raw = self.documents.text(trail.source.expr.span());
                raw.find(text.trim()).map(|at| &raw[at..at + text.trim().len()])
            }));
        }
    }

    fn reference(&mut self, trail: &Trail, reference: &Traversal) {
        let names: Vec<&str> = reference.steps.iter().filter_map(|(step, _)| PathStep::name(step)).collect();
        let Source { folder, bound, .. } = &trail.source;
        let part = |skipped: usize| {
            names.iter().skip(skipped).next_back().map(|&it| Str::from(it)).or(trail.part.clone())
        };
        let role = if trail.role == Role::Whole { Role::Whole } else { Role::Member };
        if let Some(binding) = bound.iter().rposition(|(name, _)| *name == reference.root) {
            if names != ["key"] {
                let part = part(usize::from(names.first() == Some(&"value")));
                let mut collection = Trail { part, role, ..trail.to(&bound[binding].1) };
                // The collection stands outside its loop, where the same name can mean an outer element.
                collection.source.bound.truncate(binding);
                self.pending.push(collection);
            }
            return;
        }
        let Some(&first) = names.first() else { return };
        match &*reference.root {
            "var" => self.name(&Space::Variable.name(folder, first), part(1), role),
            "local" => self.name(&Space::Local.name(folder, first), part(1), role),
            "module" => {
                // The output's name follows the call's, or an instance's key, or else is the part that is sought.
                let outputs =
                    names[1..].iter().enumerate().map(|(at, &name)| (Str::from(name), part(at + 2)));
                let outputs: Vec<_> = outputs.chain(trail.part.clone().map(|name| (name, None))).collect();
                for called in self.survey.calls.get(&(folder.clone(), first.into())).into_iter().flatten() {
                    for (name, part) in &outputs {
                        self.name(&Space::Output.name(called, name), part.clone(), role);
                    }
                }
            }
            _ => {}
        }
    }

    fn name(&mut self, name: &Name, part: Option<Str>, role: Role) {
        let sources = self.survey.definitions.get(name).into_iter().flatten();
        self.pending.extend(sources.map(|source| Trail { source: source.clone(), part: part.clone(), role }));
        self.found.validations.extend(self.survey.validations.get(name).into_iter().flatten());

        let is_root_variable = name.folder.is_empty() && name.space == Space::Variable;
        if let Some((name, text)) = self.documents.variables.get_key_value(&*name.label)
            && is_root_variable
            && !self.parsed_variables.contains(name.as_str())
        {
            self.found.variables.insert(name, text);
        }
    }

    /// Separators, keys, positions and paths shape a result, and are no part of it.
    fn call(&mut self, trail: &Trail, call: &Call) {
        let arguments = &call.arguments[..];
        let feeding = match (call.plain_name(), arguments) {
            ("file" | "filebase64" | "templatefile", [path, rest @ ..]) => {
                self.file(path, trail.part.as_deref());
                rest
            }
            ("lookup", [map, key, rest @ ..]) => {
                self.pending.push(trail.to(map).narrowed(constant_text(key)));
                rest
            }
            ("element" | "substr" | "slice" | "trim" | "trimprefix" | "trimsuffix", [first, ..]) => {
                std::slice::from_ref(first)
            }
            ("join" | "split" | "regex" | "regexall" | "indent", [_, rest @ ..]) => rest,
            ("format" | "formatlist", [specification, rest @ ..]) => {
                self.words_of_format(specification);
                rest
            }
            _ => arguments,
        };
        self.pending.extend(feeding.iter().map(|argument| trail.to(argument)));
    }

    /// The text between the verbs, which must stay.
    fn words_of_format(&mut self, specification: &Expr) {
        let raw = if constant_text(specification).is_some() {
            self.documents.text(specification.span())
        } else {
            ""
        };
        let after_verb = |rest: &'a str| rest.split_once(char::is_alphabetic).map_or("", |(_, words)| words);
        let pieces =
            raw.split('%').enumerate().map(|(at, piece)| if at == 0 { piece } else { after_verb(piece) });
        let words = pieces.map(|piece| piece.trim_matches(|it: char| !it.is_alphanumeric()));
        self.found.entries.extend(words.filter(|words| !words.is_empty() && !words.contains('\\')));
    }

    /// A path is often computed, so each file counts whose name ends as the path's last literal does.
    fn file(&mut self, path: &Expr, part: Option<&str>) {
        let mut endings = Vec::new();
        last_literals(path, &mut endings);
        let is_named = |name: &str| endings.is_empty() || endings.iter().any(|ending| name.ends_with(ending));
        for (name, text) in
            self.documents.files.iter().filter(|(name, _)| is_named(name) && *name != MANIFEST)
        {
            let entries: Vec<_> = text.lines().filter_map(|line| entry(line, part?)).collect();
            if entries.is_empty() && !self.parsed_files.contains(name.as_str()) {
                self.found.files.insert(name, text);
            }
            self.found.entries.extend(entries);
        }
    }
}

/// A literal in a template is text, unless it was interpolated.
fn piece(trail: &Trail, part: &Expr, documents: &Documents) -> Trail {
    let before =
        documents.text(Span { start: trail.source.expr.span().start, end: part.span().start, ..part.span() });
    let is_interpolated = before.trim_end_matches([' ', '~']).ends_with("${");
    let is_text = matches!(part.kind(), ExprKind::Literal(_)) && !is_interpolated;
    Trail { role: if is_text { Role::Piece } else { Role::Member }, ..trail.to(part) }
}

fn last_literals(path: &Expr, endings: &mut Vec<String>) {
    match path.kind() {
        ExprKind::Literal(text) => {
            endings.extend(text.as_str().and_then(|it| it.rsplit('/').next()).map(str::to_owned))
        }
        ExprKind::Template(parts) => parts.last().into_iter().for_each(|last| last_literals(last, endings)),
        ExprKind::JsonString { template: Ok(inner), .. } | ExprKind::Wrapped(inner) => {
            last_literals(inner, endings)
        }
        _ => {}
    }
}

/// The value in a line of YAML, JSON or settings that has this key.
fn entry<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (name, value) = line.split_once([':', '='])?;
    let value = value.trim().trim_end_matches(',').trim_matches(['"', '\'']);
    let is_scalar = value.len() >= SHORTEST_SWEPT && !value.starts_with(['{', '[']);
    (name.trim_matches([' ', '\t', '-', '"', '\'']) == key && is_scalar).then_some(value)
}
