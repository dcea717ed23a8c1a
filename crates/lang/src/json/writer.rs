//! Writes JSON piece by piece. serde alone has no way to write a number of many digits, or text that is JSON already.

use std::fmt::Debug;

use jiter::JsonWriter;
use serde::Serialize;

pub struct Writer<'a>(JsonWriter<'a>);

pub trait ToJson {
    /// Writes exactly one value.
    fn write(&self, json: &mut Writer);
}

/// An iterator as an array.
pub struct Each<I>(pub I);

/// An iterator of keys and values as an object.
pub struct Pairs<I>(pub I);

/// An object whose entries a function writes.
pub struct Object<F: Fn(&mut Writer)>(pub F);

/// Text that is JSON already.
pub struct Raw<'a>(pub &'a str);

pub fn to_text(value: &impl ToJson) -> String {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    done(String::from_utf8(bytes))
}

pub fn append(bytes: &mut Vec<u8>, value: &impl ToJson) {
    let mut json = Writer(JsonWriter::new(bytes));
    value.write(&mut json);
    json.0.finish();
}

/// With two spaces a level, and a newline at the end.
pub fn indented(json: &str) -> String {
    jsonformat::format(json, jsonformat::Indentation::TwoSpace)
}

impl Writer<'_> {
    /// Only for the function of an [`Object`].
    #[inline]
    pub fn entry(&mut self, key: &str, value: &(impl ToJson + ?Sized)) {
        self.key(key);
        value.write(self);
    }

    pub fn entry_if_some(&mut self, key: &str, value: Option<impl ToJson>) {
        value.inspect(|value| self.entry(key, value));
    }

    /// An array of these two.
    pub(super) fn pair(&mut self, name: &str, value: &dyn ToJson) {
        done(self.0.start_array());
        self.string(name);
        value.write(self);
        done(self.0.end_array());
    }

    // Each copy of these two would add much to the WebAssembly.
    #[inline(never)]
    fn key(&mut self, key: &str) {
        done(self.0.write_key(key));
    }

    #[inline(never)]
    pub fn string(&mut self, text: &str) {
        done(self.0.write_str(text));
    }
}

impl<T: Serialize + ?Sized> ToJson for T {
    fn write(&self, json: &mut Writer) {
        done(self.serialize(&mut json.0));
    }
}

impl<I: Iterator<Item: ToJson> + Clone> ToJson for Each<I> {
    fn write(&self, json: &mut Writer) {
        done(json.0.start_array());
        self.0.clone().for_each(|item| item.write(json));
        done(json.0.end_array());
    }
}

impl<K: AsRef<str>, V: ToJson, I: Iterator<Item = (K, V)> + Clone> ToJson for Pairs<I> {
    fn write(&self, json: &mut Writer) {
        Object(|json| self.0.clone().for_each(|(key, value)| json.entry(key.as_ref(), &value))).write(json);
    }
}

impl<F: Fn(&mut Writer)> ToJson for Object<F> {
    fn write(&self, json: &mut Writer) {
        done(json.0.start_object());
        self.0(json);
        done(json.0.end_object());
    }
}

impl ToJson for Raw<'_> {
    fn write(&self, json: &mut Writer) {
        done(json.0.write_raw(self.0));
    }
}

fn done<T>(result: Result<T, impl Debug>) -> T {
    result.expect("plain data is written as long as memory lasts")
}
