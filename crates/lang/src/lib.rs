//! The Terraform language: syntax, values, types, expressions and functions.

mod constraint;
mod convert;
mod diagnostic;
mod eval;
pub mod functions;
mod gather;
pub mod json;
pub mod limits;
mod number;
mod sentence;
mod sort;
mod syntax;
mod types;
mod value;

pub use constraint::TypeConstraint;
use convert::unify;
pub use diagnostic::{Diagnostic, FileId, Severity, Span, nearest};
pub use eval::{EmptyScope, Impure, Memo, Scope, check_steps, evaluate, evaluate_constant};
pub use gather::Gather;
pub use limits::Budget;
pub use number::Number;
pub use sort::Sort;
pub use syntax::{
    Attribute, BinaryOp, Block, Body, Call, Content, Expr, ExprKind, For, Step, Traversal, UnaryOp,
    parse_by_name, parse_expression, parse_file, parse_json_file, repeated_argument,
};
pub use types::Type;
pub use value::{Bound, Fields, Kind, Marks, PathStep, Str, Unknown, Value, is_identifier, quoted};
