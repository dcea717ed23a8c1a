//! Holds planwalk against real Terraform.
//!
//! A [`case`] is a history of edits and commands. [`record`] runs it through a real binary and keeps a
//! [`recording`]. [`replay`] runs it through planwalk and lists the differences. [`generate`] makes random cases,
//! and [`hand_over`] gives the states that planwalk simulates to the real binary.

pub mod case;
pub mod compare;
mod dot;
pub mod generate;
pub mod hand_over;
pub mod order;
pub mod record;
pub mod record_012;
pub mod recording;
pub mod replay;
pub mod sandbox;
pub mod terraform;
