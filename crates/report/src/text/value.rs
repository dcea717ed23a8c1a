//! The difference between two values, laid out as in Terraform's plan.

use std::fmt::Write;

use planwalk_core::provider::Schema;
use planwalk_lang::json::from_plain;
use planwalk_lang::{Kind, PathStep, Value, is_identifier, quoted};
use planwalk_view::Tone;

use super::pairing::{Pair, by_key, by_position, text_lines, without_order};
use crate::MASK;

/// Attributes that are shown even when they do not change, since they say which object this is.
const IDENTIFYING: [&str; 3] = ["id", "name", "tags"];

/// A remark for the end of the line of each of these paths.
pub type Remark<'a> = (&'static str, &'a [Vec<PathStep>]);

pub struct Printer<'a> {
    emit: &'a mut dyn FnMut(Tone, &str),
    remarks: Vec<Remark<'a>>,
    path: Vec<PathStep>,
    /// Shows what does not change, too.
    pub verbose: bool,
    line: String,
}

/// Where a value stands: how deep, after what, and before what.
#[derive(Clone, Copy)]
struct Place<'a> {
    depth: usize,
    label: &'a str,
    tail: &'a str,
}

impl<'a> Printer<'a> {
    pub fn new(emit: &'a mut dyn FnMut(Tone, &str), remarks: Vec<Remark<'a>>) -> Self {
        Self { emit, remarks, path: Vec::new(), verbose: false, line: String::new() }
    }

    /// The attributes and then the nested blocks of a resource or block. Null counts as absent here.
    pub fn body(&mut self, depth: usize, pair: Pair, schema: Option<&Schema>) {
        let entries = by_key(pair).into_iter().map(|(name, pair)| (name, pair.without_nulls()));
        let (blocks, attributes): (Vec<_>, Vec<_>) = entries
            .filter(|(_, pair)| !pair.is_absent())
            .partition(|(name, _)| schema.is_some_and(|schema| schema.blocks.contains_key(*name)));
        self.attributes(depth, &attributes, Style::Body);

        let mut hidden = 0;
        for (name, pair) in blocks {
            self.path.push(PathStep::Attr(name.into()));
            hidden += self.blocks(depth, name, pair, schema.map(|schema| &*schema.blocks[name].schema));
            self.path.pop();
        }
        if hidden > 0 {
            (self.emit)(Tone::Plain, "");
            self.hidden(depth, hidden, "block");
        }
    }

    /// Root outputs, which are laid out like attributes.
    pub fn outputs(&mut self, outputs: &[(&str, Pair)]) {
        self.attributes(0, outputs, Style::Body);
    }

    /// The blocks of one type. Returns how many are unchanged and left out.
    fn blocks(&mut self, depth: usize, name: &str, pair: Pair, schema: Option<&Schema>) -> usize {
        let is_set = pair.any(|side| matches!(side.kind, Kind::Set(..)));
        let members: Vec<(Option<PathStep>, Pair)> = match &pair.newest().kind {
            _ if pair.is_opaque() => vec![(None, pair)],
            Kind::Map(..) => {
                by_key(pair).into_iter().map(|(key, it)| (Some(PathStep::Attr(key.into())), it)).collect()
            }
            Kind::Object(_) => vec![(None, pair)],
            _ if is_set => without_order(pair).into_iter().map(|member| (None, member)).collect(),
            _ => (0..).map(|at| Some(PathStep::Index(Value::int(at)))).zip(pair.zip()).collect(),
        };
        let inherited = self.remark(is_set || pair.is_opaque());
        let mut hidden = 0;
        for (step, member) in members {
            if member.symbol() == ' ' && !self.verbose {
                hidden += 1;
                continue;
            }
            let head = match &step {
                Some(PathStep::Attr(key)) => format!("{name} {}", quoted(key)),
                _ => name.to_owned(),
            };
            let outer = self.path.len();
            self.path.extend(step);
            let remark = inherited.or(self.remark(member.symbol() != '~'));
            (self.emit)(Tone::Plain, "");
            if member.is_opaque() {
                let text = if member.newest().is_known() { MASK } else { "(known after apply)" };
                self.start(depth, member.symbol(), &format!("{head} {text}"));
                self.finish(member.symbol(), remark);
            } else {
                self.start(depth, member.symbol(), &format!("{head} {{"));
                self.finish(member.symbol(), remark);
                self.inside(remark, |printer| printer.body(depth + 1, member, schema));
                self.close(depth, "}");
            }
            self.path.truncate(outer);
        }
        hidden
    }

