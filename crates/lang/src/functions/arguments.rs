//! What a function is given, and how it fails.

use std::ops::Deref;

use crate::eval::Evaluator;
use crate::{Budget, Diagnostic, Marks, Number, Scope, Span, Str, Type, Value};

pub(crate) type Answer = Result<Value, Error>;

/// Messages are clauses, and quote no argument that may be sensitive.
pub(crate) enum Error {
    Argument(usize, String),
    Call(String),
    Reported(Box<Diagnostic>),
}

impl Error {
    pub fn argument(index: usize, message: &str) -> Self {
        Self::Argument(index, message.into())
    }

    /// The argument at `index` is not of the `wanted` kind.
    pub fn kind(values: &[Value], index: usize, wanted: &str) -> Self {
        Self::Argument(index, format!("{wanted} is required, not {}", values[index].describe()))
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::Call(message.into())
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Call(message)
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Reported(Box::new(error))
    }
}

/// The arguments, converted to the types of their parameters. The accessors rely on that.
pub(crate) struct Arguments<'a, 'e> {
    pub values: &'a [Value],
    pub evaluator: &'a mut Evaluator<'e>,
    pub span: Span,
    /// A mark was taken off one of them.
    pub is_sensitive: bool,
}

impl Deref for Arguments<'_, '_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.values
    }
}

impl<'a, 'e> Arguments<'a, 'e> {
    pub fn str(&self, index: usize) -> &'a str {
        self.values[index].as_str().unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Number {
        self.values[index].as_number().cloned().unwrap_or(0.into())
    }

    pub fn int(&self, index: usize) -> Result<i64, Error> {
        self.values[index]
            .as_i64()
            .ok_or_else(|| Error::argument(index, "a whole number of 64 bits is required"))
    }

    /// A whole number that is not negative.
    pub fn count(&self, index: usize) -> Result<usize, Error> {
        match self.int(index)? {
            ..0 => Err(Error::argument(index, "it must not be negative")),
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        }
    }

    pub fn items(&self, index: usize) -> &'a [Value] {
        self.values[index].items().unwrap_or_default()
    }

    /// The marks on the arguments themselves.
    pub fn marks(&self) -> Marks {
        self.values.iter().fold(Marks::NONE, |marks, value| marks | value.marks)
    }

    pub fn are_wholly_known(&self) -> bool {
        self.values.iter().all(Value::is_wholly_known)
    }

    /// An argument as a message may show it.
    pub fn shown(&self, index: usize) -> String {
        let marks = Marks { sensitive: self.is_sensitive, ephemeral: false };
        self.values[index].clone().with_marks(marks).to_string()
    }

    pub fn scope(&self) -> &'e dyn Scope {
        self.evaluator.scope
    }

    pub fn budget(&self) -> &'e Budget {
        self.evaluator.budget
    }
}

pub(super) fn text(text: impl Into<Str>) -> Answer {
    Ok(Value::string(text))
}

pub(super) fn strings<S: Into<Str>>(items: impl IntoIterator<Item = S>) -> Value {
    Value::list(Type::String, items.into_iter().map(Value::string))
}
