//! Scanning strings, heredocs and templates.

use super::code::Place;
use super::{Fault, Heredoc, Scanned, Scanner, first_token, name_length};
use crate::limits::MAX_SYNTAX_DEPTH;
use crate::syntax::{errors, literal};

/// Stands for a byte of literal text in the copy.
const TEXT: u8 = b'.';

/// The `%{ if }`, `%{ else }` and `%{ for }` directives that are open, with their offsets.
type Directives<'a> = Vec<(&'a str, usize)>;

impl<'a> Scanner<'a> {
    pub(super) fn quoted(&mut self) -> Scanned {
        let open = self.at;
        let mut directives = Directives::new();
        self.at += 1;
        loop {
            match &self.bytes[self.at..] {
                [b'"', ..] => break,
                [] | [b'\n' | b'\r', ..] => {
                    let mut fault = self.unclosed(open, "string", "quote");
                    let hint = "For several lines, write \\n or use a heredoc.";
                    fault.errors[0].hint = Some(hint.into());
                    return Err(fault);
                }
                [b'\\', ..] => match literal::escape(self.rest()) {
                    Some((_, length)) => self.fill(length, TEXT),
                    None => {
                        let detail = r#"The escapes are \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN."#;
                        let error = self.error_at(self.at, "Invalid escape", detail);
                        return Err(self.fault(error.hint(r"For a backslash itself, write \\.")));
                    }
                },
                _ => self.template_part(&mut directives)?,
            }
        }
        self.end_template(&directives)?;
        self.at += 1;
        Ok(())
    }

    pub(super) fn heredoc(&mut self) -> Scanned {
        let start = self.at;
        let is_indented = self.rest().starts_with("<<-");
        let header = self.line();
        let marker = header[2 + usize::from(is_indented)..].trim_end_matches(['\r', '\n']);
        if !crate::is_identifier(marker) || !header.ends_with('\n') {
            let detail =
                "A heredoc starts with << or <<-, a word such as EOT, and then nothing more on the line.";
            return Err(self.fault_here("Invalid heredoc", detail));
        }
        self.fill(header.len(), TEXT);
        self.copy[start] = b'"';
        let first_line = self.at;
        let mut directives = Directives::new();
        while self.line().trim() != marker {
            if self.rest().is_empty() {
                return Err(self.unclosed(start, "heredoc", marker));
            }
            self.template_line(&mut directives)?;
        }
        let last = self.line();
        if !last.ends_with('\n') {
            self.fill(last.len(), TEXT);
            let detail =
                format!("Terraform takes {marker} as the end of the heredoc only if a newline follows it.");
            return Err(self.fault(self.error_at(
                self.at,
                "Missing newline at the end of the file",
                &detail,
            )));
        }
        self.end_template(&directives)?;
        self.heredocs.push(Heredoc { start, lines: first_line..self.at, is_indented });
        self.fill(last.trim_end_matches(['\r', '\n']).len(), TEXT);
        self.copy[self.at - 1] = b'"';
        Ok(())
    }

    pub(super) fn bare_template(&mut self) -> Scanned {
        let mut directives = Directives::new();
        while !self.rest().is_empty() {
            self.template_line(&mut directives)?;
        }
        self.end_template(&directives)
    }

    /// The rest of this line, with its end.
    fn line(&self) -> &'a str {
        self.rest().split_inclusive('\n').next().unwrap_or_default()
    }

    fn template_line(&mut self, directives: &mut Directives<'a>) -> Scanned {
        while let Some(&byte) = self.bytes.get(self.at) {
            if byte == b'\r' && !self.rest().starts_with("\r\n") {
                return Err(self.fault(errors::stray_character(self.source, self.at)));
            }
            self.template_part(directives)?;
            if byte == b'\n' {
                break;
            }
        }
        Ok(())
    }

    /// Scans a whole sequence, or some text up to the next byte that could mean something.
    fn template_part(&mut self, directives: &mut Directives<'a>) -> Scanned {
        match &self.bytes[self.at..] {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => self.fill(3, TEXT),
            [sign @ (b'$' | b'%'), b'{', after @ ..] => {
                let open = self.at;
                let length = if after.starts_with(b"~") { 3 } else { 2 };
                if *sign == b'%' {
                    self.directive(&self.rest()[length..], directives)?;
                }
                self.at += length;
                self.nested(|scanner| scanner.code(Place::Sequence, open))?;
            }
            [b'\n', ..] => self.fill(1, TEXT),
            rest => {
                let plain = rest[1..].iter().take_while(|byte| !b"$%\\\"\r\n".contains(byte)).count();
                self.fill(1 + plain, TEXT);
            }
        }
        Ok(())
    }

    fn directive(&self, inside: &'a str, open: &mut Directives<'a>) -> Scanned {
        let word = &inside[first_token(inside)..];
        let word = &word[..name_length(word)];
        match (word, open.last().copied()) {
            ("if" | "for", _) if open.len() + self.depth >= MAX_SYNTAX_DEPTH => {
                return Err(self.fault(errors::too_deep(self.source.span_at(self.at))));
            }
            ("if" | "for", _) => open.push((word, self.at)),
            ("else", Some(("if", offset))) => {
                open.pop();
                open.push((word, offset));
            }
            ("endif", Some(("if" | "else", _))) | ("endfor", Some(("for", _))) => _ = open.pop(),
            ("else" | "endif" | "endfor", _) => {
                let detail =
                    format!("This {word} does not belong to the directive that is open here, if any.");
                return Err(self.fault_here("Unbalanced directive", &detail));
            }
            _ => {
                let error = self.error_at(
                    self.at,
                    "Unknown directive",
                    "After %{ comes if, else, endif, for or endfor.",
                );
                return Err(self.fault(error.hint("For the characters themselves, write %%{.")));
            }
        }
        Ok(())
    }

    fn end_template(&self, directives: &Directives) -> Result<(), Fault> {
        match directives.last() {
            None => Ok(()),
            Some(&("for", open)) => Err(self.unclosed(open, "directive", "%{ endfor }")),
            Some(&(_, open)) => Err(self.unclosed(open, "directive", "%{ endif }")),
        }
    }
}