    fn attributes(&mut self, depth: usize, entries: &[(&str, Pair)], style: Style) {
        let key =
            |name: &str| if style == Style::Map || !is_identifier(name) { quoted(name) } else { name.into() };
        let keys: Vec<String> = entries.iter().map(|(name, _)| key(name)).collect();
        let width = keys.iter().map(|key| key.chars().count()).max().unwrap_or(0).min(MAX_KEY_WIDTH);
        let mut hidden = 0;
        for (&(name, pair), key) in entries.iter().zip(keys) {
            let identifying = style != Style::Map && IDENTIFYING.contains(&name);
            if pair.symbol() == ' ' && !self.verbose && !identifying {
                hidden += 1;
                continue;
            }
            let tail = if pair.after.is_none() && style != Style::Object { " -> null" } else { "" };
            let verbose = self.verbose;
            self.verbose |= identifying;
            self.path.push(PathStep::Attr(name.into()));
            self.value(Place { depth, label: &format!("{key:width$} = "), tail }, pair);
            self.path.pop();
            self.verbose = verbose;
        }
        self.hidden(depth, hidden, if style == Style::Map { "element" } else { "attribute" });
    }

    fn value(&mut self, place: Place, pair: Pair) {
        let symbol = pair.symbol();
        self.start(place.depth, symbol, place.label);
        let by_key = symbol == '~' && !pair.is_opaque() && pair.all(|side| side.fields().is_some());
        let remark = self.remark(!by_key);
        let verbose = self.verbose;
        self.verbose |= symbol == ' ';
        self.inside(remark, |printer| {
            let pending = printer.rest_of_value(place.depth, pair, Ending { symbol, remark });
            printer.line += place.tail;
            printer.finish(pending.symbol, pending.remark);
        });
        self.verbose = verbose;
    }

    /// Continues the open line with the value, and leaves its last line open. Returns how that line is to end.
    fn rest_of_value(&mut self, depth: usize, pair: Pair, ending: Ending) -> Ending {
        if pair.any(|side| side.marks.sensitive) {
            self.line += MASK;
            return ending;
        }
        let newest = pair.newest();
        if pair.all(|side| side.fields().is_some()) {
            let style =
                if pair.any(|side| matches!(side.kind, Kind::Map(..))) { Style::Map } else { Style::Object };
            let entries = by_key(pair);
            return self.bracketed(depth, ["{", "}"], entries.is_empty(), ending, |printer| {
                printer.attributes(depth + 1, &entries, style);
            });
        }
        if pair.all(|side| side.items().is_some()) {
            let is_set = matches!(newest.kind, Kind::Set(..));
            let items = if is_set { without_order(pair) } else { by_position(pair) };
            return self.bracketed(depth, ["[", "]"], items.is_empty(), ending, |printer| {
                printer.elements(depth + 1, &items, !is_set);
            });
        }
        if pair.all(|side| side.as_str().is_some())
            && let Some(ending) = self.long_string(depth, pair, ending)
        {
            return ending;
        }
        if let (Some(before), Some(after), '~') = (pair.before, pair.after, pair.symbol()) {
            let ending = self.rest_of_value(depth, Pair { before: Some(before), after: None }, ending);
            self.line += " -> ";
            return self.rest_of_value(depth, Pair { before: None, after: Some(after) }, ending);
        }
        _ = write!(self.line, "{newest}");
        ending
    }

    /// A string that holds JSON or several lines is compared part by part.
    fn long_string(&mut self, depth: usize, pair: Pair, ending: Ending) -> Option<Ending> {
        let json = |side: &Value| from_plain(side.as_str().filter(|text| text.starts_with(['{', '[']))?).ok();
        let (before, after) = (pair.before.map(json), pair.after.map(json));
        if !matches!(before, Some(None)) && !matches!(after, Some(None)) {
            let (before, after) = (before.flatten(), after.flatten());
            let decoded = Pair { before: before.as_ref(), after: after.as_ref() };
            let only_spacing = pair.symbol() == '~' && decoded.symbol() == ' ';
            let open = if only_spacing { "jsonencode( # whitespace changes" } else { "jsonencode(" };
            return Some(self.bracketed(depth, [open, ")"], false, ending, |printer| {
                printer.start(depth + 1, if decoded.symbol() == '~' { '~' } else { ' ' }, "");
                let last = printer.rest_of_value(depth + 1, decoded, Ending::PLAIN);
                printer.finish(last.symbol, None);
            }));
        }
        let [before, after] = [pair.before, pair.after].map(|side| side.and_then(Value::as_str));
        [before, after].iter().flatten().any(|text| text.contains('\n')).then(|| {
            self.bracketed(depth, ["<<-EOT", "EOT"], false, ending, |printer| {
                for (symbol, text) in text_lines(before, after) {
                    printer.start(depth + 1, symbol, &super::printable(text));
                    printer.finish(symbol, None);
                }
            })
        })
    }

