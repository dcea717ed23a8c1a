//! Scanning what is not text: names, numbers, operators, brackets and line ends.

use super::{Fault, Scanned, Scanner, comment_length, first_token, name_length};
use crate::syntax::errors;

/// What the scanner is directly inside of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    File,
    Block,
    /// An expression that stands alone.
    Expression,
    Parentheses,
    Brackets,
    /// Brackets after a value.
    Index,
    Object,
    ForObject,
    /// `${ }` or `%{ }`.
    Sequence,
}

/// How far a `key = value` item of a body or an object has come.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Start,
    Key,
    /// After the `=` or an operator, where the line must not end.
    Operand,
    Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// It can end an expression.
    Operand,
    /// `if` or `in`, which can also be a name.
    Keyword,
    Dot,
    Operator,
}

impl Place {
    fn is_body(self) -> bool {
        matches!(self, Self::File | Self::Block)
    }

    fn closer(self) -> Option<u8> {
        match self {
            Self::File | Self::Expression => None,
            Self::Parentheses => Some(b')'),
            Self::Brackets | Self::Index => Some(b']'),
            _ => Some(b'}'),
        }
    }
}

impl Scanner<'_> {
    /// Scans up to and including the bracket that closes the one at `open`.
    pub(super) fn code(&mut self, place: Place, open: usize) -> Scanned {
        let has_items = place.is_body() || place == Place::Object;
        let mut item = Item::Start;
        // A colon ends an object's key only if no `?` is waiting for it.
        let mut questions = 0usize;
        let mut last = Token::Operator;
        loop {
            self.skip_space()?;
            let rest = &self.bytes[self.at..];
            let in_value = matches!(item, Item::Operand | Item::Value);
            match rest {
                [] if place.closer().is_none() => return self.end_item(place, item),
                [] => {
                    let mut fault = self.left_open(place, open);
                    fault
                        .errors
                        .extend(self.end_item(place, item).err().into_iter().flat_map(|early| early.errors));
                    return Err(fault);
                }
                [b'\n', ..] if !has_items => self.blank(1),
                [b'\n', ..] | [b',', ..] if rest[0] == b'\n' || place == Place::Object => {
                    self.end_item(place, item)?;
                    let is_separator = item == Item::Value || rest[0] == b',';
                    let in_object = if is_separator { b',' } else { b' ' };
                    self.fill(1, if place.is_body() { b'\n' } else { in_object });
                    if place == Place::File && item == Item::Value {
                        self.block_ends.iter_mut().for_each(|ends| ends.push(self.at));
                    }
                    (item, questions, last) = (Item::Start, 0, Token::Operator);
                }
                [b'~', b'}', ..] if place == Place::Sequence => self.at += 1,
                [closer @ (b')' | b']' | b'}'), ..] => {
                    if place.closer() != Some(*closer) {
                        return Err(self.stray_closer(place, open));
                    }
                    self.end_item(place, item)?;
                    self.fill(1, if place == Place::Object { b']' } else { *closer });
                    return Ok(());
                }
                [first, ..] if place.is_body() && item == Item::Start && !starts_name(*first) => {
                    return Err(self.fault(errors::no_statement(self.source, self.at)));
                }
                [b'=' | b':', ..] if has_items && is_assignment(rest, place, questions) => {
                    if in_value {
                        return Err(self.fault(errors::two_items(self.source, self.at, place.is_body())));
                    }
                    self.fill(1, if place.is_body() { b'=' } else { b',' });
                    self.block_ends.take_if(|_| place == Place::File);
                    (item, last) = (Item::Operand, Token::Operator);
                }
                [b'{', ..] if place.is_body() && !in_value => {
                    self.bracketed(Place::Block)?;
                    item = Item::Value;
                }
                [first, ..] => {
                    let is_colon = *first == b':' && !rest.starts_with(b"::");
                    questions =
                        (questions + usize::from(*first == b'?')).saturating_sub(usize::from(is_colon));
                    last = self.token(last)?;
                    item = match last {
                        _ if !in_value => Item::Key,
                        Token::Operand | Token::Keyword => Item::Value,
                        Token::Operator | Token::Dot => Item::Operand,
                    };
                }
            }
        }
    }

    fn skip_space(&mut self) -> Scanned {
        loop {
            match &self.bytes[self.at..] {
                [b' ' | b'\t', ..] => self.at += 1,
                [b'\r', b'\n', ..] => self.blank(1),
                [b'#', ..] | [b'/', b'/' | b'*', ..] => match comment_length(self.rest()) {
                    // Terraform would take a whole file with CR line ends for this one comment, and destroy everything.
                    Some(length)
                        if length == self.rest().len()
                            && !self.source.text.contains('\n')
                            && self.rest().trim_end().contains('\r') =>
                    {
                        let offset = self.at + self.rest().find('\r').unwrap_or_default();
                        return Err(self.fault(errors::stray_character(self.source, offset)));
                    }
                    Some(length) => self.blank(length),
                    None => return Err(self.unclosed(self.at, "comment", "*/")),
                },
                _ => return Ok(()),
            }
        }
    }

    /// Scans one token, or a whole bracket or string.
    fn token(&mut self, last: Token) -> Result<Token, Fault> {
        match &self.bytes[self.at..] {
            [b'"', ..] => self.nested(Self::quoted)?,
            [b'<', b'<', ..] => self.nested(Self::heredoc)?,
            [b'(', ..] => self.bracketed(Place::Parentheses)?,
            [b'[', ..] => {
                self.bracketed(if last == Token::Operand { Place::Index } else { Place::Brackets })?
            }
            [b'{', ..] | [b'!', ..] if last == Token::Operand && !self.rest().starts_with("!=") => {
                return Err(self.fault(errors::after_value(self.source, self.at)));
            }
            [b'{', ..] => {
                let inside = &self.rest()[1..];
                let first = &inside[first_token(inside)..];
                let is_loop = &first[..name_length(first)] == "for";
                self.bracketed(if is_loop { Place::ForObject } else { Place::Object })?;
            }
            [b'0'..=b'9', ..] => self.number(last == Token::Dot)?,
            [b'<', ..] if last == Token::Operator => {
                return Err(self.fault_here(
                    "Missing expression",
                    "A value must come before the <. A heredoc starts with <<.",
                ));
            }
            [b'*', ..] if last == Token::Dot => self.at += 1,
            rest => {
                let name = &rest[..if starts_name(rest[0]) { name_length(self.rest()) } else { 0 }];
                let length = if name.is_empty() { self.operator_length()? } else { name.len() };
                self.at += length;
                return Ok(match &rest[..length] {
                    b"." => Token::Dot,
                    b"if" | b"in" => Token::Keyword,
                    _ if name.is_empty() => Token::Operator,
                    _ => Token::Operand,
                });
            }
        }
        Ok(Token::Operand)
    }

    fn operator_length(&self) -> Result<usize, Fault> {
        match &self.bytes[self.at..] {
            [b'.', b'.', b'.', ..] => Ok(3),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => Ok(2),
            [b'&', b'&', ..] | [b'|', b'|', ..] | [b':', b':', ..] => Ok(2),
            [first, ..] if b"+-*/%!<>?:=.,".contains(first) => Ok(1),
            _ => Err(self.fault(errors::stray_character(self.source, self.at))),
        }
    }

    fn bracketed(&mut self, place: Place) -> Scanned {
        let open = self.at;
        self.nested(|scanner| {
            scanner.fill(1, if place == Place::Object { b'[' } else { scanner.bytes[open] });
            scanner.code(place, open)
        })
    }

    fn number(&mut self, is_index: bool) -> Scanned {
        let rest = &self.bytes[self.at..];
        let (mut scanned, mut length) = (0, 0);
        loop {
            scanned += match &rest[scanned..] {
                [b'0'..=b'9' | b'.', ..] => 1,
                [b'e' | b'E', b'0'..=b'9', ..] => 2,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
                _ => break,
            };
            if rest[scanned - 1] != b'.' {
                length = scanned;
            }
        }
        if !is_index {
            self.fill(length, b'0');
        } else if rest[..length].contains(&b'.') {
            let error =
                self.error_at(self.at, "Invalid index", "Two indexes cannot both be written with dots.");
            return Err(self.fault(error.hint("Use brackets, as in list[0][1].")));
        } else {
            // hcl-rs takes no leading zero in an index.
            self.fill(length, b' ');
            self.copy[self.at - 1] = b'0';
        }
        Ok(())
    }

    fn end_item(&self, place: Place, item: Item) -> Scanned {
        match item {
            Item::Key if place == Place::Object => {
                Err(self.fault_here("Missing value", "In an object, each key is followed by = and a value."))
            }
            Item::Key if place.is_body() => Err(self.fault_here(
                "Incomplete argument or block",
                "An argument goes on with = and a value, and a block with { on the same line.",
            )),
            Item::Operand if place.is_body() || place == Place::Object => {
                let error = self.error_at(self.at, "Missing expression", "A value must follow on this line.");
                Err(self
                    .fault(error.hint("Put an expression in parentheses to spread it over several lines.")))
            }
            _ => Ok(()),
        }
    }

    fn stray_closer(&self, place: Place, open: usize) -> Fault {
        if place.is_body() || place == Place::Expression {
            let closer = char::from(self.bytes[self.at]);
            return self.fault_here(&format!("Unexpected {closer}"), "Nothing is open here for it to close.");
        }
        self.left_open(place, open)
    }

    fn left_open(&self, place: Place, open: usize) -> Fault {
        match place {
            Place::Block => self.fault(self.error_at(open, "Unclosed block", "This block has no closing }.")),
            Place::Parentheses => self.unclosed(open, "parenthesis", ")"),
            Place::Brackets => self.unclosed(open, "bracket", "]"),
            Place::Index => {
                let mut fault = self.unclosed(open, "bracket", "]");
                fault.errors.push(self.error_at(
                    self.bytes.len(),
                    "Missing ]",
                    "The index that opened above is never closed.",
                ));
                fault
            }
            Place::Sequence => self.unclosed(open, "template sequence", "}"),
            _ => self.unclosed(open, "object", "}"),
        }
    }
}

fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || !byte.is_ascii()
}

/// Whether `rest` starts with the sign between a key and its value.
fn is_assignment(rest: &[u8], place: Place, questions: usize) -> bool {
    match rest {
        [b'=', b'=' | b'>', ..] | [b':', b':', ..] => false,
        [b':', ..] => place == Place::Object && questions == 0,
        _ => true,
    }
}
