//! Lowering strings and templates: escapes, `~` and the indentation of `<<-`.

use std::ops::Range;

use hcl::edit::expr::Expression;
use hcl::edit::template::{Directive, Element, ForTemplateExpr, StringTemplate, Strip, Template};

use super::lower::{Lowering, range};
use super::{Expr, ExprKind, For, literal};
use crate::{Diagnostic, Value};

/// A template laid flat, since `~` and indentation reach across directives.
enum Piece<'a> {
    /// Outside quotes, no more than a line.
    Text(String, Range<usize>),
    Interpolation(&'a Expression),
    If(&'a Expression, Range<usize>),
    For(&'a ForTemplateExpr, Range<usize>),
    /// `else`, `endif` or `endfor`.
    End {
        is_else: bool,
    },
}

struct Flattening<'a> {
    source: &'a str,
    /// The part of the source that is the template's own, without quotes or markers.
    inside: Range<usize>,
    is_quoted: bool,
    pieces: Vec<Piece<'a>>,
    strips_next: bool,
}

impl Lowering<'_> {
    /// A quoted string or a heredoc. Without a `template`, it is all text.
    pub fn string(
        &self,
        whole: Range<usize>,
        template: Option<&StringTemplate>,
    ) -> Result<ExprKind, Diagnostic> {
        let heredocs = &self.repaired.heredocs;
        let heredoc = heredocs
            .binary_search_by_key(&whole.start, |heredoc| heredoc.start)
            .map(|index| &heredocs[index])
            .ok();
        let inside = heredoc.map_or(whole.start + 1..whole.end - 1, |heredoc| heredoc.lines.clone());
        if heredoc.is_none() && template.is_none() {
            return Ok(ExprKind::Literal(Value::string(literal::decode(&self.source.text[inside], true))));
        }
        let mut flat = Flattening::new(self.source.text, inside, heredoc.is_none());
        match template {
            Some(template) => flat.elements(template.iter()),
            None => flat.text(whole),
        }
        if heredoc.is_some_and(|heredoc| heredoc.is_indented) {
            dedent(&mut flat.pieces);
        }
        self.whole_template(flat.pieces)
    }

    pub fn bare_template(&self, template: &Template) -> Result<Expr, Diagnostic> {
        let whole = 0..self.source.text.len();
        let mut flat = Flattening::new(self.source.text, whole.clone(), false);
        flat.elements(template.iter());
        Ok(Expr::new(self.whole_template(flat.pieces)?, self.source.span(whole)))
    }

    fn whole_template(&self, pieces: Vec<Piece>) -> Result<ExprKind, Diagnostic> {
        if let [Piece::Interpolation(only)] = pieces[..] {
            return Ok(ExprKind::Wrapped(self.expr(only)?));
        }
        Ok(self.parts(&mut pieces.into_iter().peekable())?.0)
    }

    /// Builds the template up to the next `End`, and tells whether that was an `else`.
    fn parts(
        &self,
        pieces: &mut std::iter::Peekable<std::vec::IntoIter<Piece>>,
    ) -> Result<(ExprKind, bool), Diagnostic> {
        let mut parts = Vec::new();
        let mut is_all_text = true;
        let ends_in_else = loop {
            is_all_text &= matches!(pieces.peek(), None | Some(Piece::Text(..) | Piece::End { .. }));
            parts.push(match pieces.next() {
                None => break false,
                Some(Piece::End { is_else }) => break is_else,
                Some(Piece::Text(mut text, mut place)) => {
                    while let Some(Piece::Text(more, next)) =
                        pieces.next_if(|next| matches!(next, Piece::Text(..)))
                    {
                        text.push_str(&more);
                        place.end = next.end;
                    }
                    Expr::literal(Value::string(text), self.source.span(place))
                }
                Some(Piece::Interpolation(expr)) => self.expr(expr)?,
                Some(Piece::If(condition, place)) => {
                    let span = self.source.span(place);
                    let (if_true, has_else) = self.parts(pieces)?;
                    let if_false =
                        if has_else { self.parts(pieces)?.0 } else { ExprKind::Literal(Value::string("")) };
                    let [if_true, if_false] = [if_true, if_false].map(|kind| Expr::new(kind, span));
                    Expr::new(
                        ExprKind::Conditional { condition: self.expr(condition)?, if_true, if_false },
                        span,
                    )
                }
                Some(Piece::For(header, place)) => {
                    let span = self.source.span(place);
                    let each = For {
                        key_name: header.key_var.as_ref().map(|name| name.as_str().into()),
                        value_name: header.value_var.as_str().into(),
                        collection: self.after_keyword(&header.collection_expr)?,
                        key: None,
                        value: Expr::new(self.parts(pieces)?.0, span),
                        groups: false,
                        condition: None,
                    };
                    Expr::new(ExprKind::Join(Expr::new(ExprKind::For(each), span)), span)
                }
            });
        };
        let text = || Value::string(parts.first().and_then(Expr::as_quoted).unwrap_or_default());
        Ok((if is_all_text { ExprKind::Literal(text()) } else { ExprKind::Template(parts) }, ends_in_else))
    }
}