    /// With `context`, an unchanged element next to a changed one is shown.
    fn elements(&mut self, depth: usize, items: &[Pair], context: bool) {
        let changed: Vec<bool> = items.iter().map(|item| item.symbol() != ' ').collect();
        let mut hidden = 0;
        for (at, &item) in items.iter().enumerate() {
            let near = changed[at.saturating_sub(1)..items.len().min(at + 2)].contains(&true);
            if !(changed[at] || self.verbose || (context && near)) {
                hidden += 1;
                continue;
            }
            if context {
                self.hidden(depth, std::mem::take(&mut hidden), "element");
            }
            self.value(Place { depth, label: "", tail: "," }, item);
        }
        self.hidden(depth, hidden, "element");
    }

    fn bracketed(
        &mut self,
        depth: usize,
        [open, close]: [&str; 2],
        is_empty: bool,
        ending: Ending,
        inside: impl FnOnce(&mut Self),
    ) -> Ending {
        self.line += open;
        if is_empty {
            self.line += close;
            return ending;
        }
        self.finish(ending.symbol, ending.remark);
        inside(self);
        self.start(depth, ' ', close);
        Ending::PLAIN
    }

    /// The remark for the current path, or with `below` for anything under it.
    fn remark(&self, below: bool) -> Option<&'static str> {
        let same = |(a, b): (&PathStep, &PathStep)| a == b || (a.name().is_some() && a.name() == b.name());
        let applies = |path: &Vec<PathStep>| {
            (path.len() == self.path.len() || (below && path.len() > self.path.len()))
                && path.iter().zip(&self.path).all(same)
        };
        self.remarks.iter().find(|(_, paths)| paths.iter().any(applies)).map(|(text, _)| *text)
    }

    /// What stands under a remark gets none of its own.
    fn inside(&mut self, remark: Option<&str>, print: impl FnOnce(&mut Self)) {
        let outer = remark.map(|_| std::mem::take(&mut self.remarks));
        print(self);
        if let Some(outer) = outer {
            self.remarks = outer;
        }
    }

    fn hidden(&mut self, depth: usize, count: usize, noun: &str) {
        if count > 0 {
            self.start(
                depth,
                ' ',
                &format!("# ({count} unchanged {noun}{} hidden)", if count == 1 { "" } else { "s" }),
            );
            (self.emit)(Tone::Comment, &self.line);
        }
    }

    pub fn close(&mut self, depth: usize, bracket: &str) {
        self.start(depth, ' ', bracket);
        self.finish(' ', None);
    }

    fn start(&mut self, depth: usize, symbol: char, text: &str) {
        self.line.clear();
        self.line.extend(std::iter::repeat_n(' ', 4 * depth + 2).chain([symbol, ' ']));
        self.line += text;
    }

    fn finish(&mut self, symbol: char, remark: Option<&str>) {
        self.line.extend(remark.into_iter().flat_map(|remark| [" # ", remark]));
        let tone = match symbol {
            _ if remark.is_some() => Tone::ForcesReplacement,
            '+' => Tone::Create,
            '-' => Tone::Delete,
            '~' => Tone::Update,
            _ => Tone::Plain,
        };
        (self.emit)(tone, &self.line);
    }
}

/// One very long key must not pad all the others.
const MAX_KEY_WIDTH: usize = 120;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Body,
    Object,
    Map,
}

/// What gives a line its tone and its remark.
#[derive(Clone, Copy)]
struct Ending {
    symbol: char,
    remark: Option<&'static str>,
}

impl Ending {
    const PLAIN: Self = Self { symbol: ' ', remark: None };
}
