//! The built-in functions.

/// Whether two calls with the same arguments can differ.
pub(crate) fn is_random(name: &str) -> bool {
    matches!(name.strip_prefix("core::").unwrap_or(name), "uuid" | "bcrypt")
}
