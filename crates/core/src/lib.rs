//! The ordering crate: configuration, state, plan, order and simulated apply.
