//! Writing the planned routines as Rust functions.

mod instructions;
pub(super) mod jumps;
mod methods;
pub(super) mod state;
pub(super) mod time;
