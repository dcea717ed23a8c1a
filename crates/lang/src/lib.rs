//! The Terraform language: syntax, values, types, expressions and functions.
