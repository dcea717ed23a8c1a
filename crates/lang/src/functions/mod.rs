//! The built-in functions. Each file lists its own in a table, with the code below it.

mod arguments;
mod charset;
mod conversion;
mod csv;
mod date;
mod encoding;
mod files;
mod format;
mod glob;
mod gzip;
mod hash;
mod lists;
mod maps;
mod network;
mod numeric;
mod regex;
mod rsa;
mod scan;
mod search;
mod sets;
mod signature;
mod string;
mod template;
mod terraform;
mod timestamp;
mod yaml;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(crate) use arguments::Error;
pub use signature::Function;

/// What every file of functions needs.
mod prelude {
    pub(super) use super::arguments::{Answer, Arguments, Error, strings, text};
    pub(super) use super::signature::{Function, Parameter, Shape, TEXT, any, number, string};
    pub(super) use crate::{Fields, Kind, Marks, Number, Str, Type, Unknown, Value};
}

const TABLES: &[&[Function]] = &[
    maps::FUNCTIONS,
    conversion::FUNCTIONS,
    lists::FUNCTIONS,
    search::FUNCTIONS,
    string::FUNCTIONS,
    format::FUNCTIONS,
    numeric::FUNCTIONS,
    sets::FUNCTIONS,
    regex::FUNCTIONS,
    encoding::FUNCTIONS,
    network::FUNCTIONS,
    hash::FUNCTIONS,
    date::FUNCTIONS,
    files::FUNCTIONS,
    template::FUNCTIONS,
    terraform::FUNCTIONS,
];

pub fn all() -> impl Iterator<Item = &'static Function> {
    TABLES.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name == name)
}

pub(crate) fn hint_for_unknown(name: &str) -> Option<String> {
    match name {
        "list" => Some("list(a, b) is from Terraform 0.11. Today it is tolist([a, b]).".into()),
        "map" => Some("map(\"k\", v) is from Terraform 0.11. Today it is tomap({ k = v }).".into()),
        _ => crate::nearest(name, all().map(|function| function.name))
            .map(|near| format!("Did you mean {near}?")),
    }
}

/// Patterns and templates, by their text, so that each is compiled once in a plan.
#[derive(Default)]
pub(crate) struct Compiled {
    patterns: RefCell<FxHashMap<regex::Key, Rc<regex_lite::Regex>>>,
    templates: RefCell<FxHashMap<crate::Str, crate::Expr>>,
}
