//! Building sorted maps and sets without a sort.
//!
//! `collect()` into a `BTreeMap` or `BTreeSet` sorts first, and each call adds a sort of its own to the
//! WebAssembly, as [`crate::Sort`] explains.

pub trait Gather: Iterator + Sized {
    /// Like `collect()`, but inserts the items one by one.
    fn gather<C: Default + Extend<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Gather for I {}
