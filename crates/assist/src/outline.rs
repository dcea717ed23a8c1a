//! The blocks and arguments of a file, as far as they can be made out.

use std::ops::Range;

use planwalk_core::config::top_level_labels;
use planwalk_lang::limits::MAX_SYNTAX_DEPTH;

use crate::tokens::{self, Kind, Token};

pub struct Outline<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub items: Vec<Node<'a>>,
}

/// An argument, a block, or a name that is neither yet.
pub struct Node<'a> {
    pub name: Token<'a>,
    pub labels: Vec<Token<'a>>,
    /// The bytes after the `=`.
    pub value: Option<Range<usize>>,
    /// The bytes between the braces.
    pub body: Option<Range<usize>>,
    pub children: Vec<Node<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let tokens = tokens::split(text);
        let items = Reader { text, rest: &tokens }.items(0);
        Self { text, tokens, items }
    }

    /// The blocks around an offset, outermost first, and the item on whose line or in whose value it is.
    pub fn locate(&self, offset: usize) -> (Vec<&Node<'a>>, Option<&Node<'a>>) {
        let covers = |range: &Option<Range<usize>>| {
            range.as_ref().is_some_and(|it| (it.start..=it.end).contains(&offset))
        };
        let (mut blocks, mut items) = (Vec::new(), &self.items);
        while let Some(block) = items.iter().find(|item| covers(&item.body)) {
            blocks.push(block);
            items = &block.children;
        }
        let item = items.iter().rfind(|item| item.name.start <= offset);
        (
            blocks,
            item.filter(|item| covers(&item.value) || !self.text[item.name.start..offset].contains('\n')),
        )
    }

    /// The tokens that start before an offset.
    pub fn before(&self, offset: usize) -> &[Token<'a>] {
        &self.tokens[..self.tokens.partition_point(|token| token.start < offset)]
    }
}

impl<'a> Node<'a> {
    pub fn kind(&self) -> &'a str {
        self.name.text
    }

    pub fn label(&self, index: usize) -> &'a str {
        self.labels.get(index).map_or("", |label| label.text.trim_matches('"'))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.kind() == name)
    }
}

struct Reader<'t, 'a> {
    text: &'a str,
    rest: &'t [Token<'a>],
}

impl<'a> Reader<'_, 'a> {
    /// Reads up to the brace that closes the body.
    fn items(&mut self, depth: usize) -> Vec<Node<'a>> {
        let mut items = Vec::new();
        while !self.rest.is_empty()
            && (depth == 0 || !(self.rest[0].text == "}" || self.is_at_top_level_block()))
        {
            match self.rest.split_off_first() {
                Some(name) if name.kind == Kind::Word => items.push(self.item(*name, depth)),
                _ => {}
            }
        }
        items
    }

    fn item(&mut self, name: Token<'a>, depth: usize) -> Node<'a> {
        let labels =
            std::iter::from_fn(|| self.take(|token| matches!(token.kind, Kind::Word | Kind::Text))).collect();
        let mut node = Node { name, labels, value: None, body: None, children: Vec::new() };
        if let Some(sign) = self.take(|token| token.text == "=") {
            self.skip_value();
            node.value = Some(sign.end()..self.offset());
        } else if let Some(brace) = self.take(|token| token.text == "{" && depth < MAX_SYNTAX_DEPTH) {
            node.children = self.items(depth + 1);
            let end = self.offset();
            let is_closed = self.take(|token| token.text == "}").is_some() || self.rest.is_empty();
            node.body = Some(brace.end()..if is_closed { end } else { end - 1 });
        }
        node
    }

    /// A value ends with its line or its block. A bracket left open ends where the next item starts.
    fn skip_value(&mut self) {
        let mut open: Vec<&str> = Vec::new();
        while let Some(token) = self.rest.first().filter(|_| !self.is_at_top_level_block()) {
            match token.kind {
                Kind::Open => open.push(token.text),
                Kind::Close if token.text == "}" => {
                    match open.iter().rposition(|bracket| bracket.ends_with('{')) {
                        Some(brace) => open.truncate(brace),
                        None => return,
                    }
                }
                Kind::Close => _ = open.pop_if(|bracket| !bracket.ends_with('{')),
                Kind::Newline => {
                    if tokens::starts_item(&self.text[token.end()..]) {
                        while open.pop_if(|bracket| *bracket != "{").is_some() {}
                    }
                    if open.is_empty() {
                        return;
                    }
                }
                _ => {}
            }
            self.rest = &self.rest[1..];
        }
    }

    /// Such a block ends whatever was left open above it, if it starts in the first column.
    fn is_at_top_level_block(&self) -> bool {
        let [name, next, ..] = self.rest else { return false };
        self.text[..name.start].ends_with('\n')
            && top_level_labels(name.text)
                .is_some_and(|labels| if labels == 0 { next.text == "{" } else { next.kind == Kind::Text })
    }

    fn take(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<Token<'a>> {
        let token = *self.rest.first().filter(|token| is_wanted(token))?;
        self.rest = &self.rest[1..];
        Some(token)
    }

    fn offset(&self) -> usize {
        self.rest.first().map_or(self.text.len(), |token| token.start)
    }
}
