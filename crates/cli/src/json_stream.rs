//! Prints a JSON object a part at a time, so that a large plan is never held whole as text.

use std::io::{self, Write};

use planwalk_lang::json::{ToJson, append};

use crate::Printer;

pub struct JsonStream<'a> {
    out: &'a mut dyn Write,
    part: Vec<u8>,
    /// What goes before the next key.
    separator: &'static str,
}

impl<'a> JsonStream<'a> {
    pub fn new(out: &'a mut Printer) -> Self {
        Self { out: out.writer, part: Vec::new(), separator: "{" }
    }

    pub fn entry(&mut self, key: &str, value: &impl ToJson) -> io::Result<()> {
        self.key(key)?;
        self.print(":", value)
    }

    pub fn list(&mut self, key: &str, items: impl Iterator<Item: ToJson>) -> io::Result<()> {
        self.key(key)?;
        self.out.write_all(b":[")?;
        items
            .enumerate()
            .try_for_each(|(index, item)| self.print(if index == 0 { "" } else { "," }, &item))?;
        self.out.write_all(b"]")
    }

    /// The object must have an entry.
    pub fn finish(self) -> io::Result<()> {
        self.out.write_all(b"}\n")
    }

    fn key(&mut self, key: &str) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",");
        self.print(separator, &key)
    }

    fn print(&mut self, before: &str, value: &impl ToJson) -> io::Result<()> {
        self.part.clear();
        self.part.extend(before.as_bytes());
        append(&mut self.part, value);
        self.out.write_all(&self.part)
    }
}
