//! Holds planwalk against real Terraform.
//!
//! A [`case`] is a history of edits and commands. [`record`] runs it through a real binary and keeps a
//! [`recording`]. [`generate`] makes random cases.

pub mod case;
pub mod compare;
pub mod generate;
pub mod order;
pub mod record;
pub mod recording;
pub mod terraform;
