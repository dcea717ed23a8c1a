//! Splits any text into the tokens of HCL. Nothing is an error: an open string ends with its line.
//! hcl-rs has no lexer to lend, and stops at the first fault.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a number.
    Word,
    /// A quoted string or a heredoc, or a part of one between its sequences.
    Text,
    Comment,
    /// A bracket, `${` or `%{`.
    Open,
    Close,
    Newline,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// What a closing brace goes back to.
#[derive(Clone, Copy)]
enum Mode<'a> {
    Code,
    Quoted,
    Heredoc(&'a str),
}

pub fn split(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut outer, mut mode) = (Vec::new(), Vec::new(), Mode::Code);
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = match (mode, rest.as_bytes()) {
            (Mode::Quoted | Mode::Heredoc(_), [b'$' | b'%', b'{', ..]) => {
                outer.push(std::mem::replace(&mut mode, Mode::Code));
                (Kind::Open, 2)
            }
            (Mode::Quoted | Mode::Heredoc(_), _) => (Kind::Text, text_length(rest, 0, &mut mode)),
            (_, [b'"', ..]) => {
                mode = Mode::Quoted;
                (Kind::Text, text_length(rest, 1, &mut mode))
            }
            (_, [b'<', b'<', ..]) => {
                let marker = rest[2..].trim_start_matches('-');
                mode = Mode::Heredoc(&marker[..word_length(marker)]);
                (Kind::Text, text_length(rest, 2, &mut mode))
            }
            (_, [b'{', ..]) => {
                outer.push(Mode::Code);
                (Kind::Open, 1)
            }
            (_, [b'}', ..]) => {
                mode = outer.pop().unwrap_or(Mode::Code);
                (Kind::Close, 1)
            }
            _ => plain_token(rest),
        };
        if kind == Kind::Newline && starts_item(&rest[1..]) {
            // A sequence was left open on the line before.
            outer.truncate(outer.iter().position(|mode| matches!(mode, Mode::Quoted)).unwrap_or(outer.len()));
        }
        if kind != Kind::Sign || !rest[..length].trim_start_matches('\u{feff}').trim().is_empty() {
            tokens.push(Token { kind, text: &rest[..length], start });
        }
        start += length;
    }
    tokens
}

fn plain_token(rest: &str) -> (Kind, usize) {
    match rest.as_bytes() {
        [b'\n', ..] => (Kind::Newline, 1),
        [b'(' | b'[', ..] => (Kind::Open, 1),
        [b')' | b']', ..] => (Kind::Close, 1),
        [b'#', ..] | [b'/', b'/', ..] => (Kind::Comment, rest.find('\n').unwrap_or(rest.len())),
        [b'/', b'*', ..] => (Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => (Kind::Sign, 2),
        [first, ..] if *first != b'-' && word_length(rest) > 0 => (Kind::Word, word_length(rest)),
        _ => (Kind::Sign, rest.ceil_char_boundary(1)),
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_in_word(c)).unwrap_or(text.len())
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether the line looks like `name = …` or like the header of a block.
pub fn starts_item(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    let (name, after) = line.split_at(word_length(line));
    let after = after.trim_start_matches([' ', '\t']);
    !["", "if", "in"].contains(&name)
        && after.starts_with(['=', '"', '{'])
        && !after.starts_with("==")
        && !after.starts_with("=>")
}

/// How far literal text goes: to the next sequence, or to its end, where the mode is code again.
fn text_length(rest: &str, mut at: usize, mode: &mut Mode) -> usize {
    let end = loop {
        at += match (*mode, rest.as_bytes().get(at..).unwrap_or_default()) {
            (_, []) => return rest.len(),
            (_, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => 3,
            (_, [b'$' | b'%', b'{', ..]) => return at,
            (Mode::Quoted, [b'\\', b'\\' | b'"', ..]) => 2,
            (Mode::Quoted, [b'"', ..]) => break at + 1,
            (Mode::Quoted, [b'\n', ..]) => break at,
            (Mode::Heredoc(marker), [b'\n', ..]) => match rest[at + 1..].lines().next() {
                Some(line) if line.trim() == marker => break at + 1 + line.len(),
                _ => 1,
            },
            _ => 1,
        };
    };
    *mode = Mode::Code;
    end
}
