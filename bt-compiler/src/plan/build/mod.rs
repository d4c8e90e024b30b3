//! Building each routine from the machine's steps, with one `Assembler` for each.

pub(super) mod assembler;
mod causes;
mod cleanup;
mod frame;
mod halting;
mod resting;
mod shortcuts;
mod steps;
mod stopping;
mod ticking;
pub(super) mod walking;
