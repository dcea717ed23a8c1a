//! Puts the stand-ins into the files and the variables. All else in them stays as it was written.

use std::ops::Range;

use planwalk_core::config::layout::MANIFEST;
use planwalk_lang::{Content, Expr, ExprKind, FileId, Sort, Span, Value, json, quoted};
use planwalk_view::Scenario;

use crate::documents::{Document, Documents, Kind, constant_text};
use crate::flow::{Found, Literal, Role};
use crate::leaves;
use crate::stand_ins::{StandIns, replace};

pub fn sources(
    scenario: &mut Scenario,
    documents: &Documents,
    found: &Found,
    stand_ins: &StandIns,
    drops_validations: bool,
) {
    for (name, text) in &mut scenario.files {
        *text = match found.files.contains_key(name.as_str()) {
            true => stand_ins.hide(text),
            false if name == MANIFEST => stand_ins.sweep_name(text),
            false => stand_ins.sweep(text),
        };
    }
    for (name, text) in &mut scenario.variables {
        *text = if found.variables.contains_key(name.as_str()) {
            stand_ins.hide(text)
        } else {
            stand_ins.sweep(text)
        };
    }
    for (index, document) in documents.parsed.iter().enumerate() {
        let file = FileId(index as u32);
        let own = Span { file, start: 0, end: 0 }..=Span { file, start: u32::MAX, end: u32::MAX };
        let validations = found.validations.range(own.clone()).filter(|_| drops_validations);
        let mut edits: Vec<_> = validations.map(|span| (span.range(), String::new())).collect();
        let literals = found.literals.range(own);
        edits.extend(
            literals.filter_map(|(span, literal)| literal_edit(document, span.range(), literal, stand_ins)),
        );
        edits.extend(repeats(document, stand_ins));
        edits.order_by_key(|(range, _)| range.start);
        let texts =
            if document.kind == Kind::Variable { &mut scenario.variables } else { &mut scenario.files };
        texts.insert(document.name.to_owned(), replace(document.text, edits));
    }
}

pub fn addresses(scenario: &mut Scenario, stand_ins: &StandIns) {
    let Scenario { run, schedule, .. } = scenario;
    let lists = [&mut run.targets, &mut run.replace, &mut schedule.failing, &mut schedule.held_back];
    for address in lists.into_iter().flatten() {
        *address = stand_ins.sweep_address(address);
    }
}

/// The strings of the configuration that feed no sensitive place.
pub fn public_text(documents: &Documents, found: &Found) -> String {
    let mut public = String::new();
    for document in &documents.parsed {
        visit(&document.content, &mut |part| match part {
            Part::Expr(expr) if !found.literals.contains_key(&expr.span()) => {
                let text =
                    if let ExprKind::Literal(value) = expr.kind() { leaves::text_of(value) } else { None };
                public.extend(text.map(|text| text + "\n"));
            }
            _ => {}
        });
    }
    public
}

fn literal_edit(
    document: &Document,
    range: Range<usize>,
    Literal { value, role }: &Literal,
    stand_ins: &StandIns,
) -> Option<(Range<usize>, String)> {
    let (raw, text) = (&document.text[range.clone()], leaves::text_of(value)?);
    let hidden = stand_ins.hide(&text);
    let is_json = document.name.ends_with(".json");
    // In a directive, or in a JSON string with escapes, the span is that of more than the literal.
    let is_own_span = match role {
        Role::Piece => !raw.contains("%{") && !raw.contains("${"),
        _ => !is_json || json::from_plain(raw).is_ok_and(|written| written == *value),
    };
    if hidden == text {
        return None;
    }
    if !is_own_span || *role == Role::Piece && leaves::as_document(&text).is_some() {
        let (text, hidden) = (text.trim(), hidden.replace(['"', '\\'], ""));
        return raw.rfind(text).map(|at| (range.start + at..range.start + at + text.len(), hidden));
    }
    let replacement = match role {
        Role::Piece => hidden + &raw[raw.trim_end().len()..],
        _ if value.as_number().is_some() => hidden,
        _ if is_json => json::to_plain(&Value::string(hidden)),
        _ => quoted(&hidden),
    };
    Some((range, replacement))
}

/// Where strings and comments repeat a secret. A name that is spelt like one by chance must stay.
fn repeats(document: &Document, stand_ins: &StandIns) -> Vec<(Range<usize>, String)> {
    let mut is_code = vec![false; document.text.len()];
    let mut keep =
        |range: Range<usize>| is_code.get_mut(range).into_iter().for_each(|bytes| bytes.fill(true));
    visit(&document.content, &mut |part| match part {
        Part::Name(span) => keep(span.range()),
        Part::Expr(expr) => {
            let range = expr.span().range();
            let raw = &document.text[range.clone()];
            match expr.kind() {
                ExprKind::Reference(_) | ExprKind::Key(_) | ExprKind::Call(_) => {
                    keep(range.start..range.start + raw.find(['[', '(', '"']).unwrap_or(raw.len()));
                }
                ExprKind::Literal(value) if value.is_null() || value.as_bool().is_some() => keep(range),
                _ if constant_text(expr)
                    .is_some_and(|text| text.starts_with("./") || text.starts_with("../")) =>
                {
                    keep(range)
                }
                _ => {}
            }
        }
    });
    let matches = stand_ins.matches(document.text).into_iter().filter(|(range, _)| !is_code[range.start]);
    matches.map(|(range, stand_in)| (range, stand_in.to_owned())).collect()
}

enum Part<'a> {
    /// Of a block or an argument.
    Name(Span),
    Expr(&'a Expr),
}

fn visit(content: &Content, seen: &mut dyn FnMut(Part)) {
    fn expression(expr: &Expr, seen: &mut dyn FnMut(Part)) {
        seen(Part::Expr(expr));
        expr.kind().for_each_child(&mut |child| expression(child, seen));
    }
    for attribute in &content.attributes {
        seen(Part::Name(attribute.name_span));
        expression(&attribute.expr, seen);
    }
    for block in &content.blocks {
        seen(Part::Name(if &*block.kind == "required_providers" { block.span } else { block.header }));
        block.labels.iter().for_each(|(_, span)| seen(Part::Name(*span)));
        visit(&block.body.content(|_| None), seen);
    }
}
