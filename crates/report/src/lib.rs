//! Writes plans and diagnostics in Terraform's layouts, as [`json`] and as [`text`]. It decides nothing.

pub mod json;
mod masking;
pub mod text;

pub use masking::{MASK, Masking};
