//! Walks through JSON text once, from left to right.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

pub struct Cursor<'a> {
    text: &'a str,
    parser: Jiter<'a>,
}

/// The kind of the value that comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    /// It never quotes a value, which may be a secret.
    pub message: String,
    /// In bytes, from the start of the cursor's text.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Syntax,
    EndsEarly,
    /// It is JSON, but not what belongs there.
    Content,
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// jiter skips 200 levels, which a stored type alone may take. So the objects around one are entered.
const ENTERED_LEVELS: u8 = 2;

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, parser: Jiter::new(text.as_bytes()) }
    }

    /// Has `read` take the one value that `text` holds.
    pub fn whole<T, E: From<Error>>(
        text: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut cursor = Self::new(text);
        let value = read(&mut cursor)?;
        cursor.parser.finish().map_err(Error::from)?;
        Ok(value)
    }

    /// After [`Self::peek`], where the next value starts, and after reading one, where it ends.
    pub fn offset(&self) -> usize {
        self.parser.current_index()
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error { kind: ErrorKind::Content, message: message.to_string(), offset: self.offset() }
    }

    /// What is no value at all counts as a number, and fails when it is read.
    pub fn peek(&mut self) -> Result<Next> {
        Ok(match self.parser.peek()? {
            Peek::Null => Next::Null,
            Peek::True | Peek::False => Next::Bool,
            Peek::String => Next::String,
            Peek::Array => Next::Array,
            Peek::Object => Next::Object,
            _ => Next::Number,
        })
    }

    /// Reads a null, if that is what comes next.
    pub fn null(&mut self) -> Result<bool> {
        Ok(self.peek()? == Next::Null && self.parser.known_null().map(|()| true)?)
    }

    pub fn bool(&mut self) -> Result<bool> {
        Ok(self.parser.next_bool()?)
    }

    pub fn whole_number(&mut self) -> Result<u64> {
        let range = self.skip()?;
        let wrong = || Error { offset: range.start, ..self.error("expected a whole number from 0 up") };
        self.text[range.clone()].parse().map_err(|_| wrong())
    }

    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        Ok(within(self.text, self.parser.next_str()?))
    }

    /// The next value as it is written.
    pub fn raw(&mut self) -> Result<&'a str> {
        self.skip().map(|range| &self.text[range])
    }

    /// Passes the next value, and says where it stands.
    pub fn skip(&mut self) -> Result<Range<usize>> {
        self.skip_entering(ENTERED_LEVELS)
    }

    fn skip_entering(&mut self, levels: u8) -> Result<Range<usize>> {
        let (next, start) = (self.parser.peek()?, self.offset());
        if next == Peek::Object && levels > 0 {
            let mut has_entry = self.parser.next_object_bytes()?.is_some();
            while has_entry {
                self.skip_entering(levels - 1)?;
                has_entry = self.parser.next_key_bytes()?.is_some();
            }
        } else {
            self.parser.known_skip(next)?;
        }
        Ok(start..self.offset())
    }

    /// `read` must take one value each time.
    pub fn array<T, E: From<Error>>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        let mut items = Vec::new();
        let mut next = self.parser.next_array().map_err(Error::from)?;
        while next.is_some() {
            items.push(read(self)?);
            next = self.parser.array_step().map_err(Error::from)?;
        }
        Ok(items)
    }

    /// `read` is given each key in the order written, repeated ones too, and must take its value.
    pub fn object<E: From<Error>>(
        &mut self,
        mut read: impl FnMut(&mut Self, Cow<'a, str>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut next = self.key(true)?;
        while let Some(key) = next {
            read(self, key)?;
            next = self.key(false)?;
        }
        Ok(())
    }

    fn key(&mut self, is_first: bool) -> Result<Option<Cow<'a, str>>> {
        let key = if is_first { self.parser.next_object()? } else { self.parser.next_key()? };
        Ok(key.map(|key| within(self.text, key)))
    }
}

/// jiter lends a string for one step only, also where it has no escapes and so is a part of the text.
fn within<'a>(text: &'a str, string: &str) -> Cow<'a, str> {
    let start = string.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    let part = text.get(start..).and_then(|rest| rest.get(..string.len()));
    part.map_or_else(|| string.to_owned().into(), Cow::Borrowed)
}

impl From<JiterError> for Error {
    #[cold]
    fn from(JiterError { error_type, index }: JiterError) -> Self {
        use JsonErrorType::{
            EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
            RecursionLimitExceeded,
        };
        let kind = match error_type {
            JiterErrorType::WrongType { .. } => ErrorKind::Content,
            JiterErrorType::JsonError(
                EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
            ) => ErrorKind::EndsEarly,
            JiterErrorType::JsonError(_) => ErrorKind::Syntax,
        };
        let message = match error_type {
            JiterErrorType::JsonError(RecursionLimitExceeded) => {
                "it is nested past the limit of 200 levels".into()
            }
            other => other.to_string(),
        };
        Self { kind, message, offset: index }
    }
}

/// An object's entries, each value as it is written. Anything else has none.
pub fn members(text: &str) -> Vec<(Cow<'_, str>, &str)> {
    let mut found = Vec::new();
    let read =
        Cursor::whole(text, |json| json.object(|json, key| json.raw().map(|raw| found.push((key, raw)))));
    read.map(|()| found).unwrap_or_default()
}

/// An array's items as they are written. Anything else has none.
pub fn elements(text: &str) -> Vec<&str> {
    Cursor::whole(text, |json| json.array(Cursor::raw)).unwrap_or_default()
}