impl<'a> Flattening<'a> {
    fn new(source: &'a str, inside: Range<usize>, is_quoted: bool) -> Self {
        Self { source, inside, is_quoted, pieces: Vec::new(), strips_next: false }
    }

    fn elements(&mut self, elements: impl Iterator<Item = &'a Element>) {
        for element in elements {
            match element {
                Element::Literal(_) => self.text(range(element)),
                Element::Interpolation(inner) => {
                    self.sequence(Piece::Interpolation(&inner.expr), inner.strip)
                }
                Element::Directive(directive) => self.directive(directive, range(element)),
            }
        }
    }

    fn directive(&mut self, directive: &'a Directive, place: Range<usize>) {
        match directive {
            Directive::If(choice) => {
                self.sequence(Piece::If(&choice.if_expr.cond_expr, place), choice.if_expr.strip);
                self.elements(choice.if_expr.template.iter());
                if let Some(otherwise) = &choice.else_expr {
                    self.sequence(Piece::End { is_else: true }, otherwise.strip);
                    self.elements(otherwise.template.iter());
                }
                self.sequence(Piece::End { is_else: false }, choice.endif_expr.strip);
            }
            Directive::For(each) => {
                self.sequence(Piece::For(&each.for_expr, place), each.for_expr.strip);
                self.elements(each.for_expr.template.iter());
                self.sequence(Piece::End { is_else: false }, each.endfor_expr.strip);
            }
        }
    }

    /// A `~` strips the space of the neighbouring piece only, so it reaches no further than one line.
    fn sequence(&mut self, piece: Piece<'a>, strip: Strip) {
        if let (true, Some(Piece::Text(text, _))) = (strip.strip_start(), self.pieces.last_mut()) {
            text.truncate(text.trim_end().len());
        }
        self.pieces.push(piece);
        self.strips_next = strip.strip_end();
    }

    fn text(&mut self, place: Range<usize>) {
        let mut start = place.start.max(self.inside.start);
        for line in
            self.source.get(start..place.end.min(self.inside.end)).unwrap_or_default().split_inclusive('\n')
        {
            let text = literal::decode(line, self.is_quoted);
            let text = if std::mem::take(&mut self.strips_next) { text.trim_start().into() } else { text };
            self.pieces.push(Piece::Text(text, start..start + line.len()));
            start += line.len();
        }
    }
}

/// Takes the least indentation off every line. Blank lines neither count nor change.
fn dedent(pieces: &mut [Piece]) {
    let mut lines: Vec<&mut String> = Vec::new();
    let mut starts_line = true;
    for piece in pieces {
        match piece {
            Piece::Text(text, _) => {
                let ends_line = text.ends_with('\n');
                if starts_line && !(ends_line && text.trim().is_empty()) {
                    lines.push(text);
                }
                starts_line = ends_line;
            }
            _ if starts_line => return,
            _ => {}
        }
    }
    let indent = lines.iter().map(|line| line.chars().take_while(|c| c.is_whitespace()).count()).min();
    for line in lines {
        line.drain(..line.chars().take(indent.unwrap_or(0)).map(char::len_utf8).sum::<usize>());
    }
}
