//! The Terraform language: syntax, values, types, expressions and functions.
#![allow(dead_code, unused_imports)]

mod convert;
mod diagnostic;
pub mod json;
pub mod limits;
mod number;
mod types;
mod value;

pub use convert::unify;
pub use diagnostic::{Diagnostic, FileId, Severity, Span};
pub use limits::Budget;
pub use number::Number;
pub use types::Type;
pub use value::{Bound, Fields, Kind, Marks, PathStep, Str, Unknown, Value, is_identifier, quoted};
